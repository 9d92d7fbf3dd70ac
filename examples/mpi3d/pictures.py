"""Labelled pictures of one object: from the MPI3D data set, or synthetic look-alikes.

MPI3D is by Gondal et al., "On the transfer of inductive bias from simulation to the real world" (2019).
"""

from __future__ import annotations

import math
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SIDE = 64
OUTCOMES = {
    "colour": ["white", "green", "red", "blue", "brown", "olive"],
    "shape": ["cone", "cube", "cylinder", "hexagonal", "pyramid", "sphere"],
    "size": ["small", "large"],
}
# The file has no labels. Its index runs over these, then the arm's two angles: colour, shape, size, camera, background.
FACTORS = (6, 6, 2, 3, 3)

PAINTS = np.array([[235, 235, 235], [60, 200, 70], [220, 50, 45], [50, 80, 220], [150, 95, 50], [135, 135, 45]])
BACKGROUNDS = np.array([[125, 60, 140], [55, 140, 105], [225, 130, 115]])


@dataclass(frozen=True)
class Pictures:
    pixels: NDArray[np.uint8]  # [pictures, 64, 64, 3]
    labels: dict[str, NDArray[np.int64]]

    def __getitem__(self, part: slice) -> Pictures:
        return Pictures(self.pixels[part], {name: labels[part] for name, labels in self.labels.items()})


def read_mpi3d(path: Path, count: int, random: np.random.Generator) -> Pictures:
    """Takes a random sample in one pass. The whole array, 12.7 GB, is never in memory."""
    with zipfile.ZipFile(path) as archive, archive.open("images.npy") as stream:
        short_header = np.lib.format.read_magic(stream) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if short_header else np.lib.format.read_array_header_2_0
        shape, by_column, dtype = read_header(stream)
        total = math.prod(shape[:-3])
        if shape[-3:] != (SIDE, SIDE, 3) or dtype != np.uint8 or by_column or total % math.prod(FACTORS) != 0:
            raise ValueError(f"images is {dtype} {shape}, which is not MPI3D's layout")
        if total < count:
            raise ValueError(f"{count} pictures are needed, but the file has {total}")
        chosen = random.choice(total, count, replace=False)
        pixels = np.empty((count, SIDE, SIDE, 3), np.uint8)
        start, size = stream.tell(), pixels[0].nbytes
        for slot in np.argsort(chosen):
            stream.seek(start + int(chosen[slot]) * size)
            pixels[slot] = np.frombuffer(stream.read(size), np.uint8).reshape(SIDE, SIDE, 3)
    factors = np.unravel_index(chosen // (total // math.prod(FACTORS)), FACTORS)
    return Pictures(pixels, dict(zip(OUTCOMES, factors, strict=False)))


def draw_look_alikes(count: int, random: np.random.Generator) -> Pictures:
    """A small shaded object on an arm, above a dark stage with a coloured ring."""
    factors = [random.integers(values, size=count) for values in FACTORS]
    pixels = np.stack([_draw(*picture, random=random) for picture in zip(*factors, strict=True)])
    return Pictures(pixels, dict(zip(OUTCOMES, factors, strict=False)))


def _draw(
    colour: int, shape: int, size: int, camera: int, background: int, *, random: np.random.Generator
) -> NDArray[np.uint8]:
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    picture = np.full((SIDE, SIDE, 3), 40, np.float32)
    stage = np.hypot((x - 32) / 30, (y - 44) / (9 + 4 * camera))
    picture[stage < 1] = BACKGROUNDS[background]
    picture[stage < 0.85] = 65

    across, down = random.uniform(12, 52), random.uniform(18, 48)
    picture[(y < down) & (np.abs(x - 32 - (across - 32) * y / down) < 1.2)] = 15
    radius = (4.2, 6.0)[size] * (0.85 + 0.3 * (down - 18) / 30)
    tilt = (across - 32) / 40 + random.normal(0, 0.1)
    u = ((x - across) * math.cos(tilt) - (y - down) * math.sin(tilt)) / radius
    v = ((x - across) * math.sin(tilt) + (y - down) * math.cos(tilt)) / radius
    outside, light = _solid(OUTCOMES["shape"][shape], u, v)
    cover = np.clip(0.5 - outside * radius, 0, 1)[..., None]
    picture += cover * (PAINTS[colour] * light[..., None] * random.uniform(0.8, 1.05) - picture)
    return np.clip(picture + 6 * random.standard_normal(picture.shape, np.float32), 0, 255).astype(np.uint8)


def _solid(shape: str, u: NDArray[np.float32], v: NDArray[np.float32]) -> tuple[NDArray[np.float32], ...]:
    """How far each point lies outside the silhouette, and how brightly it is lit."""
    smooth, two_faces = 0.8 - 0.2 * np.clip(u, -1, 1), np.where(u < 0, 0.92, 0.68)
    pointed = np.maximum(np.abs(u) - (v + 1) / 2, v - 1)
    upright = np.maximum(np.abs(u) - 0.75, np.abs(v) - 1)
    return {
        "cone": (pointed, smooth),
        "pyramid": (pointed, two_faces),
        "cylinder": (upright, smooth),
        "hexagonal": (upright, 0.8 - 0.15 * np.clip(np.round(u * 2), -1, 1)),
        "cube": (np.maximum(np.abs(u), np.abs(v)) - 0.88, two_faces),
        "sphere": (np.hypot(u, v) - 1, smooth - 0.12 * np.clip(v, -1, 1)),
    }[shape]
