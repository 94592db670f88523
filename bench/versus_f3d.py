#!/usr/bin/env python3
"""Times file to 512x512 PNG, as a whole process, for scrim and for F3D, and prints a table.

    bench/versus_f3d.py [--scrim build/scrim] [--runs 9] [--keep FOLDER] [MODEL...]

With no models it takes some OBJ and glTF files from Debian's assimp-testmodels. F3D needs a display, so one Xvfb is
started beforehand; neither its time nor its memory is counted. Run it when nothing else is running.
"""
import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SAMPLES = Path("/usr/share/assimp/models")
DEFAULT_MODELS = [
    "OBJ/regr01.obj",
    "OBJ/WusonOBJ.obj",
    "glTF2/BoxTextured-glTF/BoxTextured.gltf",
    "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
]


def run_once(command, output, environment):
    """Returns seconds, and the peak resident MiB of the process or its largest child."""
    output.unlink(missing_ok=True)
    report = output.with_suffix(".peak")
    # GNU time is small. A child forked from Python would start out as large as Python.
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", "-o", report, *command], env=environment, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode or not output.exists():
        raise SystemExit(f"{command[0]} did not draw {output.stem}: exit status {done.returncode}")
    return seconds, int(report.read_text()) / 1024


def compare(model, arguments, folder, environment):
    ours, theirs = folder / f"{model.stem}-scrim.png", folder / f"{model.stem}-f3d.png"
    commands = {
        ours: [arguments.scrim, "render", model, "--size", "512x512", "-o", ours],
        theirs: ["f3d", "--dry-run", "--resolution=512,512", f"--output={theirs}", model],
    }
    # The two take turns, and the first round only warms the caches.
    rounds = [
        [run_once(command, output, environment) for output, command in commands.items()]
        for _ in range(arguments.runs + 1)
    ][1:]
    (our_time, our_peak), (their_time, their_peak) = [map(statistics.median, zip(*runs)) for runs in zip(*rounds)]
    print(
        f"| {model.name} | {our_time * 1000:.0f} ms | {their_time * 1000:.0f} ms | {their_time / our_time:.1f}× "
        f"| {our_peak:.0f} MiB | {their_peak:.0f} MiB | {our_peak / their_peak:.2f} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", type=Path, default=[SAMPLES / name for name in DEFAULT_MODELS])
    parser.add_argument("--scrim", default="build/scrim")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--keep", type=Path, help="leave the pictures in this folder")
    arguments = parser.parse_args()
    xvfb = "Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 1024x768x24".split()
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen(
        xvfb, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            environment = {**os.environ, "DISPLAY": ":" + server.stdout.readline().decode().strip()}
            print(
                "| File | scrim | F3D | Speed | scrim's memory | F3D's memory | Share |\n|---|---|---|---|---|---|---|"
            )
            for model in arguments.models:
                compare(model, arguments, arguments.keep or Path(scratch), environment)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
