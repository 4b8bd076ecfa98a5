"""Scenes and files of a given size."""

import itertools
import math
import random
import struct
from collections.abc import Iterator
from pathlib import Path

from .trial import Settings, Trial


def liquid(size: list[float], tank: list[float], particles: float) -> Settings:
    spacing = (math.prod(size) / particles) ** (1 / 3)
    return {"fluid.spacing": spacing, "fluid.fill[0].max": size, "tank.max": tank, "run.duration": 1e3}


def dam_break(particles: float) -> Settings:
    return liquid([1, 1, 1], [4, 1, 2], particles)


def table(trial: Trial, pitch: float = 1, jitter: float = 0) -> Settings:
    """A CSV of particles on a lattice, `pitch` spacings apart, each moved by up to `jitter` of that."""
    side, noise = round(trial.size ** (1 / 3)), random.Random(1)
    path = trial.folder / "start.csv"
    with path.open("w") as file:
        file.write("x,y,z\n")
        for cell in itertools.product(range(side), repeat=3):
            z, y, x = ((k + 0.5 + jitter * (2 * noise.random() - 1)) / side for k in cell)
            file.write(f"{x:.7f},{y:.7f},{z:.7f}\n")
    return {"fluid.spacing": 1 / side / pitch, "fluid.fill": [{"file": str(path)}], "run.duration": 1e3}


def ring(path: Path, triangles: float) -> Settings:
    """The shape of a ring in the dam break's water, written as OBJ or as binary STL."""
    side = round(math.sqrt(triangles / 2))
    circle = [(math.cos(2 * math.pi * k / side), math.sin(2 * math.pi * k / side)) for k in range(side)]

    def point(number: int) -> tuple[float, float, float]:
        (x, y), (u, v) = circle[number // side], circle[number % side]
        return (0.25 + 0.1 * u) * x, (0.25 + 0.1 * u) * y, 0.1 * v

    # Nothing is kept in lists, since a program's resident peak starts at that of the process that starts it.
    def faces() -> Iterator[tuple[int, int, int]]:
        for i, j in itertools.product(range(side), repeat=2):
            a, b, c, d = ((i + di) % side * side + (j + dj) % side for di in (0, 1) for dj in (0, 1))
            yield from ((a, c, d), (a, d, b))

    with path.open("wb") as file:
        if path.suffix == ".obj":
            file.writelines(b"v %.7f %.7f %.7f\n" % point(number) for number in range(side**2))
            file.writelines(b"f %d %d %d\n" % (a + 1, b + 1, c + 1) for a, b, c in faces())
        else:
            file.write(struct.pack("<80xI", 2 * side**2))
            file.writelines(struct.pack("<12x9f2x", *point(a), *point(b), *point(c)) for a, b, c in faces())
    return {"shape": "mesh", "file": str(path), "translate": [0.5, 0.5, 0.4]}
