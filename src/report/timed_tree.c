#include "report/timed_tree.h"

#include "report/call_samples.h"
#include "report/overhead.h"

typedef struct {
    CallTree *tree;
    const Consumer *observer;
    uint64_t calls;      /* of those that the runtime's totals hold */
    CallSamples *pauses; /* or NULL, where the paths tell them */
} Counter;

enum { SHORTEST_PAUSED_CALL = 100000 };

static void note_pauses(const Counter *counter, const Thread *thread, const Call *call) {
    const View *view = counter->tree->view;
    Call in_period[] = {call[-1], *call};
    in_period[1].since = time_max(call->since, view->from);
    in_period[1].end = view->to ? time_min(call->end, view->to) : call->end;
    call_samples_note(counter->pauses, counter->tree, thread, &in_period[1], false);
}

static void enter(void *context, const Thread *thread, Call *call) {
    const Counter *counter = context;
    call_tree_enter(counter->tree, thread, call);
    if (counter->observer) {
        counter->observer->enter(counter->observer->context, thread, call);
    }
}

static void leave(void *context, const Thread *thread, Call *call) {
    Counter *counter = context;
    counter->calls += call->outcome != CALL_UNCOUNTED && !call->untallied;
    call_tree_leave(counter->tree, thread, call);
    if (counter->pauses && call->mark && call->total >= SHORTEST_PAUSED_CALL) {
        note_pauses(counter, thread, call);
    }
    if (counter->observer) {
        counter->observer->leave(counter->observer->context, thread, call);
    }
}

/* Returns whether the events hold every timed call. */
static bool add_events(CallTree *tree, View *view, const Consumer *observer) {
    CallSamples pauses;
    call_samples_init(&pauses, view);
    Counter counter = {tree, observer, 0, view_is_narrowed(view) ? &pauses : NULL};
    Scope scope = view_scope(view);
    view->replayed =
        replay(view->trace, &scope, &(Consumer){.enter = enter, .leave = leave, .context = &counter});
    call_samples_finish(&pauses);
    uint64_t calls = 0;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        calls += (*method)->muted ? (*method)->totals.timed : (*method)->totals.calls;
    }
    calls = time_max(calls, overhead_of(view->trace).timed_calls);
    bool live = false;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        live = live || (*run)->live;
    }
    /* A live run's totals were read a moment after its events. */
    return !view_events_dropped(view) && (counter.calls == calls || (live && !view->replayed.hidden_time));
}

static uint64_t rest_of_paths(const Trace *trace) {
    uint64_t time = 0;
    VEC_EACH(const Path, path, &trace->paths) {
        time += path->rest_self;
    }
    return time;
}

static void add_figures(Node *node, uint64_t calls, uint64_t self) {
    node->calls += calls;
    node->self += self;
    node->total += self;
}

static void add_paths(CallTree *tree, uint32_t *node_of) {
    const Trace *trace = tree->view->trace;
    for (size_t i = 0; i < trace->paths.count; i++) {
        const Path *path = &trace->paths.items[i];
        node_of[i] = i ? call_tree_child(tree, node_of[path->parent], path->method) : 0;
        Node *node = &tree->nodes.items[node_of[i]];
        add_figures(node, path->calls, path->self);
        node->errors += path->errors;
        if (path->cpu_calls) {
            uint64_t self = time_share(path->self, path->cpu_calls, path->calls);
            uint64_t cpu = time_min(path->cpu_self, path->self);
            cpu_time_add(&node->cpu,
                         &(CpuTime){path->cpu_calls, cpu, cpu, time_less(self, cpu), time_less(self, cpu)});
        }
        if (path->rest_calls) {
            uint32_t rest = call_tree_child(tree, node_of[i], trace->rest);
            add_figures(&tree->nodes.items[rest], path->rest_calls, path->rest_self);
        }
    }
}

