/* The table of one instruction set's kernels. */
#include "cpu/front/kernels.h"
#include "cpu/tile/kernels.h"

extern const cpu_executor KERNEL(cpu_executor);

const cpu_kernels KERNEL(cpu_kernels) = {
    .executor = &KERNEL(cpu_executor),
    .bin_primitives = KERNEL(bin_primitives),
    .draw_tile = KERNEL(draw_tile),
    .resolve_tile = KERNEL(resolve_tile),
};
