#include "cpu/isa.h"

#include <stdio.h>

#include "base/error.h"

extern const cpu_kernels cpu_kernels_avx512, cpu_kernels_avx2, cpu_kernels_baseline, cpu_kernels_neon;

typedef struct instruction_set {
    const char *name;
    const cpu_kernels *kernels;
    bool present;
} instruction_set;

const cpu_kernels *isa_choose(scrim_adapter_info *adapter, scrim_error *error) {
#if defined(SCRIM_HAS_AVX2) || defined(SCRIM_HAS_AVX512)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#endif
    const instruction_set best_first[] = {
#if defined(SCRIM_HAS_AVX512) && defined(SCRIM_EMULATE_AVX512)
        {"avx512", &cpu_kernels_avx512, avx2},
#elif defined(SCRIM_HAS_AVX512)
        {"avx512", &cpu_kernels_avx512,
         avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
             __builtin_cpu_supports("avx512dq")},
#endif
#ifdef SCRIM_HAS_AVX2
        {"avx2", &cpu_kernels_avx2, avx2},
#endif
#ifdef SCRIM_HAS_BASELINE
        {"baseline", &cpu_kernels_baseline, true},
#endif
#ifdef SCRIM_HAS_NEON
        {"neon", &cpu_kernels_neon, true},
#endif
    };
    const char *wanted = getenv("SCRIM_ISA");
    char usable[64] = "";
    for (const instruction_set *set = best_first; set < best_first + COUNT_OF(best_first); set++) {
        if (!set->present)
            continue;
        if (!wanted || !*wanted || strcmp(wanted, set->name) == 0) {
            *adapter = (scrim_adapter_info){.backend = SCRIM_BACKEND_CPU};
            snprintf(adapter->name, sizeof adapter->name, "CPU (%s)", set->name);
            return set->kernels;
        }
        snprintf(usable + strlen(usable), sizeof usable - strlen(usable), " %s", set->name);
    }
    error_set(error, SCRIM_ERROR_UNSUPPORTED, "SCRIM_ISA is '%s', but the kernels that run on this processor are:%s",
              wanted ? wanted : "", *usable ? usable : " none");
    return NULL;
}
