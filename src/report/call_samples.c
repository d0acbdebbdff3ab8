/* The replay only notes which thread worked for which tree, and when. One pass over the sample blocks then
 * sums the samples by stack, so memory does not follow their number. */
#include "report/call_samples.h"

#include "base/hash.h"
#include "trace/pauses.h"
#include "trace/sample_blocks.h"

/* A period in which a thread worked at or under one node. */
typedef struct Stretch {
    int64_t thread_id;
    uint64_t from, to;
    CallTree *tree;
    uint32_t node;
    const struct Stretch *outer; /* the one that it lies in, or NULL */
} Stretch;

typedef struct RunSamples {
    uint64_t from, to; /* `from` is 0 while no call is expected */
    bool has_read_pauses;
    Pauses pauses;
    VEC(Stretch) stretches;
} RunSamples;

typedef struct {
    CallTree *tree;
    uint32_t node;
    uint32_t frame; /* WHOLE_NODE, or a stack frame whose samples fell into a stretch of this node */
} SumKey;

enum { WHOLE_NODE = 0 };

typedef struct SampleSum {
    SumKey key;
    Samples samples;
    uint64_t paused;          /* of a whole node's self time */
    uint64_t explained;       /* the same: how much its samples share among them */
    struct SampleSum *target; /* of a frame: the whole node whose self time it interrupted, or NULL */
    UT_hash_handle hh;
} SampleSum;

void call_samples_init(CallSamples *samples, View *view) {
    *samples = (CallSamples){.view = view};
    samples->runs = ARENA_NEW(&samples->arena, RunSamples, view->trace->runs.count);
}

void call_samples_expect(CallSamples *samples, const Run *run, uint64_t start) {
    RunSamples *of_run = &samples->runs[run->index];
    of_run->from = of_run->from ? time_min(of_run->from, start) : start;
}

static SampleSum *sum_of(CallSamples *samples, CallTree *tree, uint32_t node, uint32_t frame) {
    SumKey key;
    memset(&key, 0, sizeof key);
    key.tree = tree;
    key.node = node;
    key.frame = frame;
    SampleSum *sum = NULL;
    HASH_FIND(hh, samples->sums, &key, sizeof key, sum);
    if (!sum) {
        sum = ARENA_NEW(&samples->arena, SampleSum, 1);
        memcpy(&sum->key, &key, sizeof key);
        HASH_ADD(hh, samples->sums, key, sizeof key, sum);
    }
    return sum;
}

void call_samples_note(CallSamples *samples, CallTree *tree, const Thread *thread, const Call *call,
                       bool begins_stack) {
    RunSamples *of_run = &samples->runs[thread->run->index];
    if (!thread->run->sample_blocks.count || !samples->view->wants_samples) {
        return;
    }
    if (!of_run->has_read_pauses) {
        pauses_read(&of_run->pauses, samples->view->trace, thread->run, of_run->from);
        of_run->has_read_pauses = true;
    }
    uint64_t paused = pauses_within(&of_run->pauses, call->since, call->end);
    if (paused) {
        sum_of(samples, tree, (uint32_t)call->mark, WHOLE_NODE)->paused += paused;
    }
    if (paused && call[-1].mark && call[-1].mark >> 32 == call->mark >> 32) {
        sum_of(samples, tree, (uint32_t)call[-1].mark, WHOLE_NODE)->paused -= paused;
    }
    if (begins_stack) {
        VEC_PUSH(&of_run->stretches,
                 (Stretch){thread->id, call->since, call->end, tree, (uint32_t)call->mark, NULL});
        of_run->to = time_max(of_run->to, call->end);
    }
}

static int by_thread_and_start(const void *left, const void *right) {
    const Stretch *a = left;
    const Stretch *b = right;
    if (a->thread_id != b->thread_id) {
        return a->thread_id < b->thread_id ? -1 : 1;
    }
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to < b->to) - (a->to > b->to);
}

/* From a stretch that began before `time`, outwards to the one that the thread was in then. */
static const Stretch *holder_of(const Stretch *stretch, int64_t thread_id, uint64_t time) {
    while (stretch && (stretch->thread_id != thread_id || stretch->to < time)) {
        stretch = stretch->outer;
    }
    return stretch;
}

typedef struct {
    CallSamples *samples;
    const Run *run;
} Reading;

