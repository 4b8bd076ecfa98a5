"""Pictures of the particles, coloured by how far their density is from the rest density."""

import sys
from pathlib import Path

from paraview import simple

sys.path.insert(0, str(Path(__file__).parent))
from slosh_pipelines import Pipeline

pipeline = Pipeline()
options = pipeline.options
pipeline.require_liquid()

errors = simple.Calculator(registrationName="density_error", Input=pipeline.particles)
errors.ResultArrayName = "density_error"
errors.Function = f"100 * (density / {pipeline.run.rest_density!r} - 1)"

# Particles at the free surface lack neighbours. A range that took them in would hide all else.
colors = pipeline.draw("density_error", errors, "density_error", "density error (%)")
colors.map.ApplyPreset("Cool to Warm", True)
colors.map.RescaleTransferFunction(-1, 1)
catalyst_execute = pipeline.schedule_next
