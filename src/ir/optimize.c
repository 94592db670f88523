#include "ir/builder.h"

void ir_optimize(ir_code *code, arena *memory) {
    ir_code simpler = {0};
    ir_append(ir_builder_create(&simpler, memory, true), code, NULL, NULL);
    ir_remove_dead_code(&simpler, memory);
    *code = simpler;
}
