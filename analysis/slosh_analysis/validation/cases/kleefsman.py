"""A dam break against a box: Kleefsman and others, J. Comput. Phys. 206 (2005)."""

import numpy as np

from ...plotting import THEORY
from ..case import Case, Trial
from ..scenes import DENSITY, GRAVITY, tank_scene
from ..signals import running_mean

P1_PEAK, P1_ARRIVAL = 11239, 0.395  # Pa; s, when it passes a fifth of that
GAUGES = {"H2": (0.992, 2, 0.05), "H4": (2.638, 4, 0.03)}  # x (m), the record's column, the rms allowed (m)


def kleefsman(trial: Trial) -> None:
    spacing = 1 / trial.across(80)
    water = {"shape": "box", "min": [1.992, 0, 0], "max": [3.22, 1, 0.55]}
    scene = tank_scene([3.22, 1, 2.5], spacing, water, 6.0)
    scene["output"]["probe_interval"] = 0
    scene["solid"] = [{"shape": "box", "min": [0.6635, 0.2985, 0], "max": [0.8245, 0.7015, 0.161]}]
    scene["probe"] = [
        {"name": "P1", "kind": "pressure", "at": [0.8245, 0.5255, 0.021]},
        *({"name": name, "kind": "level", "at": [x, 0.5, 0]} for name, (x, _, _) in GAUGES.items()),
    ]
    probes = trial.run(scene).probes
    time = probes["time"]

    trial.require(
        "arrival at P1", time[np.argmax(probes["P1"] > P1_PEAK / 5)] - P1_ARRIVAL, within=0.05, unit="s"
    )
    trial.require("peak at P1", probes["P1"][time < 1].max() / P1_PEAK - 1, within=0.25)
    ripple = (probes["P1"] - running_mean(time, probes["P1"], 0.02))[(time > 1.3) & (time < 2.2)]
    trial.require(
        "scatter of P1 from 1.3 to 2.2 s, of rho g H", ripple.std() / (DENSITY * GRAVITY * 0.55), within=0.07
    )
    axes = trial.plot("time (s)", "P1 (kPa)")
    axes.plot(time, probes["P1"] / 1000, label="slosh")
    if (record := trial.reference("kleefsman_2005_pressures.csv")) is not None:
        axes.plot(record[:, 0], record[:, 1] / 1000, **THEORY, label="measured")

    record = trial.reference("kleefsman_2005_heights.csv")
    for name, (_, column, allowed) in GAUGES.items():
        axes = trial.plot("time (s)", f"{name} (m)")
        axes.plot(time, probes[name])
        if record is not None:
            measured = record[record[:, 0] <= 6]
            error = np.interp(measured[:, 0], time, probes[name]) - measured[:, column]
            trial.require(f"rms error of {name}", np.sqrt(np.mean(error**2)), within=allowed, unit="m")
            axes.plot(measured[:, 0], measured[:, column], **THEORY)


CASES = [Case("kleefsman", "Kleefsman's dam break against a box", kleefsman, coarse=0.25)]
