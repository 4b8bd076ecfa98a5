"""One VTKHDF snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from .arrays import Array
from .errors import InputError


def _open(path: Path) -> h5py.File:
    access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
    # Snapshots never change once they have their name, and many cluster file systems cannot lock.
    access.set_file_locking(False, True)
    access.set_sieve_buf_size(0)  # or HDF5 reads 64 kB around every row of a sparse sample
    return h5py.File(h5py.h5f.open(bytes(path), h5py.h5f.ACC_RDONLY, access))


@dataclass(frozen=True)
class Snapshot:
    """The particles at one time. Nothing is read until it is asked for, and no file stays open."""

    path: Path
    time: float  # s

    @contextmanager
    def datasets(self) -> Iterator[dict[str, h5py.Dataset]]:
        """The fields as h5py datasets in the file's order, for reading a part of a large snapshot."""
        try:
            with _open(self.path) as file:
                if "VTKHDF/Points" not in file:
                    raise InputError(f"{self.path} is not a snapshot of slosh")
                if (version := file.get("format_version", [1])[0]) > 1:
                    raise InputError(
                        f"{self.path}: its format version is {version}; use a newer slosh-analysis"
                    )
                yield {"position": file["VTKHDF/Points"], **file["VTKHDF/PointData"]}
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error}") from error

    @property
    def fields(self) -> list[str]:
        with self.datasets() as datasets:
            return list(datasets)

    @property
    def count(self) -> int:
        with self.datasets() as datasets:
            return len(datasets["position"])

    def __getitem__(self, field: str) -> Array:
        """A field of all particles in the order of their ids, whatever the number of ranks that wrote it."""
        with self.datasets() as datasets:
            if field not in datasets:
                raise KeyError(f"{self.path} has no field {field!r}; it has {', '.join(datasets)}")
            values: Array = datasets[field][()]
            return values[np.argsort(datasets["id"][()])] if "id" in datasets else values
