#include "common/options.h"

const command_info command_table[COMMAND_COUNT] = {
    [COMMAND_RENDER] = {"render", "INPUT... -o OUTPUT", "Draw models, scene files or shaders to images or video", 0,
                        SIZE_MAX, "scrim render model.x --turntable 120 -o spin.mp4"},
    [COMMAND_VIEW] = {"view", "INPUT", "Show an input in a window, and reload it when a file changes", 0, 1,
                      "scrim view model.x --effect glow.fx"},
    [COMMAND_TRACE] = {"trace", "INPUT --pixel X,Y", "List every fragment at one pixel, with its tests and its blend",
                       0, 1, "scrim trace glass.x --pixel 512,384"},
    [COMMAND_INFO] = {"info", "FILE", "Describe a model, an effect or a scene file", 1, 1, "scrim info --json model.x"},
    [COMMAND_CHECK] = {"check", "FILE...", "Compile every technique of an effect, or one entry point", 1, SIZE_MAX,
                       "scrim check blur.hlsl --entry main --profile ps_5_0"},
    [COMMAND_COMPARE] = {"compare", "A.png B.png", "Compare two images; the exit status is 0 when they match", 2, 2,
                         "scrim compare new.png reference.png --tolerance 2 --diff diff.png"},
    [COMMAND_DEVICES] = {"devices", "", "List the devices that can draw", 0, 0, "scrim devices --json"},
    [COMMAND_SCHEMA] = {"schema", "", "Print the JSON Schema of scene files", 0, 0, "scrim schema > scene.schema.json"},
};

enum {
    RENDER = 1 << COMMAND_RENDER,
    VIEW = 1 << COMMAND_VIEW,
    TRACE = 1 << COMMAND_TRACE,
    INFO = 1 << COMMAND_INFO,
    CHECK = 1 << COMMAND_CHECK,
    COMPARE = 1 << COMMAND_COMPARE,
    DEVICES = 1 << COMMAND_DEVICES,
    DRAW = RENDER | VIEW | TRACE,
    COMPILE = DRAW | INFO | CHECK,
    EVERY = (1 << COMMAND_COUNT) - 1,
};

#define SCENE(key) OPTION_SCENE, key
#define MEMBER(kind, member) OPTION_##kind, NULL, offsetof(options, member)

