/* scrim-load-bench FILE...: the least time, over about half a second of tries, to load each model or image on one
 * thread, to pose an animated model, and to write an image as PNG. */
#include <math.h>
#include <scrim/model.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct subject {
    const char *path;
    scrim_model *model;
    scrim_image *image;
    size_t png_size;
    scrim_error error;
} subject;

static double processor_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double least_ms(void (*step)(subject *), subject *s) {
    double least = INFINITY;
    for (const double first = processor_ms(); processor_ms() - first < 500;) {
        const double start = processor_ms();
        step(s);
        least = fmin(least, processor_ms() - start);
    }
    return least;
}

static void load_model(subject *s) {
    scrim_model_destroy(s->model);
    s->model = scrim_model_load(s->path, &(scrim_model_options){.threads = 1}, &s->error);
}

static void load_image(subject *s) {
    scrim_image_destroy(s->image);
    s->image = scrim_image_load(NULL, s->path, &s->error);
}

static void pose(subject *s) { scrim_model_pose(s->model, s->model->animations, s->model->animations[0].duration / 3); }

static void encode(subject *s) {
    const scrim_pixels pixels = {s->image->data, s->image->width, s->image->height, .opaque = true};
    free(scrim_png_encode(&pixels, &s->png_size, &s->error));
}

static bool measure(subject *s) {
    load_image(s);
    if (s->image) {
        printf("%s: %ux%u, load %.3f ms", s->path, s->image->width, s->image->height, least_ms(load_image, s));
        if (s->image && scrim_image_convert(s->image, SCRIM_FORMAT_RGBA8_UNORM, &s->error)) {
            const double time = least_ms(encode, s);
            printf(", write PNG %.3f ms (%zu bytes)", time, s->png_size);
        }
        return true;
    }
    load_model(s);
    if (!s->model)
        return false;
    printf("%s: %u triangles, %u vertices", s->path, s->model->triangle_count, s->model->geometry.vertex_count);
    printf(", load %.3f ms", least_ms(load_model, s));
    if (s->model && s->model->animation_count)
        printf(", pose %.3f ms", least_ms(pose, s));
    return true;
}

int main(int argc, char **argv) {
    int status = argc < 2 ? 2 : 0;
    if (status)
        fputs("usage: scrim-load-bench FILE...\n", stderr);
    for (int i = 1; i < argc; i++) {
        subject s = {.path = argv[i]};
        if (measure(&s))
            putchar('\n');
        else
            status = 1, fprintf(stderr, "%s\n", s.error.message);
        scrim_model_destroy(s.model);
        scrim_image_destroy(s.image);
    }
    return status;
}
