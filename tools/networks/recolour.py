"""Varies hair and clothes. The street photographs show one city in summer: black hair, and light shirts."""

import numpy as np
from numpy.random import Generator
from photographs import HEIGHT, STEP_X, STEP_Y, WIDTH, X, Y

HAIR_COLOURS = np.array([[110, 80, 55], [170, 140, 100], [150, 150, 150], [190, 150, 135], [70, 55, 45]])
DECOYS = 5


def oval(picture: np.ndarray, x: float, y: float, across: float, down: float) -> tuple[np.ndarray, np.ndarray]:
    """A view of the picture about a point, and a soft oval mask on it with those radii."""
    left, top = max(int(x - 1.3 * across), 0), max(int(y - 1.3 * down), 0)
    view = picture[top : max(int(y + 1.3 * down) + 1, 0), left : max(int(x + 1.3 * across) + 1, 0)]
    rows, columns = np.ogrid[top : top + view.shape[0], left : left + view.shape[1]]
    distance = np.hypot((columns + 0.5 - x) / across, (rows + 0.5 - y) / down)
    return view, np.clip((1.3 - distance) / 0.5, 0, 1)[..., None]


def recolour(random: Generator, tile: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Lightens some hair and darkens some clothes. Places without people get the same, so that it is no clue."""
    if not len(people):
        return tile
    picture = tile.astype(np.float32)
    decoys = people[random.integers(len(people), size=DECOYS)]
    decoys[:, :2] = random.uniform(0, len(tile), (DECOYS, 2))
    fair_share, coat_share = random.uniform(0, 0.8, 2)
    shade = np.ones_like(picture)
    for person in np.concatenate([people, decoys]):
        height = person[HEIGHT]
        if random.random() < fair_share:
            view, mask = oval(picture, person[X], person[Y] - 0.01 * height, 0.065 * height, 0.07 * height)
            darkness = np.clip(1 - view.mean(axis=2, keepdims=True) / 130, 0, 1)
            view += mask * darkness * random.choice(HAIR_COLOURS) * random.uniform(0.6, 1.1)
        if random.random() < coat_share:
            x, y = person[X] + 0.7 * person[STEP_X], person[Y] + 0.75 * person[STEP_Y]
            view, mask = oval(shade, x, y, 0.33 * person[WIDTH], 0.21 * height)
            np.minimum(view, 1 - mask * random.uniform(0.4, 0.85), out=view)
    return np.clip(picture * shade, 0, 255).astype(np.uint8)