static void add_sample(void *context, const Sample *sample) {
    const Reading *reading = context;
    const RunSamples *of_run = &reading->samples->runs[reading->run->index];
    const Stretch *stretches = of_run->stretches.items;
    Stretch moment = {.thread_id = sample->thread_id, .from = sample->time};
    size_t begun = 0;
    for (size_t high = sample->is_pause ? 0 : of_run->stretches.count; begun < high;) {
        size_t middle = begun + (high - begun) / 2;
        if (by_thread_and_start(&stretches[middle], &moment) <= 0) {
            begun = middle + 1;
        } else {
            high = middle;
        }
    }
    const Stretch *stretch = holder_of(begun ? &stretches[begun - 1] : NULL, sample->thread_id, sample->time);
    uint32_t frame = stretch ? run_stack_frame(reading->run, sample->frame) : 0;
    if (frame) {
        Samples *sum = &sum_of(reading->samples, stretch->tree, stretch->node, frame)->samples;
        sum->count++;
        sum->time[sample->state] += sample->duration;
    }
}

static void read_samples(CallSamples *samples, const Run *run) {
    RunSamples *of_run = &samples->runs[run->index];
    VEC_SORT(&of_run->stretches, by_thread_and_start);
    for (size_t i = 1; i < of_run->stretches.count; i++) {
        Stretch *stretch = &of_run->stretches.items[i];
        stretch->outer = holder_of(stretch - 1, stretch->thread_id, stretch->from);
    }
    if (of_run->stretches.count && samples->view->has_samples) {
        samples->view->replayed.blocks_damaged += sample_blocks_visit(
            samples->view->trace, run, of_run->from, of_run->to, add_sample, &(Reading){samples, run});
    }
}

/* The node of the timed call that was interrupted, or 0. The stack tells that better than the clock does,
 * which is read a little before or after. */
static uint32_t interrupted_node(const SumKey *key) {
    const StackFrame *frames = key->tree->view->trace->stack_frames.items;
    const Method *first = key->tree->nodes.items[key->node].method;
    const Method *timed[DEEPEST_PATH];
    size_t count = 0;
    size_t inside = SIZE_MAX;
    for (uint32_t frame = key->frame; frame; frame = frames[frame].parent) {
        if (frames[frame].timed) {
            inside = frames[frame].method == first ? count : inside;
            timed[count++] = frames[frame].method;
        }
    }
    uint32_t node = inside == SIZE_MAX ? 0 : key->node;
    while (node && inside) {
        node = call_tree_child(key->tree, node, timed[--inside]);
    }
    return node;
}

static void take_out_pause(SampleSum *whole) {
    CallTree *tree = whole->key.tree;
    /* A caller's pauses fall short of its callees' only in a damaged trace. */
    if (whole->paused && whole->paused <= INT64_MAX) {
        uint32_t pause = call_tree_step(tree, whole->key.node, tree->view->trace->pause);
        call_tree_move(tree, whole->key.node, pause, whole->paused);
    }
}

/* A self time under the mean gap between its samples was only hit by chance. */
static uint64_t time_to_explain(const SampleSum *whole) {
    uint64_t self = whole->key.tree->nodes.items[whole->key.node].self;
    uint64_t sampled = samples_time(&whole->samples);
    uint64_t count = whole->samples.count;
    return count && self >= sampled / count / 2 ? sampled_reach(count, sampled, self) : 0;
}

void call_samples_finish(CallSamples *samples) {
    VEC_EACH(Run *const, run, &samples->view->trace->runs) {
        read_samples(samples, *run);
    }
    /* A sum that is added meanwhile comes last, and is a whole node's. */
    for (SampleSum *sum = samples->sums; sum; sum = sum->hh.next) {
        uint32_t node = sum->key.frame == WHOLE_NODE ? 0 : interrupted_node(&sum->key);
        if (node) {
            sum->target = sum_of(samples, sum->key.tree, node, WHOLE_NODE);
            samples_add(&sum->target->samples, &sum->samples);
        }
    }
    for (SampleSum *sum = samples->sums; sum; sum = sum->hh.next) {
        if (sum->key.frame == WHOLE_NODE) {
            take_out_pause(sum);
            sum->explained = time_to_explain(sum);
        }
    }
    for (const SampleSum *sum = samples->sums; sum; sum = sum->hh.next) {
        const SampleSum *whole = sum->target;
        if (whole && whole->explained) {
            call_tree_add_samples(
                sum->key.tree, whole->key.node, sum->key.frame, &sum->samples,
                time_share(whole->explained, samples_time(&sum->samples), samples_time(&whole->samples)));
        }
    }
    call_samples_discard(samples);
}

void call_samples_discard(CallSamples *samples) {
    for (size_t i = 0; i < samples->view->trace->runs.count; i++) {
        VEC_FINISH(&samples->runs[i].stretches);
        VEC_FINISH(&samples->runs[i].pauses);
    }
    HASH_CLEAR(hh, samples->sums);
    arena_finish(&samples->arena);
}
