"""The viewer on a virtual X server, driven by real input events and judged by screenshots."""
import os
import subprocess
import unittest

from support import BLACK, BUILD, FLAT, CommandTest, GREEN, Picture, RED, SOURCE, needs, quad, slider, wait_for, x_file

VIEW = [*FLAT, "--size", "128x96", "--backend", "cpu"]
TINTS = """float4 first() : COLOR { return float4(1, 0, 0, 1); }
float4 second() : COLOR { return float4(0, 1, 0, 1); }
technique One { pass { PixelShader = compile ps_2_0 first(); } }
technique Two { pass { PixelShader = compile ps_2_0 second(); } }
"""


@unittest.skipUnless((BUILD / "scrim-view").exists(), "needs SDL2")
@needs("Xvfb", "xdotool", "import")
class Viewer(CommandTest):
    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(
            "Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 320x240x24".split(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        cls.enterClassContext(server)
        cls.addClassCleanup(server.terminate)
        cls.display = {
            **os.environ,
            "DISPLAY": ":" + server.stdout.readline().decode().strip(),
            "SDL_VIDEODRIVER": "x11",
        }
        cls.display["LSAN_OPTIONS"] = f"suppressions={SOURCE}/tests/app/library_leaks.txt"

    def xdotool(self, *arguments):
        return subprocess.run(
            ["xdotool", *map(str, arguments)], env=self.display, capture_output=True, text=True
        ).stdout.strip()

    def open(self, *arguments):
        with open(self.folder / "log", "wb") as log:
            self.viewer = self.start("view", *VIEW, *arguments, env=self.display, stdout=log, stderr=log)
        self.window = wait_for(
            lambda: self.xdotool("search", "--onlyvisible", "--all", "--pid", self.viewer.pid, "--name", "H for help"),
            "the window",
        )
        self.xdotool("windowfocus", "--sync", self.window, "mousemove", "--window", self.window, 70, 40)

    def screenshot(self):
        return Picture(
            subprocess.check_output(["import", "-silent", "-window", self.window, "png24:-"], env=self.display)
        )

    def see(self, what, condition):
        wait_for(lambda: condition(self.screenshot()), what, 20)

    def see_title(self, words):
        wait_for(lambda: words in self.xdotool("getwindowname", self.window), words, 20)

    def drag(self, button, dx, dy):
        self.xdotool(
            "mousemove",
            "--window",
            self.window,
            64,
            48,
            "mousedown",
            button,
            "mousemove_relative",
            "--",
            dx,
            dy,
            "mouseup",
            button,
        )

    def test_orbit_pan_zoom_and_resize(self):
        self.open("quad.x", "--unlit")
        self.see("the square", lambda shot: shot.box() == (40, 24, 88, 72))
        self.drag(3, 20, 10)
        self.see("a pan", lambda shot: shot.box() == (60, 34, 108, 82))
        self.xdotool("key", "Home")
        self.drag(1, 60, 0)
        self.see("an orbit", lambda shot: shot.box() == (43, 24, 85, 72))
        self.xdotool("click", 4, "click", 4)
        self.see("a zoom", lambda shot: shot.box()[1] == 17)
        self.xdotool("key", "Home", "windowsize", self.window, 64, 48)
        self.see("a smaller picture", lambda shot: shot.box() == (20, 12, 44, 36))
        self.xdotool("key", "q")
        self.assertEqual(self.viewer.wait(20), 0, self.read("log").decode())

    def test_reload_keeps_the_last_good_picture(self):
        self.write("tints.fxh", TINTS)
        self.open("quad.x", "--size", "320x240", "--effect", self.write("tints.fx", '#include "tints.fxh"'))
        self.see("the first technique", lambda shot: shot[160, 170] == RED)
        self.xdotool("key", "t")
        self.see("the second technique", lambda shot: shot[160, 170] == GREEN)
        self.write("tints.fxh", "?")
        self.see("the error over the picture", lambda shot: shot[0, 0] != BLACK and shot[160, 170] == GREEN)
        self.assertIn(b"tints.fxh:1:1: error", self.read("log"))
        self.write("tints.fxh", TINTS.replace("0, 1, 0", "0, 0, 1"))
        self.see("the mended shader", lambda shot: shot[0, 0] == BLACK and shot[160, 170] == (0, 0, 255))

    def test_transparency_trace_and_save(self):
        self.open(self.write("glass.x", x_file(quad((1, 0, 0, 0.2), name="Pane"))), "--unlit")
        self.see("glass", lambda shot: shot[64, 70] == (51, 0, 0))
        self.xdotool("click", 1)
        wait_for(lambda: b"pixel 70,40 is #330000ff" in self.read("log"), "the trace")
        self.xdotool("key", "a", "key", "a", "key", "s")
        self.see_title("transparency off")
        wait_for(lambda: self.names("scrim-0000.png"), "the saved picture")
        self.assertEqual(
            self.read("scrim-0000.png"),
            self.scrim("render", "glass.x", *VIEW, "--unlit", "--transparency", "off", "-o", "-"),
        )

    def test_play_and_pause(self):
        self.open(self.write("slide.x", slider()))
        start = self.screenshot().pixels
        self.see("movement", lambda shot: shot.pixels != start)
        self.xdotool("key", "space")
        self.see_title("paused")
        self.xdotool("key", "Home", "key", "Right", "key", "Right", "key", "Right")
        self.see("a tenth of a second", lambda shot: shot.box()[0] == 21)

    def test_without_a_display_or_an_input(self):
        bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        self.scrim("view", "quad.x", *VIEW, status=1, env=bare)
        self.assertIn("cannot open a window", self.messages)
        self.refused(1, "absent.x", "view", "absent.x", env=self.display)
