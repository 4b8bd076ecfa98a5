"""The liquid's surface as a closed mesh of triangles. Needs no display."""

import sys
from pathlib import Path

from paraview import simple

sys.path.insert(0, str(Path(__file__).parent))
from slosh_pipelines import Pipeline

pipeline = Pipeline()
options = pipeline.options
pipeline.require_liquid()

surface = simple.ProgrammableFilter(registrationName="surface", Input=pipeline.particles)
surface.OutputDataSetType = "vtkPolyData"
surface.Script = f"""
import slosh_surface
slosh_surface.extract(inputs[0], self.GetOutputDataObject(0), {pipeline.run.spacing!r})
"""
pipeline.save("VTP", surface, "surface_{timestep:06d}.pvtp")
catalyst_execute = pipeline.schedule_next
