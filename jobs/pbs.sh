#!/usr/bin/env bash
# A run under PBS Professional or OpenPBS that checkpoints before its time limit, and submits itself again
# until it has finished. It has never been run under PBS itself. Copy it, and edit the lines marked "edit".
#
#   qsub -v SCENE=tank.toml,DIR=runs/tank pbs.sh
#
#PBS -N slosh
#PBS -j oe
#PBS -r y
# edit: add -A and -q lines here; options given to qsub would reach only the first job
# edit: add :ngpus=N, with as many mpiprocs, for GPU nodes
#PBS -l select=2:ncpus=64:mpiprocs=8:ompthreads=8
#PBS -l walltime=04:00:00
walltime=03:55:00  # edit: a little under the line above
script=pbs.sh      # edit: this file, from the folder in which qsub is run
slosh=slosh        # edit: the program
cd "$PBS_O_WORKDIR" || exit 1
export PATH=$PBS_O_PATH:$PATH  # a job does not inherit it
# edit: load modules here

# These are Open MPI's options. Only some builds of it read the allocation by themselves.
export OMP_PLACES=cores OMP_PROC_BIND=close
mpirun --hostfile "$PBS_NODEFILE" -np "$(wc -l <"$PBS_NODEFILE")" --map-by "slot:PE=$OMP_NUM_THREADS" --bind-to core \
  -x PATH -x LD_LIBRARY_PATH -x OMP_NUM_THREADS -x OMP_PLACES -x OMP_PROC_BIND \
  "$slosh" run "${SCENE:?}" -o "${DIR:?}" --resume --walltime "$walltime"
status=$?

if ((status == 75)) && grep -q '"status": "walltime"' "$DIR/summary.json"; then
  qsub -v SCENE,DIR "$script"
fi
exit $status
