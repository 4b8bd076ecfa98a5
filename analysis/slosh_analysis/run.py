"""The folder of a run, finished or still being written."""

import json
import tomllib
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Table
from .errors import InputError
from .frames import find_frames
from .snapshot import Snapshot
from .tables import read_peaks, read_run_table

_INDEX = "snapshots.hdf.series"


class Run:
    """Every attribute reads the folder afresh, so it shows a live run as it is now."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        if not any((self.folder / name).exists() for name in (_INDEX, "stats.csv", "summary.json")):
            raise InputError(f"{self.folder} holds no run: give the folder that `slosh run -o` wrote")

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @property
    def stats(self) -> Table:
        return read_run_table(self.folder / "stats.csv")

    @property
    def probes(self) -> Table:
        return read_run_table(self.folder / "probes.csv")

    @property
    def peaks(self) -> dict[str, dict[str, float]]:
        """For each column of `probes`: max, time_of_max, min, time_of_min, mean and rms, over every step."""
        return read_peaks(self.folder / "peaks.csv")

    @property
    def summary(self) -> dict[str, Any]:
        """summary.json; empty until the run has stopped once."""
        return self._parse("summary.json")

    @property
    def scene(self) -> dict[str, Any]:
        """The scene with every default and override resolved."""
        return self._parse("scene.toml")

    @property
    def snapshots(self) -> list[Snapshot]:
        """In the order of time, without those that have been moved away."""
        entries = self._parse(_INDEX).get("files", [])
        listed = (Snapshot(self.folder / entry["name"], float(entry["time"])) for entry in entries)
        return [snapshot for snapshot in listed if snapshot.path.exists()]

    @property
    def times(self) -> Array:
        """Of the snapshots, in seconds."""
        return np.array([snapshot.time for snapshot in self.snapshots])

    @property
    def frames(self) -> list[Path]:
        """The pictures drawn during the run, or else those that `slosh render` drew later."""
        return find_frames(self.folder / "frames")

    def at(self, time: float) -> Snapshot:
        """The snapshot nearest to `time`."""
        return min(self._some_snapshots(), key=lambda snapshot: abs(snapshot.time - time))

    def history(self, field: str, ids: ArrayLike | None = None) -> Array:
        """A field by snapshot and particle, with NaN where a particle has not come yet or has left.

        The particles are `ids`, or else all that any snapshot holds, in the order of their ids.
        """
        snapshots = self._some_snapshots()
        if ids is None:
            ids = reduce(np.union1d, (snapshot["id"] for snapshot in snapshots))
        wanted = np.atleast_1d(ids)
        history = np.full((len(snapshots), len(wanted), *snapshots[0][field].shape[1:]), np.nan)
        for row, snapshot in zip(history, snapshots, strict=True):
            present = snapshot["id"]
            found = np.isin(wanted, present)
            row[found] = snapshot[field][np.searchsorted(present, wanted[found])]
        return history

    def _some_snapshots(self) -> list[Snapshot]:
        if snapshots := self.snapshots:
            return snapshots
        raise InputError(f"{self.folder} holds no snapshot")

    def _parse(self, name: str) -> dict[str, Any]:
        path = self.folder / name
        if not path.exists():
            return {}
        try:
            text = path.read_text(encoding="utf-8")
            return dict(tomllib.loads(text) if path.suffix == ".toml" else json.loads(text))
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is damaged: {error}") from error
