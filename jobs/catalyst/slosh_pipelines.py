"""What the bundled Catalyst scripts share. They write to catalyst/ in the run's folder."""

import argparse
import math
from pathlib import Path
from typing import Any

from paraview import catalyst, servermanager, simple
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkParallelCore import vtkCommunicator, vtkMultiProcessController

INK = [0.18, 0.22, 0.27]


class Colors:
    """A colour map from zero to the largest size that a field has had so far."""

    def __init__(self, source: Any, field: str, transfer_function: Any) -> None:
        self.source, self.field, self.map = source, field, transfer_function
        self.map.AutomaticRescaleRangeMode = "Never"
        presets = servermanager.vtkSMTransferFunctionPresets.GetInstance()
        names = ("Viridis (matplotlib)", "Viridis")  # before ParaView 6.1, and since
        self.map.ApplyPreset(next(filter(presets.HasPreset, names)), True)
        self.largest = 0.0

    def grow(self, info: Any) -> None:
        """To be called from a script's `catalyst_execute`."""
        self.source.UpdatePipeline(info.time)
        array = self.source.PointData.GetArray(self.field)
        own, joined = vtkDoubleArray(), vtkDoubleArray()
        own.InsertNextValue(array.GetRange(-1)[1] if array else 0)
        vtkMultiProcessController.GetGlobalController().AllReduce(own, joined, vtkCommunicator.MAX_OP)
        self.largest = max(self.largest, joined.GetValue(0))
        self.map.RescaleTransferFunction(0, self.largest or 1)


class Pipeline:
    """Fires at the run's frame interval or, without one, with its snapshots."""

    def __init__(self) -> None:
        parser = argparse.ArgumentParser()
        parser.add_argument("--folder", type=Path)
        parser.add_argument("--bounds", type=lambda text: [float(word) for word in text.split(",")])
        for name in ("--interval", "--spacing", "--rest_density"):
            parser.add_argument(name, type=float)
        self.run = parser.parse_known_args(catalyst.get_args())[0]
        self.low, self.high = self.run.bounds[::2], self.run.bounds[1::2]
        self.center = [(low + high) / 2 for low, high in zip(self.low, self.high, strict=True)]

        self.options = catalyst.Options()
        self.options.ExtractsOutputDirectory = str(self.run.folder / "catalyst")
        self.options.GlobalTrigger = "TimeValue"
        self.options.GlobalTrigger.Length = self.run.interval
        self.particles = simple.TrivialProducer(registrationName="particles")

    def schedule_next(self, info: Any) -> None:
        """To be called from a script's `catalyst_execute`.

        slosh writes at whole multiples of the interval. ParaView would count from its last output, and drift.
        """
        rounding = 1e-9  # of an interval, as in slosh
        passed = math.floor(info.time / self.run.interval + rounding)
        trigger = self.options.GlobalTrigger
        trigger.Length = 0
        trigger.UseStartTimeValue = 1
        trigger.StartTimeValue = (passed + 1 - rounding) * self.run.interval

    def require_liquid(self) -> None:
        if self.run.spacing == 0:
            raise ValueError("this script needs a scene with a liquid")

    def save(self, kind: str, proxy: Any, name: str) -> Any:
        extractor = simple.CreateExtractor(kind, proxy)
        extractor.Writer.FileName = name
        return extractor.Writer

    def draw(
        self,
        name: str,
        source: Any,
        field: str,
        title: str,
        direction: tuple[float, float, float] = (-0.41, -0.83, 0.37),
    ) -> Colors:
        """Pictures of `source` in the tank, seen from `direction`."""
        view = simple.CreateView("RenderView")
        view.ViewSize = [1280, 720]
        view.UseColorPaletteForBackground = 0
        view.Background = [0.94, 0.95, 0.97]
        view.OrientationAxesVisibility = 0
        reach = math.dist(self.low, self.high)
        view.CameraViewUp = [0, 0, 1]
        view.CameraFocalPoint = self.center
        view.CameraPosition = [at + 1.5 * reach * way for at, way in zip(self.center, direction, strict=True)]

        tank = simple.Show(simple.TrivialProducer(registrationName="tank"), view)
        tank.Representation = "Feature Edges"
        tank.AmbientColor = tank.DiffuseColor = INK
        solids = simple.Show(simple.TrivialProducer(registrationName="solids"), view)
        solids.DiffuseColor = [0.85, 0.8, 0.72]

        shown = simple.Show(source, view)
        shown.Representation = "Points"
        shown.RenderPointsAsSpheres = 1
        shown.PointSize = max(900 * self.run.spacing / reach, 2)
        simple.ColorBy(shown, ("POINTS", field), separate=True)
        colors = simple.GetColorTransferFunction(field, shown, separate=True)
        bar = simple.GetScalarBar(colors, view)
        bar.Title, bar.ComponentTitle = title, ""
        bar.TitleColor = bar.LabelColor = INK
        bar.RangeLabelFormat = "{:.4g}" if "{" in str(bar.RangeLabelFormat) else "%.4g"  # braces from 6.1 on
        bar.WindowLocation = "Any Location"
        bar.Position = [0.9, 0.33]
        shown.SetScalarBarVisibility(view, True)

        self.save("PNG", view, name + "_{timestep:06d}.png").ImageResolution = view.ViewSize
        return Colors(source, field, colors)
