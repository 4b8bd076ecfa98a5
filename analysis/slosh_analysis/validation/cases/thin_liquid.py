"""Liquid only one particle thick falls and spreads."""

import numpy as np

from ..case import Case, Trial
from ..measures import require_no_energy_gain
from ..scenes import GRAVITY, block, tank_scene

SIZE = [0.4, 0.2, 0.4]  # m


def thin_liquid(trial: Trial) -> None:
    spacing = 0.2 / trial.across(10)
    sheet = tank_scene(SIZE, spacing, block([0.2, 0, 0], [0.2 + spacing, 0.2, 0.3]), 3.0)
    jet = tank_scene(SIZE, spacing, {}, 3.0)
    del jet["fluid"]["fill"]
    jet["emitter"] = [{"center": [0.2, 0.1, 0.3], "radius": 0.8 * spacing, "velocity": [0, 0, -1]}]

    axes = trial.plot("x (m)", "z (m)")
    for name, scene in (("sheet", sheet), ("jet", jet)):
        run = trial.run(scene, name)
        x, _, z = run.snapshots[-1]["position"].T
        trial.require(f"{name}: median height", np.median(z) / spacing, within=1.5, unit="spacings")
        trial.require(
            f"{name}: spread, against an even film's", x.std() / (SIZE[0] / np.sqrt(12)) - 1, within=0.2
        )
        axes.plot(x, z, ".", label=name)
        if name == "sheet":
            require_no_energy_gain(trial, run)
        else:
            trial.state(
                "jet: top speed over that of its fall",
                run.stats["max_speed"].max() / np.sqrt(1 + 0.6 * GRAVITY),
                unit="",
            )


CASES = [Case("thin-liquid", "A jet and a sheet of one particle", thin_liquid, coarse=1)]
