/* The samples that interrupted a timed method share out its self time, whichever path they came by. That
 * leaves far less time without a sample than the tree does, where each path has only its own. */
#include "report/summary_samples.h"

#include "report/view_samples.h"

typedef struct {
    uint64_t count, sampled; /* of the samples that interrupted it */
    uint64_t reach;          /* the self time that they explain */
} Pool;

typedef struct {
    uint32_t sample; /* the last that had this row on its stack */
    bool timed;
    uint64_t charged;
    Summary *outermost;
} Visit;

typedef struct {
    const View *view;
    const StackFrame *frames;
    Summary *methods;
    const size_t *row_of;
    Pool *pools;   /* by method */
    Visit *visits; /* by row */
    VEC(Visit *) visited;
} Adder;

/* NULL if there is none, or if frames found no room, which may have been timed. */
static const Method *interrupted(const Adder *adder, uint32_t frame) {
    while (frame && !adder->frames[frame].timed && adder->frames[frame].method != adder->view->trace->rest) {
        frame = adder->frames[frame].parent;
    }
    return adder->frames[frame].timed ? adder->frames[frame].method : NULL;
}

static void add_to_totals(Adder *adder, uint32_t sample, Sampled sampled, uint64_t time) {
    for (uint32_t index = sample; index; index = adder->frames[index].parent) {
        const StackFrame *frame = &adder->frames[index];
        Summary *summary = &adder->methods[frame->method->index];
        if (summary->listed) {
            sampled.charged = frame->timed && summary->totals.cpu.calls ? 0 : sampled_waiting(&sampled);
        }
        Visit *visit = &adder->visits[adder->row_of[frame->method->index]];
        if (visit->sample != sample) {
            *visit = (Visit){.sample = sample};
            VEC_PUSH(&adder->visited, visit);
        }
        *visit = (Visit){sample, visit->timed || frame->timed, sampled.charged, summary};
    }
    while (adder->visited.count) {
        const Visit *visit = adder->visited.items[--adder->visited.count];
        sampled.charged = visit->charged;
        sampled_add(&visit->outermost->sampled, &sampled);
        visit->outermost->totals.total += visit->timed ? 0 : time;
        visit->outermost->total_samples += visit->timed ? 0 : sampled.samples.count;
    }
}

static void take_self(Summary *summary, uint64_t time, uint64_t samples) {
    summary->totals.self = time_less(summary->totals.self, time);
    summary->self_samples += samples;
}

static void give_self(Summary *summary, uint64_t time, uint64_t samples) {
    summary->totals.self += time;
    summary->self_samples += samples;
}

/* Self time belongs to the innermost traced method. An untraced frame's own is for whoever selects it. */
static void add_to_self(Adder *adder, uint32_t frame, const Sampled *sampled, uint64_t time) {
    const StackFrame *frames = adder->frames;
    uint64_t count = sampled->samples.count;
    const Method *timed = interrupted(adder, frame);
    if (frames[frame].method->is_frame) {
        give_self(&adder->methods[frames[frame].method->index], time, count);
    }
    while (frame && !frames[frame].timed && !frames[frame].method->muted) {
        frame = frames[frame].parent;
    }
    if (!frame) {
        return;
    }
    Summary *owner = &adder->methods[frames[frame].method->index];
    if (!frames[frame].timed) {
        give_self(owner, time, count);
    }
    if (!frames[frame].timed && timed) {
        take_self(&adder->methods[timed->index], time, count);
    }
    if (sampled->idle) {
        uint64_t idle = time_share(time, sampled->idle, samples_time(&sampled->samples));
        owner->idle += idle;
        take_self(owner, idle, count);
    }
}

void summary_samples_add(Summary *methods, const size_t *row_of, View *view) {
    const Trace *trace = view->trace;
    Adder adder = {view,
                   trace->stack_frames.items,
                   methods,
                   row_of,
                   memory_zeroed(trace->methods.count, sizeof(Pool)),
                   memory_zeroed(trace->methods.count, sizeof(Visit)),
                   {0}};
    Samples *samples = view_samples(view);
    for (uint32_t i = 1; i < trace->stack_frames.count; i++) {
        const Method *timed = samples[i].count ? interrupted(&adder, i) : NULL;
        if (timed) {
            Pool *pool = &adder.pools[timed->index];
            pool->count += samples[i].count;
            pool->sampled += samples_time(&samples[i]);
            pool->reach = sampled_reach(pool->count, pool->sampled, methods[timed->index].totals.self);
        }
    }
    for (uint32_t i = 1; i < trace->stack_frames.count; i++) {
        uint64_t time = samples_time(&samples[i]);
        if (!time || !samples[i].count) {
            continue;
        }
        const Method *timed = interrupted(&adder, i);
        const Pool *pool = timed ? &adder.pools[timed->index] : NULL;
        time = pool ? time_share(pool->reach, time, pool->sampled) : time;
        Sampled sampled = sampled_of(view, i, &samples[i]);
        add_to_totals(&adder, i, sampled, time);
        if (adder.frames[i].method != trace->rest) {
            add_to_self(&adder, i, &sampled, time);
        }
    }
    free(samples);
    free(adder.pools);
    free(adder.visits);
    VEC_FINISH(&adder.visited);
}
