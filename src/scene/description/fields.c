#include "scene/description/fields.h"

/* Each table defines OWNER as the struct that it fills. */
#define AT(type, member) FIELD_##type, offsetof(OWNER, member)
#define CHOICE(member, names) AT(CHOICE, member), COUNT_OF(names), .choices = names
#define OBJECT(member, of) AT(OBJECT, member), .record = &(of)
#define LIST(member, length, of, most) AT(LIST, member), most, .companion = offsetof(OWNER, length), .record = &(of)
#define GIVEN(flag) .companion = (offsetof(OWNER, flag) + 1)
#define RECORD(name, fields) name, fields, COUNT_OF(fields), sizeof(OWNER)
#define HUGE_NUMBER 1e30
#define NOT_NEGATIVE 0, HUGE_NUMBER
#define POSITIVE 0, HUGE_NUMBER, .above_least = true

enum { MAX_OBJECTS = 4096, MAX_SCREEN_EFFECTS = 16, MAX_FRAMES = 10000000 };

#define OWNER scrim_scene_effect
static const field effect_fields[] = {
    {"file", "An effect, or plain HLSL", AT(FILE, path)},
    {"technique", "By default, the first that compiles", AT(TEXT, technique)},
    {"vertex_shader", "An entry point of plain HLSL: [FILE:]NAME[:PROFILE]", AT(ENTRY, entries[SCRIM_STAGE_VERTEX])},
    {"geometry_shader", "Likewise", AT(ENTRY, entries[SCRIM_STAGE_GEOMETRY])},
    {"pixel_shader", "Likewise", AT(ENTRY, entries[SCRIM_STAGE_PIXEL])},
    {"defines", "Macros, by name", AT(MACROS, macros), MAX_OBJECTS, .companion = offsetof(OWNER, macro_count)},
    {"parameters", "By name: numbers, a colour, an image file, or a source such as @time", AT(PARAMETERS, parameters),
     MAX_OBJECTS, .companion = offsetof(OWNER, parameter_count)},
};
static const record effect_record = {RECORD("effect", effect_fields)};
#undef OWNER

#define OWNER scrim_scene_material
static const char *const phases[] = {"automatic", "opaque", "cutout", "translucent"};
static const field material_fields[] = {
    {"name", "The material's name, or a subset's number; by default, all", AT(TEXT, name)},
    {"diffuse", "With an alpha below 1, the subset is translucent", AT(COLOR, diffuse), 4},
    {"ambient", "By default, the diffuse colour", AT(COLOR, ambient), 3},
    {"specular", "The colour of highlights", AT(COLOR, specular), 3},
    {"emissive", "The light that it gives off", AT(COLOR, emissive), 3},
    {"power", "The sharpness of highlights", AT(FLOATS, power), 1, POSITIVE},
    {"texture", "An image file", AT(IMAGE, texture)},
    {"phase", "By default, decided by alpha", CHOICE(phase, phases)},
    {"two_sided", "Draw and light the back faces too", AT(BOOL, two_sided)},
    {"unlit", "Show diffuse colour times texture", AT(BOOL, unlit)},
    {"effect", "Draws these subsets", OBJECT(effect, effect_record)},
};
static const record material_record = {RECORD("material", material_fields)};
#undef OWNER

#define OWNER scrim_scene_model
static const char *const shapes[] = {NULL, "sphere", "cube", "torus", "plane"};
static const field model_fields[] = {
    {"file", "A model file", AT(FILE, path)},
    {"shape", "In place of a file: a shape two units across", CHOICE(shape, shapes)},
    {"scale", "Applied first", AT(FLOATS, scale), 3, .spreads = true},
    {"rotation", "Degrees about x, y and z, applied in the order z, x, y", AT(DEGREES, rotation), 3},
    {"position", "Applied last", AT(FLOATS, position), 3},
    {"backdrop", "Leave it out when framing", AT(BOOL, backdrop)},
    {"animation", "By name or number", AT(TEXT, animation)},
    {"effect", "Draws the model", OBJECT(effect, effect_record)},
    {"materials", "Changes to its materials; later ones win",
     LIST(materials, material_count, material_record, MAX_OBJECTS)},
};
static const char *check_model(const void *value) {
    const OWNER *const model = value;
    return !model->path == !model->shape ? "needs either a 'file' or a 'shape'" : NULL;
}
static const record model_record = {RECORD("model", model_fields), check_model};
#undef OWNER

