"""A package made by CPack, unpacked anywhere."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import MPIRUN, PROGRAM, ROOT, Run, environment, needs, sanitized

BUILD = Path(PROGRAM).parent
pytestmark = needs("cmake", "cpack", "ninja")


def call(*command, cwd):
    env = environment({"SLOSH": None, "Kokkos_ROOT": None})
    result = subprocess.run([*map(str, command)], cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BUILD / "CPackConfig.cmake").exists() or sanitized():
        pytest.skip("needs the program's build folder, without sanitizers")
    folder = tmp_path_factory.mktemp("package")
    call("cpack", "--config", BUILD / "CPackConfig.cmake", cwd=folder)
    (archive,) = folder.glob("slosh-*.tar.gz")
    (folder / "a prefix").mkdir()
    call("tar", "-xf", archive, "-C", "a prefix", "--strip-components=1", cwd=folder)
    return folder / "a prefix"


def test_the_program_and_its_job_scripts_need_no_checkout(prefix, tmp_path):
    assert not [path for path in prefix.rglob("*.cmake") if str(ROOT) in path.read_text()]
    call(prefix / "bin/slosh", "example", "dam_break", cwd=tmp_path)
    small = ("--ranks", 2, "--steps", 1, "--set", "fluid.spacing=0.1")
    call(
        sys.executable, prefix / "share/slosh/jobs/scaling", "strong", "dam_break.toml", *small, cwd=tmp_path
    )
    assert Run(tmp_path / "runs/dam_break_strong/ranks2_threads1").summary["particles"] == 1000


def test_an_installed_pipeline_finds_the_installed_plugin(prefix, tmp_path):
    if not (BUILD / "libslosh_paraview.so").exists():
        pytest.skip("slosh was built without ParaView")
    call(prefix / "bin/slosh", "example", "dam_break", cwd=tmp_path)
    options = (
        "--steps",
        1,
        "--set",
        "fluid.spacing=0.1",
        "--catalyst",
        prefix / "share/slosh/catalyst/surface.py",
    )
    call(prefix / "bin/slosh", "run", "dam_break.toml", *options, cwd=tmp_path)
    assert list(tmp_path.glob("runs/dam_break/catalyst/surface*"))


def test_an_outside_project_steps_a_scene_on_its_own_communicator(prefix, tmp_path, small_run):
    call(
        "cmake", "-G", "Ninja", ROOT / "tests/program/outside", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path
    )
    call("ninja", cwd=tmp_path)
    front = call(MPIRUN, "-np", 3, "./front", small_run.folder / "scene.toml", cwd=tmp_path)
    assert float(front.splitlines()[-1]) == small_run.snapshot()["position"][:, 0].max()
