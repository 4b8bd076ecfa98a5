"""Runs Catalyst scripts as ParaView does behind Catalyst 2: on partitioned data, without slosh's guard.

Usage: partitioned.py FOLDER SCRIPT..., in a Python that has ParaView's modules. The liquid is a cubic metre,
shared along x among the ranks. Steps take 0.01 s, and the interval is 10.4 of them.
"""

import sys

import numpy as np
from paraview.modules.vtkPVInSitu import vtkInSituInitializationHelper as Helper
from paraview.modules.vtkPVInSitu import vtkInSituPipelinePython
from paraview.modules.vtkRemotingServerManager import vtkSMProxyManager
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_VERTEX, vtkPartitionedDataSet, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersSources import vtkCubeSource

try:
    from mpi4py.MPI import COMM_WORLD

    rank, ranks, handle = COMM_WORLD.rank, COMM_WORLD.size, COMM_WORLD.py2f()
except ImportError:  # a ParaView without MPI
    rank, ranks, handle = 0, 1, 0


def particles():
    ids = np.array_split(np.arange(1000), ranks)[rank]
    position = 0.05 + 0.1 * np.stack(np.unravel_index(ids, (10, 10, 10)), axis=1)
    grid = vtkUnstructuredGrid()
    grid.SetPoints(vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(position, deep=True))
    for row in range(len(ids)):
        grid.InsertNextCell(VTK_VERTEX, 1, [row])
    depth = 1 - position[:, 2]
    density = np.where(depth < 0.1, 900.0, 1000.0)  # the top layer lacks neighbours
    fields = {"id": ids, "velocity": position, "pressure": 9810 * depth, "density": density}
    for name, values in fields.items():
        array = numpy_to_vtk(values, deep=True)
        array.SetName(name)
        grid.GetPointData().AddArray(array)
    return grid


def box(*bounds):
    """On the first rank alone."""
    if rank > 0:
        return vtkUnstructuredGrid()
    cube, grid = vtkCubeSource(), vtkAppendFilter()
    cube.SetBounds(bounds)
    grid.SetInputConnection(cube.GetOutputPort())
    grid.Update()
    return grid.GetOutput()


folder, *scripts = sys.argv[1:]
python_paths = [[]] if vtkSMProxyManager.GetVersionMajor() >= 6 else []
Helper.Initialize(handle, *python_paths)
for script in scripts:
    pipeline = vtkInSituPipelinePython()
    pipeline.SetFileName(script)
    Helper.AddPipeline(pipeline)
    pipeline.SetArguments(
        [
            f"--folder={folder}",
            "--interval=0.104",
            "--spacing=0.1",
            "--rest_density=1000",
            "--bounds=0,4,0,1,0,2",
        ]
    )
channels = {"particles": particles(), "tank": box(0, 4, 0, 1, 0, 2), "solids": box(3, 3.5, 0, 1, 0, 0.5)}
for name, grid in channels.items():
    partitions = vtkPartitionedDataSet()
    partitions.SetPartition(0, grid)
    proxies = vtkSMProxyManager.GetProxyManager().GetActiveSessionProxyManager()
    producer = proxies.NewProxy("sources", "PVTrivialProducer")
    producer.GetClientSideObject().SetOutput(partitions)
    Helper.SetProducer(name, producer)
    producer.UnRegister(None)
for step in range(22):
    for name in channels:
        Helper.MarkProducerModified(name)
    Helper.ExecutePipelines(step, 0.01 * step)
Helper.Finalize()
