"""Stopping and continuing."""

import json
import os
import shutil
import signal
import zlib

import h5py
import pytest
from harness import (
    DAM_BREAK,
    ENDLESS,
    SMALL,
    Run,
    as_options,
    assert_same_bits,
    assert_same_records,
    rank_pids,
    wait_for,
)


def test_resuming_on_other_ranks_gives_the_same_bits(slosh, small_run):
    slosh.run(DAM_BREAK, SMALL, "--resume", "--steps", 3, folder="a", ranks=3)
    slosh.run(DAM_BREAK, SMALL, "--resume", "--steps", 7, folder="a", threads=2)
    run = slosh.run(DAM_BREAK, SMALL, "--resume", folder="a", ranks=2)
    assert run.summary["first_step"] == 7
    assert_same_bits(run.snapshot(), small_run.snapshot())
    assert (run.folder / "stats.csv").read_text() == (small_run.folder / "stats.csv").read_text()
    times = [entry["time"] for entry in run.series]
    assert times == sorted(set(times))
    assert set(times) >= {entry["time"] for entry in small_run.series}


def test_a_longer_duration_extends_a_finished_run(slosh, small_run):
    slosh.run(DAM_BREAK, SMALL | {"run.duration": 0.1}, folder="a")
    assert_same_records(slosh.run(DAM_BREAK, SMALL, "--resume", folder="a"), small_run)


@pytest.fixture
def finished(slosh, small_run):
    return Run(shutil.copytree(small_run.folder, slosh.folder / "finished"))


def refusal_to_resume(slosh, run, settings=SMALL):
    before = run.contents()
    message = slosh.refusal("run", DAM_BREAK, "-o", run.folder, "--resume", *as_options(settings))
    assert run.contents() == before
    return message


def test_a_finished_run_is_left_as_it_is(slosh, finished, small_run):
    assert "Nothing to do" in slosh.run(DAM_BREAK, SMALL, "--resume", folder=finished.folder).stdout
    assert_same_records(finished, small_run)


def test_changed_physics_is_refused_by_name(slosh, finished):
    assert "change to fluid.density" in refusal_to_resume(slosh, finished, SMALL | {"fluid.density": 900})


def test_a_run_without_its_checkpoint_is_not_started_over(slosh, finished):
    (finished.folder / "checkpoint.h5").unlink()
    assert "checkpoint" in refusal_to_resume(slosh, finished)


def test_checksums_are_plain_crc32(small_run):
    with h5py.File(small_run.folder / "checkpoint.h5") as file:
        checksums = json.loads(file["manifest"][:].tobytes())["particles"]
        assert checksums
        assert checksums == {name: zlib.crc32(file["particles"][name][:].tobytes()) for name in checksums}


def test_a_scenes_file_may_move_but_not_change(slosh):
    def scene(name, rows):
        slosh.write(name, "x,y,z\n" + rows)
        return SMALL | {"fluid.fill": f'[{{file = "{slosh.folder / name}"}}]'}

    run = slosh.run(DAM_BREAK, scene("a.csv", "1,0.5,1\n"), "--steps", 1)
    assert "contents of fluid.fill[0].file" in refusal_to_resume(slosh, run, scene("a.csv", "2,0.5,1\n"))
    run = slosh.run(DAM_BREAK, scene("b.csv", "1,0.5,1\n"), "--resume", folder=run.folder)
    assert run.summary["first_step"] == 1


@pytest.mark.parametrize(
    ("ranks", "stop", "reason"),
    [
        (2, lambda process, run: process.send_signal(signal.SIGUSR1), "signal"),  # mpirun passes it on
        (2, lambda process, run: os.kill(rank_pids(process)[-1], signal.SIGTERM), "signal"),
        (1, lambda process, run: process.send_signal(signal.SIGINT), "signal"),
        (2, lambda process, run: (run.folder / "STOP").touch(), "stop file"),
    ],
    ids=["SIGUSR1", "SIGTERM to one rank", "SIGINT", "STOP"],
)
def test_a_stopped_run_continues_as_if_unbroken(slosh, ranks, stop, reason):
    run = Run(slosh.folder / "a")
    with slosh.start("run", DAM_BREAK, "-o", run.folder, *as_options(ENDLESS), ranks=ranks) as process:
        wait_for((run.folder / "snapshots/snapshot_000001.hdf").exists)
        stop(process, run)
        assert process.wait(60) == 75
    assert run.summary["status"] == reason

    more = ("--steps", run.summary["steps"] + 10)
    slosh.run(DAM_BREAK, ENDLESS, "--resume", *more, folder=run.folder)
    assert_same_records(run, slosh.run(DAM_BREAK, ENDLESS, *more))


def test_walltime(slosh):
    run = slosh.run(DAM_BREAK, ENDLESS, "--walltime", "0-00:00:01", ranks=2, status=75, timeout=60)
    assert run.summary["status"] == "walltime"
    assert (run.folder / "checkpoint.h5").exists()
