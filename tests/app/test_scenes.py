"""Scene files, their schema, and the scenes that the manual and the gallery hold."""
import json
import re
import unittest

from support import BLACK, BLUE, FLAT, GREEN, RED, SOURCE, CommandTest, png, quad, x_file

try:
    import jsonschema
except ImportError:
    jsonschema = None

VIEW = {
    "size": [16, 16],
    "samples": 1,
    "background": "#000000",
    "camera": {"eye": [0, 0, -5], "target": [0, 0, 0], "ortho": 4},
}


class Scenes(CommandTest):
    def draw(self, *options, **scene):
        return self.render(self.write("scene.json", {**VIEW, **scene}), *options)

    def test_a_scene_and_the_options_say_the_same(self):
        self.assertEqual(self.draw(models=["quad.x"]).pixels, self.render("quad.x", *FLAT).pixels)
        self.assertEqual(self.draw("--background", "#0000ff", models=["quad.x"])[0, 0], BLUE)

    def test_transforms(self):
        moved = {"file": "quad.x", "scale": [1, 0.25, 1], "rotation": [0, 0, 90], "position": [1, 1, 0]}
        self.assertEqual(self.draw(models=[moved]).box(), (11, 0, 13, 8))
        self.assertEqual(self.draw(models=[{"file": "quad.x", "scale": [-1, 1, 1]}]).box(), (4, 4, 12, 12))

    def test_shapes_face_outwards(self):
        for shape in ["sphere", "cube", "torus", "plane"]:
            model = {"shape": shape, "rotation": [-90, 0, 0]}
            picture = self.draw(models=[model], lights=[{"direction": [0, 0, 1]}], ambient="#000000")
            self.assertEqual(picture.box(), (4, 4, 12, 12))
            self.assertGreater(picture[5, 8][0], 180, shape)

    def test_lights_and_fog(self):
        lit = {"models": ["quad.x"], "ambient": [0, 0, 0.2]}
        self.assert_near(
            self.draw(**lit, lights=[{"direction": [0, -3, 4], "color": [1, 0.5, 0]}])[8, 8], (204, 102, 51)
        )
        # Each corner is 1.5 from the light, at a cosine of 1/3.
        self.assert_near(
            self.draw(**lit, lights=[{"type": "point", "position": [0, 0, -0.5], "attenuation": [0, 1, 0]}])[8, 8],
            (57, 57, 108),
        )
        for camera in [VIEW["camera"], {"eye": [0, 0, -5], "target": [0, 0, 0]}]:
            self.assert_near(
                self.draw(**lit, camera=camera, unlit=True, fog={"start": 4, "end": 9, "color": "#ff0000"})[8, 8],
                (255, 204, 204),
            )

    def test_material_overrides(self):
        self.write("blue.png", png([[BLUE]]))
        self.write("pair.x", x_file(quad(name="Front", z=-1), quad(name="Back")))
        changes = [{"unlit": True}, {"name": "Front", "diffuse": [1, 0, 0, 0.2]}, {"name": 1, "texture": "blue.png"}]
        self.assert_near(self.draw(models=[{"file": "pair.x", "materials": changes}])[8, 8], (51, 0, 204))
        self.write("scene.json", {"models": [{"file": "pair.x", "materials": [{"name": "Frnt"}]}]})
        self.refused(1, "did you mean 'Front'", "render", "scene.json", "-o", "-")

    def test_effects_with_parameters(self):
        self.write(
            "tint.fx",
            "float4 Tint; float4 pixel() : COLOR { return Tint; } technique T { pass { PixelShader = compile ps_2_0 pixel(); } }",
        )
        models = [
            {"file": "quad.x", "position": [x, 0, 0], "effect": {"file": "tint.fx", "parameters": {"Tint": tint}}}
            for x, tint in [(-1, "#ff0000"), (1, [0, 1, 0, 1])]
        ]
        picture = self.draw(models=models)
        self.assertEqual((picture[4, 8], picture[12, 8]), (RED, GREEN))
        self.assertEqual(self.draw("--set", "Tint=0,0,1", models=models)[4, 8], BLUE)

    def test_emitters(self):
        self.write("white.png", png([[(255, 255, 255)]]))
        emitter = {
            "bursts": [{"count": 1}],
            "lifetime": 2,
            "direction": [1, 0, 0],
            "speed": 1,
            "size": 1,
            "blend": "additive",
            "texture": "white.png",
            "keys": [{"color": "#00ff00"}],
        }
        picture = self.draw(emitters=[emitter], time=1)
        self.assertEqual((picture.box(), picture[12, 8], picture[8, 8]), ((10, 6, 14, 10), GREEN, BLACK))

    def test_files_as_people_save_them(self):
        plain = self.draw(models=["quad.x"]).pixels
        text = json.dumps({"version": 1, **VIEW, "models": [".\\QUAD.X"]}, indent=1).replace(
            "\n", ' // caf\udce9 "\r\n'
        )
        self.assertEqual(self.render(self.write("My Scene.JSON", "\ufeff/* a\nscene */" + text)).pixels, plain)
        self.assertEqual(
            self.render(self.write("wide.json", text.replace("\udce9", "\xe9").encode("utf-16"))).pixels, plain
        )
        self.refused(1, "UTF-8", "info", self.write("unmarked.json", '{"version": 1}'.encode("utf-16-le")))

    def test_mistakes_have_a_place_and_a_suggestion(self):
        self.write("elsewhere/outside.x", self.read("quad.x"))
        for phrase, scene in [
            ("bad.json:2:", '{"version": 1,\n "size": [1, 2,]}'),
            ("comma too many", '{"version": 1,}'),
            ("duplicate", '{"version": 1, "fps": 1, "fps": 2}'),
            ('"version": 1', "{}"),
            ("version: expected the number 1", {"version": 2}),
            (
                "models[1].postion: unknown key 'postion'; did you mean 'position'?",
                {"models": [{"shape": "cube"}, {"postion": 1}]},
            ),
            ("camera.eye: expected 3 numbers", {"camera": {"eye": [1, 2]}}),
            (
                "lights[0].type: expected point, spot or directional; did you mean 'spot'?",
                {"lights": [{"type": "spotlight"}]},
            ),
            ("lights: more than the limit of 8", {"lights": [{}] * 9}),
            ("models[0]: the model needs", {"models": [{}]}),
            ("--root", {"models": ["../elsewhere/outside.x"]}),
        ]:
            self.refused(1, phrase, "render", self.write("scenes/bad.json", scene), "-o", "-")

    def test_a_scene_cannot_widen_what_may_be_read(self):
        self.write("private.fxh", "float4 main() : COLOR { return 1; }")
        self.write("guest/peek.hlsl", '#include "../private.fxh"')
        self.scrim("render", "guest/peek.hlsl", "--ps", "main", *FLAT, "-o", "-")
        self.write("guest/scene.json", {"effect": {"file": "peek.hlsl", "pixel_shader": "main"}})
        self.scrim("render", "guest/scene.json", *FLAT, "-o", "-", status=1)
        self.assertIn("--root", self.messages)

    def test_a_file_past_the_size_limit(self):
        self.refused(1, "limit of 16 MiB", "info", self.write("huge.json", " " * (17 << 20)))

    def test_the_published_schema_is_the_readers(self):
        self.assertEqual(
            self.scrim("schema"),
            (SOURCE / "docs/scene.schema.json").read_bytes(),
            "run: scrim schema > docs/scene.schema.json",
        )

    def test_the_manual_names_every_key(self):
        schema, manual = json.loads(self.scrim("schema")), (SOURCE / "docs/scenes.md").read_text()
        for record in [schema, *schema["$defs"].values()]:
            for key in record["properties"]:
                self.assertIn(f"`{key}`", manual)

    def published_scenes(self):
        for number, text in enumerate(re.findall(r"```json\n(.*?)```", (SOURCE / "docs/scenes.md").read_text(), re.S)):
            yield self.folder / self.write(f"manual{number}.json", text)
        yield from (SOURCE / "examples/gallery").glob("*.json")

    def test_published_scenes_draw(self):
        for path in self.published_scenes():
            with self.subTest(path.name):
                picture = self.render(path, "--root", SOURCE, "--size", "32x24", "--samples", "4", "--frames", "0")
                self.assertGreater(len(set(picture.pixels)), 20)
                self.assertEqual(self.messages, "")

    @unittest.skipUnless(jsonschema, "needs python3-jsonschema")
    def test_the_schema_judges_as_the_reader_does(self):
        validator = jsonschema.Draft202012Validator(json.loads(self.scrim("schema")))
        validator.check_schema(validator.schema)
        for path in self.published_scenes():
            validator.validate(json.loads(path.read_text()))
        for wrong in [{"samples": 3}, {"models": [{"shape": "cone"}]}, {"background": "red"}, {"camera": {"zoom": 1}}]:
            self.assertFalse(validator.is_valid({"version": 1, **wrong}))
            self.scrim("info", self.write("wrong.json", wrong), status=1)
