#include "report/summary.h"

#include "base/hash.h"
#include "report/call_tree.h"
#include "report/units.h"

const char *const GROUPING_NAMES[] = {"method", "id", "class", "package", "layer", "endpoint", NULL};
const char *const METRIC_NAMES[] = {"total", "self", "calls", "errors",  "mean",    "p50", "p95",
                                    "p99",   "max",  "cpu",   "waiting", "charged", NULL};

#define NO_ROW SIZE_MAX

typedef struct {
    View *view;
    Summaries *summaries;
    size_t *row_of; /* by method */
    bool joins_methods;
    CallTree tree;
    uint64_t calls_seen; /* in the events, of those that the runtime's totals hold */
} Builder;

typedef struct {
    size_t row;
    UT_hash_handle hh;
} Group;

static const char *group_name(const Method *method, Grouping grouping) {
    if (grouping == GROUP_ID && *method->method_name) {
        return method->id;
    }
    if (grouping == GROUP_LAYER) {
        return method_layer(method);
    }
    if (grouping == GROUP_PACKAGE) {
        return *method->package ? method->package : "(unnamed package)";
    }
    return grouping == GROUP_CLASS ? method->class_name : method->name;
}

static void assign_rows(Builder *builder, Grouping grouping) {
    const Trace *trace = builder->view->trace;
    Group *storage = memory_zeroed(trace->methods.count, sizeof *storage);
    Group *groups = NULL;
    builder->row_of = memory_zeroed(trace->methods.count, sizeof *builder->row_of);
    for (size_t i = 0; i < trace->methods.count; i++) {
        const Method *method = trace->methods.items[i];
        const char *name = group_name(method, grouping);
        builder->row_of[i] = NO_ROW;
        if (!view_selects(builder->view, method) ||
            (grouping == GROUP_ENDPOINT && !method_has(method, TRAIT_ROOT))) {
            continue;
        }
        Group *group = NULL;
        HASH_FIND_STR(groups, name, group);
        builder->joins_methods = builder->joins_methods || group;
        if (group) {
            builder->summaries->rows.items[group->row].total_unknown = true;
        } else {
            group = &storage[i];
            group->row = builder->summaries->rows.count;
            VEC_PUSH(&builder->summaries->rows, (Summary){.name = name, .method = method});
            if (grouping != GROUP_METHOD) {
                HASH_ADD_KEYPTR(hh, groups, name, strlen(name), group);
            }
        }
        builder->row_of[i] = group->row;
    }
    HASH_CLEAR(hh, groups);
    free(storage);
}

static Summary *summary_of(const Builder *builder, const Method *method) {
    size_t row = builder->row_of[method->index];
    return row == NO_ROW ? NULL : &builder->summaries->rows.items[row];
}

static bool is_recursive(const Call *call) {
    for (const Call *outer = call - 1; outer->depth; outer--) {
        if (outer->method == call->method) {
            return true;
        }
    }
    return false;
}

static void add_untallied(void *context, const Thread *thread, Call *call) {
    (void)thread;
    Summary *summary = call->untallied ? summary_of(context, call->method) : NULL;
    if (!summary) {
        return;
    }
    Totals totals = {.calls = 1 + (uint64_t)call->stands_for, .errors = call_is_error(call)};
    if (call->outcome == CALL_UNFINISHED) {
        totals.unfinished = totals.calls;
        totals.max = call_duration(call);
        totals.total = is_recursive(call) ? 0 : totals.max;
        totals.self = time_less(totals.max, call->known_callees);
    }
    totals_add(&summary->totals, &totals);
}

static void add_runtime_totals(Builder *builder) {
    View *view = builder->view;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        Summary *summary = summary_of(builder, *method);
        if (summary) {
            totals_add(&summary->totals, &(*method)->totals);
        }
    }
    Consumer consumer = {.leave = add_untallied, .context = builder, .last_blocks_only = true};
    view->replayed = replay(view->trace, &(Scope){0}, &consumer);
}

static void enter(void *context, const Thread *thread, Call *call) {
    call_tree_enter(&((Builder *)context)->tree, thread, call);
}

