"""Makes a photograph look like a frame from a surveillance camera."""

import cv2
import numpy as np
from numpy.random import Generator


def relight(random: Generator, picture: np.ndarray) -> np.ndarray:
    """Changes the saturation, colour cast and contrast, as far as night or a washed-out day."""
    x = picture.astype(np.float32) / 255
    grey = x.mean(axis=2, keepdims=True)
    is_grey = random.random() < 0.15
    x = np.clip(grey + (x - grey) * (0 if is_grey else random.uniform(0.5, 1.4)), 0, 1)
    light = random.random()
    if light < 0.2:
        lamps = cv2.resize(random.uniform(0.35, 1.1, (3, 3)), x.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        x = x ** random.uniform(1.1, 1.9) * lamps[..., None] * random.uniform(0.5, 1)
    elif light < 0.35:
        x = x * random.uniform(0.45, 0.8) + random.uniform(0, 0.3)
    else:
        x = x ** random.uniform(0.7, 1.4) * random.uniform(0.8, 1.5)
    if not is_grey:
        x = x * np.exp(random.normal(0, 0.15 if light < 0.2 else 0.06, 3))
    return np.clip(x * 255, 0, 255).astype(np.uint8)


def overexpose(random: Generator, picture: np.ndarray) -> np.ndarray:
    """Hard sunlight: the shadows go black, and the highlights burn out."""
    black, white = np.quantile(picture[::4, ::4], [random.uniform(0.02, 0.2), random.uniform(0.6, 0.95)])
    x = (picture - black) / max(white - black, 60) * np.exp(random.normal(0, 0.07, 3))
    return np.clip(x * 255, 0, 255).astype(np.uint8)


def refilm(random: Generator, picture: np.ndarray, shrinking: float) -> np.ndarray:
    """Shrinks, blurs, adds noise, sharpens, compresses, and enlarges again."""
    size = picture.shape[1::-1]
    small = cv2.resize(picture, None, fx=1 / shrinking, fy=1 / shrinking, interpolation=cv2.INTER_AREA)
    x: np.ndarray = small.astype(np.float32)
    if random.random() < 0.5:
        x = cv2.GaussianBlur(x, (0, 0), random.uniform(0.3, 1.0), sigmaY=random.uniform(0.3, 0.8))
    if random.random() < 0.4:
        x = x + random.normal(0, random.uniform(1, 6), (*x.shape[:2], 1))
    if random.random() < 0.3:
        x = x + random.uniform(0.5, 1.5) * (x - cv2.GaussianBlur(x, (0, 0), 1.2))
    x = np.clip(x, 0, 255).astype(np.uint8)
    if random.random() < 0.8:
        x = cv2.imencode(".jpg", x[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(22, 85))])[1]
        x = np.asarray(cv2.imdecode(x, cv2.IMREAD_COLOR_RGB))
    if random.random() < 0.25:
        # H.264's deblocking leaves edges, and takes texture away.
        x = cv2.bilateralFilter(x, 5, 25, 2)
    return cv2.resize(x, size, interpolation=cv2.INTER_LINEAR if random.random() < 0.6 else cv2.INTER_CUBIC)
