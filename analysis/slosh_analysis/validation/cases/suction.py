"""Liquid bears suction where no air can reach it, down to a vacuum."""

import numpy as np

from ...program import Scene
from ..case import Case, Trial
from ..scenes import DENSITY, GRAVITY, NARROW_SLAB, block, tank_scene
from ..signals import mean_after

LENGTH, LID = 0.8, 0.5  # m


def _section(
    trial: Trial, fills: list[tuple[float, float, float]], plates: list[tuple[float, float, float]]
) -> Scene:
    """Water from x to x up to z, and plates 0.04 m thick at x, from z to z."""
    spacing = LID / trial.across(50)
    width = NARROW_SLAB * spacing
    scene = tank_scene([LENGTH, width, LID], spacing, {}, 3.0, "y")
    scene["fluid"]["fill"] = [block([start, 0, 0], [end, width, top]) for start, end, top in fills]
    scene["solid"] = [block([x, -1, low], [x + 0.04, 1, high]) for x, low, high in plates]
    scene["probe"] = [
        *(
            {"name": name, "kind": "level", "at": [x, width / 2, 0]}
            for name, x in (("left", 0.1), ("middle", 0.34), ("right", 0.7))
        ),
        {"name": "top", "kind": "pressure", "at": [0.1, width / 2, LID]},
    ]
    return scene


def suction(trial: Trial) -> None:
    axes = trial.plot("time (s)", "level (m)")
    spacing, pool = LID / trial.across(50), 0.2

    def glass() -> Scene:
        return _section(trial, [(0, 0.2, LID), (0.2, LENGTH, pool)], [(0.2, 0.1, 1)])

    probes = trial.run(glass(), "glass").probes
    trial.require(
        "inverted glass: its level", (probes["left"][-1] - LID) / spacing, within=1, unit="spacings"
    )
    trial.require(
        "inverted glass: suction at its top",
        mean_after(probes, "top", 1) / (DENSITY * GRAVITY * (pool - LID)) - 1,
        0.05,
    )
    axes.plot(probes["time"], probes["left"], label="inverted glass")

    thin_air = DENSITY * GRAVITY * 0.1  # Pa; it bears a third of that column
    probes = trial.run(glass() | {"air": {"pressure": thin_air}}, "vacuum").probes
    trial.require_between(
        "the glass in thin air: its level", mean_after(probes, "left", 2), pool, 0.4, unit="m"
    )
    axes.plot(probes["time"], probes["left"], label="in thin air")

    scene = _section(trial, [(0, LENGTH, pool)], [(0.2, 0.06, 1)])
    time = np.linspace(0, 3.1, 156)
    lift = trial.write_table("lift.csv", "time,z", time, 0.05 * (1 + np.tanh(3 * (time - 1.3))))
    scene["solid"].append(block([-1, -1, 0.16], [0.2, 1, 0.36]) | {"motion": {"kind": "table", "file": lift}})
    probes = trial.run(scene, "piston").probes
    trial.require("piston: level under it", (probes["left"][-1] - 0.26) / spacing, within=1, unit="spacings")
    axes.plot(probes["time"], probes["left"], label="under a piston")

    # Two pools, and a hood over the wall between them.
    scene = _section(
        trial,
        [(0, 0.24, 0.3), (0.24, 0.56, LID), (0.56, LENGTH, 0.16)],
        [(0.24, 0.06, 1), (0.38, -1, 0.4), (0.52, 0.06, 1)],
    )
    probes = trial.run(scene, "siphon").probes
    trial.require(
        "siphon: lowest level in it", (probes["middle"].min() - LID) / spacing, within=1, unit="spacings"
    )
    trial.require_between(
        "siphon: least head between its pools", np.min(probes["left"] - probes["right"]), -0.14, 0, unit="m"
    )
    axes.plot(probes["time"], probes["left"] - probes["right"], label="head across a siphon")

    # A dam break that hits the lid.
    scene = _section(trial, [(0, 0.3, 0.44)], [])
    scene["output"]["snapshot_interval"] = 0.05
    heights = trial.run(scene, "splash").history("position")[:, :, 2]
    on_lid = np.sum(heights > LID - spacing, axis=1)
    trial.require_between(
        "splash: most particles on the lid", on_lid.max(), 1, heights.shape[1], unit="particles"
    )
    trial.require("splash: left on the lid", on_lid[-1], within=0, unit="particles")


CASES = [Case("suction", "An inverted glass, a piston and a siphon", suction, coarse=0.5)]
