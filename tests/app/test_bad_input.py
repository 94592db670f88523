"""Files from strangers: refusals are quick and small, costs are linear, and names stay below the root."""
import os
import resource
import struct
import subprocess
import zlib
from pathlib import Path

from support import FLAT, RED, SCRIM, CommandTest, png, quad, x_file

# AddressSanitizer reserves terabytes of addresses, and is many times slower.
SANITIZED = b"__asan_init" in Path(SCRIM).read_bytes()
MAIN = "float4 main(float4 v : TEXCOORD0) : SV_Target { %s }\n"
PASS = "technique10 T { pass { SetPixelShader(CompileShader(ps_4_0, main())); } }\n"


def effect(before="", body="return v;"):
    return before + "\n" + MAIN % body + PASS


def lines(count, pattern):
    """`{0}` stands for each line's number from 1, and `{1}` for the number before it."""
    return "".join(pattern.format(i + 1, i) + "\n" for i in range(count))


def compressed_spaces(blocks):
    deflated = zlib.compress(b" " * 32768, wbits=-15)
    block = struct.pack("<HH2s", 32768, len(deflated) + 2, b"CK") + deflated
    return b"xof 0303tzip0032" + struct.pack("<I", 32768 * blocks + 16) + block * blocks


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60 if SANITIZED else 5,) * 2)
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2)


def command_for(name):
    return ["check", name] if name.endswith(".fx") else ["render", name, *FLAT, "--threads", "1", "-o", "-"]


class Limits(CommandTest):
    def test_refusals_need_little_memory_and_time(self):
        doubling = "float4 f0(float4 v) { return sin(v); }\n" + lines(40, "float4 f{0}(float4 v) {{ return f{1}(f{1}(v)); }}")
        for name, limit, content in [
            ("inflated.x", "1024 MiB", compressed_spaces(33000)),
            ("nested.x", "1000", x_file("Frame {" * 100000)),
            ("macros.fx", "2097152", effect("#define M0 v\n" + lines(40, "#define M{0} M{1} + M{1}"), "return M40;")),
            ("includes.fx", "64", '#include "includes.fx"\n' * 2),
            ("parentheses.fx", "256", effect(body="return " + "(" * 100000)),
            ("inlining.fx", "2097152", effect(doubling, "return f40(v);")),
            ("arrays.fx", "1048576", effect("static float4 a[60000][60000];")),
            ("models.json", "4096", {"models": [{"shape": "sphere"}] * 5000}),
            ("particles.json", "16777216", {"time": 1, "emitters": [{"rate": 1e9}]}),
        ]:
            with self.subTest(name):
                self.scrim(*command_for(self.write(name, content)), status=1, preexec_fn=cap)
                self.assertIn(f" {limit}", self.messages)

    def test_a_count_is_not_believed_before_its_data(self):
        for name, content in {
            "vertices.x": x_file("Mesh { 60000000; 0;0;0;; }"),
            "keys.x": x_file("Frame A {} AnimationSet { Animation { {A} AnimationKey { 4; 4000000000; } } }"),
        }.items():
            with self.subTest(name):
                self.scrim(*command_for(self.write(name, content)), status=1, preexec_fn=cap)
                self.assertIn(name, self.messages)
                self.assertNotIn("memory", self.messages)

    def test_a_huge_image_or_target_is_refused(self):
        self.write("huge.dds", struct.pack("<4s7I44x2I4s40x", b"DDS ", 124, 0x1007, 1 << 20, 1 << 20, 0, 0, 1, 32, 4, b"DXT1"))
        self.scrim(*command_for(self.write("a.x", x_file(quad(texture="huge.dds")))), preexec_fn=cap)
        self.assertRegex(self.messages, "huge.dds.*16384")
        self.scrim("render", self.write("a.json", {"size": [99999, 99999]}), "-o", "-", status=1, preexec_fn=cap)
        self.assertRegex(self.messages, "16384")

    def test_unrolling_has_a_bound(self):
        loops = "[unroll] for (int i = 0; i < 1000; i++) " * 3
        self.scrim("check", self.write("a.fx", effect(body=loops + "v = sin(v); return v;")), preexec_fn=cap)


class Growth(CommandTest):
    def cost(self, name, content):
        """Seconds of processor time, and the peak of memory."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = self.start(*command_for(self.write(name, content)), **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss

    def test_ten_times_the_input_costs_about_ten_times_as_much(self):
        """The square would be a hundred times. The smaller run counts as at least 10 ms, for the clock's sake."""
        keys = "Animation {{ {{F{0}}} AnimationKey {{ 2; 1; 0;3;0,0,0;;; }} }}"
        for name, usual, make in [
            ("meshes.x", 500, lambda n: x_file(*(quad(name=f"M{i}", z=i) for i in range(n)))),
            ("frames.x", 2000, lambda n: x_file(quad(), lines(n, "Frame F{0} {{}}"), "AnimationSet {", lines(n, keys), "}")),
            ("macros.fx", 3000, lambda n: effect(lines(n, "#define M{0} {1}\n#if M{0}\n#endif"))),
            ("globals.fx", 1000, lambda n: effect(lines(n, "float g{0} = {1}; float f{0}() {{ return g{0}; }}"))),
            ("statements.fx", 500, lambda n: effect(body=lines(n, "if (v.x > {0}) v = sin(v.yzwx) * {1};") + "return v;")),
            ("models.json", 100, lambda n: {"models": [{"shape": "cube", "position": [0, 0, i]} for i in range(n)]}),
        ]:
            with self.subTest(name):
                (time, memory), (more_time, more_memory) = (self.cost(name, make(n)) for n in (usual, 10 * usual))
                self.assertLess(more_time, 30 * max(time, 0.01))
                self.assertLess(more_memory, 15 * memory)


class Roots(CommandTest):
    def test_no_name_leaves_the_root(self):
        for folder in "root/inside", "outside":
            self.write(f"{folder}/{Path(folder).name}.png", png([[RED]]))
            self.write(f"{folder}/{Path(folder).name}.fxh", "")
            self.write(f"{folder}/{Path(folder).name}.x", x_file(quad(color=(1, 0, 0, 1))))
        (self.folder / "root/door").symlink_to("../outside")
        for kind in "png", "fxh", "x":
            (self.folder / f"root/link.{kind}").symlink_to(f"../outside/outside.{kind}")
            os.mkfifo(self.folder / f"root/pipe.{kind}")
        ways_out = ["../outside/outside", "inside/../../outside/outside", f"{self.folder}/outside/outside", "door/outside"]
        for stem in "inside/inside", *ways_out, "link", "pipe":
            with self.subTest(stem):
                allowed = stem == "inside/inside"
                model = self.write("root/a.x", x_file(quad(texture=f"{stem}.png")))
                self.assertEqual(self.render(model, "--root", "root", "--unlit", *FLAT)[8, 8] == RED, allowed)
                shader = self.write("root/a.fx", effect(f'#include "{stem}.fxh"'))
                self.scrim("check", shader, "--root", "root", status=0 if allowed else 1)
                scene = self.write("root/a.json", {"models": [f"{stem}.x"]})
                self.scrim("render", scene, "--root", "root", *FLAT, "-o", "-", status=0 if allowed else 1)
