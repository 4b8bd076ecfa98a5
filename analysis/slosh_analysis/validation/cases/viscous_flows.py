"""Laminar flows round and inside solids."""

import numpy as np

from ...plotting import MEASURED, THEORY
from ..case import Case, Trial
from ..scenes import DENSITY, NARROW_SLAB, box, centered, tank_scene, upright_cylinder, without_gravity
from ..signals import fit_oscillation, mean_after, worst

# Ghia, Ghia and Shin, J. Comput. Phys. 48, 387 (1982), at a Reynolds number of 400: by the place along each
# centre line, the speed across it.
GHIA_U = {
    0.0547: -0.0819,
    0.1016: -0.1461,
    0.1719: -0.2430,
    0.2813: -0.3273,
    0.4531: -0.1712,
    0.6172: 0.0214,
    0.7344: 0.1626,
    0.8516: 0.2909,
    0.9531: 0.5589,
}
GHIA_W = {
    0.0625: 0.1836,
    0.1563: 0.2812,
    0.2266: 0.3020,
    0.5: 0.0519,
    0.8047: -0.3860,
    0.8594: -0.4499,
    0.9453: -0.2285,
}


def cavity(trial: Trial) -> None:
    spacing, duration = 1 / trial.across(100), 30.0
    width = NARROW_SLAB * spacing
    scene = without_gravity(tank_scene([1, width, 1.1], spacing, box([1, width, 1]), duration, "y"), 1 / 400)
    sliding = {"kind": "steady", "velocity": [1, 0, 0], "ramp": 0.3}
    scene["solid"] = [{"shape": "plane", "point": [0, 0, 1], "normal": [0, 0, -1], "motion": sliding}]
    scene["probe"] = [
        *({"name": f"u{k}", "kind": "velocity", "at": [0.5, width / 2, z]} for k, z in enumerate(GHIA_U)),
        *({"name": f"w{k}", "kind": "velocity", "at": [x, width / 2, 0.5]} for k, x in enumerate(GHIA_W)),
    ]
    probes = trial.run(scene).probes
    for name, axis, table in (("u", "x", GHIA_U), ("w", "z", GHIA_W)):
        speeds = np.array([mean_after(probes, f"{name}{k}_{axis}", duration - 3) for k in range(len(table))])
        trial.require(f"worst {name}, of the lid's speed", worst(speeds - list(table.values())), within=0.05)
        axes = trial.plot("place along the centre line", f"{name} / the lid's speed")
        axes.plot(list(table), speeds, label="slosh")
        axes.plot(list(table), list(table.values()), **MEASURED, label="Ghia")


def cylinder(trial: Trial) -> None:
    """Towed through a long tank at a Reynolds number of 100. One early swerve starts the shedding."""
    diameter, drag, strouhal = 0.1, 1.35, 0.164  # m; Henderson (1995) and Williamson (1989)
    spacing = diameter / trial.across(20)
    way, breadth = (60, 20) if trial.resolution >= 1 else (36, 12)  # diameters
    size = [(way + 12) * diameter, NARROW_SLAB * spacing, breadth * diameter]
    axes = trial.plot("diameters travelled", "force coefficient")
    for speed in (1.0, 0.01) if trial.resolution >= 1 else (1.0,):
        passing = diameter / speed
        scene = tank_scene(size, spacing, box(size), way * passing, "y")
        scene = without_gravity(scene, speed * diameter / 100)
        along = np.linspace(0, way + 1, 20 * (way + 1) + 1)
        x = along - np.tanh(2 * along) / 2
        z = 0.5 * (1 + np.tanh(along - 4)) / 2
        path = trial.write_table("path.csv", "time,x,z", along * passing, x * diameter, (z - z[0]) * diameter)
        start = np.array([6 * diameter, 0, (breadth / 2 - 0.5) * diameter])
        shape = {
            "name": "rod",
            "shape": "cylinder",
            "from": start - [0, 1, 0],
            "to": start + np.array([0, 1, 0]),
        }
        scene["solid"] = [shape | {"radius": diameter / 2, "motion": {"kind": "table", "file": path}}]
        scene["probe"] = [{"name": "rod", "kind": "force", "on": "rod"}]
        probes = trial.run(scene, f"speed-{speed:g}").probes

        travelled = probes["time"] / passing
        forces = np.array([-probes["rod_x"], probes["rod_z"]]) / (DENSITY * speed**2 / 2 * diameter * size[1])
        late = travelled > way / 2
        trial.require(f"drag coefficient at {speed:g} m/s", forces[0, late].mean() / drag - 1, within=0.12)
        period = fit_oscillation(travelled[late], forces[1, late], 1 / strouhal).period
        trial.require(f"Strouhal number at {speed:g} m/s", 1 / period / strouhal - 1, within=0.08)
        trial.state(
            f"amplitude of the lift coefficient at {speed:g} m/s", np.sqrt(2) * forces[1, late].std(), unit=""
        )
        axes.plot(
            travelled[travelled > 8],
            forces.T[travelled > 8],
            label=[f"{force} at {speed:g} m/s" for force in ("drag", "lift")],
        )
    axes.axhline(drag, **THEORY)


