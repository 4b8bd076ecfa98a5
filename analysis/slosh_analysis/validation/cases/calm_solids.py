"""Still water stays calm among solids from the start, and lies against them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import Array
from ..case import Case, Trial
from ..measures import rms_speed
from ..meshes import ball
from ..scenes import GRAVITY, SLAB, box, tank_scene

DEPTH, LENGTH, DURATION = 1.0, 1.5, 4.0
CENTER, RADIUS = np.array([0.75, 0, 0.45]), 0.3


def _plane(x: float, normal: tuple[float, float, float]) -> dict[str, Any]:
    return {"shape": "plane", "point": [x, 0, 0], "normal": list(normal)}


def calm_solids(trial: Trial) -> None:
    spacing = DEPTH / trial.across(50)
    width = SLAB * spacing
    center = np.add(CENTER, [0, width / 2, 0])
    # Each setting's solids, and a point's distance from them.
    settings: dict[str, tuple[list[dict[str, Any]], Callable[[Array], Array]]] = {
        "box": ([], lambda p: p[:, 2]),
        "slope": ([_plane(0.2, (-0.6, 0, 0.8))], lambda p: 0.8 * p[:, 2] - 0.6 * (p[:, 0] - 0.2)),
        "V": (
            [_plane(0.75, (-0.6, 0, 0.8)), _plane(0.75, (0.6, 0, 0.8))],
            lambda p: 0.8 * p[:, 2] - 0.6 * abs(p[:, 0] - 0.75),
        ),
        "mesh": (
            [ball(trial, "ball", list(center), RADIUS)],
            lambda p: np.linalg.norm(p - center, axis=1) - RADIUS,
        ),
    }

    axes = trial.plot("time (s)", "rms speed (% of √gH)")
    calm = {}
    for name, (solids, distance) in settings.items():
        scene = tank_scene([LENGTH, width, 1.3], spacing, box([LENGTH, width, DEPTH]), DURATION, "y")
        run = trial.run(scene | ({"solid": solids} if solids else {}), name)
        speed = rms_speed(run.stats, spacing) / np.sqrt(GRAVITY * DEPTH)
        axes.plot(run.stats["time"], 100 * speed, label=name)

        trial.require(f"{name}: highest rms speed, of sqrt(gH)", speed.max(), within=0.003)
        rise = run.stats["potential_energy"][-1] / run.stats["potential_energy"][0] - 1
        trial.require(f"{name}: rise of the surface", rise * DEPTH / spacing, within=0.15, unit="spacings")
        calm[name] = speed[run.stats["time"] > 1].mean()
        trial.state(f"{name}: rms speed after 1 s, of sqrt(gH)", calm[name])
        if not solids:
            continue
        trial.require(
            f"{name}: rms speed after 1 s over that in the box", calm[name] / calm["box"], 1.25, unit=""
        )

        # The nearest particle centre, over each piece of the wetted surface that is 3 spacings long.
        position = run.snapshots[-1]["position"]
        away = distance(position) / spacing
        near = (away < 3) & (position[:, 2] < DEPTH - 2 * spacing)
        foot = position - (away * spacing)[:, None] * _gradient(distance, position)
        near &= (
            (foot[:, 2] > spacing)
            & (foot[:, 2] < DEPTH - 3 * spacing)
            & (abs(foot[:, 0] - LENGTH / 2) < LENGTH / 2 - spacing)
        )
        _, piece, count = np.unique(
            foot[near][:, [0, 2]] // (3 * spacing), axis=0, return_inverse=True, return_counts=True
        )
        gap = max(away[near][piece.ravel() == k].min() for k in np.flatnonzero(count >= 20))
        trial.require(f"{name}: widest gap to the particles' centres", gap, within=1, unit="spacings")


def _gradient(distance: Callable[[Array], Array], position: Array) -> Array:
    return np.column_stack(
        [(distance(position + 1e-6 * step) - distance(position)) / 1e-6 for step in np.eye(3)]
    )


CASES = [Case("calm-solids", "Still water on a slope, in a V and round a mesh", calm_solids, coarse=0.6)]
