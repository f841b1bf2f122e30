"""Draws training tiles: mosaics of scaled, turned and degraded pieces of photographs and backgrounds."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from backgrounds import background
from degrade import overexpose, refilm, relight
from dinov2 import TILE
from numpy.random import Generator
from photographs import HEIGHT, STEP_X, STEP_Y, TRUST, WIDTH, Photograph, read_rgb
from recolour import recolour

LEAST_VISIBLE_HEIGHT = 26


@dataclass(frozen=True)
class Kind:
    """A kind of tile. Packed ones are cut from part A, and the others from photographs with boxes."""

    seed: int
    usual_height: float | None  # of the person that a piece is cut about; None keeps near the photograph's own scale
    relight_chance: float
    refilm_chance: float
    is_harsh: bool = False  # also recoloured, at times overexposed, and of lower resolution

    @property
    def is_packed(self) -> bool:
        return self.usual_height is None


KINDS = {
    "street": Kind(0, 85, 0.7, 0.7),
    "packed": Kind(1, None, 0.4, 0.35),
    "surveillance": Kind(2, 120, 0.65, 0.8, is_harsh=True),
}


def draw_scale(random: Generator, height: float, kind: Kind) -> float:
    """The scale of a piece about a person of `height` pixels."""
    if kind.usual_height is None:
        return float(np.clip(np.exp(random.normal(0.1, 0.36)), 0.5, 2.6))
    wanted = np.clip(np.exp(random.normal(np.log(kind.usual_height), 0.5)), 14, 280)
    return float(np.clip(wanted / height, 0.25, 3))


def cut_piece(random: Generator, photograph: Photograph, size: np.ndarray, kind: Kind) -> tuple[np.ndarray, np.ndarray]:
    """A piece of `size` (width, height), and the people whose heads are in it."""
    picture = read_rgb(photograph.path)
    extent = np.array(picture.shape[1::-1])
    people = photograph.people.copy()
    # Far people outnumber near ones, so tall people are chosen more often.
    chance = people[:, HEIGHT].astype(float) ** (0 if kind.is_packed else 1)
    person = people[random.choice(len(people), p=chance / chance.sum())]
    scale = max(draw_scale(random, person[HEIGHT], kind), 0.8 * (size / extent).max())
    centre = person[:2] + random.uniform(-0.4, 0.4, 2) * size / scale
    if random.random() < 0.3:
        centre = random.random(2) * extent
    reach = np.minimum(size / scale, extent) / 2
    centre = np.clip(centre, reach, extent - reach)

    angle = np.radians(random.normal(0, random.choice([0, 6, 22], p=[0.55, 0.4, 0.05])))
    stretch = np.exp(random.normal(0, 0.07))
    axes = scale * np.array([stretch * random.choice([-1, 1]), 1 / stretch])
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * axes
    shift = size / 2 - linear @ centre
    if scale < 0.9:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.4 * np.sqrt(1 / scale**2 - 1))
    # Labels measure from the corner of the picture, and OpenCV from the centre of its first pixel.
    matrix = np.c_[linear, shift + linear @ [0.5, 0.5] - 0.5]
    padding = [float(random.choice([0, 114, 128]))] * 3
    piece = cv2.warpAffine(picture, matrix, size.tolist(), flags=cv2.INTER_CUBIC, borderValue=padding)

    people[:, :2] = people[:, :2] @ linear.T + shift
    people[:, STEP_X : STEP_Y + 1] = people[:, STEP_X : STEP_Y + 1] @ linear.T
    people[:, HEIGHT] *= axes[1]
    people[:, WIDTH] *= abs(axes[0])
    return piece, people[((people[:, :2] >= 0) & (people[:, :2] < size)).all(axis=1)]


def draw_tile(
    random: Generator, photographs: list[Photograph], wallpapers: list[Path], kind: Kind
) -> tuple[np.ndarray, np.ndarray]:
    """A tile and its table of people."""
    tile = np.zeros((TILE, TILE, 3), np.uint8)
    tables = [np.zeros((0, TRUST + 1), np.float32)]
    cuts = [[0, int(random.integers(110, TILE - 110)), TILE] if random.random() < 0.3 else [0, TILE] for _ in range(2)]
    background_chance = 0.06 if len(cuts[0]) + len(cuts[1]) == 4 else 0.2
    for left, right in pairwise(cuts[0]):
        for top, bottom in pairwise(cuts[1]):
            if random.random() < background_chance:
                tile[top:bottom, left:right] = background(random, wallpapers, TILE)[top:bottom, left:right]
                continue
            photograph = photographs[random.integers(len(photographs))]
            size = np.array([right - left, bottom - top])
            tile[top:bottom, left:right], people = cut_piece(random, photograph, size, kind)
            people[:, :2] += [left, top]
            tables.append(people)
    people = np.concatenate(tables)

    if kind.is_harsh and random.random() < 0.6:
        tile = recolour(random, tile, people)
    if random.random() < kind.relight_chance:
        tile = relight(random, tile)
    elif kind.is_harsh and random.random() < 0.6:
        tile = overexpose(random, tile)
    if random.random() < kind.refilm_chance:
        small = np.quantile(people[:, HEIGHT], 0.3) if len(people) else TILE
        most = float(np.clip(small / LEAST_VISIBLE_HEIGHT, 1, 3.5))
        tile = refilm(random, tile, most ** random.uniform(0.3 if kind.is_harsh else 0, 1))
    return tile, people
