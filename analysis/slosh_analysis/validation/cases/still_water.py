"""Water at rest stays at rest, at its depth and at hydrostatic pressure."""

import numpy as np

from ...plotting import LIMIT, THEORY
from ..case import Case, Trial
from ..measures import require_no_energy_gain, rms_speed
from ..scenes import DENSITY, GRAVITY, NARROW_SLAB, SLAB, box, tank_scene
from ..signals import mean_after, worst


def still_water(trial: Trial) -> None:
    depth, duration, settled = 1.0, 5.0, 1.0
    spacing = depth / trial.across(50)
    length, width = trial.across(24) * spacing, trial.across(16) * spacing
    heights = [0, 0.25, 0.5, 0.75]
    places = {"middle": (length / 2, width / 2), "wall": (0, width / 2)}

    scene = tank_scene([length, width, 1.5 * depth], spacing, box([length, width, depth]), duration)
    scene["probe"] = [
        {"name": "level", "kind": "level", "at": [*places["middle"], 0]},
        {"name": "floor", "kind": "force", "on": "tank.z-"},
        *(
            {"name": f"{place}{index}", "kind": "pressure", "at": [x, y, z]}
            for place, (x, y) in places.items()
            for index, z in enumerate(heights)
        ),
    ]
    run = trial.run(scene)
    stats, probes = run.stats, run.probes

    speed = rms_speed(stats, spacing) / np.sqrt(GRAVITY * depth)
    trial.require("highest rms speed, of sqrt(gH)", speed.max(), within=0.003)
    axes = trial.plot("time (s)", "rms speed (% of √gH)")
    axes.plot(stats["time"], 100 * speed)
    axes.axhline(0.3, **LIMIT, label="limit")

    level = mean_after(probes, "level", duration - 1)
    centroid = run.snapshots[-1]["position"][:, 2].mean()
    trial.require("depth at the level probe", (level - depth) / spacing, within=0.15, unit="spacings")
    trial.require(
        "depth from the centre of mass", (2 * centroid - depth) / spacing, within=0.15, unit="spacings"
    )

    hydrostatic = DENSITY * GRAVITY * (depth - np.array(heights))
    axes = trial.plot("mean pressure (kPa)", "height (m)")
    axes.plot([DENSITY * GRAVITY * depth / 1000, 0], [0, depth], **THEORY, label="hydrostatic")
    for place, marker in zip(places, "ox", strict=True):
        pressure = np.array([mean_after(probes, f"{place}{i}", settled) for i in range(len(heights))])
        trial.require(f"mean pressure, worst {place} probe", worst(pressure / hydrostatic - 1), within=0.03)
        axes.plot(pressure / 1000, heights, marker, label=f"probes, {place}")

    weight = DENSITY * GRAVITY * length * width * depth
    trial.require("force on the floor", -mean_after(probes, "floor_z", settled) / weight - 1, within=0.01)
    axes = trial.plot("time (s)", "force on the floor / weight")
    axes.plot(probes["time"][1:], -probes["floor_z"][1:] / weight)
    axes.axhline(1, **THEORY)
    require_no_energy_gain(trial, run)


def deep_water(trial: Trial) -> None:
    spacing, duration = 0.02, 2.0
    side, depth = SLAB * spacing, trial.across(500) * spacing
    run = trial.run(tank_scene([side, side, 1.1 * depth], spacing, box([side, side, depth]), duration, "xy"))
    stats, allowed = run.stats, run.scene["solver"]["compression"]

    trial.require("highest mean compression", stats["mean_compression"].max(), within=allowed)
    trial.state("depth from the centre of mass", 2 * run.snapshots[-1]["position"][:, 2].mean() / depth - 1)
    require_no_energy_gain(trial, run)
    axes = trial.plot("time (s)", "mean compression (%)")
    axes.plot(stats["time"], 100 * stats["mean_compression"])
    axes.axhline(100 * allowed, **LIMIT, label="solver.compression")


def sloshed_volume(trial: Trial) -> None:
    """Shaken near resonance, and then left to come to rest against an absorber."""
    length, depth, period = 1.0, 0.4, 1.25
    spacing = depth / trial.across(32)
    shaken, calmed = 60 * min(trial.resolution, 1) ** 2, 10.0
    width = NARROW_SLAB * spacing
    size = [length, width, 3 * depth]
    scene = tank_scene(size, spacing, box([length, width, depth]), shaken + calmed, "y")
    time = np.arange(0, shaken + calmed + 0.1, 0.01)
    envelope = np.sin(np.pi / 2 * np.clip(np.minimum(time, shaken - time) / 2, 0, 1)) ** 2
    sway = 0.03 * envelope * np.sin(2 * np.pi * time / period)
    scene["tank"]["motion"] = {"kind": "table", "file": trial.write_table("sway.csv", "time,x", time, sway)}
    scene["absorber"] = [{"min": [0, 0, 0], "max": size, "direction": [1, 0, 0], "rate": 1.5}]
    stats = trial.run(scene).stats

    # A level surface has the least potential energy, which then goes with the depth.
    swelling = stats["potential_energy"] / stats["potential_energy"][0] - 1
    trial.require("change of volume", swelling[stats["time"] > shaken + calmed - period].min(), within=0.003)
    trial.plot("time (s)", "potential energy over its start (%)").plot(stats["time"], 100 * swelling)


CASES = [
    Case("sloshed-volume", "The volume after a minute of sloshing", sloshed_volume, coarse=0.5),
    Case("still-water", "Still water in a box", still_water, coarse=0.5, varied=True),
    Case("deep-water", "A very deep column of still water", deep_water, coarse=0.3, varied=True),
]
