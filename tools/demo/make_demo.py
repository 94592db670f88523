#!/usr/bin/env python3
"""Makes the demo model, a fern under a glass dome, and its textures: make_demo.py [FOLDER]

The base and toadstools are opaque, the fronds are cut-outs, the dome is translucent, and the brass has a sphere map.
Only the standard library is used, and every run gives the same model.
"""
import math
import random
import struct
import sys
import zlib
from pathlib import Path

TAU = 2 * math.pi


# ---- Textures ----


def write_png(path, width, height, shade):
    """`shade(u, v)` gives three or four channels from 0 to 1."""
    rows, channels = bytearray(), len(shade(0.5, 0.5))
    above = [0] * (width * channels)
    for y in range(height):
        row = [round(255 * clamp(c)) for x in range(width) for c in shade((x + 0.5) / width, (y + 0.5) / height)]
        rows += bytes([2] + [(a - b) & 255 for a, b in zip(row, above)])
        above = row
    header = struct.pack(">IIBBBBB", width, height, 8, 2 if channels == 3 else 6, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def clamp(x):
    return min(max(x, 0.0), 1.0)


def step(low, high, x):
    t = clamp((x - low) / (high - low))
    return t * t * (3 - 2 * t)


def mix(a, b, t):
    return tuple(x + (y - x) * t for x, y in zip(a, b))


def noise(u, v, across, down):
    """Value noise that repeats over the unit square."""

    def corner(i, j):
        return zlib.crc32(struct.pack("<I", ((i % across) * 7919 + j % down) ** 2 % 1000003)) / 2**32

    i, j = math.floor(u * across), math.floor(v * down)
    s, t = step(0, 1, u * across - i), step(0, 1, v * down - j)
    top, bottom = mix((corner(i, j), corner(i, j + 1)), (corner(i + 1, j), corner(i + 1, j + 1)), s)
    return top + (bottom - top) * t


def wood(u, v):
    rings = 0.5 + 0.5 * math.sin(TAU * (11 * v + 1.6 * noise(u, v, 3, 5)))
    return mix((0.33, 0.17, 0.08), (0.68, 0.42, 0.22), 0.4 * rings + 0.6 * noise(u, v, 8, 64))


def moss(u, v):
    tufts = 0.45 * noise(u, v, 6, 6) + 0.25 * noise(u, v, 20, 20) + 0.3 * noise(u, v, 64, 64)
    return mix((0.12, 0.17, 0.06), (0.45, 0.58, 0.17), step(0.2, 0.85, tufts))


def frond(u, v):
    """The tip is at the top. Leaflets slant towards it, and have toothed edges."""
    side, along = abs(2 * u - 1), 1 - v
    root = along - 0.07 * side - 0.03 * side * side
    leaflet = math.floor(root * 17)
    across = abs(2 * (root * 17 - leaflet) - 1)
    middle = (leaflet + 0.5) / 17
    length = 0.96 * math.sin(math.pi * clamp((middle - 0.12) / 0.9) ** 0.62) if 2 <= leaflet < 17 else 0
    out = side / max(length, 1e-6)
    width = 0.92 * clamp(1 - out**2.2) ** 0.7 * (0.8 + 0.2 * abs(math.sin(side * 34)))
    is_stem = side < 0.04 * (1.15 - along) and along < 0.985
    color = mix((0.16, 0.50, 0.17), (0.58, 0.86, 0.28), 0.6 * along + 0.4 * clamp(out))
    color = mix(color, (0.12, 0.36, 0.12), 0.5 * step(0.22, 0.05, across))
    return (*((0.36, 0.48, 0.16) if is_stem else color), float(is_stem or across < width))


def toadstool(u, v):
    spots = [(0.5 + 0.105 * k**0.5 * math.cos(2.4 * k), 0.5 + 0.105 * k**0.5 * math.sin(2.4 * k)) for k in range(22)]
    nearest = min(math.dist((u, v), spot) * (1 + k % 3 * 0.3) for k, spot in enumerate(spots))
    red = mix((0.86, 0.10, 0.06), (1.0, 0.36, 0.10), step(0.15, 0.5, math.dist((u, v), (0.5, 0.5))))
    return mix((1.0, 0.97, 0.88), red, step(0.036, 0.046, nearest))


def glint(u, v, at_u, at_v, size):
    return step(size, 0.3 * size, math.dist((u, v), (at_u, at_v)))


def brass(u, v):
    sky = mix((0.50, 0.33, 0.10), (1.0, 0.84, 0.42), step(0.62, 0.3, v))
    return mix(mix(sky, (0.85, 0.6, 0.25), step(0.75, 1.0, v)), (1, 1, 0.92), glint(u, v, 0.34, 0.28, 0.17))


def glass(u, v):
    """Reflections to add: a bright rim, and a tall window."""
    rim = step(0.36, 0.5, math.dist((u, v), (0.5, 0.5)))
    window = step(0.035, 0.015, abs(u - 0.2 - 0.9 * (v - 0.5) ** 2)) * step(0.12, 0.22, v) * step(0.62, 0.55, v)
    return (0.8 * rim + window, 0.85 * rim + window, 0.85 * rim + window)


# ---- Meshes: lists of vertices (position, normal, texture coordinates), and of quadrilaterals ----


def unit(v):
    length = math.hypot(*v) or 1
    return tuple(x / length for x in v)


def grid(rows):
    width = len(rows[0])
    first_corners = (j * width + i for j in range(len(rows) - 1) for i in range(width - 1))
    return [vertex for row in rows for vertex in row], [(c, c + width, c + width + 1, c + 1) for c in first_corners]


def lathe(profile, sides, mapping=lambda around, along, x, z: (around, along)):
    """Turns (radius, height) points about y. Listed from the bottom up, they face outward."""
    rows = []
    for j, (radius, y) in enumerate(profile):
        before, after = profile[max(j - 1, 0)], profile[min(j + 1, len(profile) - 1)]
        tangents = [unit((b[0] - a[0], b[1] - a[1])) for a, b in ((before, (radius, y)), ((radius, y), after))]
        out, up = unit((tangents[0][1] + tangents[1][1], -tangents[0][0] - tangents[1][0])) if radius else (0, 1)
        circle = [(i / sides, math.cos(TAU * i / sides), math.sin(TAU * i / sides)) for i in range(sides + 1)]
        along = j / (len(profile) - 1)
        rows.append([((radius * c, y, radius * s), (out * c, up, out * s), mapping(u, along, radius * c, radius * s))
                     for u, c, s in circle])
    return grid(rows)


def arc(radius, y, width, height, start, stop, steps):
    angles = [math.radians(start + (stop - start) * k / steps) for k in range(steps + 1)]
    return [(round(radius + width * math.cos(a), 6), y + height * math.sin(a)) for a in angles]


def from_top(around, down):
    return 0.5 + 0.68 * down * math.cos(TAU * around), 0.5 + 0.68 * down * math.sin(TAU * around)


def frond_mesh(reach, height, droop):
    def spine(t):
        return reach * t**1.4, height * (t - droop * t**3.5)

    rows = []
    for k in range(11):
        (x, y), (next_x, next_y) = spine(k / 10), spine(k / 10 + 0.01)
        dx, dy = unit((next_x - x, next_y - y))
        half = 0.1 + 0.08 * height
        rows.append([((x + 0.3 * half * abs(s) * dy, y - 0.3 * half * abs(s) * dx, half * s),
                      unit((-0.6 * dy, 0.9, 0.35 * s)), (0.5 + s / 2, 1 - k / 10)) for s in (1, 0, -1)])
    vertices, faces = grid(rows)
    # Light passes through a leaf, so the underside keeps a normal that leans upward.
    underside = [(p, unit((-n[0], 0.6, -n[2])), uv) for p, n, uv in vertices]
    return vertices + underside, faces + [tuple(len(vertices) + c for c in reversed(face)) for face in faces]


# ---- The .x file ----


def numbers(values, separator=";"):
    return separator.join(f"{round(v, 3) + 0:g}" for v in values)


def array(items):
    items = list(items)
    return f"{len(items)};\n" + ",\n".join(item + ";" for item in items) + ";\n"


def material(name, diffuse, power=0, specular=0, emissive=(0, 0, 0), texture=None):
    picture = f' TextureFilename {{ "{texture}"; }}' if texture else ""
    colors = f"{numbers(diffuse)};; {power}; {numbers([specular] * 3)};; {numbers(emissive)};;"
    return f"Material {name} {{ {colors}{picture} }}\n"


def mesh(name, shape, material_name):
    vertices, faces = shape
    face_list = array("4;" + numbers(face, ",") for face in faces)
    positions, normals, texcoords = (array(numbers(vertex[k]) for vertex in vertices) for k in range(3))
    return (f"Mesh {name} {{\n{positions}{face_list}MeshNormals {{\n{normals}{face_list}}}\n"
            f"MeshTextureCoords {{\n{texcoords}}}\nMeshMaterialList {{ 1; 1; 0;; {{ {material_name} }} }}\n}}\n")


def frame(mesh_names, at, turn=0.0, lean=0.0, scale=1.0):
    c, s, lean_c, lean_s = math.cos(turn), math.sin(turn), math.cos(lean), math.sin(lean)
    rows = [(lean_c * c, -lean_s, lean_c * s), (lean_s * c, lean_c, lean_s * s), (-s, 0, c)]
    matrix = [x for row in rows for x in (*(scale * v for v in row), 0)] + [*at, 1]
    references = " ".join(f"{{ {name} }}" for name in mesh_names)
    return f"Frame {{ FrameTransformMatrix {{ {numbers(matrix, ',')};; }} {references} }}\n"


def model():
    white = (1, 1, 1, 1)
    text = "xof 0303txt 0032\n// Made by tools/demo/make_demo.py.\n"
    text += material("Wood", white, 24, 0.25, texture="wood.png") + material("Moss", white, texture="moss.png")
    for shade, tint in enumerate(((1, 1, 0.7), (0.8, 0.92, 0.9), (0.55, 0.72, 0.8))):
        text += material(f"Leaf{shade}", (*tint, 1), emissive=[0.2 * c * c for c in tint], texture="frond.png")
    text += material("Cap", white, 30, 0.35, (0.1, 0.1, 0.1), "toadstool.png")
    text += material("Stalk", (0.96, 0.91, 0.78, 1), emissive=(0.12, 0.11, 0.09))
    text += material("Brass", white, emissive=(0.6, 0.6, 0.6), texture="brass.sph")
    text += material("Glass", (0.2, 0.3, 0.33, 0.24), texture="glass.spa")
    text += material("Lining", (0.55, 0.75, 0.78, 0.1), emissive=(0.2, 0.25, 0.25))

    base = [(0, 0), (1.1, 0)] + arc(1.16, 0.07, 0.07, 0.07, -90, 90, 4) + arc(1.15, 0.21, -0.06, -0.06, 80, 0, 2)
    base += arc(1.07, 0.23, 0.03, 0.03, 0, 90, 2) + [(0.9, 0.26)]
    dome = [(1, 0.26), (1, 0.8)] + arc(0, 1.35, 1, 0.92, 0, 90, 16)
    knob = [(0.17, 2.25), (0.13, 2.285), (0.06, 2.31)] + arc(0, 2.45, 0.125, 0.125, -65, 90, 10)
    cap = [(0.05, 0.45), (0.26, 0.41)] + arc(0, 0.43, 0.29, 0.2, 0, 90, 5)
    stalk = [(0.085, -0.1), (0.08, 0.06), (0.052, 0.22), (0.048, 0.46)]
    text += mesh("Base", lathe(base, 48, lambda around, along, x, z: (2 * around, along)), "Wood")
    text += mesh("Ring", lathe(arc(1.01, 0.285, 0.035, 0.04, -60, 180, 4), 48), "Brass")
    text += mesh("Knob", lathe(knob, 24), "Brass")
    text += mesh("Mound", lathe(arc(0, 0.25, 0.98, 0.2, 0, 90, 5), 24, lambda around, along, x, z: (x, z)), "Moss")
    text += mesh("Top", lathe(cap, 20, lambda around, along, x, z: from_top(around, 1 - along)), "Cap")
    text += mesh("Stem", lathe(stalk, 10), "Stalk")
    for x, z, turn, lean, scale in ((0.5, -0.3, 0, 0.14, 0.9), (0.42, -0.66, 5, 0.2, 0.52), (-0.36, -0.66, 4, 0.25, 0.45)):
        text += frame(["Top", "Stem"], (x, 0.37, z), turn, lean, scale)

    chance = random.Random(4)
    fronds = (("Tall", 0.56, 1.9, 0.14, 4), ("Arching", 0.85, 1.75, 0.4, 6), ("Low", 0.85, 1.15, 0.62, 5))
    for ring, (name, reach, height, droop, count) in enumerate(fronds):
        text += mesh(name, frond_mesh(reach, height, droop), f"Leaf{ring}")
        for k in range(count):
            # The low fronds leave the front free for the toadstools.
            turn = 0.6 + 0.85 * k if name == "Low" else TAU * (k + 0.3 * chance.random()) / count + ring
            text += frame([name], (-0.06, 0.42, 0.06), turn, scale=0.8 + 0.2 * chance.random())

    text += mesh("Inside", lathe([(0.985 * r, y - 0.012) for r, y in reversed(dome[:-1])], 48), "Lining")
    return text + mesh("Dome", lathe(dome, 48), "Glass")


def main(folder=Path(__file__).resolve().parents[2] / "assets/demo"):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "terrarium.x").write_text(model())
    write_png(folder / "wood.png", 256, 128, wood)
    write_png(folder / "moss.png", 128, 128, moss)
    write_png(folder / "frond.png", 192, 512, frond)
    write_png(folder / "toadstool.png", 128, 128, toadstool)
    write_png(folder / "brass.sph", 64, 64, brass)
    write_png(folder / "glass.spa", 128, 128, glass)


if __name__ == "__main__":
    main(*sys.argv[1:])
