"""Impacts in a rolling tank: SPHERIC test 10 (Botia-Vera, Souto-Iglesias, Bulian and Lobovský, 2010)."""

from typing import Any

import numpy as np

from ...plotting import LIMIT, THEORY
from ..case import Case, Trial
from ..scenes import SLAB, box, tank_scene

LENGTH, HEIGHT, DEPTH = 0.9, 0.508, 0.093  # m
IMPACTS = (2.375, 4.067, 5.672, 7.303)  # s
STRUCK = 1000  # Pa; the record first passes this in each cycle as the impact begins


def _motion(trial: Trial) -> dict[str, Any]:
    """The measured roll, or else a sine that follows it after the first half second."""
    record = trial.reference("spheric10_lateral_water_roll.csv")
    if record is None:
        return {"kind": "sine", "rotate": [0, -4, 0], "period": 1.6366, "phase": -38, "ramp": 0.5}
    return {"kind": "table", "file": trial.write_table("roll.csv", "time,ry", record[:, 0], -record[:, 1])}


def rolling_tank(trial: Trial) -> None:
    spacing = DEPTH / trial.across(24)
    width = SLAB * spacing
    scene = tank_scene([LENGTH, width, HEIGHT], spacing, box([LENGTH, width, DEPTH]), 7.8, "y")
    scene["tank"]["motion"] = _motion(trial) | {"pivot": [LENGTH / 2, 0, 0]}
    scene["fluid"]["density"] = 998
    scene["output"]["probe_interval"] = 0.001
    scene["probe"] = [{"name": "sensor", "kind": "pressure", "at": [0, width / 2, DEPTH]}]
    probes = trial.run(scene).probes
    time, pressure = probes["time"], probes["sensor"]

    axes = trial.plot("time (s)", "pressure at the sensor (kPa)")
    if (record := trial.reference("spheric10_lateral_water_pressure.csv")) is not None:
        axes.plot(record[:, 0], record[:, 1] / 1000, **THEORY, label="measured")
    axes.plot(time, pressure / 1000, label="slosh")
    for number, impact in enumerate(IMPACTS, 1):
        struck = time[(abs(time - impact) < 0.8) & (pressure > STRUCK)]
        start = struck[0] if len(struck) else np.nan
        trial.require(f"time of impact {number}", start - impact, within=0.1, unit="s")
        trial.state(f"peak of impact {number}", pressure[abs(time - impact) < 0.2].max(), unit="Pa")
        axes.axvline(impact, **LIMIT)
    between = np.min(abs(time[:, None] - np.array(IMPACTS)), axis=1) > 0.2
    trial.require("highest pressure between impacts", pressure[between].max(), within=2 * STRUCK, unit="Pa")


CASES = [Case("rolling-tank", "Sloshing in a rolling tank", rolling_tank, coarse=0.33)]
