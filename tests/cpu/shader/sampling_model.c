#include "sampling_model.h"

#include <math.h>

#include "base/pixels.h"

/* For each face of a cube: right, down and outward. */
static const double FACES[6][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}, {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

static double dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static int face_of(const double direction[3]) {
    int best = 0;
    for (int face = 1; face < 6; face++)
        if (dot(direction, FACES[face][2]) >= dot(direction, FACES[best][2]))
            best = face;
    return best;
}

static double on_face(int face, const double direction[3], int axis) {
    return 0.5 + 0.5 * dot(direction, FACES[face][axis]) / dot(direction, FACES[face][2]);
}

void model_texel(const cpu_view_desc *texture, uint32_t mip, size_t index, double rgba[4]) {
    const format_info *format = format_describe(texture->format);
    float color[1][4];
    pixels_decode(format, color, texture->mips[mip].texels + index * format->bytes, 1);
    for (int channel = 0; channel < 4; channel++)
        rgba[channel] = color[0][channel];
}

double model_lod(const model_lookup *lookup, double gradients[2][3]) {
    const cpu_mip *top = &lookup->texture->mips[0];
    const double *at = lookup->coordinates,
                 size[3] = {top->width, top->height, lookup->kind == SCRIM_RESOURCE_TEXTURE_3D ? top->layers : 0};
    double longest = 0;
    for (int way = 0; way < 2; way++) {
        const double *gradient = gradients[way], tiny = 1e-6;
        const double nearby[3] = {at[0] + tiny * gradient[0], at[1] + tiny * gradient[1], at[2] + tiny * gradient[2]};
        double texels[3];
        for (int axis = 0; axis < 3; axis++)
            texels[axis] =
                size[axis] * (lookup->kind == SCRIM_RESOURCE_TEXTURE_CUBE
                                  ? (on_face(face_of(at), nearby, axis) - on_face(face_of(at), at, axis)) / tiny
                                  : gradient[axis]);
        longest = fmax(longest, sqrt(dot(texels, texels)));
    }
    return log2(longest);
}

/* -1 for the border. */
static int address(scrim_address mode, int texel, int size) {
    const int mirrored = texel < 0 ? -1 - texel : texel;
    switch (mode) {
    case SCRIM_ADDRESS_WRAP: return (texel % size + size) % size;
    case SCRIM_ADDRESS_MIRROR: return mirrored / size % 2 ? size - 1 - mirrored % size : mirrored % size;
    case SCRIM_ADDRESS_MIRROR_ONCE: return MIN(mirrored, size - 1);
    case SCRIM_ADDRESS_BORDER: return texel >= 0 && texel < size ? texel : -1;
    default: return CLAMP(texel, 0, size - 1);
    }
}

static void compare(const model_lookup *lookup, double rgba[4]) {
    if (!lookup->compares)
        return;
    const bool is_float = format_describe(lookup->texture->format)->type == CHANNEL_FLOAT;
    const double reference = is_float ? lookup->reference : CLAMP(lookup->reference, 0, 1);
    const int relation = reference < rgba[0] ? 1 : reference == rgba[0] ? 2 : 4;
    rgba[0] = rgba[1] = rgba[2] = rgba[3] = ((lookup->sampler->comparison - 1) & relation) != 0;
}

static int layer_of(const model_lookup *lookup, uint32_t count) {
    return (int)CLAMP(nearbyint(lookup->layer), 0, count - 1.0);
}

static void cube_texel(const model_lookup *lookup, uint32_t mip, int x, int y, double rgba[4]) {
    const cpu_mip *image = &lookup->texture->mips[mip];
    const int size = (int)image->width, inner_x = CLAMP(x, 0, size - 1), inner_y = CLAMP(y, 0, size - 1);
    if (inner_x != x && inner_y != y) {
        double three[3][4];
        cube_texel(lookup, mip, inner_x, y, three[0]);
        cube_texel(lookup, mip, x, inner_y, three[1]);
        cube_texel(lookup, mip, inner_x, inner_y, three[2]);
        for (int channel = 0; channel < 4; channel++)
            rgba[channel] = (three[0][channel] + three[1][channel] + three[2][channel]) / 3;
        return;
    }
    /* A texel over the edge is found by a direction that passes just over it. */
    const double(*axes)[3] = FACES[face_of(lookup->coordinates)], over = 1 + 1e-6;
    const double s = CLAMP((2.0 * x + 1) / size - 1, -over, over), t = CLAMP((2.0 * y + 1) / size - 1, -over, over);
    double direction[3];
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = s * axes[0][axis] + t * axes[1][axis] + axes[2][axis];
    const int face = face_of(direction), layer = face + 6 * layer_of(lookup, image->layers / 6);
    const int row = layer * size + (int)(on_face(face, direction, 1) * size);
    model_texel(lookup->texture, mip, (size_t)row * size + (size_t)(on_face(face, direction, 0) * size), rgba);
    compare(lookup, rgba);
}

static void addressed_texel(const model_lookup *lookup, uint32_t mip, const int texel[3], double rgba[4]) {
    if (lookup->kind == SCRIM_RESOURCE_TEXTURE_CUBE) {
        cube_texel(lookup, mip, texel[0], texel[1], rgba);
        return;
    }
    const cpu_mip *image = &lookup->texture->mips[mip];
    const scrim_sampler_desc *sampler = lookup->sampler;
    const format_info *format = format_describe(lookup->texture->format);
    const int x = address(sampler->address_u, texel[0] + lookup->offsets[0], (int)image->width);
    const int y = address(sampler->address_v, texel[1] + lookup->offsets[1], (int)image->height);
    const int z = lookup->kind == SCRIM_RESOURCE_TEXTURE_3D
                      ? address(sampler->address_w, texel[2] + lookup->offsets[2], (int)image->layers)
                      : layer_of(lookup, image->layers);
    if (x >= 0 && y >= 0 && z >= 0)
        model_texel(lookup->texture, mip, ((size_t)z * image->height + y) * image->width + x, rgba);
    else
        for (int channel = 0; channel < 4; channel++) {
            const double given = sampler->border_color[channel], least = format->type == CHANNEL_SNORM ? -1 : 0;
            rgba[channel] = channel >= format->channels     ? channel == 3
                            : format->type == CHANNEL_FLOAT ? given
                                                            : CLAMP(given, least, 1);
        }
    compare(lookup, rgba);
}

/* The first texel on each axis, and the weight of the second. */
static void locate(const model_lookup *lookup, uint32_t mip, bool is_linear, int first[3], double fractions[3]) {
    const cpu_mip *image = &lookup->texture->mips[mip];
    const double size[3] = {image->width, image->height, image->layers}, *at = lookup->coordinates;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_used = axis < 2 || lookup->kind == SCRIM_RESOURCE_TEXTURE_3D;
        const double u = lookup->kind == SCRIM_RESOURCE_TEXTURE_CUBE ? on_face(face_of(at), at, axis) : at[axis];
        const double t = is_used ? u * size[axis] - (is_linear ? 0.5 : 0) : 0;
        first[axis] = (int)floor(t);
        fractions[axis] = is_linear ? t - floor(t) : 0;
    }
}