def couette(trial: Trial) -> None:
    """The torque between two cylinders, and none in a cup whose liquid turns with it."""
    inner, outer, viscosity, rate = 0.05, 0.1, 0.005, 2 * np.pi
    spacing = inner / trial.across(10)
    height = NARROW_SLAB * spacing
    torque = 4 * np.pi * DENSITY * viscosity * rate * height / (inner**-2 - outer**-2)
    turning = {"motion": {"kind": "steady", "spin": [0, 0, np.degrees(rate)], "ramp": 0.05}}
    settings = {
        "gap": [
            upright_cylinder("inner", inner) | turning,
            upright_cylinder("outer", outer) | {"container": True},
        ],
        "cup": [upright_cylinder("cup", inner) | turning | {"container": True}],
    }
    axes = trial.plot("time (s)", "torque / Couette's")
    for name, solids in settings.items():
        size = [1.1 * outer, 1.1 * outer, height]
        scene = centered(without_gravity(tank_scene(size, spacing, box(size), 1.0, "z"), viscosity))
        scene["solid"] = solids
        scene["probe"] = [{"name": solid["name"], "kind": "torque", "on": solid["name"]} for solid in solids]
        probes = trial.run(scene, name).probes
        for solid in (solid["name"] for solid in solids):
            share = abs(mean_after(probes, f"{solid}_z", 0.7)) / torque
            trial.require(
                f"torque on the {solid}", share - (name == "gap"), within=0.08 if name == "gap" else 0.01
            )
            axes.plot(probes["time"], probes[f"{solid}_z"] / torque, label=solid)
    axes.set_ylim(-2, 2)


def pipe(trial: Trial) -> None:
    """An emitter pushes liquid through a pipe at a Reynolds number of 1."""
    radius, speed, viscosity = 0.05, 0.1, 0.01
    size = [0.6, 0.06, 0.06]
    scene = tank_scene(size, 2 * radius / trial.across(10), box(size) | {"velocity": [speed, 0, 0]}, 2.0)
    scene = without_gravity(scene, viscosity)
    scene["tank"]["open"] = ["x+"]
    scene["tank"]["min"] = scene["fluid"]["fill"][0]["min"] = [0, -0.06, -0.06]
    scene["solid"] = [
        {"shape": "cylinder", "from": [-0.1, 0, 0], "to": [0.7, 0, 0], "radius": radius, "container": True}
    ]
    scene["emitter"] = [{"center": [0, 0, 0], "radius": radius, "velocity": [speed, 0, 0]}]
    scene["probe"] = [
        {"name": "first", "kind": "pressure", "at": [0.2, 0, 0]},
        {"name": "second", "kind": "pressure", "at": [0.4, 0, 0]},
        {"name": "axis", "kind": "velocity", "at": [0.3, 0, 0]},
    ]
    probes = trial.run(scene).probes
    drop = 8 * DENSITY * viscosity * speed * 0.2 / radius**2
    measured = mean_after(probes, "first", 1) - mean_after(probes, "second", 1)
    trial.require("drop of pressure", measured / drop - 1, within=0.10)
    trial.require("speed on the axis", mean_after(probes, "axis_x", 1) / (2 * speed) - 1, within=0.10)
    axes = trial.plot("time (s)", "drop of pressure (Pa)")
    axes.plot(probes["time"], probes["first"] - probes["second"])
    axes.axhline(drop, **THEORY, label="Hagen-Poiseuille")


CASES = [
    Case("cavity", "Ghia's lid-driven cavity", cavity, coarse=0.4),
    Case("cylinder", "Vortices behind a cylinder", cylinder, coarse=0.35),
    Case("couette", "Couette's viscometer", couette, coarse=0.8),
    Case("pipe", "Laminar flow in a pipe", pipe, coarse=1),
]
