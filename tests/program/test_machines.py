"""A newcomer's first commands, and machines unlike the one that built the program."""

import platform
import re
import subprocess

import pytest
from harness import DAM_BREAK, PROGRAM, ROOT, SMALL, Run, assert_same_records, environment, needs, sanitized

SETTING_UP, FIRST_STEPS = re.findall(r"```\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[:2]


def test_ci_runs_the_readmes_commands_that_install_and_build():
    commands = [line.split()[0] for line in SETTING_UP.splitlines()]
    assert commands == ["jobs/quickstart", "tests/run"]
    assert set(commands) <= {line.partition(" ")[0] for line in (ROOT / ".ci/run").read_text().splitlines()}


def test_the_readmes_first_steps(tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build/slosh").symlink_to(PROGRAM)
    subprocess.run(["bash", "-ec", FIRST_STEPS], cwd=tmp_path, env=environment(), check=True)
    run = Run((tmp_path / re.search(r"open (\S+)", FIRST_STEPS)[1]).parent)
    assert run.summary["ranks"] == 2
    assert run.snapshot()["time"] == run.summary["time"] > 0


@needs("qemu-x86_64")
@pytest.mark.parametrize(
    ("cpu", "widest", "lacks"), [("core2duo", 4, "SSE4.2"), ("Nehalem", 4, "AVX"), ("Haswell", 8, "AVX-512")]
)
def test_an_older_cpu_gets_a_message(slosh, cpu, widest, lacks):
    width = int(re.search(r"SIMD width +(\d+)", slosh("info").stdout)[1])
    if platform.machine() != "x86_64" or sanitized() or width <= widest:
        pytest.skip(f"needs a build without sanitizers that uses more than a {cpu} has")
    assert f"this CPU lacks {lacks}," in slosh.refusal(
        "example", wrapper=["qemu-x86_64", "-cpu", cpu], status=1
    )


@needs("localedef")
def test_a_locale_with_decimal_commas_and_a_path_with_accents_change_nothing(slosh):
    built = subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", slosh.folder / "de_DE.UTF-8"])
    if built.returncode != 0:
        pytest.skip("needs the sources of locales")
    german = {"LOCPATH": slosh.folder, "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment(german)) == b",\n"

    def run(folder, env):
        (slosh.folder / folder).mkdir()
        slosh.write(f"{folder}/{folder}.csv", "time,x\n0,0\n0.5,0.025\n")
        slosh.write(f"{folder}/{folder}.obj", "v 0.2 0.2 0.1\nv 0.8 0.2 0.1\nv 0.5 0.8 0.5\nf 1 2 3\n")
        motion = f"{{kind = 'table', file = '{folder}.csv'}}"
        solid = f"[[solid]]\nshape = 'mesh'\nfile = '{folder}.obj'\nmotion = {motion}"
        scene = slosh.write(f"{folder}/{folder}.toml", DAM_BREAK.read_text() + solid)
        return slosh.run(scene, SMALL, "--steps", 5, folder=f"{folder}/{folder}", env=env, ranks=2)

    assert_same_records(run("Größe à 1,5 m", german), run("plain", {"LC_ALL": "C"}))


@needs("aarch64-linux-gnu-g++", "qemu-aarch64")
def test_packs_are_vectors_on_arm(tmp_path):
    compiler = [
        "aarch64-linux-gnu-g++",
        "-std=c++20",
        "-O2",
        "-ffp-contract=off",
        f"-I{ROOT}",
        f"-I{ROOT}/src",
    ]
    source = ROOT / "tests/program/arm/packs.cpp"
    subprocess.run([*compiler, "-static", "-save-temps", source, "-o", "packs"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["qemu-aarch64", tmp_path / "packs"], text=True) == "4 lanes, 0 wrong\n"
    code = re.search(r"^pack_length:(.*?)\.cfi_endproc", (tmp_path / "packs.s").read_text(), re.S | re.M)[1]
    assert re.findall(r"fsqrt\s+v\d+\.(\w+)|fsqrt", code) == ["4s"]