#define OWNER scrim_burst
static const field burst_fields[] = {
    {"time", "Seconds after the start", AT(FLOATS, time), 1},
    {"count", "Particles", AT(UINTS, count), 1, 0, SCRIM_MAX_PARTICLES},
    {"period", "Seconds between repeats; by default, it happens once", AT(FLOATS, period), 1, NOT_NEGATIVE},
};
static const record burst_record = {RECORD("burst", burst_fields)};
#undef OWNER

#define OWNER scrim_particle_key
static const field key_fields[] = {
    {"at", "0 at birth, 1 at death", AT(FLOATS, at), 1, 0, 1},
    {"color", "Multiplies the texture", AT(COLOR, color), 4},
    {"scale", "Multiplies the size", AT(FLOATS, scale), 1, NOT_NEGATIVE},
};
static const record key_record = {RECORD("key", key_fields)};
#undef OWNER

#define OWNER scrim_flipbook
static const field flipbook_fields[] = {
    {"columns", "Of the texture's grid", AT(UINTS, columns), 1, 1, 4096},
    {"rows", "Of the texture's grid", AT(UINTS, rows), 1, 1, 4096},
    {"frames", "By default, all", AT(UINTS, frames), 1, 1, 1 << 24},
    {"rate", "Frames a second; by default, once over each particle's life", AT(FLOATS, rate), 1, NOT_NEGATIVE},
    {"random_start", "Each particle starts at its own frame", AT(BOOL, random_start)},
};
static const record flipbook_record = {RECORD("flipbook", flipbook_fields)};
#undef OWNER

#define OWNER scrim_scene_emitter
#define RANGE(type, member) AT(type, member), 2, .spreads = true
static const char *const emitter_shapes[] = {"point", "box", "ball", "sphere", "disc", "ring"};
static const char *const facings[] = {"camera", "object", "velocity"};
static const char *const presets[] = {"opaque", "alpha", "premultiplied", "additive", "multiply", "dual_source"};
static const field emitter_fields[] = {
    {"seed", "Picks the random values", AT(UINTS, desc.seed), 1, 0, UINT32_MAX},
    {"rate", "Particles a second", AT(FLOATS, desc.rate), 1, NOT_NEGATIVE},
    {"start", "Seconds; negative, to be under way at time 0", AT(FLOATS, desc.start), 1},
    {"duration", "Seconds; by default, for ever", AT(FLOATS, desc.duration), 1, NOT_NEGATIVE},
    {"bursts", "Many particles at once", LIST(desc.bursts, desc.burst_count, burst_record, MAX_OBJECTS)},
    {"lifetime", "Seconds, or a range", RANGE(FLOATS, desc.lifetime)},
    {"shape", "Where particles are born", CHOICE(desc.shape, emitter_shapes)},
    {"position", "The shape's centre", AT(FLOATS, desc.position), 3},
    {"extent", "Half the shape's size", AT(FLOATS, desc.extent), 3, .spreads = true},
    {"direction", "By default, +y", AT(FLOATS, desc.direction), 3},
    {"spread", "Degrees from that direction", AT(DEGREES, desc.spread), 1, 0, 180},
    {"speed", "Along the direction, or a range", RANGE(FLOATS, desc.speed)},
    {"radial_speed", "Away from the centre, or a range", RANGE(FLOATS, desc.radial_speed)},
    {"gravity", "An acceleration", AT(FLOATS, desc.gravity), 3},
    {"drag", "Slows particles in proportion to their speed", AT(FLOATS, desc.drag), 1, NOT_NEGATIVE},
    {"size", "A particle's side, or a range", RANGE(FLOATS, desc.size)},
    {"angle", "Degrees at birth, or a range", RANGE(DEGREES, desc.angle)},
    {"spin", "Degrees a second, or a range", RANGE(DEGREES, desc.spin)},
    {"facing", "How the quads lie", CHOICE(desc.facing, facings)},
    {"normal", "What they face, for 'object'", AT(FLOATS, desc.normal), 3},
    {"stretch", "Seconds of travel that lengthen them, for 'velocity'", AT(FLOATS, desc.stretch), 1, NOT_NEGATIVE},
    {"keys", "Colour and scale over life", LIST(desc.keys, desc.key_count, key_record, SCRIM_MAX_PARTICLE_KEYS)},
    {"texture", "An image file; by default, a soft spot", AT(IMAGE, texture)},
    {"flipbook", "Frames in the texture", OBJECT(desc.flipbook, flipbook_record)},
    {"blend", "By default, opaque", CHOICE(desc.blend, presets)},
    {"transmittance", "What gets through a particle, for 'dual_source'", AT(COLOR, desc.transmittance), 3},
    {"effect", "Draws the particles", OBJECT(effect, effect_record)},
};
static const record emitter_record = {RECORD("emitter", emitter_fields)};
#undef OWNER

