"""Still pictures by fixed function: cameras, framing, phases, alpha, and bad input."""
import os
import resource

from support import BLACK, BLUE, FLAT, GREEN, RED, WHITE, CommandTest, Picture, png, quad, slider, x_file

FRAMED = ["--size", "48x48", "--samples", "1", "--background", "#000000"]


class Camera(CommandTest):
    def test_defaults(self):
        data = self.scrim("render", "quad.x", "-o", "-")
        self.assertEqual((data[16:24], data[25]), (bytes([0, 0, 4, 0, 0, 0, 3, 0]), 2))
        self.assertEqual(self.messages, "")

    def test_orthographic_view_is_exact(self):
        picture = self.render("quad.x", *FLAT, "--unlit")
        self.assertEqual((picture.box(), picture[8, 8]), ((4, 4, 12, 12), WHITE))

    def test_field_of_view(self):
        picture = self.render("quad.x", *FRAMED, "--eye", "0,0,-4", "--target", "0,0,0", "--fov", "90")
        self.assertEqual(picture.box(), (18, 18, 30, 30))

    def test_left_handed_with_row_zero_on_top(self):
        self.write("corner.x", x_file(quad(corners=((1, 2, 0), (2, 2, 0), (2, 1, 0), (1, 1, 0)))))
        self.assertEqual(self.render("corner.x", *FLAT).box(), (12, 0, 16, 4))
        self.assertEqual(self.render("corner.x", *FLAT, "--up", "0,-1,0").box(), (0, 12, 4, 16))

    def test_orbit(self):
        east = quad((1, 0, 0, 1), ((1, 1, -1), (1, 1, 1), (1, -1, 1), (1, -1, -1)))
        top = quad((0, 0, 1, 1), ((-1, 1, 1), (1, 1, 1), (1, 1, -1), (-1, 1, -1)))
        self.write("box.x", x_file(quad((0, 1, 0, 1), z=-1), east, top))
        for orbit, color in [("0,0", GREEN), ("90,0", RED), ("0,90", BLUE)]:
            self.assertEqual(self.render("box.x", *FRAMED, "--unlit", "--orbit", orbit)[24, 24], color)

    def assert_framed(self, picture):
        left, top, right, bottom = picture.box()
        self.assertTrue(min(left, top) >= 1 and max(right, bottom) <= 47, picture.box())
        self.assertGreaterEqual(max(right - left, bottom - top), 42)

    def test_any_scale_and_offset_is_framed_and_lit(self):
        for scale, offset in [(1, 0), (1e-6, 0), (1e9, 0), (1, 1e4), (1e-3, -5)]:
            corners = [
                (offset + scale * x, offset + scale * y, offset) for x, y in ((-1, 1), (1, 1), (1, -1), (-1, -1))
            ]
            with self.subTest(scale=scale, offset=offset):
                picture = self.render(self.write("far.x", x_file(quad(corners=corners))), *FRAMED)
                self.assert_framed(picture)
                self.assertGreater(picture[24, 24][0], 150)

    def test_a_one_sided_sheet_is_seen_whichever_way_it_faces(self):
        square = [(-1, 1, 0), (1, 1, 0), (1, -1, 0), (-1, -1, 0)]
        for turn in range(3):
            for order in (square, square[::-1]):
                corners = [corner[turn:] + corner[:turn] for corner in order]
                picture = self.render(self.write("sheet.x", x_file(quad(corners=corners))), *FRAMED)
                self.assert_framed(picture)
                self.assertGreater(len(picture.covered()), 400)

    def test_a_solid_that_is_wound_inwards_shows_its_outside(self):
        def box(order, normals=""):
            faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
            points = ",".join(f"{i >> 2};{i >> 1 & 1};{i & 1};" for i in range(8))
            lists = "6;" + ",".join("4;%d,%d,%d,%d;" % face[::order] for face in faces) + ";"
            return self.write("box.x", x_file(f"Mesh {{ 8; {points}; {lists} {normals and normals + lists + '}'} }}"))

        outside = self.render(box(1), *FRAMED).pixels
        self.assertEqual(self.render(box(-1), *FRAMED).pixels, outside)
        self.assertNotEqual(self.render(box(-1), *FRAMED, "--cull", "back").pixels, outside)
        inward = ",".join(f"{1 - (i >> 2) * 2};{1 - (i & 2)};{1 - (i & 1) * 2};" for i in range(8))
        room = box(-1, f"MeshNormals {{ 8; {inward}; ")
        self.assertEqual(self.render(room, *FRAMED).pixels, self.render(room, *FRAMED, "--cull", "back").pixels)

    def test_framing_holds_over_a_turntable(self):
        self.write("plank.x", x_file(quad(corners=((-5, 1, 0), (5, 1, 0), (5, -1, 0), (-5, -1, 0)))))
        self.scrim("render", "plank.x", *FRAMED, "--turntable", "8", "-o", "f{frame}.png")
        boxes = [Picture(self.read(name)).box() for name in self.names("f*.png")]
        self.assertGreaterEqual(min(box[0] for box in boxes), 1)
        self.assertIn(max(box[2] for box in boxes), range(44, 48))

    def test_animation(self):
        self.write("slide.x", slider())
        self.assertEqual(self.render("slide.x", *FLAT).box(), (4, 4, 12, 12))
        self.assertEqual(self.render("slide.x", *FLAT, "--animation", "Slide").box(), (0, 4, 8, 12))
        self.assertEqual(self.render("slide.x", *FLAT, "--time", "0.75").box(), (6, 4, 14, 12))
        self.refused(1, "Slide", "render", "slide.x", "--animation", "Run", "-o", "-")


