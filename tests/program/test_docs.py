"""Keeps the manual true: its keys and defaults are the program's, and its scenes are valid."""

import re
import subprocess
import sys
import tomllib
from typing import NamedTuple

import pytest
from harness import ROOT

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
SOURCE = "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]pp"))

# These give only what is required, so that the rest of their resolved scenes are defaults.
LIQUID = """
run = { duration = 2 }
tank = { min = [0, 0, 0], max = [1, 1, 1] }
fluid = { spacing = 0.1, fill = [{ shape = "box", min = [0, 0, 0], max = [1, 1, 0.3] }] }
emitter = [{ center = [0.8, 0.5, 0.8], radius = 0.1, velocity = [0, 0, -1] }]
drain = [{ shape = "sphere", center = [0, 0, 0], radius = 0.1 }]
absorber = [{ min = [0.7, 0, 0], max = [1, 1, 1] }]
probe = [{ kind = "pressure", at = [0.5, 0.5, 0] }]
[[solid]]
shape = "sphere"
center = [0.3, 0.5, 0.6]
radius = 0.15
density = 500
[[solid]]
shape = "box"
min = [0.4, 0, 0]
max = [0.6, 0.2, 0.2]
motion = { kind = "sine", translate = [0.01, 0, 0], period = 1 }
"""
BODIES = """
run = { duration = 2, gravity = [0, 0, 0] }
nbody = { fill = [{ model = "disk", count = 10, mass = 1, radius = 1 }] }
"""


class Row(NamedTuple):
    heading: str
    key: str
    default: str


def as_value(cell):
    """The value that a cell states, or None if it gives a rule in words."""
    try:
        return tomllib.loads("value = " + cell.strip("`"))["value"]
    except tomllib.TOMLDecodeError:
        return None


def documented_rows():
    """Keys stand in a column beside one of defaults, or are followed by theirs, as in "`ramp` (0)"."""
    inline = re.compile(r"`([A-Za-z_]+)`(?: \(([^;)]*))?")
    for page in PAGES:
        heading, header = "", None
        for line in page.read_text().splitlines():
            if line.startswith("#"):
                heading = line.strip("# `[]")
            if not line.startswith("|"):
                header = None
                pairs = [pair for pair in inline.findall(line) if as_value(pair[1]) is not None]
            else:
                cells = [cell.strip() for cell in line.strip("|").split("|")]
                header = header or cells
                row = dict(zip(header, cells, strict=False))
                pairs = inline.findall(row.get("Keys", ""))
                if "Default" in row:
                    pairs = [(key, row["Default"]) for key, _ in inline.findall(row.get("Key", ""))]
            yield from (Row(heading, *pair) for pair in pairs)


ROWS = list(documented_rows())


def settings_in(table, path=""):
    """Each value of a scene, as (table's path, key, value)."""
    for key, value in table.items():
        tables = value if isinstance(value, list) else [value]
        if tables and all(isinstance(inner, dict) for inner in tables):
            for inner in tables:
                yield from settings_in(inner, f"{path}.{key}".lstrip("."))
        else:
            yield path, key, value


def test_every_key_that_the_program_reads_is_in_the_manual():
    getters = "number|kept_number|integer|flag|vector|texts?|file|choices?"
    read = set(re.findall(rf'\.(?:{getters})(?:<\w+>)?\(\s*"(\w+)"', SOURCE))
    assert {"spacing", "opening_angle", "snapshot_interval", "period"} <= read
    assert read - {row.key for row in ROWS} == set()


def test_every_key_in_the_manual_is_read_by_the_program():
    assert [row for row in ROWS if f'"{row.key}"' not in SOURCE] == []


@pytest.mark.parametrize("scene", [LIQUID, BODIES], ids=["liquid", "bodies"])
def test_the_manual_gives_the_programs_defaults(slosh, scene):
    resolved = tomllib.loads((slosh.run(scene, None, "--steps", 1).folder / "scene.toml").read_text())
    given = {(path, key) for path, key, _ in settings_in(tomllib.loads(scene))}
    wrong, compared = [], 0
    for path, key, value in settings_in(resolved):
        if (path, key) in given:
            continue
        rows = [row for row in ROWS if row.key == key]
        rows = [row for row in rows if row.heading == path] or rows
        stated = [as_value(row.default) for row in rows]
        compared += value in stated
        if value not in stated and None not in stated:
            wrong.append((f"{path}.{key}", value, [row.default for row in rows]))
    assert wrong == []
    assert compared >= 10


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```toml" in page.read_text()], ids=lambda p: p.name
)
def test_the_scenes_on_a_page_are_valid(slosh, page):
    """A block without `run.duration` is an excerpt. A page's `inputs.py` writes its scenes' files."""
    text = page.read_text()
    for script in re.findall(r"```python\n(# inputs.py.*?)```", text, re.DOTALL):
        subprocess.run([sys.executable, "-c", script], cwd=slosh.folder, check=True)
    for block in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        settings = list(settings_in(tomllib.loads(block)))
        assert {key for _, key, _ in settings} - {row.key for row in ROWS} == set()
        if any(setting[:2] == ("run", "duration") for setting in settings):
            slosh("check", slosh.write("scene.toml", block))
