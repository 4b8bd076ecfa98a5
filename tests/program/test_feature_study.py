"""jobs/feature_study, at sizes too small to time."""

import subprocess
import sys

import pytest
from harness import PROGRAM, ROOT, environment

STUDY = ROOT / "jobs/feature_study"


def study(*arguments, program=PROGRAM):
    command = [sys.executable, STUDY, "--slosh", program, "--particles", "2000", "--steps", "8", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, env=environment())
    rows = [[cell.split() for cell in line.split("|")] for line in result.stdout.splitlines() if "|" in line]
    return result.returncode, {row[0][0]: row[1:] for row in rows[1:]}


def test_features_scenes_and_tasks_run_at_both_sizes():
    names = ["mesh", "baffle_tank", "galaxy_collision", "obj-import", "resume"]
    _, rows = study(*names)
    assert list(rows) == names
    for small, large, _ in rows.values():
        counts = [float(cells[0].replace(",", "")) for cells in (small, large)]
        assert counts == pytest.approx([2000, 20000], rel=0.2)


@pytest.mark.parametrize(("power", "flags"), [(1, []), (2, ["time", "x100.0"])])
def test_a_cost_that_outgrows_the_size_is_flagged(tmp_path, power, flags):
    program = tmp_path / "slosh"
    program.write_text(f"""#!{sys.executable}
import json, pathlib, re, sys
count = float(re.search(r"fluid.spacing=(\\S+)", " ".join(sys.argv))[1]) ** -3
seconds = count ** {power}
folder = pathlib.Path(sys.argv[4])
folder.mkdir()
(folder / "summary.json").write_text(json.dumps(dict(
    steps=1, stepping_seconds=seconds, wall_seconds=seconds, particle_steps_per_second=count / seconds,
    output_seconds=dict(tables=0), per_rank_max=dict(peak_array_bytes=count))))
""")
    program.chmod(0o755)
    status, rows = study("plain", program=program)
    assert (status, rows["plain"][-1]) == (1 if flags else 0, flags)
