"""Input past a limit of docs/scenes.md is refused under a cap on memory and on CPU time."""

import re
import tomllib

import pytest
from harness import DAM_BREAK, ROOT, as_options, needs, on_gpu, sanitized

pytestmark = [needs("prlimit"), pytest.mark.skipif(sanitized(), reason="sanitizers map terabytes")]

LIQUIDS = [path for path in sorted(DAM_BREAK.parent.glob("*.toml")) if "[fluid]" in path.read_text()]
MANUAL = (ROOT / "docs/scenes.md").read_text().partition("## Limits")[2]

COUNTED = [
    ("[[probe]]\nkind = 'level'\nat = [1, 0.5, 0]\n", 100000, "probes"),
    ("[[solid]]\nshape = 'sphere'\ncenter = [2, 0.5, 1]\nradius = 0.1\n", 1000, "solids"),
    ("[[emitter]]\ncenter = [2, 0.5, 1]\nradius = 0.02\nvelocity = [0, 0, -1]\n", 1000, "emitters"),
    ("[[drain]]\nshape = 'sphere'\ncenter = [2, 0.5, 1]\nradius = 0.1\n", 1000, "drains"),
    ("[[absorber]]\nmin = [3, 0, 0]\nmax = [4, 1, 2]\n", 1000, "absorbers"),
    ("[[fluid.fill]]\nshape = 'box'\nmin = [0, 0, 0]\nmax = [0.1, 0.1, 0.1]\n", 1000, "fills"),
]


def capped(megabytes=250, seconds=1):
    return ["prlimit", f"--data={megabytes * 10**6}", f"--cpu={seconds}"]


def refusal(slosh, addition):
    return slosh.refusal("check", slosh.write("big.toml", DAM_BREAK.read_text() + addition), wrapper=capped())


@pytest.mark.parametrize(("table", "most", "name"), COUNTED, ids=[name for _, _, name in COUNTED])
def test_a_count(slosh, table, most, name):
    assert re.search(rf"(?i)^\|[^|]*{name}[^|]*\| {most:,}\b", MANUAL, re.MULTILINE)
    assert f"at most {most} " in refusal(slosh, table * (most + 1))
    scene = slosh.write("big.toml", DAM_BREAK.read_text() + table * (most - (name == "fills")))
    slosh("check", scene, wrapper=capped(1000, 20))


@pytest.mark.parametrize(
    ("addition", "stated", "expected"),
    [
        ("#" * 2**24, "16 MiB", "at most 16 MiB"),
        ("a." * 10**6 + "a = 1", "64 parts", "at most 64 parts"),
        ('"#".' + '"=".' * 10**6 + "a = 1", "64 parts", "at most 64 parts"),
        ('a = {b = """\n#"""", ' + "','." * 10**6 + "a = 1}", "64 parts", "at most 64 parts"),
        ("a = " + "[" * 10**6, "256 deep", "depth of 256"),
        ("a = " + "{a = " * 10**6, "256 deep", "depth of 256"),
        ("[picture]\nwidth = 8193", "8,192", "picture.width: must be at most 8192"),
        ("[picture]\nheight = 1e9", "8,192", "picture.height: must be at most 8192"),
    ],
    ids=["bytes", "key", "quoted key", "key after text", "lists", "tables", "width", "height"],
)
def test_a_size(slosh, addition, stated, expected):
    assert stated in MANUAL
    assert expected in refusal(slosh, addition)


def test_triangles(slosh):
    assert "1 GB" in MANUAL
    count = 20_000_000
    with (slosh.folder / "big.stl").open("wb") as file:  # it is sparse
        file.write(bytes(80) + count.to_bytes(4, "little"))
        file.truncate(84 + 50 * count)
    assert "limit of 1 GB" in refusal(slosh, "[[solid]]\nshape = 'mesh'\nfile = 'big.stl'")


def test_the_lines_of_a_motion_table(slosh):
    assert "10 million lines" in MANUAL
    slosh.write("long.csv", "time,x\n" + "0,0\n" * (10**7 + 1))
    assert "more than 10000000 lines" in refusal(slosh, "[tank.motion]\nkind = 'table'\nfile = 'long.csv'")


def test_a_picture_too_large_for_the_memory(slosh, small_run):
    if on_gpu():
        pytest.skip("a GPU draws in its own memory")
    poster = as_options({"picture.width": 8192, "picture.height": 8192, "output.frame_interval": 1})
    for command in (["check", DAM_BREAK], ["run", DAM_BREAK], ["render", small_run.folder, "-o", "out"]):
        message = slosh.refusal(*command, *poster, wrapper=capped(1000))
        assert "picture.width: a picture of 8192 x 8192 would need 4.03 GB" in message
    assert not any(slosh.folder.iterdir())


@pytest.mark.parametrize("scene", LIQUIDS, ids=lambda path: path.stem)
def test_a_spacing_1000_times_too_small_is_told_its_memory(slosh, scene):
    spacing = tomllib.loads(slosh("check", scene, "--resolved").stdout)["fluid"]["spacing"]
    message = slosh.refusal("check", scene, "--set", f"fluid.spacing={spacing / 1000}", wrapper=capped())
    assert re.search(r"fluid.spacing.* particles would need [\d.]+ [TPE]B of memory", message)


@pytest.mark.parametrize(
    ("scene", "setting", "expected"),
    [
        (DAM_BREAK, "fluid.spacing=0.0025", "64,000,000 particles would need"),
        (
            DAM_BREAK.with_stem("cold_collapse"),
            "nbody.fill[0].count=1e9",
            "1,000,000,000 particles would need",
        ),
    ],
    ids=["liquid", "bodies"],
)
def test_a_run_heeds_a_cap_on_memory(slosh, scene, setting, expected):
    if on_gpu():
        pytest.skip("a GPU's driver does not start under such a cap")
    message = slosh.refusal("run", scene, "-o", "out", "--set", setting, wrapper=capped(1000))
    assert expected in message
    assert "1 GB is at hand" in message
    assert not (slosh.folder / "out").exists()
