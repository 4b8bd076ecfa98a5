"""Pieces that the cases' scenes share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..program import Scene
from .case import Trial

GRAVITY = 9.81  # m/s^2, slosh's default
DENSITY = 1000.0  # kg/m^3, slosh's default
TENSION = 0.0728  # N/m, of water
NARROW_SLAB = 5  # the fewest that hold two kernel radii, for the costly cases
SLAB = 6  # spacings across a periodic side along which nothing varies


def box(size: Sequence[float]) -> dict[str, Any]:
    """A box with one corner at the origin."""
    return {"shape": "box", "min": [0, 0, 0], "max": list(size)}


def tank_scene(
    size: Sequence[float], spacing: float, fill: dict[str, Any], duration: float, periodic: str = ""
) -> Scene:
    """Water in a tank with one corner at the origin: 500 rows of statistics, and only the last snapshot."""
    return {
        "run": {"duration": duration},
        "tank": {"min": [0, 0, 0], "max": list(size)} | ({"periodic": list(periodic)} if periodic else {}),
        "fluid": {"spacing": spacing, "fill": [fill]},
        "output": {"snapshot_interval": 0, "probe_interval": duration / 500},
    }


def lattice(counts: Sequence[int], spacing: float) -> Array:
    """The centres of the cubes that fill a box with one corner at the origin."""
    return (np.indices(counts).reshape(3, -1).T + 0.5) * spacing


def jittered(points: Array, spacing: float) -> Array:
    """Each coordinate off by up to a tenth of a spacing, the same in every run."""
    return np.asarray(points + spacing * np.random.default_rng(1).uniform(-0.1, 0.1, points.shape))


def block(low: Sequence[float], high: Sequence[float]) -> dict[str, Any]:
    return {"shape": "box", "min": list(low), "max": list(high)}


def upright_cylinder(name: str, radius: float) -> dict[str, Any]:
    """About the z axis, and longer than any tank of the cases is high."""
    return {"name": name, "shape": "cylinder", "from": [0, 0, -2], "to": [0, 0, 2], "radius": radius}


def centered(scene: Scene) -> Scene:
    """Mirrors the tank, and a fill that is a box, about the z axis."""
    for part in (scene["tank"], *scene["fluid"]["fill"]):
        if "max" in part:
            part["min"] = [-part["max"][0], -part["max"][1], 0]
    return scene


def without_gravity(scene: Scene, viscosity: float | None = None) -> Scene:
    """With a viscosity, the walls are no-slip too."""
    scene["run"]["gravity"] = [0, 0, 0]
    if viscosity is not None:
        scene["fluid"]["viscosity"] = viscosity
        scene["tank"]["walls"] = "no-slip"
    return scene


def particle_fill(trial: Trial, name: str, position: Array, velocity: Array) -> dict[str, Any]:
    return {"file": trial.write_table(f"{name}.csv", "x,y,z,vx,vy,vz", position, velocity)}
