"""Tables: those that slosh writes, measurements as people save them, and Markdown."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from .arrays import Array, Table
from .errors import InputError


def read_run_table(path: Path) -> Table:
    """The complete rows of stats.csv or probes.csv. A file that has no header yet gives no columns."""
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = (line for line in file if line.endswith("\n"))  # the last may be half written
        header, first = next(lines, ""), next(lines, "")
        names = [_own_name(name) for name in next(csv.reader([header]), [])]
        try:
            rows = np.loadtxt(chain([first], lines), delimiter=",", ndmin=2) if first else None
            return dict(zip(names, np.empty((len(names), 0)) if rows is None else rows.T, strict=True))
        except ValueError as error:
            raise InputError(f"{path} is not a table as slosh writes them: {error}") from error


def read_peaks(path: Path) -> dict[str, dict[str, float]]:
    """The figures of peaks.csv, by probe and then by column."""
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        try:
            (_, *figures), *rows = csv.reader(file)
            return {
                _own_name(name): dict(zip(figures, map(float, cells), strict=True)) for name, *cells in rows
            }
        except ValueError as error:
            raise InputError(f"{path} is not a table as slosh writes them: {error}") from error


def _own_name(cell: str) -> str:
    """slosh puts a quote before a name that a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell)


def read_measurements(path: Path) -> Array:
    """The numbers of a table, a row each, below any title and header.

    Cells are split at semicolons or tabs (a comma is then a decimal mark), else at commas, else at spaces.
    """
    raw = path.read_bytes()
    encoding = "utf-16" if raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    rows: list[list[float]] = []
    for number, line in enumerate(raw.decode(encoding, errors="replace").splitlines(), start=1):
        cells = _cells(line)
        if not cells or cells[0].startswith("#"):
            continue
        try:
            values = [float(cell.replace(",", ".")) for cell in cells]
        except ValueError:
            values = []
        if not rows and len(values) < 2:
            continue
        if rows and len(values) != len(rows[0]):
            raise InputError(f"{path}, line {number}: expected {len(rows[0])} numbers, found {line!r}")
        rows.append(values)
    if not rows:
        raise InputError(f"{path} holds no rows of numbers")
    return np.array(rows)


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in ";\t," if mark in line), None)
    cells = [cell.strip(' "') for cell in line.split(separator)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. Columns line up, so it reads well in a terminal too."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in ruled)


def table_of(records: Sequence[dict[str, str]]) -> list[list[str]]:
    """A header, and a row for each record."""
    return [list(records[0]), *(list(record.values()) for record in records)]
