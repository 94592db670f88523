#!/bin/sh
# Draws the README's gallery from the scene files in this folder. Usage: make.sh [SCRIM]
set -eu
root=$(dirname "$0")/../..
"${1:-$root/build/scrim}" render "$root"/examples/gallery/*.json --root "$root" -o "$root/docs/images/gallery-{name}.png"
