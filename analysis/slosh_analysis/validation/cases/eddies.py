"""Eddies and swirl last, and decay as their viscosity says."""

import numpy as np

from ...plotting import THEORY
from ..case import Case, Trial
from ..scenes import SLAB, block, box, centered, lattice, particle_fill, tank_scene, upright_cylinder

SIDE, SPEED = 0.4, 0.2  # m, m/s
WAVENUMBER = np.pi / SIDE


def eddy(trial: Trial) -> None:
    """One Taylor-Green cell between slip walls, under a free surface: lying flat, and upright."""
    across = trial.across(20)
    spacing = SIDE / across
    axes = trial.plot("time (s)", "kinetic energy / its start")
    for name, axis, viscosity in (("flat", 1, 1e-6), ("upright", 2, 1e-6), ("viscous", 1, 1e-3)):
        counts = [across, across, round(0.4 * across)] if axis == 1 else [across, SLAB, across]
        position = lattice(counts, spacing)
        a, b = WAVENUMBER * position[:, 0], WAVENUMBER * position[:, axis]
        velocity = np.zeros_like(position)
        velocity[:, 0], velocity[:, axis] = SPEED * np.sin(a) * np.cos(b), -SPEED * np.cos(a) * np.sin(b)
        size = [SIDE, counts[1] * spacing, 2 * SIDE]
        scene = tank_scene(
            size, spacing, particle_fill(trial, name, position, velocity), 1.0, "y" * (axis - 1)
        )
        scene["fluid"]["viscosity"] = viscosity
        stats = trial.run(scene, name).stats
        energy = stats["kinetic_energy"] / stats["kinetic_energy"][0]
        axes.plot(stats["time"], energy, label=name)
        if name == "viscous":
            rate = 4 * WAVENUMBER**2 * viscosity
            trial.require(
                "viscosity that acts", -np.log(energy[-1]) / stats["time"][-1] / rate - 1, within=0.15
            )
            axes.plot(stats["time"], np.exp(-rate * stats["time"]), **THEORY, label="viscous, in theory")
        else:
            trial.require_between(f"energy after 1 s, {name}", energy[-1], 0.8, 1)


def swirl(trial: Trial) -> None:
    """Liquid spins in a slip cylinder: seen from outside, and from a tank that turns the other way."""
    radius, rate = 0.2, 3.0  # m, rad/s
    across = trial.across(10)
    spacing, turn = radius / across, 2 * np.pi / rate
    position = lattice([2 * across, 2 * across, 8], spacing) - [radius, radius, 0]
    position = position[np.hypot(position[:, 0], position[:, 1]) < radius - 0.4 * spacing]
    spinning = np.cross([0, 0, rate], position)
    rigid = np.cross(position, spinning)[:, 2].sum()

    axes = trial.plot("turns", "angular momentum / rigid rotation's")
    backwards = {"kind": "steady", "spin": [0, 0, -np.degrees(rate)], "pivot": [0, 0, 0]}
    for name in ("at rest", "solid turns", "tank turns"):
        fill = particle_fill(trial, "start", position, spinning if name == "at rest" else 0 * spinning)
        scene = centered(tank_scene([1.25 * radius, 1.25 * radius, 3 * radius], spacing, fill, turn))
        scene["solid"] = [upright_cylinder("cup", radius) | {"container": True}]
        if name != "at rest":
            (scene["tank"] if name == "tank turns" else scene["solid"][0])["motion"] = backwards
        scene["output"]["snapshot_interval"] = turn / 10
        run = trial.run(scene, name.replace(" ", "-"))
        spin = np.cross(run.history("position"), run.history("velocity"))[:, :, 2].sum(axis=1) / rigid
        kept = spin[-1] + (name != "at rest")  # as the wall sees it
        trial.require(f"spin lost in a turn, {name}", 1 - kept, within=0.10)
        axes.plot(run.times / turn, spin + (name != "at rest"), label=name)


def stirred_tank(trial: Trial) -> None:
    """A paddle in a baffled tank, at three turns a second. The layer on the floor must take part."""
    radius, depth = 0.15, 0.3
    spacing = depth / trial.across(24)
    scene = centered(tank_scene([0.16, 0.16, 0.5], spacing, box([0.16, 0.16, depth]), 5.0))
    motion = {"kind": "steady", "spin": [0, 0, 1080], "ramp": 0.3}
    scene["solid"] = [
        upright_cylinder("vessel", radius) | {"container": True},
        block([-0.075, -0.004, 0.1], [0.075, 0.004, 0.15]) | {"motion": motion},
        *(block([side * 0.14 - 0.02, -0.004, -1], [side * 0.14 + 0.02, 0.004, 1]) for side in (-1, 1)),
        *(block([-0.004, side * 0.14 - 0.02, -1], [0.004, side * 0.14 + 0.02, 1]) for side in (-1, 1)),
    ]
    scene["output"]["snapshot_interval"] = 0.25
    run = trial.run(scene)
    on_floor = run.history("position")[:, :, 2] < spacing
    stayed = np.logical_and.accumulate(on_floor).sum(axis=1) / on_floor[0].sum()
    trial.require("floor layer that has never left after 15 turns", stayed[-1], within=0.25)
    trial.plot("turns", "floor layer that has never left (%)").plot(3 * run.times, 100 * stayed)


CASES = [
    Case("eddy", "An eddy in a box", eddy, coarse=1),
    Case("swirl", "Spin in a slip cylinder", swirl, coarse=1),
    Case("stirred-tank", "The floor of a stirred tank", stirred_tank, coarse=0.67),
]
