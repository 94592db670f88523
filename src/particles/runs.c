/* Which of an emitter's particles may be alive at a time. */
#include <float.h>
#include <math.h>

#include "particles/particles.h"

typedef struct births {
    double first;
    uint32_t count;
} births;

/* Of births at 0, 1 / rate, 2 / rate and so on, until `stop`, those that may be alive at `time`. */
static births find_births(const scrim_emitter_desc *complete, double time, double rate, double stop) {
    const double first = MAX(floor((time - complete->lifetime.max) * rate), 0);
    double end = floor(time * rate) + 1;
    if (complete->duration > 0)
        end = MIN(end, MAX(ceil(stop * rate), 1));
    return (births){first, end > first ? (uint32_t)MIN(end - first, emitter_most_alive(complete, rate)) : 0};
}

static uint32_t low_bits(double number) { return (uint32_t)fmod(number, 0x1p32); }

static uint32_t seed_of(uint32_t seed, uint32_t source, uint32_t repeat) {
    uint64_t mixed = ((uint64_t)seed << 32 | source) + 0x9e3779b97f4a7c15ULL;
    for (int round = 0; round < 3; round++)
        mixed = ((mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9ULL) + repeat;
    return (uint32_t)(mixed >> 32);
}

bool emitter_visit_runs(const scrim_emitter_desc *complete, double time, run_visitor *visit, void *user,
                        scrim_error *error) {
    time -= complete->start;
    const births flow =
        complete->rate > 0 ? find_births(complete, time, complete->rate, complete->duration) : (births){0};
    if (flow.count) {
        const particle_run run = {flow.count, low_bits(flow.first), seed_of(complete->seed, 0, 0),
                                  (float)(time - flow.first / complete->rate), MIN(1 / complete->rate, FLT_MAX)};
        if (!visit(user, &run, error))
            return false;
    }
    for (uint32_t i = 0; i < complete->burst_count; i++) {
        const scrim_burst *burst = &complete->bursts[i];
        const double since = time - burst->time;
        const births repeats = burst->period > 0
                                   ? find_births(complete, since, 1.0 / burst->period, complete->duration - burst->time)
                                   : (births){0, since >= 0};
        for (uint32_t n = 0; burst->count && n < repeats.count; n++) {
            const double repeat = repeats.first + n, age = since - repeat * burst->period;
            const particle_run run = {burst->count, 0, seed_of(complete->seed, i + 1, low_bits(repeat)), (float)age};
            if (age < complete->lifetime.max && !visit(user, &run, error))
                return false;
        }
    }
    return true;
}
