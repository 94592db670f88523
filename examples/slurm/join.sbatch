#!/bin/sh
#SBATCH --job-name=scrim-join
# Runs after the whole array: join.sbatch FOLDER FPS
set -eu
cd "$1"
ffmpeg -nostdin -v error -y -framerate "$2" -i %04d.png -vf 'pad=ceil(iw/2)*2:ceil(ih/2)*2' -pix_fmt yuv420p -f mp4 film.part
mv film.part film.mp4
