"""Starts the real program, and reads what its runs write.

The variable SLOSH names the program (default: build/slosh), and MPIRUN its launcher.
"""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(shutil.which(os.environ.get("SLOSH", "")) or ROOT / "build/slosh").resolve())
MPIRUN = os.environ.get("MPIRUN", "mpirun")
DAM_BREAK = ROOT / "jobs/scenes/dam_break.toml"
SMALL = {"fluid.spacing": 0.1, "run.duration": 0.2}  # of the dam break: 1,000 particles
ENDLESS = {"fluid.spacing": 0.1, "run.duration": 1e4, "output.snapshot_interval": 0.05}

ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "passive",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # These only shorten starting and ending.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "HWLOC_COMPONENTS": "-gl,-opencl",
}


def needs(*tools):
    """Marks a test to be skipped where one of `tools` is not installed."""
    missing = [tool for tool in tools if shutil.which(tool) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


@cache
def on_gpu():
    info = subprocess.run([PROGRAM, "info"], capture_output=True, text=True, env=environment()).stdout
    return re.search(r"SIMD width +1\n", info) is not None


@cache
def sanitized():
    return b"__asan_init" in Path(PROGRAM).read_bytes()


def environment(changes=None):
    """The tests' environment; a change to None removes a variable."""
    merged = os.environ | ENVIRONMENT | (changes or {})
    return {name: str(value) for name, value in merged.items() if value is not None}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | np.ndarray):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def scene_text(tables):
    return "".join(f"{name} = {toml(table)}\n" for name, table in tables.items())


def as_options(settings):
    """`{"fluid.spacing": 0.1}` as --set options."""
    texts = {key: v if isinstance(v, str) else json.dumps(v) for key, v in (settings or {}).items()}
    return [word for key, text in texts.items() for word in ("--set", f"{key}={text}")]


def wait_for(condition, seconds=60, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


class Run:
    """The folder of a run."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.stdout = self.stderr = ""

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def series(self):
        return json.loads((self.folder / "snapshots.hdf.series").read_text())["files"]

    def table(self, name="stats.csv"):
        """The columns of a table, by name."""
        with (self.folder / name).open(newline="") as file:
            names, *rows = csv.reader(file)
        return dict(zip(names, np.array(rows, dtype=float).T, strict=True))

    def snapshot(self, index=-1):
        """A snapshot's "position" and point data, in the order of the ids, and its "time"."""
        with h5py.File(self.folder / self.series[index]["name"]) as file:
            grid = file["VTKHDF"]
            arrays = {name: data[:] for name, data in grid["PointData"].items()}
            arrays["position"] = grid["Points"][:]
            order = np.argsort(arrays["id"])
            return {name: data[order] for name, data in arrays.items()} | {"time": grid["FieldData/Time"][0]}

    def contents(self):
        """The bytes of every file."""
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}


def assert_same_bits(snapshot, other):
    assert snapshot.keys() == other.keys()
    for name in snapshot:
        assert snapshot[name].tobytes() == other[name].tobytes(), f"'{name}' differs"


def assert_same_records(run, other):
    """The two runs have the same tables, and the same particles in the same snapshots."""
    for table in other.folder.glob("*.csv"):
        assert (run.folder / table.name).read_text() == table.read_text()
    assert run.series == other.series
    assert len(list((run.folder / "snapshots").iterdir())) == len(run.series)
    for index in range(len(run.series)):
        assert_same_bits(run.snapshot(index), other.snapshot(index))


class Slosh:
    """The program, at work in a scratch folder."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.runs = 0

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    @contextmanager
    def start(self, *arguments, ranks=1, threads=1, env=None, wrapper=(), **popen):
        """The running process; on leaving, whatever is left of it is killed. One rank needs no mpirun."""
        launcher = [MPIRUN, "-np", ranks] if ranks > 1 else []
        with subprocess.Popen(
            [str(word) for word in (*launcher, *wrapper, PROGRAM, *arguments)],
            cwd=self.folder,
            env=environment({"OMP_NUM_THREADS": threads} | (env or {})),
            text=True,
            start_new_session=True,
            **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | popen,
        ) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    kill(process)

    def __call__(self, *arguments, status=0, timeout=300, **options):
        """Runs a command to its end, and checks its exit status."""
        with self.start(*arguments, **options) as process:
            stdout, stderr = process.communicate(timeout=timeout)
        assert process.returncode == status, f"exit status {process.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def run(self, scene, settings=None, *arguments, folder=None, **options):
        """`slosh run` on a scene, given by path or as text, into `folder` or else a new one."""
        self.runs += 1
        if isinstance(scene, str):
            scene = self.write("scene.toml", scene)
        run = Run(self.folder / (folder or f"run{self.runs}"))
        result = self("run", scene, "-o", run.folder, *as_options(settings), *arguments, **options)
        run.stdout, run.stderr = result.stdout, result.stderr
        return run

    def refusal(self, *arguments, status=2, **options):
        """The one message with which a command fails."""
        stderr = self(*arguments, status=status, **{"timeout": 30} | options).stderr
        messages = [line for line in stderr.splitlines() if line.startswith("slosh: ")]
        assert len(messages) == 1, stderr
        return messages[0]


def process_state(pid):
    """A process's state and its parent, or nothing if it is gone."""
    with suppress(OSError):
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
        return state, int(parent)
    return None, None


def rank_pids(process):
    """The processes that an mpirun of ours has started."""
    pids = (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return sorted(pid for pid in pids if process_state(pid)[1] == process.pid)


def kill(process):
    """SIGKILL for a process of ours and its ranks. Returns once none of them can write any more."""
    ranks = rank_pids(process)
    for pid in ranks:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    process.kill()
    process.wait()
    wait_for(lambda: all(process_state(pid)[0] in (None, "Z") for pid in ranks))
