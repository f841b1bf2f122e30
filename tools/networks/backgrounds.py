"""Pictures with no people in them: crops of wallpapers, and drawn patterns."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from photographs import read_rgb

WALLPAPER_WIDTH = 1400


@cache
def read_wallpaper(path: Path) -> np.ndarray:
    picture = read_rgb(path)
    scale = WALLPAPER_WIDTH / picture.shape[1]
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def colour(random: Generator) -> list[float]:
    return np.clip(random.uniform(0, 255) + random.normal(0, random.choice([8, 60]), 3), 0, 255).tolist()


def flat(random: Generator, size: int) -> np.ndarray:
    return np.full((size, size, 3), colour(random) if random.random() < 0.6 else 0, np.uint8)


def blend(random: Generator, share: np.ndarray) -> np.ndarray:
    share = np.clip(share, 0, 1)[..., None]
    return (share * colour(random) + (1 - share) * colour(random)).astype(np.uint8)


def foliage(random: Generator, size: int) -> np.ndarray:
    total = np.zeros((size, size))
    for cells in (6, 15, 40, 90, 200):
        octave = cv2.resize(random.normal(size=(cells, cells)), (size, size), interpolation=cv2.INTER_CUBIC)
        total += random.random() ** 2 * octave
    return blend(random, 0.5 + total / total.std() * random.uniform(0.2, 1))


def grating(random: Generator, size: int) -> np.ndarray:
    y, x = np.mgrid[:size, :size] * (1 + random.uniform(0, 1) * np.linspace(1, 0, size)[:, None])
    waves = [
        np.sin((x * np.cos(angle) + y * np.sin(angle)) * 2 * np.pi / random.uniform(6, 50))
        for angle in random.uniform(0, np.pi, random.integers(1, 3))
    ]
    return blend(random, (np.min(waves, axis=0) + random.uniform(-0.5, 0.5)) * random.uniform(1, 6))


def clutter(random: Generator, size: int) -> np.ndarray:
    """Posts, boxes and lettering, such as a camera stamps on its picture."""
    picture = foliage(random, size) // 4 + flat(random, size) // 4 * 3
    for _ in range(random.integers(10, 120)):
        corner, kind = random.integers(0, size, 2), random.random()
        if kind < 0.7:
            extent = np.exp(random.uniform(0.5, 4.5, 2)).astype(int)
            cv2.rectangle(picture, corner.tolist(), (corner + extent).tolist(), colour(random), -1)
        else:
            text = "".join(map(chr, random.integers(48, 123, 8)))
            cv2.putText(picture, text, corner.tolist(), 0, random.uniform(0.3, 1.5), colour(random), 2, cv2.LINE_AA)
    return picture


def traffic(random: Generator, size: int) -> np.ndarray:
    """Lanes of cars from above: a shadow, a body, dark windows and a roof."""
    picture = np.full((size, size, 3), random.integers(50, 170), np.uint8) + foliage(random, size) // 10
    width = random.uniform(9, 45)
    length = width * random.uniform(1, 2.3)
    for x in np.arange(0, size, 1.6 * width):
        for y in np.arange(0, size, 1.3 * length):
            paint = colour(random)
            dash = (0.8, 0, 0.05, 0.5, [220.0] * 3)
            car = [(0.06, 0.1, 1.05, 1, [25.0] * 3), (0, 0, 1, 1, paint), (0, 0, 0.82, 0.6, [35.0] * 3)]
            parts = [dash, *car, (0, -0.04, 0.78, 0.3, paint)] if random.random() < 0.6 else [dash]
            centre = np.array([x, y]) + random.normal(0, 0.1 * width, 2)
            for across, along, wide, long, shade in parts:
                ends = centre + (np.array([across, along]) + np.outer([-0.5, 0.5], [wide, long])) * [width, length]
                first, last = ends.astype(int).tolist()
                cv2.rectangle(picture, first, last, shade, -1)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), random.normal(0, 35), 1)
    return cv2.warpAffine(cv2.blur(picture, (2, 2)), turn, (size, size), borderMode=cv2.BORDER_REFLECT)


def background(random: Generator, wallpapers: list[Path], size: int) -> np.ndarray:
    if random.random() < 0.4:
        return (flat, foliage, grating, clutter, traffic, traffic)[random.integers(6)](random, size)
    picture = read_wallpaper(wallpapers[random.integers(len(wallpapers))])
    side = int(min(picture.shape[:2]) * random.uniform(0.3, 1))
    top, left = (random.integers(extent - side + 1) for extent in picture.shape[:2])
    return cv2.resize(picture[top : top + side, left : left + side], (size, size), interpolation=cv2.INTER_AREA)