const option_info option_table[] = {
    {"output", "FILE",
     "a.png; 'f{frame}.png'; '{name}.png' for each input; a.mp4, a.webm or a.gif; - for standard output", RENDER | VIEW,
     MEMBER(TEXT, output), .letter = 'o', .heading = "Output"},
    {"skip-existing", NULL, "Leave the outputs that exist, and draw only the others", RENDER,
     MEMBER(FLAG, skip_existing)},
    {"pixel", "X,Y", "The pixel to trace, from the top left", TRACE, MEMBER(PAIR, pixel), 0, 16383},
    {"json", NULL, "Print JSON", TRACE | INFO | COMPARE | DEVICES, MEMBER(FLAG, json)},
    {"tolerance", "STEPS", "The largest difference in a channel, out of 255, that still matches (default 0)", COMPARE,
     MEMBER(NUMBER, tolerance), 0, 255},
    {"diff", "FILE", "Write a PNG that marks the pixels that differ", COMPARE, MEMBER(TEXT, diff)},

    {"size", "WxH", "Size in pixels (default 1024x768)", DRAW, SCENE("size"), .heading = "Picture"},
    {"samples", "1|2|4|8", "Samples per pixel (default 4)", DRAW, SCENE("samples")},
    {"background", "COLOR", "'#rrggbb', or none for straight alpha", DRAW, SCENE("background")},
    {"unlit", NULL, "Show diffuse colour times texture, without lights", DRAW, SCENE("unlit")},
    {"wireframe", NULL, "Draw the edges of triangles", DRAW, SCENE("wireframe")},
    {"cull", "back|front|none", "The faces to leave out (default: back, except for two-sided materials)", DRAW,
     SCENE("cull")},
    {"color-key", "COLOR", "Make texels of the colour '#rrggbb' transparent", DRAW | INFO, SCENE("color_key")},
    {"transparency", "sorted|subsets|off", "Sort at each sample (default), draw in DXUT's order, or ignore alpha", DRAW,
     SCENE("transparency")},

    {"eye", "X,Y,Z", "Where the camera stands (default: where it frames everything)", DRAW, SCENE("camera.eye"),
     .heading = "Camera"},
    {"target", "X,Y,Z", "What it looks at (default: the middle)", DRAW, SCENE("camera.target")},
    {"up", "X,Y,Z", "The up direction (default 0,1,0)", DRAW, SCENE("camera.up")},
    {"orbit", "AZIMUTH,ELEVATION", "Where to look from, in degrees: 0,0 is from -z and 90,0 from +x", DRAW,
     SCENE("camera.orbit")},
    {"fov", "DEGREES", "Vertical field of view (default 30 when framing, 45 with --eye)", DRAW, SCENE("camera.fov")},
    {"ortho", "HEIGHT", "An orthographic view, this many units high", DRAW, SCENE("camera.ortho")},

    {"effect", "FILE", "Draw with this effect, or with plain HLSL", DRAW, SCENE("effect.file"), .heading = "Effects"},
    {"technique", "NAME", "The technique to use (default: the first that compiles)", COMPILE,
     SCENE("effect.technique")},
    {"vs", "ENTRY", "The vertex shader of plain HLSL: NAME, or FILE:NAME in another file", DRAW | INFO,
     SCENE("effect.vertex_shader")},
    {"gs", "ENTRY", "Its geometry shader", DRAW | INFO, SCENE("effect.geometry_shader")},
    {"ps", "ENTRY", "Its pixel shader; with no vertex shader and no model it covers the image", DRAW | INFO,
     SCENE("effect.pixel_shader")},
    {"entry", "NAME", "Compile this function instead of the techniques", COMPILE, MEMBER(TEXT, entry)},
    {"profile", "PROFILE", "Its profile, such as vs_3_0 or ps_5_0", COMPILE, MEMBER(TEXT, profile)},
    {"post", "FILE", "Add a full-screen effect; repeat it for a chain", DRAW, SCENE("screen_effects")},
    {"set", "NAME=VALUE", "Give a parameter numbers (1,0,0,1), an image file, or a source such as @world or @time",
     DRAW, OPTION_SCENE_ENTRY, "effect.parameters"},
    {"define", "NAME[=VALUE]", "Define a macro", COMPILE, OPTION_SCENE_ENTRY, "effect.defines", .letter = 'D'},

    {"time", "SECONDS", "The moment to draw, or at which a sequence starts", DRAW, SCENE("time"), .heading = "Time"},
    {"animation", "NAME", "The animation to play, by name or number (default: the first)", DRAW, SCENE("animation")},
    {"turntable", "FRAMES", "Go once around the model in this many frames", DRAW, SCENE("turntable")},
    {"duration", "SECONDS", "The length of a sequence", DRAW, SCENE("duration")},
    {"fps", "N", "Frames per second (default 30)", DRAW, SCENE("fps")},
    {"frames", "FIRST:LAST", "Only this inclusive range of the sequence, counted from 0", DRAW, MEMBER(PAIR, frames), 0,
     INT32_MAX},

    {"backend", "cpu|vulkan", "What draws (default: $SCRIM_BACKEND, or cpu)", DRAW | DEVICES,
     MEMBER(BACKEND, device.backend), .heading = "Device"},
    {"device", "N", "Which of the back end's devices, as 'scrim devices' numbers them", DRAW,
     MEMBER(NUMBER, device.adapter), 0, 255},
    {"threads", "N", "Threads that draw (default: the cores that this process may use)", DRAW,
     MEMBER(NUMBER, device.threads), 1, 4096},
    {"jobs", "N", "Inputs to work on at once, sharing those threads (default: one for each)", RENDER,
     MEMBER(NUMBER, jobs), 1, 4096, 'j'},
    {"timeout", "SECONDS", "Give an input up after this long", RENDER | TRACE | INFO | CHECK, MEMBER(NUMBER, timeout),
     1, INT32_MAX},

    {"root", "DIR", "Open the files that an input names only below this folder (default: the input's own)", EVERY,
     MEMBER(TEXT, root), .heading = "Files"},
    {"include", "DIR", "Look for includes and textures here too", COMPILE, MEMBER(TEXT_LIST, include_folders),
     .letter = 'I'},
    {"encoding", "NAME", "The code page of file names inside a model, such as cp932", COMPILE, MEMBER(TEXT, encoding)},

    {"quiet", NULL, "Show no warnings and no progress", EVERY, MEMBER(FLAG, quiet), .letter = 'q',
     .heading = "General"},
    {"help", NULL, "Show the help", EVERY, MEMBER(FLAG, help), .letter = 'h'},
    {"version", NULL, "Show the version", EVERY, MEMBER(FLAG, version)},
};

const size_t option_count = COUNT_OF(option_table);