/* Paths hold only the calls that the runtime saw end. */
static void add_untallied(void *context, const Thread *thread, Call *call) {
    CallTree *tree = context;
    if (!call->untallied) {
        return;
    }
    Call *outer = call;
    while (outer->depth && !outer->mark) {
        outer--;
    }
    while (outer++ < call) {
        call_tree_enter(tree, thread, outer);
    }
    bool is_unfinished = call->outcome == CALL_UNFINISHED;
    Node *node = &tree->nodes.items[call->mark];
    add_figures(node, 1, is_unfinished ? time_less(call_duration(call), call->known_callees) : 0);
    node->unfinished += is_unfinished;
    node->errors += call_is_error(call);
}

static bool has_paths(const Run *run) {
    return run->has_paths;
}

static bool lacks_paths(const Run *run) {
    return !run->has_paths;
}

/* Returns whether that covers every run: one in format 1 can add only the events that remain. */
static bool add_whole_runs(CallTree *tree, View *view, uint32_t *node_of) {
    add_paths(tree, node_of);
    replay(view->trace, &(Scope){.takes_run = has_paths},
           &(Consumer){.leave = add_untallied, .context = tree, .last_blocks_only = true});
    view->replayed = replay(view->trace, &(Scope){.takes_run = lacks_paths},
                            &(Consumer){.enter = call_tree_enter, .leave = call_tree_leave, .context = tree});
    bool is_complete = !view->replayed.hidden_time;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        is_complete = is_complete && ((*run)->has_paths || !(*run)->events_dropped);
    }
    return is_complete;
}

static void find_paths(const CallTree *tree, uint32_t *node_of) {
    const Trace *trace = tree->view->trace;
    for (size_t i = 1; i < trace->paths.count; i++) {
        const Path *path = &trace->paths.items[i];
        bool has_parent = !path->parent || node_of[path->parent];
        node_of[i] = has_parent ? call_tree_find(tree, node_of[path->parent], path->method) : 0;
    }
}

/* What befell the calls in a path's rest is recorded with the path. */
static uint64_t own_share(const Path *path, uint64_t time) {
    return time_share(time, path->self, path->self + path->rest_self);
}

static void move_pause(CallTree *tree, uint32_t node, uint64_t time) {
    if (node && time) {
        call_tree_move(tree, node, call_tree_step(tree, node, tree->view->trace->pause), time);
    }
}

static void move_pauses(CallTree *tree, const uint32_t *node_of) {
    const Trace *trace = tree->view->trace;
    for (size_t i = 0; i < trace->paths.count; i++) {
        if (i && !node_of[i]) {
            continue;
        }
        const Path *path = &trace->paths.items[i];
        uint64_t own = own_share(path, path->paused);
        move_pause(tree, node_of[i], own);
        move_pause(tree, call_tree_find(tree, node_of[i], trace->rest), path->paused - own);
    }
}

/* Part of a call's cost lies in its own self time, and part in its caller's. */
static void assign_costs(const CallTree *tree, Deduction *deductions) {
    Costs costs = overhead_costs(tree->view->trace);
    const Node *nodes = tree->nodes.items;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const Node *node = &nodes[i];
        uint64_t for_cpu = node->cpu.calls * costs.cpu / 2;
        uint64_t outside = node->calls * time_less(costs.call, costs.call_inside) + for_cpu;
        /* Folded calls came from further down. No record counts them, but the durations tell their share. */
        const Totals *totals = &node->method->totals;
        uint64_t in_parent = node->method == tree->view->trace->rest
                                 ? 0
                                 : time_share(outside, totals->total, totals->durations);
        deductions[i].self += node->calls * costs.call_inside + for_cpu + outside - in_parent;
        deductions[node->parent].self += in_parent;
    }
}

static void assign_delays(const CallTree *tree, const uint32_t *node_of, Deduction *deductions) {
    const Trace *trace = tree->view->trace;
    for (size_t i = 1; i < trace->paths.count; i++) {
        const Path *path = &trace->paths.items[i];
        uint64_t delay = overhead_delay(path);
        /* A call that is still open has no self time in its path yet. */
        uint64_t own = path->calls ? own_share(path, delay) : delay;
        if (node_of[i]) {
            deductions[node_of[i]].delay += own;
            deductions[call_tree_find(tree, node_of[i], trace->rest)].delay += delay - own;
        }
    }
}

