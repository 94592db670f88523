/* SAS scripts, as NVIDIA's FX Composer and MikuMikuEffect run them: a technique's and its passes', as one flat list. */
#ifndef SCRIM_SCENE_SCRIPT_H
#define SCRIM_SCENE_SCRIPT_H

#include "scene/assets.h"
#include "scene/surface.h"

/* In one script; and carried out in one frame, with some more for each model. */
enum { SCRIPT_MAX_STEPS = 4096, SCRIPT_STEPS_PER_MODEL = 64 };

typedef enum step_kind {
    STEP_COLOR_TARGET, /* `target` in slot `index`; NULL is the default one */
    STEP_DEPTH_TARGET,
    STEP_SET_CLEAR_COLOR, /* to the value of `parameter` */
    STEP_SET_CLEAR_DEPTH,
    STEP_CLEAR_COLOR, /* of slot `index`, or of all for SCRIM_MAX_TARGETS */
    STEP_CLEAR_DEPTH,
    STEP_EXTERNAL,
    STEP_DRAW_GEOMETRY, /* with pass `index` */
    STEP_DRAW_BUFFER,
    STEP_VIEW_FROM,  /* light `index`, or the camera for SCRIM_MAX_LIGHTS */
    STEP_LOOP,       /* `parameter` times, up to step `index` */
    STEP_LOOP_INDEX, /* into `parameter` */
    STEP_LOOP_END,
} step_kind;

typedef struct step {
    step_kind kind;
    uint32_t index;
    surface *target;
    scrim_parameter *parameter;
} step;

typedef struct declared_target {
    scrim_parameter *parameter;
    surface image;
    struct declared_target *next;
} declared_target;

typedef enum script_order { ORDER_STANDARD, ORDER_PREPROCESS, ORDER_POSTPROCESS } script_order;

typedef struct script {
    ARRAY(step) steps;
    declared_target *targets; /* those that the script names or the shaders read */
    script_order order;
    bool is_needed; /* it does more than draw the geometry with each pass */
    bool has_external, draws_geometry;
} script;

/* Reads that of the effect's current technique. */
bool script_parse(script *result, assets *store, scrim_effect *effect, scrim_error *error);

/* Makes a script that is not needed draw the screen with each pass. */
void script_draw_screen(script *plain);

/* Sets `target` to the surface that the parameter declares, or to NULL when it is not a render target. */
bool script_find_target(script *owner, assets *store, scrim_parameter *parameter, surface **target, scrim_error *error);

/* What a texture's annotations ask for. A size that they leave out is 0. */
bool annotation_format(const scrim_parameter *parameter, bool is_depth, scrim_format *format, scrim_error *error);
uint32_t annotation_size(scrim_annotations annotations, uint32_t axis);
uint32_t annotation_mips(scrim_annotations annotations, uint32_t otherwise);

#endif