static void add_mip(const model_lookup *lookup, uint32_t mip, bool is_linear, double share, double rgba[4]) {
    int first[3];
    double fractions[3];
    locate(lookup, mip, is_linear, first, fractions);
    for (int corner = 0; corner < 8; corner++) {
        double weight = share, color[4];
        int texel[3];
        for (int axis = 0; axis < 3; axis++) {
            texel[axis] = first[axis] + (corner >> axis & 1);
            weight *= corner >> axis & 1 ? fractions[axis] : 1 - fractions[axis];
        }
        if (weight == 0)
            continue;
        addressed_texel(lookup, mip, texel, color);
        for (int channel = 0; channel < 4; channel++)
            rgba[channel] += weight * color[channel];
    }
}

void model_sample(const model_lookup *lookup, double lod, double rgba[4]) {
    const scrim_sampler_desc *sampler = lookup->sampler;
    const bool is_linear = (lod > 0 ? sampler->min_filter : sampler->mag_filter) == SCRIM_FILTER_LINEAR;
    lod = sampler->mip_filter == SCRIM_FILTER_NONE ? 0 : CLAMP(lod, 0, lookup->texture->mip_count - 1.0);
    if (sampler->mip_filter == SCRIM_FILTER_POINT)
        lod = floor(lod + 0.5);
    memset(rgba, 0, 4 * sizeof *rgba);
    add_mip(lookup, (uint32_t)lod, is_linear, 1 - (lod - floor(lod)), rgba);
    if (lod > floor(lod))
        add_mip(lookup, (uint32_t)lod + 1, is_linear, lod - floor(lod), rgba);
}

void model_gather(const model_lookup *lookup, int channel, double texels[4]) {
    static const int ORDER[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    int first[3];
    double fractions[3], rgba[4];
    locate(lookup, 0, true, first, fractions);
    for (int n = 0; n < 4; n++) {
        addressed_texel(lookup, 0, (int[]){first[0] + ORDER[n][0], first[1] + ORDER[n][1], 0}, rgba);
        texels[n] = rgba[channel];
    }
}
