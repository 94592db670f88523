"""info, check, compare, trace and devices."""
import json
import math
import os

from support import BLACK, FLAT, RED, CommandTest, Picture, png, quad, slider, x_file

EFFECT = """float4x4 gWVP; float4 Tint = {1, 0.5, 0, 1}; float Idle;
float4 vertex(float4 p : POSITION) : POSITION { return mul(p, gWVP); }
float4 pixel() : COLOR { return Tint; }
technique Plain { pass Only { VertexShader = compile vs_2_0 vertex(); PixelShader = compile ps_2_0 pixel(); } }
"""


class Tools(CommandTest):
    def report(self, *arguments, **options):
        return json.loads(self.scrim(*arguments, "--json", **options))

    def test_info_of_a_model(self):
        self.write("moss.png", png([[RED]]))
        self.write(
            "pair.x",
            x_file(quad(name="Rock", texture="MOSS.bmp"), quad((1, 1, 1, 0.5), z=0.1, texture="a\x1b\udcff.png")),
        )
        info = self.report("info", "pair.x")
        self.assertEqual((info["triangles"], info["bounds"]), (4, {"min": [-1, -1, 0], "max": [1, 1, 0.1]}))
        rock, glass = info["subsets"]
        self.assertEqual(
            (rock["material"]["name"], rock["phase"], rock["texture"]["named"]), ("Rock", "opaque", "MOSS.bmp")
        )
        self.assertTrue(rock["texture"]["found"].endswith("moss.png"))
        self.assertEqual(
            (glass["phase"], glass["texture"]["named"], glass["texture"]["found"]),
            ("translucent", "a\\x1b\\xff.png", None),
        )
        self.assertRegex(self.scrim("info", "pair.x"), rb"^pair.x: 4 triangles[ -~\n]*$")
        self.assertIn(b"'Slide': 1 s", self.scrim("info", self.write("slide.x", slider())))

    def test_info_of_an_effect_and_a_scene(self):
        info = self.report("info", self.write("plain.fx", EFFECT))
        self.assertEqual([(one["name"], one["passes"]) for one in info["techniques"]], [("Plain", ["Only"])])
        self.assertEqual(
            [(one["name"], one["used"], one["source"], one["default"]) for one in info["parameters"]],
            [
                ("gWVP", True, "@worldviewprojection", None),
                ("Tint", True, None, [1, 0.5, 0, 1]),
                ("Idle", False, None, None),
            ],
        )
        self.assertRegex(self.scrim("info", "plain.fx"), rb"\* float4x4 gWVP +@worldviewprojection")
        self.write("scene.json", {"models": ["quad.x"], "duration": 2, "fps": 12})
        scene = self.report("info", "scene.json")
        self.assertEqual((scene["frames"], len(scene["files"])), (24, 2))
        self.assertIn(b"24 frames", self.scrim("info", "scene.json"))

    def test_check(self):
        self.scrim("check", self.write("plain.fx", EFFECT))
        self.scrim("check", "plain.fx", "--entry", "pixel", "--profile", "ps_3_0")
        self.scrim("check", "plain.fx", "--entry", "absent", "--profile", "ps_3_0", status=1)
        self.scrim("check", self.write("bad.fx", EFFECT.replace("return Tint", "return Tin")), "plain.fx", status=1)
        self.assertRegex(self.messages, r"^bad\.fx:3:33: error: .*\n.*return Tin.*\n +\^")
        self.write(
            "second.fx",
            EFFECT
            + "float4 lost() : COLOR { return 1; } technique Later { pass { VertexShader = compile vs_2_0 lost(); } }",
        )
        self.scrim("check", "second.fx", status=1)
        self.scrim("check", "second.fx", "--technique", "Plain")

    def test_check_warns_of_truncation_and_render_does_not(self):
        self.write(
            "cut.hlsl", "float4 main(float4 p : COLOR) : COLOR {\nfloat3 a = p;\nreturn float4((float3)p + a, 1); }"
        )
        self.scrim("check", "cut.hlsl", "--entry", "main", "--profile", "ps_3_0")
        self.assertRegex(self.messages, r"cut\.hlsl:2:12: warning: implicit truncation from 'float4' to 'float3'")
        self.assertEqual(self.messages.count("truncation"), 1)
        self.render("cut.hlsl", "--size", "4x4")
        self.assertEqual(self.messages, "")

    def test_compare(self):
        self.write("a.png", png([[BLACK, BLACK], [BLACK, (9, 9, 9, 0)]]))
        self.write("b.png", png([[BLACK, (0, 3, 0)], [(1, 0, 0), (0, 0, 0, 0)]]))
        self.assertIn(b"match", self.scrim("compare", "a.png", "a.png"))
        self.assertIn(b"2 of 4 pixels", self.scrim("compare", "a.png", "b.png", status=1))
        self.scrim("compare", "a.png", "b.png", "--tolerance", "3")
        found = self.report("compare", "a.png", "b.png", "--tolerance", "2", "--diff", "diff.png", status=1)
        self.assertEqual(
            (found["different"], found["beyond_tolerance"], found["largest_difference"], found["largest_at"]),
            (2, 1, 3, [1, 0]),
        )
        self.assertAlmostEqual(found["psnr"], 10 * math.log10(255**2 / (10 / 12)), 3)
        self.assertEqual(
            [pixel[0] == 255 for pixel in Picture(self.read("diff.png")).pixels], [False, True, False, False]
        )
        self.refused(1, "sizes differ", "compare", "a.png", self.write("c.png", png([[BLACK]])))
        self.refused(1, "quad.x", "compare", "a.png", "quad.x")

    def test_trace(self):
        self.write("layers.x", x_file(quad((1, 0, 0, 0.25), z=-1, name="Glass"), quad((0, 0, 1, 1)), quad(z=1)))
        trace = ["trace", "layers.x", *FLAT, "--unlit", "--backend", "cpu"]
        history = self.report(*trace, "--pixel", "9,6")
        self.assertEqual(
            [(one["subset"], one["verdict"]) for one in history["fragments"]],
            [(1, "written"), (2, "depth_failed"), (0, "written")],
        )
        blend = history["fragments"][2]["blends"][0]
        self.assertEqual((blend["source_factor"], blend["destination_term"][:3]), ([0.25, 0.25, 0.25, 1], [0, 0, 0.75]))
        self.assertEqual(history["color"], [64, 0, 191, 255])
        self.assertRegex(
            self.scrim(*trace, "--pixel", "9,6", "--samples", "4").decode(),
            r"(?s)Glass.*sample 0,1,2,3: written.*INV_SRC_ALPHA.*#4000bfff",
        )
        self.assertEqual(self.report(*trace, "--pixel", "0,0")["fragments"], [])
        self.refused(1, "outside", *trace, "--pixel", "16,0")

    def test_devices(self):
        self.assertEqual(self.report("devices", "--backend", "cpu")[0]["backend"], "cpu")
        no_driver = {**os.environ, "VK_ICD_FILENAMES": str(self.folder / "absent.json")}
        self.assertRegex(self.scrim("devices", env=no_driver), rb"^--backend cpu +--device 0 .*\n$")
        self.assertIn("no vulkan devices", self.messages)
        self.scrim("render", "quad.x", "--backend", "vulkan", "-o", "-", status=1, env=no_driver)
        self.scrim("render", "quad.x", "--device", "99", "-o", "-", status=1)