#define OWNER scrim_scene_light
static const char *const light_types[] = {NULL, "point", "spot", "directional"};
static const field light_fields[] = {
    {"type", "By default, directional", CHOICE(light.type, light_types)},
    {"color", "By default, white; numbers may pass 1", AT(COLOR, light.diffuse), 3},
    {"specular", "The colour of its highlights; by default, the same", AT(COLOR, light.specular), 3},
    {"direction", "The way that it shines", AT(FLOATS, light.direction), 3},
    {"position", "Of a point or spot light", AT(FLOATS, light.position), 3},
    {"range", "By default, no limit", AT(FLOATS, light.range), 1, POSITIVE},
    {"attenuation", "Constant, linear and quadratic", AT(FLOATS, light.attenuation), 3, NOT_NEGATIVE},
    {"inner_angle", "Degrees across a spot's bright cone", AT(DEGREES, light.theta), 1, 0, 180},
    {"outer_angle", "Degrees across its whole cone; by default, 60", AT(DEGREES, light.phi), 1, 0, 180},
    {"falloff", "The exponent between the cones", AT(FLOATS, light.falloff), 1, POSITIVE},
    {"follows_camera", "Position and direction are in view space", AT(BOOL, follows_camera)},
};
static const record light_record = {RECORD("light", light_fields)};
#undef OWNER

#define OWNER scrim_scene_fog
static const char *const fog_modes[] = {NULL, "exp", "exp2", "linear"};
static const field fog_fields[] = {
    {"mode", "By default, linear with an end and exp with a density", CHOICE(mode, fog_modes)},
    {"color", "By default, the background", AT(COLOR, color), 3},
    {"start", "The distance at which linear fog begins", AT(FLOATS, start), 1},
    {"end", "The distance at which it hides everything", AT(FLOATS, end), 1, POSITIVE},
    {"density", "Of exponential fog", AT(FLOATS, density), 1, POSITIVE},
};
static const char *check_fog(const void *value) {
    const OWNER *const fog = value;
    if (fog->mode == SCRIM_FOG_LINEAR || (!fog->mode && fog->density == 0))
        return fog->end > MAX(fog->start, 0) ? NULL : "needs an 'end' beyond its 'start', or else a 'density'";
    return fog->density > 0 ? NULL : "needs a 'density'";
}
static const record fog_record = {RECORD("fog", fog_fields), check_fog};
#undef OWNER

