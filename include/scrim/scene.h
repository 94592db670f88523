/* Scenes (libscrim-io): a description as plain data, and the renderer that turns one into pixels.
 *
 *     scrim_scene scene = {.models = &(scrim_scene_model){.path = "Dwarf.x"}, .model_count = 1};
 *     scrim_renderer *renderer = scrim_renderer_create(device, &scene, NULL, &error);
 *     scrim_pixels pixels = scrim_renderer_shape(renderer);
 *     void *rgba = malloc(4 * pixels.width * pixels.height);
 *     scrim_renderer_draw(renderer, 0, &error);
 *     scrim_renderer_read(renderer, rgba, &error);
 *     pixels.data = rgba;
 *     scrim_png_write(&pixels, "dwarf.png", &error);
 *
 * A scene of zeros has the command line's defaults: it is framed, lit and antialiased, and its effects' parameters
 * bind themselves. Angles are in radians, and a colour of four zeros is one that is not given. Paths are trusted, as
 * files.h explains. docs/scenes.md describes the same data as a file. */
#ifndef SCRIM_SCENE_H
#define SCRIM_SCENE_H

#include <scrim/image.h>
#include <scrim/mesh.h>
#include <scrim/particles.h>

/* ---- The description ---- */

enum { SCRIM_DEFAULT_WIDTH = 1024, SCRIM_DEFAULT_HEIGHT = 768, SCRIM_DEFAULT_SAMPLES = 4, SCRIM_DEFAULT_FPS = 30 };

/* Exactly one of `numbers`, `source` and `image`. */
typedef struct scrim_scene_parameter {
    const char *name;
    const double *numbers;
    uint32_t number_count;
    const char *source; /* without its @: "worldviewprojection", "time" */
    const char *image;  /* a path */
} scrim_scene_parameter;

typedef struct scrim_scene_entry {
    const char *name;
    const char *path;    /* NULL: the effect's own file */
    const char *profile; /* NULL: shader model 5, or 3 for a file in Direct3D 9's style */
} scrim_scene_entry;

typedef struct scrim_scene_effect {
    const char *path;
    const char *technique; /* NULL: the first that compiles */
    /* For plain HLSL. With none, a file that has no techniques is searched for the usual names. */
    scrim_scene_entry entries[SCRIM_STAGE_COUNT];
    const scrim_macro *macros;
    uint32_t macro_count;
    const scrim_scene_parameter *parameters;
    uint32_t parameter_count;
} scrim_scene_effect;

/* Changes to some of a model's subsets. */
typedef struct scrim_scene_material {
    const char *name; /* a material's name or a subset's number; NULL: all */
    scrim_color diffuse, ambient, specular, emissive;
    float power;
    const char *texture;
    scrim_phase phase;
    bool two_sided, unlit;
    scrim_scene_effect effect;
} scrim_scene_material;

/* Each is two units across, around the origin. The plane faces +y. */
typedef enum scrim_scene_shape {
    SCRIM_SCENE_NO_SHAPE,
    SCRIM_SCENE_SPHERE,
    SCRIM_SCENE_CUBE,
    SCRIM_SCENE_TORUS,
    SCRIM_SCENE_PLANE,
} scrim_scene_shape;

typedef struct scrim_scene_model {
    const char *path; /* either this or a shape */
    scrim_scene_shape shape;
    scrim_vec3 scale;    /* all 0: 1 */
    scrim_vec3 rotation; /* about z, then x, then y */
    scrim_vec3 position;
    bool backdrop; /* the camera does not frame it */
    const char *animation;
    scrim_scene_effect effect;
    const scrim_scene_material *materials; /* later ones win */
    uint32_t material_count;
} scrim_scene_model;

typedef struct scrim_scene_emitter {
    scrim_emitter_desc desc; /* its texture and effect come from the two fields below */
    const char *texture;
    scrim_scene_effect effect;
} scrim_scene_emitter;

