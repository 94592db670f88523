"""Effects on models: automatic bindings, --set, plain HLSL and effect instances."""
from support import BLACK, BLUE, FLAT, GREEN, RED, WHITE, CommandTest, png, quad, x_file


def effect(
    color, declarations="", matrix="float4x4 Transform : WorldViewProjection;", place="mul(p, Transform)", states=""
):
    return f"""{matrix} {declarations}
        float4 vertex(float4 p : POSITION, inout float2 uv : TEXCOORD0) : POSITION {{ return {place}; }}
        float4 pixel(float2 uv : TEXCOORD0) : COLOR {{ return {color}; }}
        technique First {{ pass {{ {states} VertexShader = compile vs_3_0 vertex(); PixelShader = compile ps_3_0 pixel(); }} }}"""


def sampled(declaration):
    return effect(
        "tex2D(Reader, uv)",
        f"texture {declaration}; sampler Reader = sampler_state {{ Texture = <{declaration.split()[0]}>; }};",
    )


VERTEX = """cbuffer Frame { matrix worldMatrix, viewMatrix, projectionMatrix; };
    struct Link { float4 position : SV_Position; float2 uv : TEXCOORD; };
    Link FlatVertexShader(float4 p : POSITION, float2 uv : TEXCOORD) {
        Link link = {mul(mul(mul(p, worldMatrix), viewMatrix), projectionMatrix), uv}; return link; }"""
PIXEL = "cbuffer Paint { float4 diffuseColor; }; float4 FlatPixelShader(Link link) : SV_Target { return diffuseColor; }"