class Phases(CommandTest):
    def test_cull_and_wireframe(self):
        self.assertEqual(self.render("quad.x", *FLAT, "--cull", "front").covered(), [])
        self.assertIn("--cull none", self.messages)
        lines = self.render("quad.x", *FLAT, "--wireframe")
        self.assertEqual(lines[9, 6], BLACK)
        self.assertGreater(len(lines.covered()), 28)

    def test_transparency(self):
        self.write("glass.x", x_file(quad((1, 0, 0, 0.5), z=-1), quad((0, 1, 0, 0.5))))
        for mode, color in [("sorted", (128, 64, 0)), ("subsets", (64, 128, 0)), ("off", RED)]:
            self.assert_near(self.render("glass.x", *FLAT, "--unlit", "--transparency", mode)[8, 8], color)
        self.assert_near(self.render("glass.x", *FLAT, "--unlit")[8, 8], (128, 64, 0))

    def test_no_background_gives_straight_alpha(self):
        self.write("glass.x", x_file(quad((1, 0.5, 0.2, 0.1))))
        picture = self.render("glass.x", *FLAT, "--unlit", "--background", "none")
        self.assert_near(picture[8, 8], (255, 128, 51, 26))
        self.assertEqual(picture[0, 0], (0, 0, 0, 0))
        edge = self.render(
            "quad.x",
            *FLAT,
            "--unlit",
            "--background",
            "none",
            "--samples",
            "4",
            "--eye",
            "0.125,0,-5",
            "--target",
            "0.125,0,0",
        )
        self.assert_near(edge[3, 8], (255, 255, 255, 128))

    def test_cut_outs_and_the_color_key(self):
        self.write("leaf.png", png([[(*GREEN, 255)] * 32 + [(*GREEN, 0)] * 32]))
        self.write("keyed.png", png([[GREEN] * 32 + [(255, 0, 255)] * 32]))
        for texture, options in [
            ("leaf.png", []),
            ("leaf.png", ["--samples", "4"]),
            ("keyed.png", ["--color-key", "#ff00ff"]),
        ]:
            self.write("leaf.x", x_file(quad(texture=texture, z=-1), quad((0, 0, 1, 1))))
            picture = self.render("leaf.x", *FLAT, "--unlit", *options)
            self.assertEqual((picture[5, 8], picture[10, 8]), (GREEN, BLUE))

    def test_a_point_cloud_draws_as_sprites(self):
        header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
        picture = self.render(self.write("cloud.ply", header + "-1 0 0\n1 0 0\n"), *FLAT, "--size", "200x200")
        self.assertNotEqual(picture[50, 100], BLACK)
        self.assertGreater(len(picture.covered()), 16)

    def test_thread_count_does_not_change_the_bytes(self):
        self.write("glass.x", x_file(quad((1, 0, 0, 0.5), z=-1), quad()))
        self.assertEqual(
            *[self.scrim("render", "glass.x", "--size", "200x150", "--threads", count, "-o", "-") for count in "13"]
        )


class Faults(CommandTest):
    def test_a_missing_texture_is_a_warning(self):
        self.write("maps/moss.png", png([[GREEN]]))
        self.write("models/rock.x", x_file(quad(texture="..\\\\maps\\\\moss.png")))
        self.assertEqual(self.render("models/rock.x", *FLAT, "--unlit")[8, 8], WHITE)
        self.assertRegex(self.messages, "warning.*moss.png.*--root")
        self.assertEqual(self.render("models/rock.x", *FLAT, "--unlit", "--root", ".")[8, 8], GREEN)
        self.assertEqual(self.messages, "")

    def test_an_empty_picture_is_explained(self):
        self.render("quad.x", *FLAT, "--target", "0,0,-9")
        self.assertIn("looks past the model", self.messages)
        self.render(self.write("soot.x", x_file(quad((0, 0, 0, 1)))), "--size", "32x32")
        self.assertIn("the picture is black", self.messages)

    def test_bad_input_leaves_the_old_output(self):
        self.write("out.png", "old")
        self.refused(1, "absent.x", "render", "absent.x", "-o", "out.png")
        self.refused(1, "cut.x", "render", self.write("cut.x", self.read("quad.x")[:40]), "-o", "out.png")
        self.refused(
            1,
            "out.png",
            "render",
            "quad.x",
            "-o",
            "out.png",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
        self.assertEqual((self.read("out.png"), self.names()), (b"old", ["cut.x", "out.png", "quad.x"]))

    def test_a_closed_pipe_is_a_failure(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.refused(1, "standard output", "render", "quad.x", *FLAT, "-o", "-", stdout=writer)
        self.refused(1, "standard output", "info", "quad.x", stdout=writer)
        os.close(writer)

    def test_an_input_is_never_overwritten(self):
        self.write("crate.png", png([[RED]]))
        self.refused(
            1, "being drawn", "render", self.write("crate.x", x_file(quad(texture="crate.png"))), "-o", "{name}.png"
        )
        self.assertEqual(self.read("crate.png"), png([[RED]]))

    def test_names_stay_text_on_a_terminal(self):
        self.render(self.write("odd.x", x_file(quad(texture="a\x1b[2J\udcff\u009b.png"))), *FLAT)
        self.assertRegex(self.messages, r"^[ -~]+\n$")
        self.refused(1, "new\\x0aline", "info", "new\nline.x")
