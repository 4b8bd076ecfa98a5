"""Starts the program, and says what that cost."""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Settings = dict[str, Any]  # values for --set, by key

SCENES = Path(__file__).parents[1] / "scenes"
DAM_BREAK = SCENES / "dam_break.toml"


@dataclass(frozen=True)
class Cost:
    count: float  # of particles, or of whatever else the work goes by
    seconds: float  # of a step, or of the whole task
    memory: float  # bytes: Kokkos's arrays for steps, and the host's resident peak for other tasks
    start: float = 0  # seconds before the first step


@dataclass(frozen=True)
class Trial:
    """One feature at one size."""

    size: float
    folder: Path  # empty at first
    slosh: str
    steps: int
    mpirun: str

    @property
    def run_folder(self) -> Path:
        return self.folder / "run"

    def call(self, command: Sequence[str | Path]) -> Cost:
        """Raises CalledProcessError if the command fails."""
        begun = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command[0])
        return Cost(self.size, time.perf_counter() - begun, 1024 * usage.ru_maxrss)

    def check_command(self, settings: Settings, scene: Path = DAM_BREAK) -> list[str | Path]:
        """With ranks enough that the scene need not fit this machine."""
        return [self.slosh, "check", scene, "--ranks", "1000", *_options(settings)]

    def run(
        self, settings: Settings, steps: int, scene: Path = DAM_BREAK, parallel: bool = False
    ) -> dict[str, Any]:
        """Runs to that step, from wherever the trial's last run stopped, and gives the summary."""
        launcher = shlex.split(self.mpirun) if parallel else []
        quiet = {"output.snapshot_interval": 0, "output.frame_interval": 0}
        command: list[str | Path] = [*launcher, self.slosh, "run", scene, "-o", self.run_folder, "--resume"]
        self.call([*command, "--steps", str(steps), *_options(quiet | settings)])
        return dict(json.loads((self.run_folder / "summary.json").read_text()))

    def step(self, settings: Settings, scene: Path = DAM_BREAK) -> Cost:
        """The cost of a step with its tables, and of the start."""
        summary = self.run(settings, self.steps, scene)
        stepping, steps = summary["stepping_seconds"], summary["steps"]
        return Cost(
            summary["particle_steps_per_second"] * stepping / steps,
            (stepping + summary["output_seconds"]["tables"]) / steps,
            summary["per_rank_max"]["peak_array_bytes"],
            start_seconds(summary),
        )


Feature = Callable[[Trial], Cost]


def start_seconds(summary: dict[str, Any]) -> float:
    return float(
        summary["wall_seconds"] - summary["stepping_seconds"] - sum(summary["output_seconds"].values())
    )


def _options(settings: Settings) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={_as_toml(value)}")]


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}={_as_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ",".join(map(_as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)
