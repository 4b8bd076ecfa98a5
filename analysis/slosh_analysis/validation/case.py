"""What a validation case is, and what it works with."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Array
from ..errors import InputError
from ..plotting import Panels
from ..program import Program, Scene, run_logged
from ..run import Run
from ..tables import read_measurements


class Variant(StrEnum):
    """How the solver's own choice of step and iterations is changed."""

    DEFAULT = "default"
    HALF_STEP = "half-step"
    DOUBLE_ITERATIONS = "double-iterations"


@dataclass(frozen=True)
class Case:
    name: str  # on the command line and in file names
    title: str
    conduct: Callable[["Trial"], None]
    coarse: float = 0.4  # the resolution that `--resolution coarse` and the tests use
    varied: bool = False  # must also hold with half the step, and with twice the iterations


@dataclass(frozen=True)
class Settings:
    """What the user chose, for all cases."""

    program: Program
    folder: Path
    resolution: float | None = 1.0  # None: each case's coarse one
    reference: Path | None = None
    overrides: Sequence[str] = ()  # KEY=VALUE


@dataclass(frozen=True)
class Finding:
    """A measured figure. Its magnitude must not pass `limit`; without a limit it is only stated."""

    name: str
    value: float
    limit: float | None
    unit: str  # with "%", value and limit are fractions
    least: float | None = None  # given, the value itself must lie from here to `limit`

    @property
    def passed(self) -> bool:
        if self.limit is None:
            return True
        return (-self.limit if self.least is None else self.least) <= self.value <= self.limit  # NaN misses


@dataclass
class Trial:
    """One case in one variant: it runs the case's scenes, and collects its findings and plots."""

    case: Case
    settings: Settings
    variant: Variant = Variant.DEFAULT
    findings: list[Finding] = field(default_factory=list)
    error: str | None = None  # why the case did not reach its end
    seconds: float = 0

    def __post_init__(self) -> None:
        varied = self.variant != Variant.DEFAULT
        self.name = f"{self.case.name}-{self.variant}" if varied else self.case.name
        self.panels = Panels(f"{self.case.title} ({self.variant})" if varied else self.case.title)
        self.resolution = self.settings.resolution or self.case.coarse
        self.folder = self.settings.folder / self.name  # where the scenes find their files

    @property
    def passed(self) -> bool:
        return self.error is None and bool(self.findings) and all(f.passed for f in self.findings)

    def across(self, nominal: int) -> int:
        """Spacings across a length that has `nominal` of them at resolution 1."""
        return max(round(nominal * self.resolution), 4)

    def run(self, scene: Scene, name: str = "run") -> Run:
        """Runs a scene. A case that runs several gives each a name."""
        overrides = list(self.settings.overrides)
        if self.variant != Variant.DEFAULT:
            overrides.append(_varied_setting(Run(self.settings.folder / self.case.name / name), self.variant))
        arguments = [word for override in overrides for word in ("--set", override)]
        return self.settings.program.run(scene, self.folder / name, arguments)

    def example(self, name: str) -> Scene:
        """A scene that is bundled with the program."""
        command: list[str | Path] = [self.settings.program.path, "example", name, "-o", self.folder]
        run_logged("slosh", command, self.folder / "example.log")
        return tomllib.loads((self.folder / f"{name}.toml").read_text(encoding="utf-8"))

    def write_table(self, name: str, header: str, *columns: Array) -> str:
        """Writes a CSV file for a scene to use, and gives its name back."""
        np.savetxt(self.folder / name, np.column_stack(columns), "%.12g", ",", header=header, comments="")
        return name

    def reference(self, name: str) -> Array | None:
        """An experimental record by row and column, or None without `--reference`."""
        if self.settings.reference is None:
            return None
        for path in self.settings.reference.iterdir():
            if path.name.lower() == name.lower():
                return read_measurements(path)
        raise InputError(f"--reference: {self.settings.reference} holds no {name}")

    def require(self, name: str, value: float, within: float, unit: str = "%") -> None:
        """The case misses unless |value| <= within. With the unit "%", give both as fractions."""
        self.findings.append(Finding(name, float(value), float(within), unit))

    def require_between(self, name: str, value: float, least: float, most: float, unit: str = "%") -> None:
        self.findings.append(Finding(name, float(value), float(most), unit, float(least)))

    def state(self, name: str, value: float, unit: str = "%") -> None:
        """Reports a figure that has no limit."""
        self.findings.append(Finding(name, float(value), None, unit))

    def plot(self, x_label: str, y_label: str) -> Axes:
        """A new panel of the case's picture. Whatever has a label gets into its legend."""
        return self.panels.add(x_label, y_label)


def _varied_setting(default: Run, variant: Variant) -> str:
    stats = default.stats
    stepped = stats["step"] > 0
    if variant == Variant.HALF_STEP:
        return f"solver.time_step={np.median(stats['time_step'][stepped]) / 2:.6g}"
    return f"solver.iterations={2 * round(np.median(stats['iterations'][stepped]))}"
