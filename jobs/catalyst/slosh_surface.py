"""The surface of a liquid whose particles are spread over ranks.

Each rank counts its particles into blocks of one lattice, sends each block to the rank that owns it, and
contours its own blocks. The pieces fit without seams, and no rank holds more than its share.
"""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkAppendPolyData, vtkFlyingEdges3D
from vtkmodules.vtkParallelCore import vtkMultiProcessController

SIDE = 32  # cells of one spacing along a block
MARGIN = 3  # nodes round a block, past the reach of a particle and the smoothing
Blocks = dict[tuple[int, ...], NDArray[np.float32]]


def fullness(places: NDArray[np.float64]) -> NDArray[np.float32]:
    """Particles per cell at the nodes of one block and its margin, from their places among those nodes."""
    size = SIDE + 2 * MARGIN + 1
    first = np.floor(places).astype(int)
    share = places - first
    nodes = np.zeros(size**3)
    for corner in itertools.product((0, 1), repeat=3):
        weights = np.where(corner, share, 1 - share).prod(axis=1)
        nodes += np.bincount(np.ravel_multi_index((first + corner).T, (size,) * 3), weights, size**3)
    grid = nodes.reshape((size,) * 3)
    for axis in range(3):
        grid = (4 * grid + np.roll(grid, 1, axis) + np.roll(grid, -1, axis)) / 6
    return grid.astype(np.float32)


def count_into_blocks(places: NDArray[np.float64]) -> Blocks:
    """The (SIDE + 1)^3 nodes of every block that the particles reach."""
    homes = np.floor(places / SIDE).astype(int)
    order = np.lexsort(homes.T)
    starts = np.flatnonzero(np.diff(homes[order], axis=0).any(axis=1)) + 1
    blocks: Blocks = {}
    for rows in filter(len, np.split(order, starts)):
        home = homes[rows[0]]
        grid = fullness(places[rows] - SIDE * home + MARGIN)
        for offset in itertools.product((-1, 0, 1), repeat=3):
            start = [MARGIN + SIDE * step for step in offset]  # of that block, among the grid's nodes
            part = grid[tuple(slice(max(at, 0), at + SIDE + 1) for at in start)]
            if part.any():
                block = blocks.setdefault(
                    tuple(map(int, home + offset)), np.zeros((SIDE + 1,) * 3, np.float32)
                )
                block[
                    tuple(
                        slice(max(-at, 0), max(-at, 0) + n) for at, n in zip(start, part.shape, strict=True)
                    )
                ] += part
    return blocks


def sum_on_owners(blocks: Blocks) -> Blocks:
    controller = vtkMultiProcessController.GetGlobalController()
    if controller.GetNumberOfProcesses() == 1:
        return blocks
    # Not above, since a ParaView without MPI lacks it.
    from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator

    comm = vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())
    parcels: list[Blocks] = [{} for _ in range(comm.size)]
    for key, block in blocks.items():
        parcels[hash(key) % comm.size][key] = block
    sums: Blocks = {}
    for parcel in comm.alltoall(parcels):
        for key, block in parcel.items():
            sums[key] = sums[key] + block if key in sums else block
    return sums


def extract(particles: Any, output: Any, spacing: float) -> None:
    """Fills `output` with this rank's part of the surface on which cells are half full."""
    pieces = list(particles) if particles.IsA("vtkCompositeDataSet") else [particles]
    points = np.concatenate(
        [np.empty((0, 3)), *(piece.Points for piece in pieces if piece.GetNumberOfPoints())]
    )

    joined = vtkAppendPolyData()
    for key, block in sorted(sum_on_owners(count_into_blocks(points / spacing)).items()):
        if block.min() < 0.5 <= block.max():
            image = vtkImageData()
            image.SetExtent([SIDE * (at + end) for at in key for end in (0, 1)])
            image.SetSpacing([spacing] * 3)
            image.GetPointData().SetScalars(numpy_to_vtk(block.ravel(order="F"), deep=True))
            contour = vtkFlyingEdges3D()
            contour.SetInputData(image)
            contour.SetValue(0, 0.5)
            contour.ComputeScalarsOff()
            contour.Update()
            joined.AddInputData(contour.GetOutput())
    if joined.GetNumberOfInputConnections(0):
        joined.Update()
        output.ShallowCopy(joined.GetOutput())
