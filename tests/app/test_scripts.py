"""Full-screen effects, with SAS scripts and without."""
from support import BLACK, BLUE, FLAT, RED, WHITE, CommandTest, Picture, quad, x_file

PRELUDE = """
    float2 Size : VIEWPORTPIXELSIZE;
    float4 Blue : DIFFUSE = {0, 0, 1, 1};
    float Far = 1;
    int Three = 3, Index = 0, Many = 1000000;
    texture Scene : RENDERCOLORTARGET <float2 ViewportRatio = {1, 1};>;
    texture Kept : RENDERCOLORTARGET <string Format = "A16B16G16R16F"; float2 Dimensions = {4, 4};>;
    texture Depth : RENDERDEPTHSTENCILTARGET;
    sampler SceneReader = sampler_state { Texture = <Scene>; MinFilter = Linear; MagFilter = Linear; };
    sampler KeptReader = sampler_state { Texture = <Kept>; };
    float4 corner(float4 p : POSITION, inout float2 uv : TEXCOORD0) : POSITION { uv += 0.5 / Size; return p; }
    float4 invert(float2 uv : TEXCOORD0) : COLOR { return 1 - tex2D(SceneReader, uv); }
    float4 show(float2 uv : TEXCOORD0) : COLOR { return tex2D(KeptReader, uv); }
    float4 little() : COLOR { return float4(0.2, Index * 0.2, 0, 1); }
"""
ADD = "AlphaBlendEnable = true; SrcBlend = One; DestBlend = One;"
CAPTURE = "RenderColorTarget0=Scene; RenderDepthStencilTarget=Depth; ClearSetColor=Blue; ClearSetDepth=Far; Clear=Color; Clear=Depth;"


def screen_pass(name, target="", states=""):
    return (
        f'pass {name}_pass <string Script = "RenderColorTarget0={target}; RenderDepthStencilTarget=; Draw=Buffer;";> {{ {states} '
        f"VertexShader = compile vs_3_0 corner(); PixelShader = compile ps_3_0 {name}(); }}"
    )


def scripted(script, *passes, order="postprocess"):
    return (
        f'float Script : STANDARDSGLOBAL <string ScriptOrder = "{order}";> = 0.8; {PRELUDE}'
        f'technique Main <string Script = "{script}";> {{ {" ".join(passes)} }}'
    )


NEGATIVE = scripted(CAPTURE + "ScriptExternal=Color; Pass=invert_pass;", screen_pass("invert"))


class Scripts(CommandTest):
    def test_post_processing(self):
        self.write("negative.fx", NEGATIVE)
        picture = self.render("quad.x", *FLAT, "--unlit", "--effect", "negative.fx")
        self.assertEqual((picture.box(WHITE), picture[4, 4]), ((4, 4, 12, 12), BLACK))
        own_background = self.render("quad.x", "--size", "16x16", "--post", "negative.fx")
        self.assertEqual(own_background[0, 0], (255, 255, 0))

    def test_a_chain_stays_antialiased(self):
        self.write("negative.fx", NEGATIVE)
        view = ["quad.x", "--size", "24x24", "--background", "#204060"]
        self.assertEqual(
            self.render(*view, "--post", "negative.fx", "--post", "negative.fx").pixels, self.render(*view).pixels
        )

    def test_loops(self):
        self.write(
            "loop.fx",
            scripted(
                "LoopByCount=Three; LoopGetIndex=Index; Pass=little_pass; LoopEnd=;", screen_pass("little", states=ADD)
            ),
        )
        self.assert_near(self.render("loop.fx", *FLAT)[8, 8], (153, 153, 0))

    def test_a_preprocess_draws_behind_the_model(self):
        self.write("backdrop.fx", scripted("Pass=little_pass;", screen_pass("little"), order="preprocess"))
        picture = self.render("quad.x", *FLAT, "--samples", "4", "--unlit", "--effect", "backdrop.fx")
        self.assertEqual((picture[0, 0], picture[8, 8]), ((51, 0, 0), WHITE))

    def test_a_frame_drawn_alone_has_its_history(self):
        self.write(
            "trail.fx",
            scripted("Pass=little_pass; Pass=show_pass;", screen_pass("little", "Kept", ADD), screen_pass("show")),
        )
        sequence = ["render", "trail.fx", *FLAT, "--duration", "4", "--fps", "1"]
        self.scrim(*sequence, "-o", "all{frame}.png")
        self.assert_near([Picture(self.read(name))[8, 8][0] for name in self.names("all*")], (51, 102, 153, 204))
        self.assertEqual(self.scrim(*sequence, "--frames", "2", "-o", "-"), self.read("all0002.png"))

    def test_an_effect_with_no_script_reads_the_picture(self):
        self.write(
            "swap.hlsl",
            "Texture2D SceneTexture; SamplerState Smooth;"
            "float4 main(float4 p : SV_Position, float2 uv : TEXCOORD) : SV_Target { return SceneTexture.Sample(Smooth, uv).bgra; }",
        )
        picture = self.render("quad.x", *FLAT, "--unlit", "--background", "#0000ff", "--post", "swap.hlsl")
        self.assertEqual((picture.box(RED), picture[4, 4]), ((4, 4, 12, 12), WHITE))

    def test_a_script_draws_the_geometry_to_its_own_target(self):
        paint = 'pass paint <string Script = "Draw=Geometry;";> { PixelShader = compile ps_2_0 little(); }'
        self.write(
            "own.fx",
            scripted(CAPTURE + "Pass=paint; Pass=invert_pass;", paint, screen_pass("invert"), order="standard"),
        )
        picture = self.render("quad.x", *FLAT, "--effect", "own.fx")
        self.assertEqual((picture[0, 0], picture[8, 8]), ((255, 255, 0), (204, 255, 255)))
        self.assertNotIn(BLUE, picture.pixels)

    def test_geometry_that_a_script_draws_is_sorted(self):
        self.write("panes.x", x_file(quad((1, 0, 0, 0.5), z=-1), quad((0, 1, 0, 0.5))))
        script = "ClearSetColor=Blue; Clear=Color; Pass=paint;"
        self.write("own.fx", scripted(script, "pass paint { }", order="standard"))
        for mode, expected in [("sorted", (128, 64, 0)), ("subsets", (64, 128, 0))]:
            picture = self.render("panes.x", *FLAT, "--unlit", "--effect", "own.fx", "--transparency", mode)
            self.assert_near(picture[8, 8], expected)

    def test_mistakes_are_named(self):
        for phrase, script in [
            ("did you mean 'invert_pass'", "Pass=invert_pas;"),
            ("did you mean 'Clear'", "Claer=Color;"),
            ("RENDERCOLORTARGET", "RenderColorTarget=Depth;"),
            ("no LoopEnd", "LoopByCount=Three;"),
            ("limit of 4096", "LoopByCount=Many; LoopByCount=Many; LoopEnd=; LoopEnd=;"),
            ("limit of 16", "LoopByCount=Three;" * 17),
        ]:
            self.refused(
                1, phrase, "render", self.write("bad.fx", scripted(script, screen_pass("invert"))), *FLAT, "-o", "-"
            )
