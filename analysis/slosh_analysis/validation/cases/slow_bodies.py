"""Slow bodies feel the same small forces at any depth."""

import numpy as np

from ...plotting import THEORY
from ..case import Case, Trial
from ..scenes import GRAVITY, block, box, tank_scene
from ..signals import mean_after

DEPTHS = {"shallow": 1, "deep": 4}  # of the water over the body, as a multiple


def sinking(trial: Trial) -> None:
    """A sphere of 1,100 kg/m^3 falls 0.31 m in a second without drag, and 0.27 m with water's."""
    radius, start, cover = 0.08, 0.52, 0.18
    spacing = 2 * radius / trial.across(8)
    axes = trial.plot("time (s)", "fall (m)")
    falls = []
    for name, times in DEPTHS.items():
        depth = start + times * cover
        scene = tank_scene([0.4, 0.4, depth + 0.1], spacing, box([0.4, 0.4, depth]), 1.0)
        scene["solid"] = [
            {
                "name": "ball",
                "shape": "sphere",
                "center": [0.2, 0.2, start],
                "radius": radius,
                "density": 1100,
            }
        ]
        scene["probe"] = [{"name": "ball", "kind": "position", "on": "ball"}]
        probes = trial.run(scene, name).probes
        falls.append(start - np.interp(1, probes["time"], probes["ball_z"]))
        trial.require_between(f"fall in 1 s, {name}", falls[-1], 0.20, 0.31, unit="m")
        axes.plot(probes["time"], start - probes["ball_z"], label=name)
    trial.require("deep over shallow", falls[1] / falls[0] - 1, within=0.10)
    axes.plot(probes["time"], 0.1 / 1.6 * GRAVITY * probes["time"] ** 2 / 2, **THEORY, label="without drag")


def towed_sphere(trial: Trial) -> None:
    """At 0.1 m/s a steady wake in water drags 0.07 N, and one at a Reynolds number of 25 drags 0.35 N."""
    radius, cover = 0.1, 0.25
    spacing = 2 * radius / trial.across(8)
    axes = trial.plot("time (s)", "drag (N)")
    for name, times in DEPTHS.items():
        depth = 0.25 + times * cover
        scene = tank_scene([0.6, 0.5, depth + 0.1], spacing, box([0.6, 0.5, depth]), 1.0, "x")
        motion = {"kind": "steady", "velocity": [0.1, 0, 0], "ramp": 0.3}
        scene["solid"] = [
            {
                "name": "ball",
                "shape": "sphere",
                "center": [0.2, 0.25, 0.25],
                "radius": radius,
                "motion": motion,
            }
        ]
        scene["probe"] = [{"name": "ball", "kind": "force", "on": "ball"}]
        probes = trial.run(scene, name).probes
        drag = -mean_after(probes, "ball_x", 0.6)
        trial.require(f"size of the drag, {name}", drag, within=0.4, unit="N")
        trial.require_between(f"drag as that of a steady wake, {name}", drag, 0.07, 0.4, unit="N")
        axes.plot(probes["time"], -probes["ball_x"], label=name)


def block_on_floor(trial: Trial) -> None:
    """Half as dense as water, so it ends with its middle in the surface."""
    spacing = 0.08 / trial.across(4)
    axes = trial.plot("time (s)", "height of its middle / depth")
    for name, times in DEPTHS.items():
        depth = 0.3 * times
        scene = tank_scene([0.3, 0.3, depth + 0.2], spacing, box([0.3, 0.3, depth]), 1 + times)
        scene["solid"] = [block([0.08, 0.08, 0], [0.22, 0.22, 0.08]) | {"name": "block", "density": 500}]
        scene["probe"] = [{"name": "block", "kind": "position", "on": "block"}]
        probes = trial.run(scene, name).probes
        level = depth - 0.14**2 * 0.04 / 0.3**2
        trial.require(
            f"its middle above the level, {name}",
            mean_after(probes, "block_z", times) - level,
            0.02,
            unit="m",
        )
        axes.plot(probes["time"], probes["block_z"] / depth, label=name)


def settling_sphere(trial: Trial) -> None:
    """Case E4 of ten Cate, Nieuwstad, Derksen and Van den Akker, Phys. Fluids 14, 4012 (2002)."""
    diameter, peak = 0.015, 0.1222  # m, m/s
    scene = tank_scene([0.1, 0.1, 0.17], diameter / trial.across(12), box([0.1, 0.1, 0.16]), 0.8)
    scene["tank"]["walls"] = "no-slip"
    scene["fluid"] |= {"density": 960, "viscosity": 0.058 / 960}
    sphere = {"name": "ball", "shape": "sphere", "center": [0.05, 0.05, 0.1275], "radius": diameter / 2}
    scene["solid"] = [sphere | {"density": 1120}]
    scene["probe"] = [{"name": "ball", "kind": "position", "on": "ball"}]
    probes = trial.run(scene).probes
    time = np.linspace(0, 0.8, 21)
    speed = -np.diff(np.interp(time, probes["time"], probes["ball_z"])) / time[1]
    trial.require("peak speed", speed.max() / peak - 1, within=0.10)
    axes = trial.plot("time (s)", "speed (m/s)")
    axes.plot(time[1:] - time[1] / 2, speed)
    axes.axhline(peak, **THEORY, label="measured peak")


CASES = [
    Case("sinking", "A sphere that is a little denser than water", sinking, coarse=1),
    Case("towed-sphere", "A sphere towed slowly", towed_sphere, coarse=1),
    Case("block-on-floor", "A light block that starts on the floor", block_on_floor, coarse=1),
    Case("settling-sphere", "Ten Cate's sphere settling in oil", settling_sphere, coarse=0.42),
]
