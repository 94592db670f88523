/* The .x reader: reader.c takes the frames and references, and mesh.c, material.c and animation.c their objects. Each
 * x_read_ function is called just inside its object, and returns just after it. Templates are skipped, as are objects
 * of unknown types: the standard templates have one layout, whatever a file declares. */
#ifndef SCRIM_FORMATS_X_READER_H
#define SCRIM_FORMATS_X_READER_H

#include "formats/x/stream.h"

/* The frames that bones or channels name, which may come later in the file. */
typedef ARRAY(const char *) x_names;

typedef struct x_mesh {
    source_mesh mesh;
    x_names bone_frames; /* beside mesh.bones */
} x_mesh;

typedef struct x_reader {
    x_stream stream;
    loader *load;
    arena *memory;
    map materials;
    ARRAY(source_material *) awaited_materials; /* used before they are declared */
    source_material *default_material;
    x_names channel_frames;  /* of all the animations' channels, in order */
    double ticks_per_second; /* 0 until the file says */
} x_reader;

x_mesh *x_read_mesh(x_reader *reader, const char *name);

source_material *x_default_material(loader *load, const char *name);
source_material *x_read_material(x_reader *reader, const char *name);
source_material *x_refer_to_material(x_reader *reader, const char *name);
void x_report_missing_materials(x_reader *reader);

/* Vertex data beyond a mesh's standard children. */
void x_read_declared_data(x_reader *reader, source_mesh *mesh);
void x_read_fvf_data(x_reader *reader, source_mesh *mesh);

void x_read_animation_set(x_reader *reader, const char *name);
void x_read_tick_rate(x_reader *reader);
void x_settle_tick_rates(x_reader *reader);

#endif