static void count_paths(void *context, const Thread *thread, Call *call) {
    Builder *builder = context;
    builder->calls_seen += call->outcome != CALL_UNCOUNTED && !call->untallied;
    call_tree_leave(&builder->tree, thread, call);
}

static void count_paths_and_calls(void *context, const Thread *thread, Call *call) {
    count_paths(context, thread, call);
    Summary *summary = summary_of(context, call->method);
    if (!summary || call->outcome == CALL_UNCOUNTED) {
        return;
    }
    Totals *totals = &summary->totals;
    totals->calls++;
    totals->errors += call_is_error(call);
    totals->unfinished += call->outcome == CALL_UNFINISHED;
    totals->max = time_max(totals->max, call->outcome == CALL_ABANDONED ? 0 : call_duration(call));
    if (call_is_timed(call)) {
        totals->timed++;
        totals->durations += call_duration(call);
        histogram_add(&totals->histogram, histogram_bucket(call_duration(call)), 1);
    }
}

static void add_node(const Builder *builder, const Node *node, Summary *summary, bool outermost) {
    CpuTime cpu = node->cpu;
    summary->totals.self += node->self;
    if (outermost) {
        summary->totals.total += node->total;
        Clocks clocks = call_tree_clocks(&builder->tree, node);
        summary->has_charged |= clocks.has_charged && builder->view->wall_timed;
        summary->charged += clocks.charged;
    } else {
        cpu.total = cpu.waiting = 0;
    }
    cpu_time_add(&summary->totals.cpu, &cpu);
}

/* Replaces each row's times by the tree's, in which a call inside another of its row adds nothing to a total.
 */
static void take_times_from_tree(Builder *builder) {
    VEC_EACH(Summary, summary, &builder->summaries->rows) {
        summary->totals.total = summary->totals.self = 0;
        summary->totals.cpu = (CpuTime){0};
        summary->total_unknown = false;
    }
    CallTree *tree = &builder->tree;
    call_tree_link(tree, ORDER_BY_FIRST_CALL);
    size_t *open = memory_zeroed(builder->summaries->rows.count + 1, sizeof *open);
    const Node *nodes = tree->nodes.items;
    for (uint32_t last = 0, next; (next = call_tree_next(tree, last, true)); last = next) {
        for (; last != nodes[next].parent; last = nodes[last].parent) {
            size_t left = builder->row_of[nodes[last].method->index];
            open[left == NO_ROW ? builder->summaries->rows.count : left]--;
        }
        size_t row = builder->row_of[nodes[next].method->index];
        bool outermost = open[row == NO_ROW ? builder->summaries->rows.count : row]++ == 0;
        if (row != NO_ROW) {
            add_node(builder, &nodes[next], &builder->summaries->rows.items[row], outermost);
        }
    }
    free(open);
}

static bool has_several_recorders(const Trace *trace) {
    VEC_EACH(Run *const, run, &trace->runs) {
        if ((*run)->recorders > 1) {
            return true;
        }
    }
    return false;
}

/* Replays into the tree, if the events can still hold every call. Returns whether they do. */
static bool replay_if_complete(Builder *builder) {
    View *view = builder->view;
    if (view_events_dropped(view)) {
        return false;
    }
    uint64_t calls = 0;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        calls += (*method)->totals.calls;
    }
    bool live = false;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        live = live || (*run)->live;
    }
    Consumer consumer = {.enter = enter, .leave = count_paths, .context = builder};
    view->replayed = replay(view->trace, &(Scope){0}, &consumer);
    /* A live run's totals were read a moment after its events. */
    return builder->calls_seen == calls || (live && !view->replayed.hidden_time);
}

