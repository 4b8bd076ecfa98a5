"""Follows docs/tutorial.md as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from slosh_analysis import Run

PACKAGE = Path(__file__).parents[1]


def test_the_tutorial_gives_its_loads(program, tmp_path):
    page = (PACKAGE.parent / "docs/tutorial.md").read_text(encoding="utf-8")
    commands = [
        'python3() { "$PYTHON" "$@"; }',
        'slosh() { "$SLOSH" "$@"; }',
        'slosh-analysis() { "$PYTHON" -m slosh_analysis "$@"; }',
    ]
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            commands.append(block)
        else:
            (tmp_path / block.split()[1]).write_text(block)
    environment = os.environ | {
        "PYTHON": sys.executable,
        "SLOSH": str(program.path),
        "PYTHONPATH": str(PACKAGE),
    }
    printed = subprocess.check_output(
        ["bash", "-ec", "\n".join(commands)], cwd=tmp_path, env=environment, text=True
    )
    assert (tmp_path / "braking/report.html").exists()

    loads = {
        name: float(value) for name, value in re.findall(r"^(.+): ([-\d.]+) k\w+$", printed, re.MULTILINE)
    }
    mass = 1000 * 4 * 3.1416 * 0.8**2 / 2
    particles = Run(tmp_path / "braking").summary["particles"]  # of 1 kg each
    assert particles == pytest.approx(mass, rel=0.015)
    assert loads["weight of the water"] == pytest.approx(particles * 9.81e-3, rel=0.01)
    assert loads["front wall at rest"] == pytest.approx(0.6 * 9.81, rel=0.1)
    assert loads["mean push while braking"] == pytest.approx(mass * 3e-3, rel=0.1)
    for name, value in loads.items():
        stated = re.search(rf"^\| {name} \| ([\d.]+) ", page, re.MULTILINE)
        assert value == pytest.approx(float(stated[1]), rel=0.15)