typedef struct scrim_scene_light {
    scrim_light light;   /* directional and white unless it says otherwise; highlights take the diffuse colour */
    bool follows_camera; /* its position and direction are in view space */
} scrim_scene_light;

typedef struct scrim_scene_fog {
    scrim_fog_mode mode; /* NONE with an end is linear, and with a density exponential */
    scrim_color color;   /* not given: the background */
    float start, end, density;
} scrim_scene_fog;

/* What is not given is chosen to frame the scene, through its whole animation and turntable. */
typedef struct scrim_scene_camera {
    bool has_eye, has_target, has_orbit;
    scrim_vec3 eye, target;
    scrim_vec3 up;    /* 0: +y */
    scrim_vec2 orbit; /* azimuth, from -z towards +x, and elevation; `eye` overrules it */
    float fov;        /* vertical */
    float ortho_height;
    float near_z, far_z;
} scrim_scene_camera;

typedef enum scrim_transparency {
    SCRIM_TRANSPARENCY_SORTED,  /* far to near at each sample */
    SCRIM_TRANSPARENCY_SUBSETS, /* in the order of models and subsets, as in DXUT */
    SCRIM_TRANSPARENCY_OFF,     /* every subset is opaque */
} scrim_transparency;

typedef struct scrim_scene {
    uint32_t size[2]; /* 0: 1024 by 768 */
    uint32_t samples; /* 0: 4 */
    bool has_background;
    scrim_color background; /* with an alpha below 1, the picture has alpha */
    scrim_transparency transparency;
    scrim_cull cull; /* 0: back faces, except those of two-sided materials */
    bool unlit, wireframe;
    scrim_color color_key;

    scrim_scene_camera camera;
    const scrim_scene_light *lights; /* none: three that follow the camera */
    uint32_t light_count;
    scrim_color ambient;
    scrim_scene_fog fog;

    /* Models stay in their rest pose until a time, a duration, a loop or an animation is given. */
    bool has_time;
    double time; /* of frame 0 */
    double duration;
    double fps;            /* 0: 30 */
    uint32_t turntable;    /* frames for the camera to go once around */
    bool loop;             /* with neither of those: once through the longest animation, or else once around */
    const char *animation; /* for the models that name none */

    const scrim_scene_model *models;
    uint32_t model_count;
    const scrim_scene_emitter *emitters;
    uint32_t emitter_count;
    /* Its file takes the place of the models' effects, or works on the whole picture if it was written for that. Its
     * macros and parameters reach every effect in the scene, and so does its technique when it has no file. */
    scrim_scene_effect effect;
    const scrim_scene_effect *screen_effects; /* each works on what the earlier ones made */
    uint32_t screen_effect_count;
} scrim_scene;

/* As 0xrrggbb, which is how a model takes its colour key. */
SCRIM_API uint32_t scrim_scene_color_to_hex(scrim_color color);

/* ---- Scenes from text. These own their memory, and only they may be passed to set and destroy. ---- */

SCRIM_API scrim_scene *scrim_scene_create(scrim_error *error);

/* Reads a scene file. The files that it names are found through `files`, and a missing image is a warning. */
SCRIM_API scrim_scene *scrim_scene_load(scrim_files *files, const char *path, scrim_warnings warnings,
                                        scrim_error *error);

/* Sets one of a scene file's keys from text as a command line has it: ("camera.eye", "0,2,-5"), ("size", "640x480"),
 * ("effect.parameters.Tint", "1,0,0,1"). A list grows by one: ("models", "Dwarf.x"). Files are paths. */
SCRIM_API bool scrim_scene_set(scrim_scene *scene, const char *key, const char *value, scrim_error *error);

SCRIM_API void scrim_scene_destroy(scrim_scene *scene);

/* The JSON Schema of scene files, which the caller releases with free(). */
SCRIM_API char *scrim_scene_schema(scrim_error *error);