class Effects(CommandTest):
    def shade(self, source, *options, model="quad.x"):
        return self.render(model, *FLAT, "--effect", self.write("test.fx", source), *options)

    def test_matrices_bind_by_semantic_and_by_name(self):
        for matrix, place in [
            ("float4x4 A : WORLD; float4x4 B : view; float4x4 C : Projection;", "mul(mul(mul(p, A), B), C)"),
            ("float4x4 g_mWorldViewProjection;", "mul(p, g_mWorldViewProjection)"),
            ("float4x4 gWorld, g_matView, gProj;", "mul(mul(mul(p, gWorld), g_matView), gProj)"),
            ("float4x4 M : WorldViewProjectionTranspose;", "mul(M, p)"),
        ]:
            self.assertEqual(self.shade(effect("1", matrix=matrix, place=place)).box(), (4, 4, 12, 12))
            self.assertEqual(self.messages, "")

    def test_values_bind(self):
        self.write("tan.x", x_file(quad((0.8, 0.6, 0.2, 1))))
        for declaration, color, expected in [
            ("float4 C : DIFFUSE;", "C", (204, 153, 51)),
            ("float T : TIME;", "T / 10", (51, 51, 51)),
            ("float2 S : VIEWPORTPIXELSIZE;", "float4(S / 255, 0, 1)", (16, 16, 0)),
            ("float4x4 V : ViewInverse;", "-V[3] / 5", BLUE),
            ('float3 E : POSITION <string Object = "Camera";>;', "float4(-E / 5, 1)", BLUE),
            (
                "struct Surface { float4 Diffuse; float4 Reflect; }; Surface gMaterial;",
                "gMaterial.Diffuse",
                (204, 153, 51),
            ),
            ("float4 Diffuse = {0, 1, 0, 1};", "Diffuse", GREEN),
        ]:
            with self.subTest(declaration):
                self.assert_near(self.shade(effect(color, declaration), "--time", "2", model="tan.x")[8, 8], expected)
                self.assertEqual(self.messages, "")

    def test_light_directions_follow_each_convention(self):
        self.write(
            "lit.json",
            {"models": ["quad.x"], "lights": [{"direction": [0, 0, 1], "color": "#00ff00"}, {"direction": [-1, 0, 0]}]},
        )
        for declaration, color, expected in [
            ("float3 g_LightDir[2];", "float4(g_LightDir[1] - g_LightDir[0], 1)", (255, 0, 255)),
            ("float3 lightDirection;", "float4(lightDirection, 1)", BLUE),
            (
                'float3 D : DIRECTION <string Object = "DirectionalLight0"; string Space = "World";> = {1, 0, 0};',
                "float4(D, 1)",
                BLUE,
            ),
            ('float3 C : SPECULAR <string Object = "PointLight0";> = {1, 1, 1};', "float4(C, 1)", GREEN),
            (
                "struct L { float4 Diffuse; }; L gDirLights[3]; L gPointLight;",
                "gDirLights[0].Diffuse + gDirLights[2].Diffuse + gPointLight.Diffuse.grba",
                GREEN,
            ),
        ]:
            with self.subTest(declaration):
                self.assertEqual(self.shade(effect(color, declaration), model="lit.json")[8, 8], expected)

    def test_a_struct_holds_the_way_that_its_light_shines(self):
        source = effect("float4(gLight.dirW * 0.5 + 0.5, 1)", "struct Light { float3 dirW; }; Light gLight;")
        scene = {
            "models": [{"file": "quad.x", "effect": self.write("lit.fx", source)}],
            "lights": [{"direction": [1, 0, 0]}],
        }
        self.assert_near(self.render(self.write("lit.json", scene), *FLAT)[8, 8], (255, 128, 128))

    def test_abbreviations_intensities_and_hlsl_numbers(self):
        source = effect(
            "mat.dif * lightIntensity * Tint",
            "struct Material { float4 dif; }; Material mat; float lightIntensity; float4 Tint;",
            "float4x4 matWorldViewPrj;",
            "mul(p, matWorldViewPrj)",
        )
        self.assert_near(self.shade(source, "--set", "Tint=1.0f,.25f,0,1")[8, 8], (255, 64, 0))
        self.assertEqual(self.messages, "")

    def test_mikumikueffect_controls_and_techniques(self):
        controls = """float A : CONTROLOBJECT < string name = "(self)"; string item = "Tr"; >;
            float B : CONTROLOBJECT < string name = "(self)"; string item = "Si"; >;
            bool C : CONTROLOBJECT < string name = "other.x"; >;"""
        plain = """technique Plain < string MMDPass = "object"; bool UseTexture = false; > { pass { } }"""
        self.assert_near(self.shade(effect("float4(A, B / 50, C, 1)", controls + plain))[8, 8], (255, 51, 0))
        self.assertEqual(self.messages, "")

    def test_an_instance_matrix_is_the_identity(self):
        for declaration in ("float4x4 m : TEXCOORD1", "row_major float4x4 m : WORLD", "float4x3 m : BLENDWEIGHT"):
            source = effect("1", place="mul(float4(mul(p, m).xyz, 1), Transform)")
            source = source.replace("float4 p : POSITION", "float4 p : POSITION, " + declaration)
            self.assertEqual(self.shade(source).box(), (4, 4, 12, 12))

    def computed(self, function, annotations, color):
        return effect(
            color,
            f"""float4 fill(float3 p : POSITION, float3 size : PSIZE) : COLOR {{ return float4({function}, 1); }}
            texture Made < string function = "fill"; {annotations} >;
            sampler Reader = sampler_state {{ Texture = <Made>; MipFilter = Point; }};""",
        )

    def test_texture_shaders_get_each_texels_centre_and_size(self):
        flat, solid = "float2 Dimensions = {4, 2};", "int width = 4, height = 2, depth = 8;"
        for function, annotations, color, expected in [
            ("p", flat, "tex2Dlod(Reader, float4(0.3, 0.9, 0, 0))", (0.375, 0.75, 0)),
            ("size", flat, "tex2Dlod(Reader, 0)", (0.25, 0.5, 0)),
            ("size", flat, "tex2Dlod(Reader, float4(0, 0, 0, 1))", (0.5, 1, 0)),
            ("size", flat + "int MipLevels = 1;", "tex2Dlod(Reader, float4(0, 0, 0, 1))", (0.25, 0.5, 0)),
            ("p", solid, "tex3Dlod(Reader, float4(0.3, 0.1, 0.7, 0))", (0.375, 0.25, 0.6875)),
            ("p", solid, "tex3Dlod(Reader, float4(0.3, 0.1, 0.7, 1))", (0.25, 0.5, 0.625)),
            ("p - 1", flat + 'string Format = "A16B16G16R16F";', "-tex2Dlod(Reader, 0)", (0.875, 0.75, 1)),
        ]:
            picture = self.shade(self.computed(function, annotations, color))
            self.assert_near(picture[8, 8], [255 * value for value in expected])
            self.assertEqual(self.messages, "")

    def test_a_texture_shader_fills_a_cube_by_direction(self):
        for axis in range(3):
            for sign in (1, -1):
                way = [0.25, -0.75][:axis] + [sign] + [0.25, -0.75][axis:]
                source = self.computed("p * 0.5 + 0.5", "int width = 4;", f"texCUBElod(Reader, float4{(*way, 0)})")
                self.assert_near(self.shade(source)[8, 8], [127.5 * (1 + value) for value in way])

    def test_mistakes_in_texture_shaders_are_named(self):
        huge = self.computed("p", "float2 Dimensions = {8192, 8192};", "tex2D(Reader, uv)")
        self.refused(
            1, "limit of 16777216 texels", "render", "quad.x", "--effect", self.write("a.fx", huge), "-o", "a.png"
        )
        absent = self.computed("p", "", "tex2D(Reader, uv)").replace('"fill"', '"fil"')
        self.refused(
            1, "'fil' is not defined", "render", "quad.x", "--effect", self.write("a.fx", absent), "-o", "a.png"
        )

    def test_noise_is_smooth_varied_and_zero_on_the_lattice(self):
        for point in ("p.x", "p", "float3(p, 2)", "float4(p, -3, 5)"):
            source = (
                f"float4 main(float2 at : VPOS) : COLOR {{ float2 p = at / 16 - 2; return 0.5 + noise({point}) / 2; }}"
            )
            picture = self.render(self.write("noise.hlsl", source), "--size", "64x64", "--samples", "1")
            rows = [[picture[x, y][0] for x in range(64)] for y in range(64)]
            self.assertLessEqual({value for row in rows[::16] for value in row[::16]}, {127, 128})
            self.assertGreater(max(map(max, rows)) - min(map(min, rows)), 30)
            self.assertLess(max(abs(a - b) for row in rows + list(zip(*rows)) for a, b in zip(row, row[1:])), 24)

    def test_entry_points_are_found_in_utf_16(self):
        self.assertEqual(self.shade((VERTEX + PIXEL).encode("utf-16")).box(), (4, 4, 12, 12))

    def test_set(self):
        self.write("blue.png", png([[BLUE]]))
        tint = effect("Tint", "float4 Tint;")
        self.assertEqual(self.shade(tint, "--set", "Tint=1,0,0,1")[8, 8], RED)
        self.assertEqual(self.shade(tint, "--set", "Tint=#00ff00")[8, 8], GREEN)
        self.assertEqual(self.shade(tint, "--set", "Tint=@diffuse")[8, 8], WHITE)
        self.assertEqual(self.shade(effect("N == 16777217", "int N;"), "--set", "N=16777217")[8, 8], WHITE)
        self.assertEqual(self.shade(sampled("Mystery"), "--set", "Mystery=blue.png")[8, 8], BLUE)
        self.assertEqual(
            self.shade(effect("1", matrix="float4x4 Q;", place="mul(p, Q)"), "--set", "Q=@worldviewprojection").box(),
            (4, 4, 12, 12),
        )
        self.write("tint.fx", tint)
        for phrase, value in [
            ("did you mean 'Tint'", "Tnit=1"),
            ("takes 4 numbers", "Tint=1,2"),
            ("does not fit", "Tint=@world"),
            ("did you mean '@diffuse'", "Tint=@difuse"),
            ("takes numbers", "Tint=blue.png"),
        ]:
            self.refused(1, phrase, "render", "quad.x", "--effect", "tint.fx", "--set", value, "-o", "-")

    def test_a_used_parameter_with_no_value_is_named(self):
        self.assertEqual(self.shade(effect("Tint", "float4 Tint, Idle;"))[8, 8], BLACK)
        self.assertIn("--set Tint=1,1,1,1", self.messages)
        self.assertNotIn("Idle", self.messages)
        self.shade(sampled("Mystery"))
        self.assertIn("--set Mystery=IMAGE", self.messages)

    def test_textures(self):
        self.write("red.png", png([[RED]]))
        self.write("blue.png", png([[BLUE]]))
        self.write("red.x", x_file(quad(texture="red.png")))
        named = '<string ResourceName = "BLUE.dds";>'
        for name in ("g_MeshTexture", "g_txScene"):
            self.assertEqual(self.shade(sampled(name), model="red.x")[8, 8], RED)
        self.assertEqual(self.shade(sampled(f"Ramp {named}"), model="red.x")[8, 8], BLUE)
        self.assertEqual(self.shade(sampled(f"Skin : DIFFUSE {named}"), model="red.x")[8, 8], RED)
        self.assertEqual(self.shade(sampled(f"Skin : DIFFUSE {named}"))[8, 8], BLUE)
        self.assertEqual(
            self.shade(sampled('Bumps : NORMAL <string ResourceName = "lost.dds";>'))[8, 8], (128, 128, 255)
        )
        self.assertIn("lost.dds", self.messages)

    def test_techniques_macros_and_includes(self):
        self.write("shared/paint.fxh", "#define PAINT float4(0, LEVEL, 0, 1)\n")
        source = (
            '#include "paint.fxh"\n' + effect("PAINT") + "float4 blue() : COLOR { return float4(0, 0, 1, 1); }"
            "technique Second { pass { PixelShader = compile ps_2_0 blue(); } }"
        )
        self.assertEqual(self.shade(source, "-I", "shared", "-DLEVEL")[8, 8], GREEN)
        second = self.shade(source, "-Ishared", "-D", "LEVEL=0", "--technique", "Second")
        self.assertEqual(second[8, 8], BLUE)
        self.assertEqual(len(second.covered()), 64)
        self.refused(
            1, "did you mean 'Second'", "render", "test.fx", "-Ishared", "-DLEVEL", "--technique", "Secnd", "-o", "-"
        )

    def test_a_pass_overrides_the_phase(self):
        adding = effect("0.2", states="AlphaBlendEnable = true; SrcBlend = One; DestBlend = One;")
        self.assertEqual(self.shade(adding, "--background", "#330000")[8, 8], (102, 51, 51))

    def test_an_opaque_pass_is_opaque_whatever_alpha_it_writes(self):
        self.assertEqual(self.shade(effect("float4(0.2, 0, 0, 0.1)"), "--background", "none")[8, 8], (51, 0, 0, 255))
        blended = effect(
            "float4(1, 0, 0, 0.4)", states="AlphaBlendEnable = true; SrcBlend = SrcAlpha; DestBlend = InvSrcAlpha;"
        )
        self.assert_near(self.shade(blended, "--background", "none")[8, 8], (255, 0, 0, 102))

    def test_blended_and_unblended_effects_each_keep_their_alpha(self):
        self.write("solid.fx", effect("float4(0, 0, 1, 0.1)", states="ZWriteEnable = false;"))
        self.write(
            "veil9.fx",
            effect(
                "float4(1, 0, 0, 0.4)", states="AlphaBlendEnable = true; SrcBlend = SrcAlpha; DestBlend = InvSrcAlpha;"
            ),
        )
        self.write(
            "veil11.fx",
            VERTEX
            + """BlendState Over { BlendEnable[0] = true; SrcBlend = SRC_ALPHA; DestBlend = INV_SRC_ALPHA;
                SrcBlendAlpha = ONE; DestBlendAlpha = INV_SRC_ALPHA; };
            DepthStencilState Usual { }; float4 red() : SV_Target { return float4(1, 0, 0, 0.4); }
            technique11 T { pass { SetBlendState(Over, float4(0, 0, 0, 0), -1); SetDepthStencilState(Usual, 0);
                SetVertexShader(CompileShader(vs_5_0, FlatVertexShader())); SetPixelShader(CompileShader(ps_5_0, red())); } }""",
        )
        for veil in ("veil9.fx", "veil11.fx"):
            models = [
                {"file": "quad.x", "position": [-0.5, 0, 1], "effect": "solid.fx"},
                {"file": "quad.x", "position": [0.5, 0, 0], "effect": veil},
            ]
            picture = self.render(self.write("mixed.json", {"models": models}), *FLAT, "--background", "none")
            for x, expected in [(3, (0, 0, 255, 255)), (8, (102, 0, 153, 255)), (12, (255, 0, 0, 102)), (15, (0,) * 4)]:
                self.assert_near(picture[x, 8], expected)

    def test_direct3d_9_shaders_in_separate_files(self):
        self.write(
            "old.vsh",
            "float4x4 g_mWVP; void main(inout float4 p : POSITION, inout float2 uv : TEXCOORD0) { p = mul(p, g_mWVP); }",
        )
        self.write("old.psh", "float Blue; float4 main(float2 uv : TEXCOORD0) : COLOR { return float4(uv, Blue, 1); }")
        picture = self.render(
            "quad.x", *FLAT, "--vs", "old.vsh:main:vs_2_0", "--ps", "old.psh:main:ps_2_0", "--set", "Blue=0.2"
        )
        self.assertEqual(picture.box(), (4, 4, 12, 12))
        self.assert_near(picture[8, 6], (128, 64, 51))
        self.refused(1, "name one with --effect", "render", "quad.x", "--ps", "main", "-o", "a.png")

    def test_plain_hlsl(self):
        self.write("green.x", x_file(quad((0, 1, 0, 1))))
        self.write("flat.vs", VERTEX)
        self.write("flat.ps", "struct Link { float4 position : SV_Position; float2 uv : TEXCOORD; };" + PIXEL)
        self.write("both.hlsl", VERTEX + PIXEL)
        for options in [
            ["both.hlsl"],
            ["both.hlsl", "--vs", "FlatVertexShader", "--ps", "FlatPixelShader:ps_4_0"],
            ["flat.vs", "--ps", "flat.ps:FlatPixelShader"],
            ["flat.ps", "--vs", "flat.vs:FlatVertexShader"],
        ]:
            with self.subTest(options):
                picture = self.render("green.x", *FLAT, "--effect", *options)
                self.assertEqual((picture.box(), picture[8, 8]), ((4, 4, 12, 12), GREEN))

    def test_a_pixel_shader_alone_covers_the_image(self):
        for source in [
            "float4 main(float4 p : SV_Position, float2 uv : TEXCOORD) : SV_Target { return float4(uv, p.x / 16, 1); }",
            "float4 main(float2 uv : TEXCOORD0, float2 p : VPOS) : COLOR { return float4(uv, (p.x + 0.5) / 16, 1); }",
        ]:
            picture = self.render(self.write("ramp.hlsl", source), "--size", "16x16")
            self.assert_near(picture[0, 0], (8, 8, 8))
            self.assert_near(picture[15, 7], (247, 120, 247))

    def test_a_geometry_shader_gets_each_position_once(self):
        source = """float4x4 WorldViewProj;
            struct V { float4 p : SV_Position; };
            V VS(float4 p : POSITION) { V v = {mul(p + float4(0.125, 0.125, 0, 0), WorldViewProj)}; return v; }
            [maxvertexcount(1)] void GS(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }
            float4 PS() : SV_Target { return 0.2; }
            BlendState Add { BlendEnable[0] = true; SrcBlend = ONE; DestBlend = ONE; };
            technique10 T { pass { SetVertexShader(CompileShader(vs_4_0, VS())); SetGeometryShader(CompileShader(gs_4_0, GS()));
                                   SetPixelShader(CompileShader(ps_4_0, PS())); SetBlendState(Add, float4(0, 0, 0, 0), 0xffffffff); } }"""
        picture = self.shade(source)
        self.assertEqual([picture[place] for place in picture.covered()], [(51, 51, 51)] * 4)

    def test_effect_instances_keep_their_own_values(self):
        left, right = [[(x + shift, y, 0) for x, y in ((-1, 1), (1, 1), (1, -1), (-1, -1))] for shift in (-1, 1)]
        red = 'EffectInstance { "tint.fx"; EffectParamFloats { "Tint"; 4; 1,0,0,1; } }'
        self.write(
            "pair.x", x_file(quad(corners=left, extra=red), quad(corners=right, extra='EffectInstance { "tint.fx"; }'))
        )
        self.assertEqual(self.render("pair.x", *FLAT, "--unlit")[4, 8], WHITE)
        self.assertIn("tint.fx", self.messages)
        self.write("tint.fx", effect("Tint", "float4 Tint = {0, 0, 1, 1};"))
        picture = self.render("pair.x", *FLAT)
        self.assertEqual((picture[4, 8], picture[12, 8]), (RED, BLUE))
        self.assertEqual(self.render("pair.x", *FLAT, "--set", "Tint=0,1,0,1")[4, 8], GREEN)
