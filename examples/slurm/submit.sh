#!/bin/sh
# Usage: submit.sh SCENE.json FOLDER FRAMES_PER_TASK [SBATCH_OPTION...]
set -eu
[ $# -ge 3 ] || { sed -n 's/^# Usage/usage/p' "$0" >&2; exit 2; }
scene=$1 folder=$2 per_task=$3
shift 3
here=$(dirname "$0")

facts=$("${SCRIM:-scrim}" info --json "$scene")
fact() { printf %s "$facts" | python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }
frames=$(fact frames)

mkdir -p "$folder/logs"
array=$(sbatch --parsable --array="0-$(((frames - 1) / per_task))" --output="$folder/logs/%A-%a.log" "$@" \
    "$here/frames.sbatch" "$scene" "$folder" "$per_task" "$frames")
sbatch --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --output="$folder/logs/%j.log" "$@" \
    "$here/join.sbatch" "$folder" "$(fact fps)"
