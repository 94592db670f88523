#ifndef SCRIM_CPU_ISA_H
#define SCRIM_CPU_ISA_H

#include "cpu/pass.h"

/* The best kernels that this processor runs, or those that SCRIM_ISA names. Describes them in `adapter`. */
const cpu_kernels *isa_choose(scrim_adapter_info *adapter, scrim_error *error);

#endif
