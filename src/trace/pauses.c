#include "trace/pauses.h"

#include "trace/sample_blocks.h"

typedef struct Pause {
    uint64_t start, end;
    uint64_t earlier; /* the length of all pauses before it */
} Pause;

static void add_pause(void *context, const Sample *sample) {
    if (sample->is_pause) {
        VEC_PUSH((Pauses *)context, (Pause){time_less(sample->time, sample->duration), sample->time, 0});
    }
}

static int by_start(const void *left, const void *right) {
    uint64_t a = ((const Pause *)left)->start;
    uint64_t b = ((const Pause *)right)->start;
    return (a > b) - (a < b);
}

void pauses_read(Pauses *pauses, const Trace *trace, const Run *run, uint64_t from) {
    sample_blocks_visit(trace, run, from, UINT64_MAX, add_pause, pauses);
    VEC_SORT(pauses, by_start);
    /* Each recorder notes the same pause. */
    Pause last = {0};
    VEC_EACH(Pause, pause, pauses) {
        pause->start = time_max(pause->start, last.end);
        pause->end = time_max(pause->end, last.end);
        pause->earlier = last.earlier + last.end - last.start;
        last = *pause;
    }
}

/* The length of the pauses whose middle lies before that time. */
static uint64_t paused_before(const Pauses *pauses, uint64_t time) {
    size_t begun = 0;
    for (size_t high = pauses->count; begun < high;) {
        size_t middle = begun + (high - begun) / 2;
        const Pause *pause = &pauses->items[middle];
        if (pause->start + (pause->end - pause->start) / 2 < time) {
            begun = middle + 1;
        } else {
            high = middle;
        }
    }
    const Pause *last = begun ? &pauses->items[begun - 1] : NULL;
    return last ? last->earlier + last->end - last->start : 0;
}

uint64_t pauses_within(const Pauses *pauses, uint64_t from, uint64_t to) {
    uint64_t paused = time_less(paused_before(pauses, to), paused_before(pauses, from));
    return paused / 2 <= time_less(to, from) ? paused : 0;
}