/* Totals tell a charged time where no listed callee can have waited. Returns whether that is every row. */
static bool charge_from_totals(Builder *builder) {
    const View *view = builder->view;
    bool listed_waited = false;
    VEC_EACH(Method *const, method, &view->trace->methods) {
        listed_waited = listed_waited || (view->wall_timed[(*method)->index] && (*method)->totals.calls);
    }
    bool all = true;
    VEC_EACH(Summary, summary, &builder->summaries->rows) {
        const CpuTime *cpu = &summary->totals.cpu;
        bool listed = view->wall_timed[summary->method->index];
        summary->charged = listed ? summary->totals.total : cpu->total;
        summary->has_charged =
            !summary->total_unknown &&
            (listed || (cpu->calls && (!listed_waited || cpu->waiting <= cpu->waiting_self)));
        all = all && (summary->has_charged || !summary->totals.calls);
    }
    return all;
}

static void build_from_totals(Builder *builder) {
    View *view = builder->view;
    add_runtime_totals(builder);
    bool several_recorders = has_several_recorders(view->trace);
    if (!builder->joins_methods && !several_recorders && !view->wall_timed) {
        return;
    }
    if (replay_if_complete(builder)) {
        take_times_from_tree(builder);
        return;
    }
    if (builder->joins_methods) {
        view_note(view,
                  "a group's total needs every event, and some calls left none; its other columns are exact");
    }
    if (several_recorders) {
        view_note(view,
                  "this JVM ran copies of the runtime that could not see each other, so a self time includes "
                  "the callees that another copy traced; 'prftrace tree' has them right");
    }
    if (view->wall_timed && !charge_from_totals(builder)) {
        view_note(view, "a caller's charged time needs every event, and some calls left none; add --from 0 "
                        "to report on the "
                        "events that remain");
    }
}

void summaries_build(Summaries *summaries, View *view, Grouping grouping) {
    *summaries = (Summaries){0};
    Builder builder = {.view = view, .summaries = summaries};
    assign_rows(&builder, grouping);
    call_tree_init(&builder.tree, view);
    if (view_is_narrowed(view)) {
        view_note(
            view,
            "with a thread or a period, the figures come from the events and not from the run's totals");
        view_replay(view, &(Consumer){.enter = enter, .leave = count_paths_and_calls, .context = &builder});
        take_times_from_tree(&builder);
    } else {
        build_from_totals(&builder);
    }
    size_t kept = 0;
    VEC_EACH(Summary, summary, &summaries->rows) {
        /* Sampling may miss the outermost calls of a recursion. */
        summary->totals.total =
            time_max(summary->totals.total, summary->totals.estimated ? summary->totals.self : 0);
        if (summary->totals.calls || summary->totals.total) {
            summaries->rows.items[kept++] = *summary;
        } else {
            totals_finish(&summary->totals);
        }
    }
    summaries->rows.count = kept;
    call_tree_finish(&builder.tree);
    free(builder.row_of);
}

void summaries_finish(Summaries *summaries) {
    VEC_EACH(Summary, summary, &summaries->rows) {
        totals_finish(&summary->totals);
    }
    VEC_FINISH(&summaries->rows);
}

bool summary_value(const Summary *summary, Metric metric, uint64_t *value) {
    const Totals *totals = &summary->totals;
    if (metric == METRIC_P50 || metric == METRIC_P95 || metric == METRIC_P99) {
        return totals_percentile(totals, metric == METRIC_P50 ? 50 : metric == METRIC_P95 ? 95 : 99, value);
    }
    bool cpu_known = totals->cpu.calls && !summary->total_unknown;
    const struct {
        uint64_t value;
        bool known;
    } values[METRIC_COUNT] = {
        [METRIC_TOTAL] = {totals->total, !summary->total_unknown},
        [METRIC_SELF] = {totals->self, true},
        [METRIC_CALLS] = {totals->calls, true},
        [METRIC_ERRORS] = {totals->errors, true},
        [METRIC_MEAN] = {totals->timed ? totals->durations / totals->timed : 0, totals->timed != 0},
        [METRIC_MAX] = {totals->max, true},
        [METRIC_CPU] = {totals->cpu.total, cpu_known},
        [METRIC_WAITING] = {totals->cpu.waiting, cpu_known},
        [METRIC_CHARGED] = {summary->charged, summary->has_charged},
    };
    *value = values[metric].value;
    return values[metric].known;
}