#define OWNER scrim_scene_camera
static const field camera_fields[] = {
    {"eye", "By default, where it frames everything", AT(FLOATS, eye), 3, GIVEN(has_eye)},
    {"target", "By default, the middle", AT(FLOATS, target), 3, GIVEN(has_target)},
    {"up", "By default, +y", AT(FLOATS, up), 3},
    {"orbit", "In place of the eye: azimuth and elevation in degrees", AT(DEGREES, orbit), 2, GIVEN(has_orbit)},
    {"fov", "Vertical field of view in degrees", AT(DEGREES, fov), 1, 0.01, 179},
    {"ortho", "The height of an orthographic view", AT(FLOATS, ortho_height), 1, POSITIVE},
    {"near", "The near clip plane; by default, amply close", AT(FLOATS, near_z), 1, POSITIVE},
    {"far", "The far clip plane; by default, amply distant", AT(FLOATS, far_z), 1, POSITIVE},
};
static const char *check_camera(const void *value) {
    const OWNER *const camera = value;
    if (camera->has_eye && camera->has_orbit)
        return "has both an 'eye' and an 'orbit'; give one";
    return camera->far_z > 0 && camera->far_z <= camera->near_z ? "needs 'far' beyond 'near'" : NULL;
}
static const record camera_record = {RECORD("camera", camera_fields), check_camera};
#undef OWNER

#define OWNER scrim_scene
static const char *const transparencies[] = {"sorted", "subsets", "off"};
static const char *const culls[] = {NULL, "none", "front", "back"};
static const field scene_fields[] = {
    {"size", "Width and height; by default, 1024 by 768", AT(UINTS, size), 2, 1, SCRIM_MAX_TEXTURE_SIZE},
    {"samples", "Per pixel; by default, 4", AT(UINTS, samples), 1, 1, 8, .power_of_two = true},
    {"background", "A colour, or none for straight alpha", AT(COLOR, background), 4, GIVEN(has_background)},
    {"transparency", "By default, sorted at each sample", CHOICE(transparency, transparencies)},
    {"cull", "By default, back faces, except those of two-sided materials", CHOICE(cull, culls)},
    {"unlit", "Show diffuse colour times texture", AT(BOOL, unlit)},
    {"wireframe", "Draw the edges of triangles", AT(BOOL, wireframe)},
    {"color_key", "Texels of this colour are transparent", AT(COLOR, color_key), 3},
    {"camera", "What it leaves out is chosen to frame the scene", OBJECT(camera, camera_record)},
    {"lights", "By default, three that follow the camera", LIST(lights, light_count, light_record, SCRIM_MAX_LIGHTS)},
    {"ambient", "Light from everywhere", AT(COLOR, ambient), 3},
    {"fog", "Direct3D 9's, by depth", OBJECT(fog, fog_record)},
    {"time", "Seconds, at the first frame", AT(DOUBLES, time), 1, -1e9, 1e9, GIVEN(has_time)},
    {"duration", "Seconds in the sequence", AT(DOUBLES, duration), 1, 0, 1e6, .above_least = true},
    {"fps", "Frames a second; by default, 30", AT(DOUBLES, fps), 1, 0.001, 1000},
    {"turntable", "Frames for the camera to go once around", AT(UINTS, turntable), 1, 1, MAX_FRAMES},
    {"loop", "With no duration or turntable: once through the longest animation, or else once around", AT(BOOL, loop)},
    {"animation", "For the models that name none", AT(TEXT, animation)},
    {"models", "Model files and shapes", LIST(models, model_count, model_record, MAX_OBJECTS)},
    {"emitters", "Particles", LIST(emitters, emitter_count, emitter_record, MAX_OBJECTS)},
    {"effect", "Draws every model; its defines and parameters reach every effect", OBJECT(effect, effect_record)},
    {"screen_effects", "Each works on the picture that the earlier ones made",
     LIST(screen_effects, screen_effect_count, effect_record, MAX_SCREEN_EFFECTS)},
};
const record scene_record = {RECORD("scene", scene_fields)};
#undef OWNER
