#!/bin/sh
#SBATCH --job-name=scrim-frames
#SBATCH --requeue
# One task of the array: frames.sbatch SCENE FOLDER FRAMES_PER_TASK FRAMES
set -eu
first=$((SLURM_ARRAY_TASK_ID * $3))
last=$((first + $3 < $4 ? first + $3 - 1 : $4 - 1))
exec "${SCRIM:-scrim}" render --frames "$first:$last" --skip-existing --threads "${SLURM_CPUS_PER_TASK:-1}" \
    -o "$2/{frame}.png" -- "$1"