/* ---- Effects from files ---- */

/* Opens an effect as a scene would: it finds the entry points of plain HLSL, and compiles the technique. Entries that
 * name other files are left out. `device` may be NULL; `files` must outlive the call only. */
SCRIM_API scrim_effect *scrim_scene_open_effect(scrim_device *device, const scrim_scene_effect *desc,
                                                scrim_files *files, scrim_warnings warnings, scrim_error *error);

/* Writes the name of the source that a parameter would bind itself to, without its @. False when there is none. */
SCRIM_API bool scrim_scene_automatic_source(const scrim_parameter *parameter, char name[64]);

/* ---- The renderer ---- */

typedef struct scrim_renderer scrim_renderer;

typedef struct scrim_renderer_options {
    scrim_files *files; /* NULL: one of its own */
    /* Also hears of parameters that have no value, and why the first picture read is empty or black. */
    scrim_warnings warnings;
    uint32_t threads; /* that decode textures; 0: one for each core */
} scrim_renderer_options;

/* Loads everything that the scene names. The scene, the device and the options' members must outlive the renderer. */
SCRIM_API scrim_renderer *scrim_renderer_create(scrim_device *device, const scrim_scene *scene,
                                                const scrim_renderer_options *options, scrim_error *error);
SCRIM_API void scrim_renderer_destroy(scrim_renderer *renderer);

typedef struct scrim_timeline {
    uint32_t frame_count; /* 1 for a still */
    double fps;
    bool moves; /* whether anything depends on the time */
} scrim_timeline;

SCRIM_API scrim_timeline scrim_renderer_timeline(const scrim_renderer *renderer);

/* The camera of frame 0, with its eye, target, up and fov filled in. Change it at any time. */
SCRIM_API scrim_scene_camera *scrim_renderer_camera(scrim_renderer *renderer);

/* The first effect that the scene names, or NULL; for reading only. */
SCRIM_API const scrim_effect *scrim_renderer_effect(const scrim_renderer *renderer);

/* The size of the picture and whether it is opaque, with no data. */
SCRIM_API scrim_pixels scrim_renderer_shape(const scrim_renderer *renderer);
SCRIM_API bool scrim_renderer_resize(scrim_renderer *renderer, uint32_t width, uint32_t height, scrim_error *error);

/* A frame is the same whatever was drawn before it. When an effect keeps pictures from one frame to the next, the
 * earlier frames are drawn first as needed. Both calls leave the device's state changed. */
SCRIM_API bool scrim_renderer_draw(scrim_renderer *renderer, uint32_t frame, scrim_error *error);
/* For live display: any moment, in seconds from frame 0, with nothing drawn again. */
SCRIM_API bool scrim_renderer_draw_at(scrim_renderer *renderer, double seconds, scrim_error *error);

/* Gives the last picture drawn, as tightly packed RGBA8 with straight alpha. */
SCRIM_API bool scrim_renderer_read(scrim_renderer *renderer, void *rgba, scrim_error *error);
/* The same in two halves, between which the next frame may be drawn. The end frees the read; `rgba` may be NULL. */
SCRIM_API scrim_readback *scrim_renderer_read_begin(scrim_renderer *renderer, scrim_error *error);
SCRIM_API bool scrim_renderer_read_end(scrim_renderer *renderer, scrim_readback *readback, void *rgba,
                                       scrim_error *error);

/* What a draw's tag in a trace stands for. */
typedef struct scrim_draw_origin {
    const char *kind; /* "model", "emitter" or "screen" */
    const char *name; /* the model's or the effect's path, or a shape's name; may be NULL */
    uint32_t index;   /* of the model or the emitter */
    uint32_t subset;  /* these two are of a model */
    const char *material;
} scrim_draw_origin;

SCRIM_API scrim_draw_origin scrim_renderer_draw_origin(const scrim_renderer *renderer, uint32_t tag);

#endif
