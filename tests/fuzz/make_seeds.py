"""Writes each fuzz target's seeds and dictionary, and the files that seeds name: make_seeds.py FOLDER

Shaders and scenes come from the repository, the tests' own included, and dictionaries from the readers' strings."""
import json
import random
import re
import shutil
import struct
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LITERAL = r'"((?:[^"\\\n]|\\.)*)"'
LITERALS = rf'((?:{LITERAL.replace("((", "(?:(")}\s*)+)'


def texts(*patterns):
    return [path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def join(literals):
    return "".join(re.findall(LITERAL, literals)).encode().decode("unicode_escape")


def strings(*patterns):
    """The strings of C files, with neighbours joined."""
    return [join(found) for text in texts(*patterns) for found in re.findall(LITERALS, text.replace("'\"'", ""))]


def words(*patterns):
    return [text for text in strings(*patterns) if re.fullmatch(r"[\w#@]{2,40}", text, re.ASCII)]


X_SKINNED = """template Own { <3d82ab5e-62da-11cf-ab39-0020af71e433> DWORD n; array FLOAT values[n]; [...] }
AnimTicksPerSecond { 10; }
Material Shared { 1.0;0.5;0.0;0.5;; 8.0; 1.0;1.0;1.0;; 0.0;0.0;0.0;; TextureFilename { "map.tga"; } }
Frame Root { FrameTransformMatrix { IDENTITY } Frame Bone { FrameTransformMatrix { IDENTITY } }
Mesh Quad { 4; 0.0;0.0;0.0;, 0.0;1.0;0.0;, 1.0;1.0;0.0;, 1.0;0.0;0.5;; 2; 4;0,1,2,3;, 3;2,1,0;;
MeshMaterialList { 2; 2; 0,1;; { Shared } Material { 1.0;1.0;1.0;1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; } }
XSkinMeshHeader { 1; 1; 1; } SkinWeights { "Bone"; 2; 0,2; 0.5,1.0; IDENTITY } } }
AnimationSet Walk { Animation { { Bone } AnimationOptions { 1; 0; }
AnimationKey { 0; 2; 0;4;1.0,0.0,0.0,0.0;;, 10;4;0.0,1.0,0.0,0.0;;; } AnimationKey { 1; 1; 5;3;1.0,2.0,1.0;;; }
AnimationKey { 2; 2; 0;3;0.0,0.0,0.0;;, 20;3;1.0,0.0,0.0;;; } }
Animation { { Root } AnimationKey { 4; 2; 0;16;IDENTITY, 7;16;IDENTITY; } } }
""".replace("IDENTITY", ",".join("0.0" if i % 5 else "1.0" for i in range(16)) + ";;")

X_DRESSED = """Mesh Triangle { 3; 0.0;0.0;0.0;, 0.0;1.0;0.0;, 1.0;0.0;0.0;; 1; 3;0,1,2;;
MeshNormals { 1; 0.0;0.0;-1.0;; 1; 3;0,0,0;; } MeshTextureCoords { 3; 0.0;0.0;, 0.0;1.0;, 1.0;0.0;; }
MeshVertexColors { 1; 2;1.0;0.0;0.0;0.5;;; } VertexDuplicationIndices { 3; 3; 0,1,2; }
DeclData { 2; 4;0;10;0;, 15;0;5;1;; 6; 1,2,3,4,5,6; } FVFData { 320; 9; 1,2,3,4,5,6,7,8,9; }
MeshMaterialList { 1; 1; 0;; Material { 1.0;1.0;1.0;1.0;; 4.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;;
TextureFilename { "map.dds*map.tga"; } NormalmapFilename { "map.tga"; } EffectInstance { "own.fx";
EffectParamFloats { "Tint"; 2; 1.0,0.5; } EffectParamDWord { "Count"; 3; } EffectParamString { "Map"; "map.dds"; } } } } }
Frame Copy { { Triangle } }
"""

OBJ = """mtllib model.mtl
v 0 0 0 1 0 0\nv 0 1 0\nv 0.2 0.2 0\nv 1 0 0\nvt 0 1\nvn 0 0 1\ng part\ns 1
usemtl red\nf 1/1/1 2/1/1 3/1/1 \\\n 4/1/1\nf -1//1 -2//1 -3//1\nusemtl other\nl 1 2 3\np 4
"""


def x_binary(text, float_code):
    marks = {**dict(zip("{}()[]", range(10, 16))), ".": 18, "template": 31, "DWORD": 41, "FLOAT": 42, "array": 52}
    body = b""
    for token in re.findall(r'<.*?>|".*?"|(?:-?\d+\.\d+[;, ]*)+|(?:\d+[;,][;, ]*)+|\w+|[{}\[\].]', text):
        numbers = re.findall(r"[-\d.]+", token)
        if token in marks:
            body += struct.pack("<H", marks[token])
        elif token[0] == "<":
            body += struct.pack("<H16x", 5)
        elif token[0] == '"':
            body += struct.pack("<HI", 2, len(token) - 2) + token[1:-1].encode() + struct.pack("<H", 20)
        elif token[0].isalpha():
            body += struct.pack("<HI", 1, len(token)) + token.encode()
        elif "." in token:
            body += struct.pack(f"<HI{len(numbers)}{float_code}", 7, len(numbers), *map(float, numbers))
        else:
            body += struct.pack(f"<HI{len(numbers)}I", 6, len(numbers), *map(int, numbers))
    return body


def mszip(body, level):
    packed = struct.pack("<I", len(body) + 16)
    for at in range(0, len(body), 500):
        packer = zlib.compressobj(level, wbits=-15, zdict=body[:at])
        deflated = packer.compress(body[at:at + 500]) + packer.flush()
        packed += struct.pack("<HH2s", len(body[at:at + 500]), len(deflated) + 2, b"CK") + deflated
    return packed


def models():
    yield OBJ
    for text in X_SKINNED, X_DRESSED:
        yield "xof 0303txt 0032\n" + text
        yield b"xof 0303bin 0032" + x_binary(text, "f")
        yield b"xof 0303bin 0064" + x_binary(text, "d")
        for level in 0, 9:
            yield b"xof 0303tzip0032" + mszip(text.encode(), level)
            yield b"xof 0303bzip0032" + mszip(x_binary(text, "f"), level)


NOISE = random.Random(1).randbytes(700)


def dds(flags, code=bytes(4), bits=0, masks=(0, 0, 0, 0), caps=0, extension=b""):
    return struct.pack("<4s7I44x2I4s5I2I12x", b"DDS ", 124, 0x821007, 4, 4, 0, 2 if caps & 0x200000 else 0, 3, 32, flags,
                       code, bits, *masks, 0x1000, caps) + extension + NOISE


def bmp(bits, compression, header=40):
    table = struct.pack("<3I", 0xf800, 0x7e0, 0x1f) if compression == 3 else NOISE[:16] if bits <= 8 else b""
    info = struct.pack("<I2i2H6I", header, 5, 3, 1, bits, compression, 0, 0, 0, len(table) // 4 * (bits <= 8), 0)
    start = (info + table).ljust(header, b"\0")
    pixels = bytes([2, 1, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 3, 2, 0, 1]) if compression in (1, 2) else NOISE[:64]
    return struct.pack("<2s3I", b"BM", 0, 0, 14 + len(start)) + start + pixels


def tga(kind, bits):
    mapped = kind % 8 == 1
    return struct.pack("<3B2HB4H2B", 0, mapped, kind, 0, 4 * mapped, 24 * mapped, 0, 0, 5, 3, bits, 0) + bytes(
        [0x82, 1, 2, 3, 1, 0, 1, 2] * 12)


def png(kind, channels, depth):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    rows = b"".join(bytes([row]) + NOISE[:4 * channels * depth // 8] for row in range(5))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", 4, 5, depth, kind, 0, 0, 0)) +
            chunk(b"PLTE", NOISE[:48]) * (kind == 3) + chunk(b"IDAT", zlib.compress(rows, 0)) + chunk(b"IEND", b""))


def images():
    yield from (dds(4, code) for code in [b"DXT1", b"DXT2", b"DXT5", b"ATI1", b"BC5S", b"$\0\0\0", b"q\0\0\0", b"r\0\0\0"])
    yield dds(0x41, bits=32, masks=(0xff0000, 0xff00, 0xff, 0xff000000), caps=0xfe00)
    yield dds(0x40, bits=16, masks=(0xf800, 0x7e0, 0x1f, 0), caps=0x200000)
    yield dds(0x20001, bits=16, masks=(0xff, 0, 0, 0xff00))
    yield dds(0x80000, bits=16, masks=(0xff, 0xff00, 0, 0))
    for layout in (28, 3, 0, 2), (71, 3, 4, 1), (10, 4, 0, 1), (85, 2, 0, 1):
        yield dds(4, b"DX10", extension=struct.pack("<4I4x", *layout))
    yield from (bmp(*kind) for kind in [(1, 0), (4, 2), (8, 0), (8, 1), (16, 3), (24, 0), (32, 0, 108), (32, 3, 124)])
    yield from (tga(*kind) for kind in [(1, 8), (2, 16), (2, 32), (3, 8), (9, 8), (10, 24), (11, 16)])
    yield from (png(*kind) for kind in [(0, 1, 2), (2, 3, 8), (3, 1, 4), (4, 2, 16), (6, 4, 8)])
    yield (ROOT / "docs/images/dual_source_fire.jpg").read_bytes()


def shader_files():
    return texts("examples/**/*.fx", "examples/**/*.hlsl", "tests/**/*.fx")


def effects():
    yield from shader_files()
    yield from (text for text in strings("tests/hlsl/*.c", "tests/effect/*.c", "tests/fixed/*.c", "tests/pipeline/*.c")
                if re.search(r"(technique.*|main\()", text) and "}" in text)
    for source in texts("tests/hlsl/*.c"):
        for before, body in re.findall(rf"\{{{LITERALS},\s*{LITERALS}", source):
            if "return" in body:
                yield f"{join(before)}\nfloat4 main(float4 v : TEXCOORD0) : SV_Target {{ {join(body)} }}"
    for name, profile in re.findall(r'\{"(\ws_\w+)", "(\w+)"\}', *texts("tests/fuzz/pipeline/play.c")):
        blocks = re.split(r"\n\n", *texts("tests/fuzz/pipeline/shaders.hlsl"))
        yield "\n".join(block for block in blocks if name in block or not re.search(r"\b[vgp]s_", block)).replace(name, "main")


def preprocessor_inputs():
    yield from (text for text in strings("tests/ir/preprocess.c") if "#" in text)
    yield '#include "1.h"\n#include <2.h>\n#include "1.h"\nA(B, 1)\f#pragma once\n#define A(x, y) x##y #y\f#define B __LINE__'
    yield "#if defined(FLAG) && GIVEN > 1\n1.5f 'a'\n#endif".encode("utf-16")


SCRIPTED = """float Script : STANDARDSGLOBAL <string ScriptClass = "scene"; string ScriptOrder = "postprocess";> = 0.8;
float4 Clear; float Count = 2; float Index; float Time : TIME; float2 Size : VIEWPORTPIXELSIZE;
float4x4 Matrix : WORLDVIEWPROJECTIONINVERSE; float3 Lamp : POSITION <string Object = "PointLight0"; string Space = "World";>;
texture Copy : RENDERCOLORTARGET <float2 ViewportRatio = {1, 1}; int MipLevels = 1; string Format = "A8R8G8B8";>;
texture Depth : RENDERDEPTHSTENCILTARGET; texture Map <string ResourceName = "map.dds";>;
sampler CopySampler = sampler_state { Texture = <Copy>; }; sampler MapSampler = sampler_state { Texture = <Map>; };
float4 shade(float2 uv : TEXCOORD0) : COLOR {
    return tex2D(CopySampler, uv + Time / Size) * tex2D(MapSampler, uv) + mul(Lamp.xyzz, Matrix) * Index; }
technique Main <string Script = "RenderColorTarget0=Copy; RenderDepthStencilTarget=Depth; ClearSetColor=Clear; Clear=Color;"
    "ScriptExternal=Color; RenderColorTarget0=; LoopByCount=Count; LoopGetIndex=Index; Pass=one; LoopEnd=;";> {
    pass one <string Script = "Draw=Buffer;";> { PixelShader = compile ps_2_0 shade(); } }
"""


def scenes():
    parameters = {"Tint": [1, 0, 0, 1], "Map": "map.dds", "Phase": "@time"}
    material = {"name": "0", "texture": "map.tga", "phase": "cutout", "two_sided": True, "power": 4, "diffuse": "#ff800080"}
    yield json.dumps({
        "version": 1, "loop": True, "fps": 10, "fog": {"mode": "exp", "density": 0.1}, "color_key": "#000000",
        "camera": {"ortho": 3, "near": 0.1, "far": 9, "up": [0, 1, 0]}, "background": "none", "transparency": "subsets",
        "lights": [{"type": "spot", "position": [0, 2, 0], "outer_angle": 40, "range": 9, "follows_camera": True}],
        "models": [{"file": "skinned.x", "animation": "Walk", "scale": [1, 2, 1], "materials": [material]}, "model.obj"]})
    yield json.dumps({"version": 1, "time": 0.5, "duration": 1, "emitters": [{
        "rate": 20, "lifetime": [1, 2], "bursts": [{"time": 0, "count": 5, "period": 0.5}], "shape": "ring", "extent": 1,
        "drag": 0.5, "spin": [0, 90], "texture": "map.tga", "flipbook": {"columns": 2, "rows": 2, "rate": 3},
        "facing": "velocity", "blend": "dual_source", "keys": [{"at": 0.5, "color": "#ffffff80", "scale": 2}]}]})
    yield "// a comment\n" + json.dumps({"version": 1, "turntable": 3, "models": [{"shape": "cube"}]})
    for effect in [SCRIPTED, *shader_files()]:
        use = {"file": "own.fx", "defines": {"QUALITY": 2}, "parameters": {k: v for k, v in parameters.items() if k in effect}}
        yield json.dumps({"version": 1, "models": ["skinned.x"], "effect": use}) + "\f" + effect
    yield json.dumps({"version": 1, "models": ["dressed.x"], "screen_effects": ["own.fx"]}) + "\f" + SCRIPTED
    yield from texts("examples/gallery/*.json")


def call_sequences():
    return (random.Random(seed).randbytes(60 + 2 * seed) for seed in range(300))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def main(folder):
    shutil.rmtree(folder, ignore_errors=True)
    assets = {"map.dds": dds(4, b"DXT5"), "map.tga": tga(2, 32), "model.obj": OBJ,
              "model.mtl": "newmtl red\nKd 1 0 0\nd 0.5\nmap_Kd -s 1 1 1 map.tga\n",
              "skinned.x": "xof 0303txt 0032\n" + X_SKINNED, "dressed.x": "xof 0303txt 0032\n" + X_DRESSED}
    for name, content in assets.items():
        write(folder / "assets" / name, content)
    types = [f"{base}{shape}" for base in ("float", "int", "uint", "bool") for shape in ("", 2, 3, "2x3", "4x4")]
    for target, seeds, dictionary in [
        ("pipeline", call_sequences(), ["\xf0", "\xf1", "\xff\x1f", "\xff\x9f"]),
        ("model", models(), words("src/formats/x/*.c", "src/formats/obj/*.c") + ["1.#QNAN0", "-1.#IND00"]),
        ("image", images(), words("src/formats/image/*.c")),
        ("preprocessor", preprocessor_inputs(), words("src/hlsl/source/*.c") + ["##", "\n#", "\\\n", "/*", "...", "\f"]),
        ("effect", effects(), words("src/hlsl/**/*.[ch]", "src/effect/*.c") + types),
        ("scene", scenes(), words("src/scene/**/*.c") + list(assets)),
    ]:
        for number, seed in enumerate(seeds):
            write(folder / target / f"{number:04}", seed)
        quoted = ("".join(f"\\x{ord(c):02x}" for c in word) for word in sorted(set(dictionary)))
        write(folder / f"{target}.dict", "".join(f'"{word}"\n' for word in quoted))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
