"""Turns a tile's table of people into the maps that the head is taught."""

import numpy as np
from dinov2 import TILE
from photographs import HEIGHT, STEP_X, STEP_Y, TRUST, WIDTH, X, Y

STRIDE = 7
CELLS = TILE // STRIDE

# The maps: those of the head's outputs, in their order, then the weight of each cell's box.
DENSITY, HEADS, BOX, BOX_WEIGHT = 0, 1, slice(2, 6), 6

SPREAD_IN_HEIGHTS = 0.035
LEAST_SPREAD = 3.2  # pixels


def target_maps(people: np.ndarray) -> np.ndarray:
    maps = np.zeros((BOX_WEIGHT + 1, CELLS, CELLS), np.float32)
    if not len(people):
        return maps
    centres = (np.arange(CELLS, dtype=np.float32) + 0.5) * STRIDE
    spread = np.maximum(SPREAD_IN_HEIGHTS * people[:, [HEIGHT]], LEAST_SPREAD)
    across, down = (np.exp(-0.5 * np.minimum(((centres - people[:, [axis]]) / spread) ** 2, 60)) for axis in (X, Y))
    across, down = (profile / profile.sum(axis=1, keepdims=True) for profile in (across, down))
    maps[DENSITY] = down.T @ across

    across, down = (profile / profile.max(axis=1, keepdims=True) for profile in (across, down))
    bumps = down.T[:, None, :] * across.T[None, :, :]
    owner = people[bumps.argmax(axis=2)]
    maps[HEADS] = bumps.max(axis=2)
    height = owner[..., HEIGHT]
    maps[BOX] = [
        (owner[..., X] + owner[..., STEP_X] - centres) / height,
        (owner[..., Y] + owner[..., STEP_Y] - centres[:, None]) / height,
        np.log(height),
        np.log(owner[..., WIDTH]),
    ]
    maps[BOX_WEIGHT] = maps[HEADS] * owner[..., TRUST] ** 1.5
    return maps
