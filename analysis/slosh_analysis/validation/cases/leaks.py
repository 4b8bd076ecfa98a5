"""No particle passes a solid, however thin, sharp or fast it is."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array
from ...program import Scene
from ...run import Run
from ..case import Case, Trial
from ..measures import require_no_energy_gain
from ..meshes import ball, sheet
from ..scenes import SLAB, box, tank_scene


def _require_none(trial: Trial, name: str, scene: Scene, has_leaked: Callable[[Array, float], Array]) -> Run:
    scene["output"]["snapshot_interval"] = scene["run"]["duration"] / 10
    run = trial.run(scene, name)
    times = run.stats["time"]
    leaked = max(np.sum(has_leaked(shot["position"], shot.time)) for shot in run.snapshots)
    missing = run.stats["particles"][0] - run.stats["particles"][-1]
    trial.require(
        f"{name}: leaked or lost in {times[-1]:.1f} s", leaked + missing, within=0, unit="particles"
    )
    position = run.snapshots[-1]["position"]
    axes = trial.plot(f"{name}: x (m)", "z (m)")
    axes.plot(position[:, 0], position[:, 2], ".", markersize=1)
    axes.set_aspect("equal")
    return run


def leaks(trial: Trial) -> None:
    spacing = 1 / trial.across(50)
    width = SLAB * spacing

    scene = tank_scene([2, width, 1.5], spacing, box([0.6, width, 1]), 1.5, "y")
    scene["solid"] = [sheet(trial, "sheet", [(1.6, -0.1), (1.44, 1.5), (1.43, 1.6)])]
    _require_none(trial, "sheet", scene, lambda p, _: p[:, 0] > 1.59 - 0.1 * p[:, 2])

    # A column falls into a wedge of 10 degrees.
    slope = np.tan(np.radians(5))
    column = {"shape": "box", "min": [0.4, 0, 1.7], "max": [0.6, width, 2.7]}
    scene = tank_scene([1, width, 3], spacing, column, 1.5, "y")
    scene["solid"] = [sheet(trial, "wedge", [(0.5 - 3 * slope, 3.1), (0.5, 0.1), (0.5 + 3 * slope, 3.1)])]
    run = _require_none(trial, "wedge", scene, lambda p, _: abs(p[:, 0] - 0.5) > slope * (p[:, 2] - 0.1))
    require_no_energy_gain(trial, run)

    # A fast wall, and a fixed step in which it covers up to 1.2 spacings.
    radius, stroke, period = 0.25, 2.0, 2.0
    frequency = 2 * np.pi / period
    scene = tank_scene([5, 1, 1], spacing, box([5, 1, 0.5]), 3.2)
    motion = {"kind": "sine", "translate": [stroke, 0, 0], "period": period, "ramp": period}
    scene["solid"] = [ball(trial, "shaken", [2.5, 0.5, 0.5], radius) | {"container": True, "motion": motion}]
    scene["solver"] = {"time_step": 1.2 * spacing / (stroke * frequency)}

    def outside(position: Array, time: float) -> Array:
        ramp = (1 - np.cos(np.pi * min(time / period, 1))) / 2
        center = [2.5 + ramp * stroke * np.sin(frequency * time), 0.5, 0.5]
        return np.asarray(np.linalg.norm(position - center, axis=1) > radius)

    _require_none(trial, "shaken", scene, outside)


CASES = [Case("leaks", "No leaks through a sheet, a wedge or a shaken mesh", leaks)]
