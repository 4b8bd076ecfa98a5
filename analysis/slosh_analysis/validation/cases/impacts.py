"""Pressure in impacts is smooth, does not depend on the step, and adds up to the liquid's momentum."""

import numpy as np

from ...plotting import THEORY
from ..case import Case, Trial
from ..meshes import mesh_shape
from ..scenes import DENSITY, GRAVITY, NARROW_SLAB, block, box, tank_scene
from ..signals import running_mean


def wall_impact(trial: Trial) -> None:
    """A dam break runs up the far wall. The window ends before its wave traps a cavity."""
    depth = 0.6
    spacing, unit = depth / trial.across(60), np.sqrt(depth / GRAVITY)
    size = [5.366 * depth, NARROW_SLAB * spacing, 4 * depth]
    scene = tank_scene(size, spacing, box([2 * depth, size[1], depth]), 5.7 * unit, "y")
    scene["output"]["probe_interval"] = 0
    scene["probe"] = [
        {"name": "wall", "kind": "pressure", "at": [size[0], size[1] / 2, 0.1 * depth]},
        {"name": "tank", "kind": "force", "on": "tank"},
    ]
    run = trial.run(scene)
    time, pressure = run.probes["time"], run.probes["wall"] / (DENSITY * GRAVITY * depth)
    ripple = (pressure - running_mean(time, pressure, 0.02))[(time > 2.6 * unit) & (time < 5.5 * unit)]
    trial.require("scatter about the mean over 20 ms, of rho g H", ripple.std(), within=0.07)

    weight = run.stats["particles"][0] * DENSITY * spacing**3 * GRAVITY
    impulse = -np.sum(np.diff(time) * run.probes["tank_z"][1:])
    trial.require(
        "the tank's impulse, against momentum",
        impulse / (weight * time[-1] + run.stats["momentum_z"][-1]) - 1,
        0.02,
    )
    trial.plot("time / √(H/g)", "pressure / ρgH").plot(time / unit, pressure)  # noqa: RUF001


def wedge(trial: Trial) -> None:
    """At a deadrise of 30 degrees: Zhao and Faltinsen, J. Fluid Mech. 246, 593 (1993)."""
    speed, slope, force, peak = 3.0, np.tan(np.radians(30)), 14.14, 6.93
    spacing = 0.3 / trial.across(48)
    width = NARROW_SLAB * spacing
    scene = tank_scene([0.8, width, 0.5], spacing, block([-0.8, 0, -0.55], [0.8, width, 0]), 0.04, "y")
    scene["tank"]["min"] = [-0.8, 0, -0.55]
    corners = np.array([[x, y, slope * abs(x)] for y in (-0.2, 0.2) for x in (0, 0.3, -0.3)])
    faces = [(0, 1, 2), (3, 5, 4), (0, 3, 4, 1), (1, 4, 5, 2), (2, 5, 3, 0)]
    scene["solid"] = [
        mesh_shape(trial, "wedge", corners, faces)
        | {"motion": {"kind": "steady", "velocity": [0, 0, -speed]}}
    ]
    places = np.linspace(0.12, 0.22, 6)
    scene["probe"] = [
        {"name": "force", "kind": "force", "on": "wedge"},
        *(
            {"name": f"p{k}", "kind": "pressure", "on": "wedge", "at": [x, width / 2, slope * x]}
            for k, x in enumerate(places)
        ),
    ]
    scene["output"]["probe_interval"] = 0

    axes = trial.plot("time (s)", "pressure coefficient")
    peaks = []
    for name in ("default", "quarter-step"):
        run = trial.run(scene, name)
        time = run.probes["time"]
        coefficients = np.array([run.probes[f"p{k}"] for k in range(len(places))]) / (DENSITY * speed**2 / 2)
        peaks.append(coefficients.max(axis=1).mean())
        trial.state(f"mean peak of six probes, {name}", peaks[-1] / peak - 1)
        entering = (time > 0.012) & (time < 0.034)
        mean = np.mean(run.probes["force_z"][entering] / (DENSITY * speed**3 * time[entering] * width))
        trial.require(f"force, {name}", mean / force - 1, within=0.15)
        axes.plot(time, coefficients[-2], label=name)
        scene["solver"] = {"time_step": np.median(run.stats["time_step"]) / 4}
    trial.require("peak with a quarter of the step", peaks[1] / peaks[0] - 1, within=0.20)
    axes.axhline(peak, **THEORY, label="similarity solution")


CASES = [
    Case("wall-impact", "A dam break's pressure on the far wall", wall_impact, coarse=0.5),
    Case("wedge", "A wedge entering water", wedge, coarse=0.5),
]
