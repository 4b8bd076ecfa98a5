"""No dependency points backwards, as docs/architecture.md says."""

import re

from harness import ROOT

LAYERS = [
    "domains",
    "io",
    *re.findall(r"add_subdirectory\((\w+)\)", (ROOT / "src/CMakeLists.txt").read_text()),
]


def sources():
    """Each C++ file's layer, path and code."""
    for top in ("domains", "io", "src"):
        for path in (ROOT / top).rglob("*.[ch]pp"):
            layer = path.relative_to(ROOT / "src").parts[0] if top == "src" else top
            yield layer, str(path.relative_to(ROOT)), re.sub(r"//.*", "", path.read_text())


def layers_with(pattern):
    return {layer for layer, _, code in sources() if re.search(pattern, code)}


def test_each_folder_uses_only_those_before_it():
    uses = [
        (path, layer, used)
        for layer, path, code in sources()
        for used in re.findall(r'#include "(\w+)/', code)
    ]
    assert {layer for _, layer, _ in uses} == set(LAYERS)
    assert [(path, used) for path, layer, used in uses if LAYERS.index(used) > LAYERS.index(layer)] == []


def test_only_domains_and_io_call_mpi():
    assert layers_with(r"\bMPI_\w+\(") == {"domains", "io"}


def test_only_io_sees_hdf5_and_paraview():
    assert layers_with(r'#include (<hdf5|<vtk|<catalyst|"io/hdf5/(hdf5|parallel_file))') == {"io"}


def test_one_header_knows_the_gpus_maker():
    """Comments count too."""
    names = re.compile(
        r"(?i:cuda|nvcc|nvidia|\bptx\b|\bhip\b)|__(device|host|shfl\w*|ballot\w*|ld[gc]s?)_*\b"
    )
    knowing = [path for _, path, _ in sources() if names.search((ROOT / path).read_text())]
    assert knowing == ["domains/backend.hpp"]
