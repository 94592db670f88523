"""What the command tests share: a scratch folder, small models, and PNG files read and written without scrim."""
import json
import os
import shutil
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SCRIM_BUILD", SOURCE / "build"))
SCRIM = str(BUILD / "scrim")

# Shows x and y from -2 to 2 on 16 by 16 pixels, so a unit is four pixels.
FLAT = [
    "--size",
    "16x16",
    "--samples",
    "1",
    "--eye",
    "0,0,-5",
    "--target",
    "0,0,0",
    "--ortho",
    "4",
    "--background",
    "#000000",
]
BLACK, WHITE, RED, GREEN, BLUE = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255)


def needs(*programs):
    absent = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(absent, f"needs {', '.join(absent)}")


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


class Picture:
    """An 8-bit RGB or RGBA PNG."""

    def __init__(self, data):
        assert data[:8] == b"\x89PNG\r\n\x1a\n" and data[-8:-4] == b"IEND", "not a whole PNG"
        self.width, self.height, depth, kind = struct.unpack(">IIBB", data[16:26])
        assert depth == 8 and kind in (2, 6)
        self.channels = step = 3 if kind == 2 else 4
        packed, position = b"", 8
        while position < len(data):
            size, name = struct.unpack(">I4s", data[position : position + 8])
            packed += data[position + 8 : position + 8 + size] if name == b"IDAT" else b""
            position += 12 + size
        raw, pitch = zlib.decompress(packed), self.width * step + 1
        above, self.pixels = bytes(step + pitch), []
        for start in range(0, len(raw), pitch):
            row = bytearray(step) + raw[start + 1 : start + pitch]
            guess = [None, lambda a, b, c: a, lambda a, b, c: b, lambda a, b, c: (a + b) // 2, paeth][raw[start]]
            for i in range(step, len(row) if guess else 0):
                row[i] = (row[i] + guess(row[i - step], above[i], above[i - step])) & 255
            self.pixels += [tuple(row[i : i + step]) for i in range(step, len(row), step)]
            above = row

    def __getitem__(self, place):
        return self.pixels[place[1] * self.width + place[0]]

    def covered(self, background=BLACK):
        return [(i % self.width, i // self.width) for i, pixel in enumerate(self.pixels) if pixel != background]

    def box(self, background=BLACK):
        """Left, top, right and bottom of what is drawn; the last two are outside it."""
        xs, ys = zip(*self.covered(background))
        return min(xs), min(ys), max(xs) + 1, max(ys) + 1


def png(rows):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    raw = b"".join(b"\0" + b"".join(bytes((*pixel, 255)[:4]) for pixel in row) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(raw)) + chunk(b"IEND", b"")


def quad(
    color=(1, 1, 1, 1), corners=((-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)), z=0, name="", texture=None, extra=""
):
    """A mesh for a .x file: by default a square of side 2 that faces -z."""
    points = ",".join(f"{x};{y};{depth + z};" for x, y, depth in corners)
    named = f'TextureFilename {{ "{texture}"; }}' if texture else ""
    return (
        f"Mesh {{ 4; {points}; 1; 4;0,1,2,3;; MeshTextureCoords {{ 4; 0;0;, 1;0;, 1;1;, 0;1;; }}\n"
        f"MeshMaterialList {{ 1; 1; 0;; Material {name} {{ {';'.join(map(str, color))};; 0; 0;0;0;; 0;0;0;; {named} {extra} }} }} }}\n"
    )


def x_file(*parts):
    return "xof 0303txt 0032\n" + "".join(parts)


def slider():
    """A white square that moves from x = -1 to x = 1 in a second, in the animation Slide."""
    return x_file(
        "AnimTicksPerSecond { 10; } Frame Mover {",
        quad(),
        "}\n",
        "AnimationSet Slide { Animation { { Mover } AnimationKey { 2; 2; 0;3;-1,0,0;;, 10;3;1,0,0;;; } } }",
    )


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return result


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("quad.x", x_file(quad()))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps({"version": 1, **content}) if isinstance(content, dict) else content
        path.write_bytes(content.encode(errors="surrogateescape") if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def names(self, pattern="*"):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.glob(pattern))

    def scrim(self, *arguments, status=0, **options):
        """Leaves the messages in self.messages, and returns standard output."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([SCRIM, *arguments], cwd=self.folder, stderr=subprocess.PIPE, timeout=120, **options)
        self.messages = done.stderr.decode()
        self.assertEqual(done.returncode, status, self.messages)
        return done.stdout

    def start(self, *arguments, **options):
        process = self.enterContext(subprocess.Popen([SCRIM, *arguments], cwd=self.folder, **options))
        self.addCleanup(process.terminate)
        return process

    def render(self, *arguments):
        return Picture(self.scrim("render", *arguments, "-o", "-"))

    def refused(self, status, phrase, *arguments, **options):
        self.scrim(*arguments, status=status, **options)
        self.assertIn(phrase, self.messages)
        self.assertEqual(self.messages.count("\n"), 1, self.messages)

    def assert_near(self, pixel, expected, slack=1):
        self.assertEqual(len(pixel), len(expected))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(pixel, expected)), slack, f"{pixel} is not {expected}")
