/* Opens the input as a trace, replays it in each way that a view can ask for, and builds its trees. */
#include "fuzz.h"
#include "report/export.h"
#include "report/methods.h"
#include "report/tree.h"
#include "report/wall_time.h"

#include <string.h>
#include <unistd.h>

static void enter(void *context, const Thread *thread, Call *call) {
    REQUIRE(call->depth == call[-1].depth + 1 && call->mark == 0);
    call->mark = 1 + strlen(thread->name) + strlen(call->method->name);
    ++*(int64_t *)context;
}

static void leave(void *context, const Thread *thread, Call *call) {
    (void)thread;
    REQUIRE(call->mark && call->self + call->hidden <= call->total);
    REQUIRE(call->outcome != CALL_FAILED || call->failure);
    --*(int64_t *)context;
}

static bool takes_odd_threads(const void *context, const Thread *thread) {
    (void)context;
    return (thread->id ^ thread->name[0]) & 1;
}

static void replay_every_way(const Trace *trace) {
    uint64_t start = trace->runs.items[0]->start;
    const Scope scopes[] = {{0}, {start + 1000000, start + 1000000000, takes_odd_threads, NULL, NULL}};
    for (unsigned way = 0; way < 4; way++) {
        int64_t open = 0;
        Consumer consumer = {.enter = enter,
                             .leave = leave,
                             .context = &open,
                             .in_time_order = way == 1,
                             .last_blocks_only = way == 2};
        replay(trace, &scopes[way == 3], &consumer);
        REQUIRE(open == 0);
    }
}

static void write_views(const Trace *trace, bool narrowed) {
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "w");
    View view;
    view_init(&view, trace, true);
    wall_time_apply_default(&view);
    view.thread = narrowed ? "*a*" : NULL;
    Output output = {sink, FORMAT_TEXT};
    methods_write(&view, &(MethodsOptions){.grouping = narrowed ? GROUP_METHOD : GROUP_CLASS}, output);
    export_folded(&view, sink);
    view_select(&view, narrowed ? "*m*" : "*", NULL);
    tree_write(&view, false, (Pruning){.percent = 0.1}, output);
    tree_write(&view, true, (Pruning){0}, output);
    view_finish(&view);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FILE *file;
    file = file ? file : tmpfile();
    REQUIRE(file && ftruncate(fileno(file), 0) == 0 && pwrite(fileno(file), data, size, 0) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));

    Trace trace;
    Error error;
    trace_init(&trace);
    if (trace_add_run(&trace, path, &error)) {
        replay_every_way(&trace);
        write_views(&trace, size % 2);
    }
    /* A key's checksum keeps most changed descriptions from getting this far. */
    trace_method(&trace, span_from((Span){data, size}, size > 64 ? size - 64 : 0));
    VEC_EACH(Method *, method, &trace.methods) {
        uint64_t median = 0;
        totals_percentile(&(*method)->totals, 50, &median);
    }
    trace_finish(&trace);
    return 0;
}
