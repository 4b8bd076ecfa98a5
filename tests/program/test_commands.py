"""The commands beside `run`, and what the program prints."""

import json
import os
import pty
import re
from contextlib import suppress

import pytest
from harness import DAM_BREAK, MPIRUN, ROOT, SMALL, as_options, on_gpu


def labelled(text):
    return dict(re.findall(r"^(\S.*?)  +(.*)$", text, re.MULTILINE))


def test_info(slosh):
    info = labelled(slosh("info", ranks=2).stdout)
    assert slosh("--version").stdout == f"slosh {info['version']}\n"
    assert {"commit", "back end", "SIMD width", "MPI", "GPU-aware MPI"} <= info.keys()


def test_check_foretells_the_run(slosh, small_run):
    report = labelled(slosh("check", DAM_BREAK, "--ranks", 4, *as_options(SMALL)).stdout)
    assert (report["particles"], report["particles per rank"]) == ("1,000", "250 on 4 ranks")
    assert report["output size"] == "305 kB, in 5 snapshots of 61 kB"
    assert len(small_run.series) == 5
    assert not any(slosh.folder.iterdir())


@pytest.mark.parametrize(("duration", "expected"), [(100, r"1,13\d,\d{3}"), (1e99, r"[\d.]+e\+\d\d")])
def test_check_foretells_what_emitters_add(slosh, duration, expected):
    jet = {
        "emitter": "{center = [2, 0.5, 1], radius = 0.12, velocity = [0, 0, -2]}",
        "run.duration": duration,
    }
    assert re.match(
        expected, labelled(slosh("check", DAM_BREAK, *as_options(jet)).stdout)["emitted by the end"]
    )


def test_every_example_is_written_out_whole(slosh):
    names = [line.split()[0] for line in slosh("example").stdout.splitlines()]
    assert sorted(names) == sorted(path.stem for path in (ROOT / "jobs/scenes").glob("*.toml"))
    for name in names:
        slosh("example", name, "-o", name)
        assert (slosh.folder / name / f"{name}.toml").read_bytes() == (DAM_BREAK.with_stem(name)).read_bytes()
        slosh("check", f"{name}/{name}.toml", "--ranks", 1024)


def test_an_example_never_overwrites(slosh):
    mine = slosh.write("dam_break.toml", "# mine")
    assert "exists" in slosh.refusal("example", "dam_break")
    assert mine.read_text() == "# mine"
    assert "did you mean 'dam_break'?" in slosh.refusal("example", "dambreak")


def test_bench(slosh):
    names = ["equal_work", "time_to_solution", "weak_scaling", "snapshot"]
    assert set(names) <= labelled(slosh("bench", "--list").stdout).keys()
    slosh("bench", *names, "--particles", "1k,8000", "--steps", 3, "--json", "bench.json", ranks=2)
    results = json.loads((slosh.folder / "bench.json").read_text())["benchmarks"]
    assert [(row["particles"], row["steps"]) for row in results["equal_work"]] == [(1000, 3), (8000, 3)]
    assert results["equal_work"][1]["bytes_per_particle"] > 24  # position and velocity, at the least
    assert results["weak_scaling"][0]["particles"] == 2000
    assert results["snapshot"][1]["bytes"] > 8000 * 61
    assert [path.name for path in slosh.folder.iterdir()] == ["bench.json"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_terminal_gets_a_progress_bar_and_a_log_does_not(slosh, ranks):
    ours, theirs = pty.openpty()
    shown = b""
    with slosh.start("run", DAM_BREAK, *as_options(SMALL), ranks=ranks, stdout=theirs, env={"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError):  # a terminal's way to end
            while text := os.read(ours, 4096):
                shown += text
    os.close(ours)
    assert re.search(rb"\[[#-]+\] +\d+% .* particle-steps/s, [\d:]+ left", shown)
    assert b"runs/dam_break" in shown

    log = slosh.run(DAM_BREAK, SMALL, ranks=ranks, env={"TERM": "xterm"}).stdout
    assert "\x1b" not in log
    assert f"{ranks} rank" in log.splitlines()[0]


@pytest.mark.parametrize(
    ("launch", "share"), [(["-np", 1], 1), (["-np", 2], 2), (["-np", 1, "--bind-to", "hwthread"], 0)]
)
def test_threads_fill_the_cores_unless_told_otherwise(slosh, launch, share):
    if on_gpu():
        pytest.skip("a GPU build has no use for threads")
    plain = {"OMPI_MCA_hwloc_base_binding_policy": None, "OMP_PROC_BIND": None, "OMP_NUM_THREADS": None}
    alone = slosh.run(DAM_BREAK, SMALL, "--steps", 0, env=plain).summary["threads"]
    run = slosh.run(DAM_BREAK, SMALL, "--steps", 0, wrapper=[MPIRUN, *launch], env=plain)
    assert run.summary["threads"] == (max(alone // share, 1) if share else 1)