/* A usual probe runs, but a delayed one may also wait: for a lock, a core, a helper thread or the disk. */
static void deduct(CallTree *tree, Deduction *deductions) {
    for (size_t i = 1; i < tree->nodes.count; i++) {
        Node *node = &tree->nodes.items[i];
        /* A call keeps a nanosecond, so that no method vanishes from a flame graph. */
        uint64_t cost =
            time_min(deductions[i].self + deductions[i].delay, time_less(node->self, node->calls));
        uint64_t probes = time_share(time_min(deductions[i].self, cost), node->cpu.calls, node->calls);
        uint64_t covered = node->cpu.calls == node->calls ? cost : probes;
        uint64_t waiting = time_min(covered - time_min(probes, node->cpu.self), node->cpu.waiting_self);
        uint64_t cpu = time_min(covered - waiting, node->cpu.self);
        deductions[i] = (Deduction){cost, cost, cpu, cpu, time_less(cost, deductions[i].self)};
        node->self -= cost;
        node->total -= cost;
        node->cpu = (CpuTime){node->cpu.calls, node->cpu.total - cpu, node->cpu.self - cpu,
                              node->cpu.waiting - waiting, node->cpu.waiting_self - waiting};
    }
    for (size_t i = tree->nodes.count - 1; i > 0; i--) {
        const Node *node = &tree->nodes.items[i];
        Node *parent = &tree->nodes.items[node->parent];
        deductions[node->parent].total += deductions[i].total;
        deductions[node->parent].cpu_total += deductions[i].cpu_total;
        deductions[node->parent].delay += deductions[i].delay;
        if (node->method == tree->view->trace->pause) {
            deductions[node->parent].self += node->self;
            parent->cpu.waiting_self = time_less(parent->cpu.waiting_self, node->self);
        }
    }
}

void timed_tree_deduct_costs(CallTree *tree) {
    Deduction *deductions = memory_zeroed(tree->nodes.count, sizeof *deductions);
    assign_costs(tree, deductions);
    deduct(tree, deductions);
    free(deductions);
}

static void start_over(CallTree *tree, const View *view, const bool *roots) {
    call_tree_finish(tree);
    call_tree_init(tree, view);
    tree->roots = roots;
}

void timed_tree_build(TimedTree *timed, View *view, const bool *roots, const Consumer *observer) {
    *timed = (TimedTree){0};
    const Trace *trace = view->trace;
    CallTree *tree = &timed->tree;
    bool is_narrowed = view_is_narrowed(view);
    bool needs_events = is_narrowed || !view_has_paths(view);
    /* A recorder does not see another's calls, and with a small heap or trace it has little room for paths.
     */
    bool has_several_recorders = view_has_several_recorders(view);
    uint64_t rest = rest_of_paths(trace);
    if (needs_events || (!view_events_dropped(view) && (has_several_recorders || rest))) {
        start_over(tree, view, roots);
        timed->is_complete = add_events(tree, view, observer);
        bool is_better = has_several_recorders || observer || call_tree_rest_time(tree) < rest;
        timed->from_events = needs_events || (timed->is_complete && is_better);
    }
    uint32_t *node_of = memory_zeroed(trace->paths.count + 1, sizeof *node_of);
    if (!timed->from_events) {
        start_over(tree, view, roots);
        timed->is_complete = add_whole_runs(tree, view, node_of);
    } else if (!is_narrowed) {
        find_paths(tree, node_of);
    }
    if (view->wants_samples) {
        move_pauses(tree, node_of);
    }
    timed->deductions = memory_zeroed(tree->nodes.count, sizeof *timed->deductions);
    assign_delays(tree, node_of, timed->deductions);
    assign_costs(tree, timed->deductions);
    deduct(tree, timed->deductions);
    free(node_of);
}

void timed_tree_finish(TimedTree *timed) {
    call_tree_finish(&timed->tree);
    free(timed->deductions);
}
