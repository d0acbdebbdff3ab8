#include "report/view_samples.h"

#include "base/hash.h"
#include "trace/sample_blocks.h"

typedef struct {
    ThreadKey key;
    UT_hash_handle hh;
} ChosenThread;

typedef struct {
    View *view;
    ChosenThread *threads;
    const Run *run;
    uint64_t from, to;
    Samples *samples;
} Collector;

static bool has_thread(const Collector *collector, ThreadKey key) {
    const ChosenThread *found = NULL;
    HASH_FIND(hh, collector->threads, &key, sizeof key, found);
    return found != NULL;
}

/* Only the events tell a thread's names. */
static void note_thread(void *context, const Thread *thread, Call *call) {
    Collector *collector = context;
    call->mark = 1;
    if (!call[-1].mark && !has_thread(collector, thread_key(thread))) {
        ChosenThread *chosen = ARENA_NEW(&collector->view->arena, ChosenThread, 1);
        chosen->key = thread_key(thread);
        HASH_ADD(hh, collector->threads, key, sizeof chosen->key, chosen);
    }
}

static void add_sample(void *context, const Sample *sample) {
    const Collector *collector = context;
    Thread thread = {.run = collector->run, .id = sample->thread_id};
    if (!sample->is_pause && sample->time >= collector->from && sample->time <= collector->to &&
        (!collector->view->thread || has_thread(collector, thread_key(&thread)))) {
        Samples *sum = &collector->samples[run_stack_frame(collector->run, sample->frame)];
        sum->count++;
        sum->time[sample->state] += sample->duration;
    }
}

Samples *view_samples(View *view) {
    const Trace *trace = view->trace;
    Collector collector = {.view = view,
                           .to = view->to ? view->to : UINT64_MAX,
                           .samples = memory_zeroed(trace->stack_frames.count, sizeof(Samples))};
    if (!view_is_narrowed(view)) {
        for (size_t i = 0; i < trace->stack_frames.count; i++) {
            collector.samples[i] = trace->stack_frames.items[i].samples;
        }
        return collector.samples;
    }
    if (view->thread) {
        view_replay(view, &(Consumer){.enter = note_thread, .context = &collector});
    }
    VEC_EACH(Run *const, run, &trace->runs) {
        collector.run = *run;
        collector.from = time_max(view->from, (*run)->dropped_until);
        view->replayed.blocks_damaged +=
            sample_blocks_visit(trace, *run, collector.from, collector.to, add_sample, &collector);
    }
    HASH_CLEAR(hh, collector.threads);
    return collector.samples;
}
