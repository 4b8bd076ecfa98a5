"""The runs of a scaling study."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..errors import InputError
from ..run import Run


@dataclass(frozen=True)
class Timing:
    """One run's summary. Traffic and memory are those of the rank that has the most."""

    path: Path
    backend: str
    ranks: int
    threads: int
    particles: int
    rate: float  # particle-steps a second
    step_seconds: float
    phase_seconds: dict[str, float]  # of one step
    imbalance: float
    messages: float  # a step
    bytes_sent: float  # a step
    memory: float  # bytes

    @classmethod
    def read(cls, folder: Path) -> Self:
        summary = Run(folder).summary
        try:
            steps = summary["steps"] - summary.get("first_step", 0)
            if steps <= 0 or summary["particle_steps_per_second"] <= 0:
                raise InputError(f"{folder} timed no step")
            busiest = summary.get("per_rank_max", {})
            return cls(
                path=folder,
                backend=summary["backend"],
                ranks=summary["ranks"],
                threads=summary["threads"],
                particles=summary["particles"],
                rate=summary["particle_steps_per_second"],
                step_seconds=summary["stepping_seconds"] / steps,
                phase_seconds={name: s / steps for name, s in summary.get("phase_seconds", {}).items()},
                imbalance=summary["imbalance"],
                messages=busiest.get("messages_per_step", math.nan),
                bytes_sent=busiest.get("bytes_per_step", math.nan),
                memory=busiest.get("peak_array_bytes", math.nan),
            )
        except KeyError as error:
            raise InputError(f"{folder / 'summary.json'} lacks {error}") from error

    @classmethod
    def read_benchmark(cls, path: Path) -> Self:
        """What `slosh bench weak_scaling --json` wrote; it has no phases and no imbalance."""
        try:
            report = json.loads(path.read_text())
            row = report["benchmarks"]["weak_scaling"][-1]
            rate = 1e6 * (row["million_particle_steps_per_second"] or math.nan)
            return cls(
                path=path,
                backend=report["backend"],
                ranks=report["ranks"],
                threads=report["threads"],
                particles=round(row["particles"]),
                rate=rate,
                step_seconds=row["particles"] / rate,
                phase_seconds={},
                imbalance=math.nan,
                messages=row["messages_per_step"],
                bytes_sent=row["bytes_per_step"],
                memory=row["peak_array_bytes"],
            )
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path} is not from `slosh bench weak_scaling`: {error!r}") from error

    @property
    def on_gpu(self) -> bool:
        return self.backend.lower() not in ("openmp", "serial", "threads", "hpx")  # those of Kokkos for CPUs

    @property
    def workers(self) -> int:
        """GPUs, or cores."""
        return self.ranks if self.on_gpu else self.ranks * self.threads


@dataclass(frozen=True)
class Study:
    timings: list[Timing]  # from the fewest workers, which is the baseline, to the most
    unfinished: list[Path]  # planned by jobs/scaling, and without a summary yet

    @classmethod
    def read(cls, folders: Sequence[Path]) -> Self:
        """All runs in or below the folders, and the results of jobs/smpi_study in them."""
        found: dict[tuple[int, int], Timing] = {}
        planned: list[Path] = []
        for folder in folders:
            timings = [Timing.read(path.parent) for path in sorted(folder.rglob("summary.json"))]
            timings += [Timing.read_benchmark(path) for path in sorted(folder.glob("ranks*.json"))]
            if not timings:
                raise InputError(f"{folder} holds no finished run (no summary.json)")
            for timing in timings:
                other = found.setdefault((timing.ranks, timing.threads), timing)
                if not other.path.samefile(timing.path):
                    raise InputError(
                        f"{other.path} and {timing.path} have the same ranks and threads: "
                        "give one study at a time"
                    )
            planned += _planned_runs(folder)
        timings = sorted(found.values(), key=lambda timing: (timing.workers, timing.threads))
        if len(backends := {timing.backend for timing in timings}) > 1:
            raise InputError(f"the runs mix back ends ({', '.join(sorted(backends))}): give one at a time")
        return cls(timings, [run for run in planned if not (run / "summary.json").exists()])

    @property
    def kind(self) -> str:
        counts = [timing.particles for timing in self.timings]
        return "Strong" if max(counts) <= 1.05 * min(counts) else "Weak"

    @property
    def worker_name(self) -> str:
        return "GPUs" if self.timings[0].on_gpu else "cores"

    def speed_up(self, timing: Timing) -> float:
        """Of the rate, so it serves both kinds, and a weak study's sizes need not be exact multiples."""
        return timing.rate / self.timings[0].rate

    def efficiency(self, timing: Timing) -> float:
        return self.speed_up(timing) * self.timings[0].workers / timing.workers


def _planned_runs(folder: Path) -> list[Path]:
    plan = folder / "study.json"
    try:
        return [folder / name for name in json.loads(plan.read_text())["runs"]] if plan.exists() else []
    except (ValueError, KeyError) as error:
        raise InputError(f"{plan} is damaged: {error}") from error
