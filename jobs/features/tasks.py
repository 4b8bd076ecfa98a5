"""What the program does besides stepping."""

import dataclasses
from typing import Any

from .inputs import dam_break, ring, table
from .trial import Cost, Feature, Settings, Trial, start_seconds

_EVERY_STEP = 1e-9  # s
_RECORDS = 4  # at the start, and after each step


def _cost(summary: dict[str, Any], seconds: float) -> Cost:
    return Cost(summary["particles"], seconds, summary["peak_memory_bytes"])


def _start(trial: Trial, settings: Settings, steps: int = 1) -> Cost:
    summary = trial.run(settings | {"output.fields": []}, steps)
    return _cost(summary, start_seconds(summary))


def _resume(trial: Trial) -> Cost:
    _start(trial, dam_break(trial.size))
    return _start(trial, dam_break(trial.size), steps=2)


def _mesh_import(suffix: str) -> Feature:
    """Its size is the count of triangles."""
    return lambda trial: trial.call(
        trial.check_command({"solid": [ring(trial.folder / f"ring{suffix}", trial.size)]})
    )


def _record(trial: Trial, kind: str) -> Cost:
    summary = trial.run(dam_break(trial.size) | {f"output.{kind}_interval": _EVERY_STEP}, _RECORDS - 1)
    return _cost(summary, summary["output_seconds"][f"{kind}s"] / _RECORDS)


def _checkpoint(trial: Trial) -> Cost:
    summary = trial.run(dam_break(trial.size), 1)
    return _cost(summary, summary["output_seconds"]["checkpoints"])


def _rebalance(trial: Trial) -> Cost:
    """A step's migration, while the liquid flies through the ranks' boxes, which are cut anew and anew."""
    flight = {"tank.max": [100, 1, 1], "run.gravity": [0, 0, 0], "fluid.fill[0].velocity": [10, 0, 0]}
    summary = trial.run(dam_break(trial.size) | flight, trial.steps, parallel=True)
    return _cost(summary, summary["phase_seconds_max"]["migrate"] / summary["steps"])


def _on_snapshots(trial: Trial, *command: str) -> Cost:
    """For each snapshot of a run."""
    _record(trial, "snapshot")
    cost = trial.call([*command, trial.run_folder])
    return dataclasses.replace(cost, seconds=cost.seconds / _RECORDS)


TASKS: dict[str, Feature] = {
    "check": lambda trial: trial.call(trial.check_command(dam_break(trial.size))),
    "start-up": lambda trial: _start(trial, dam_break(trial.size)),
    "csv-import": lambda trial: _start(trial, table(trial)),
    "stl-import": _mesh_import(".stl"),
    "obj-import": _mesh_import(".obj"),
    "snapshot": lambda trial: _record(trial, "snapshot"),
    "checkpoint": _checkpoint,
    "resume": _resume,
    "rebalance": _rebalance,
    "frame": lambda trial: _record(trial, "frame"),
    "render": lambda trial: _on_snapshots(trial, trial.slosh, "render"),
    "report": lambda trial: _on_snapshots(trial, "slosh-analysis", "report"),
}
