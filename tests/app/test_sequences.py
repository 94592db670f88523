"""Sequences, video, batches and interrupts."""
import json
import os
import pty
import signal
import subprocess
from pathlib import Path

from support import FLAT, CommandTest, Picture, needs, quad, slider, wait_for, x_file

LONG = ["--size", "64x64", "--turntable", "1000000"]


def children_of(process_id):
    def parent(stat):
        try:
            return int(stat.read_text().rpartition(")")[2].split()[1])
        except OSError:
            return None

    return [int(stat.parent.name) for stat in Path("/proc").glob("[0-9]*/stat") if parent(stat) == process_id]


class Sequences(CommandTest):
    def test_a_timed_run(self):
        self.scrim(
            "render", self.write("slide.x", slider()), *FLAT, "--duration", "1", "--fps", "4", "-o", "run/f{frame}.png"
        )
        self.assertEqual(self.names("run/*"), [f"run/f000{i}.png" for i in range(4)])
        self.assertEqual([Picture(self.read(name)).box()[0] for name in self.names("run/*")], [0, 2, 4, 6])

    def test_part_of_a_run_has_the_same_bytes(self):
        run = ["render", self.write("slide.x", slider()), "--size", "40x30", "--turntable", "5", "--animation", "0"]
        self.scrim(*run, "-o", "all/{frame}.png")
        self.scrim(*run, "--frames", "3:4", "--threads", "1", "-o", "part/{frame}.png")
        self.assertEqual(self.names("part/*"), ["part/0003.png", "part/0004.png"])
        self.assertEqual(
            [self.read(name) for name in self.names("part/*")], [self.read(name) for name in self.names("all/*")[3:5]]
        )
        self.assertEqual(len({self.read(name) for name in self.names("all/*")}), 5)

    def test_skip_existing(self):
        self.write("f0001.png", "kept")
        self.scrim("render", "quad.x", *FLAT, "--turntable", "3", "--skip-existing", "-o", "f{frame}.png")
        self.assertEqual((len(self.names("f*")), self.read("f0001.png")), (3, b"kept"))

    def test_an_interrupt_leaves_only_whole_files(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("render", "quad.x", *LONG, "-o", f"{number}/{{frame}}.png")
            wait_for(lambda: self.names(f"{number}/0002.png"), "frames")
            process.send_signal(number)
            self.assertEqual(process.wait(60), -number)
            for name in self.names(f"{number}/*"):
                self.assertEqual(self.read(name)[-8:-4], b"IEND", name)

    def test_progress_shows_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.start("render", "quad.x", *LONG, "-o", "{frame}.png", stderr=theirs)
        self.assertRegex(os.read(ours, 200), rb"\[ *\] +0% +\d+:\d\d left")
        os.close(ours)
        os.close(theirs)


class Video(CommandTest):
    @needs("ffmpeg", "ffprobe")
    def test_formats_and_odd_names(self):
        self.write("red.x", x_file(quad((0.8, 0.2, 0.1, 1))))
        for name, codec in [("-i.mp4", "h264"), ("concat:a b%03d.WEBM", "vp9"), ("$(x).gif", "gif")]:
            self.scrim(
                "render",
                "red.x",
                *FLAT,
                "--unlit",
                "--size",
                "33x32",
                "--duration",
                "0.5",
                "--fps",
                "10",
                f"--output={name}",
            )
            (self.folder / name).rename(self.folder / "film")
            probe = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", "film"]
            stream = json.loads(subprocess.check_output(probe, cwd=self.folder))["streams"][0]
            self.assertEqual((stream["codec_name"], stream["nb_read_frames"]), (codec, "5"))
            decode = "ffmpeg -v error -i film -frames:v 1 -pix_fmt rgb24 -c:v png -f image2pipe -".split()
            self.assert_near(Picture(subprocess.check_output(decode, cwd=self.folder))[16, 16], (204, 51, 26), 5)

    @needs("ffmpeg")
    def test_an_interrupt_leaves_the_old_video(self):
        self.write("spin.mp4", "old")
        process = self.start("render", "quad.x", *LONG, "-o", "spin.mp4")
        wait_for(lambda: any(map(children_of, children_of(process.pid))), "ffmpeg")
        process.send_signal(signal.SIGINT)
        process.wait(60)
        self.assertEqual((self.names(), self.read("spin.mp4")), (["quad.x", "spin.mp4"], b"old"))

    def test_an_absent_or_failing_ffmpeg(self):
        render = ["render", "quad.x", *FLAT, "--turntable", "200", "-o", "spin.mp4"]
        only_tools = {**os.environ, "PATH": str(self.folder / "tools")}
        self.refused(1, "install it", *render, env=only_tools)
        (self.folder / self.write("tools/ffmpeg", "#!/bin/sh\necho No space left on device >&2\nexit 1\n")).chmod(0o755)
        self.refused(1, "No space left", *render, env=only_tools)
        self.assertEqual(self.names(), ["quad.x", "tools"])


class Batches(CommandTest):
    def test_a_bad_input_does_not_stop_the_rest(self):
        good = [self.write(name, self.read("quad.x")) for name in ("a.x", "deep/b.X", "c.x")]
        self.scrim(
            "render", good[0], self.write("bad.x", "junk"), *good[1:], *FLAT, "-o", "out/{name}.{ext}.png", status=1
        )
        self.assertEqual(self.names("out/*"), ["out/a.x.png", "out/b.X.png", "out/c.x.png"])
        self.assertRegex(self.messages, r"^scrim: bad\.x.*\nscrim: 1 of 4 inputs failed\n$")
        self.assertEqual(self.read("out/c.x.png"), self.scrim("render", "c.x", *FLAT, "-o", "-"))

    def test_a_folder_stands_for_its_models(self):
        for name in ("art/a.x", "art/deep/b.X", "art/.hidden/c.x", "art/notes.txt"):
            self.write(name, self.read("quad.x"))
        (self.folder / "art/link.x").symlink_to("../quad.x")
        self.scrim("render", "art/", *FLAT, "-o", "out/{dir}/{name}.png")
        self.assertEqual(self.names("out/**/*.png"), ["out/art/a.png", "out/art/deep/b.png"])
        self.refused(1, "no models", "render", "out", "-o", "{name}.png")

    def test_a_crash_costs_one_input(self):
        self.write("long.json", {"models": ["quad.x"], "turntable": 1000000})
        process = self.start(
            "render", "long.json", "quad.x", *FLAT, "--jobs", "1", "-o", "{name}/{frame}.png", stderr=subprocess.PIPE
        )
        wait_for(lambda: self.names("long/*.png"), "the first input")
        os.kill(children_of(process.pid)[0], signal.SIGKILL)
        self.assertRegex(process.communicate(timeout=60)[1], rb"long.json: .*signal")
        self.assertEqual((process.returncode, self.names("quad/*")), (1, ["quad/0000.png"]))

    def test_timeout(self):
        self.refused(1, "--timeout of 1 s", "render", "quad.x", *LONG, "--timeout", "1", "-o", "{frame}.png")
