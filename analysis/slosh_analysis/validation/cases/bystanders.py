"""What does not touch the liquid changes nothing."""

from copy import deepcopy

import numpy as np

from ..case import Case, Trial
from ..scenes import block, box, tank_scene

DURATION = 0.4


def bystanders(trial: Trial) -> None:
    """A small dam break: alone, and beside each thing that a guess at its speed would count."""
    spacing = 0.1 / trial.across(10)
    alone = tank_scene([0.4, 0.1, 0.5], spacing, box([0.1, 0.1, 0.1]), DURATION)
    scenes = {
        name: deepcopy(alone)
        for name in ("tall-tank", "idle-emitter", "distant-solid", "late-rows", "steady-frame")
    }
    scenes["tall-tank"]["tank"]["max"][2] = 10
    scenes["idle-emitter"]["emitter"] = [
        {"center": [0.3, 0.05, 0.2], "radius": 0.02, "velocity": [0, 0, -10], "start": 100}
    ]
    scenes["distant-solid"]["tank"]["max"][2] = 10
    whirling = {"motion": {"kind": "steady", "spin": [0, 36000, 0]}}
    scenes["distant-solid"]["solid"] = [block([0.15, 0.02, 5], [0.25, 0.08, 5.05]) | whirling]
    time = np.linspace(0, 4, 81)
    late = trial.write_table("late.csv", "time,x", time, np.exp(-(((time - 3) / 0.2) ** 2)))
    scenes["late-rows"]["tank"]["motion"] = {"kind": "table", "file": late}
    scenes["steady-frame"]["tank"]["motion"] = {"kind": "steady", "velocity": [10, 0, 0]}
    scenes["steady-frame"]["fluid"]["fill"][0]["velocity"] = [10, 0, 0]

    expected = trial.run(alone, "alone").stats
    axes = trial.plot("time (s)", "kinetic energy (J)")
    for name, scene in scenes.items():
        stats = trial.run(scene, name).stats
        energy = np.interp(expected["time"], stats["time"], stats["kinetic_energy"])
        trial.require(f"{name}: steps", stats["step"][-1] / expected["step"][-1] - 1, within=0.02)
        difference = np.abs(energy - expected["kinetic_energy"]).max() / expected["kinetic_energy"].max()
        trial.require(f"{name}: kinetic energy, largest difference", difference, within=0.02)
        axes.plot(stats["time"], stats["kinetic_energy"], label=name)


CASES = [Case("bystanders", "What does not touch the liquid", bystanders, coarse=1)]
