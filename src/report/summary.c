/* Each method gets a summary of its own first, in which a call inside another of its row adds nothing to a
 * total. A row is then the sum of its methods. */
#include "report/summary.h"

#include "base/hash.h"
#include "report/summary_samples.h"
#include "report/timed_tree.h"

const char *const GROUPING_NAMES[] = {"method", "id", "class", "package", "layer", "endpoint", NULL};
const char *const METRIC_NAMES[] = {"total", "self", "calls", "errors",  "mean",    "p50", "p95",
                                    "p99",   "max",  "cpu",   "waiting", "charged", NULL};

typedef struct {
    View *view;
    size_t count; /* of methods, by which all arrays go */
    Summary *methods;
    size_t *row_of; /* the first method of its row */
    bool *is_joined;
    size_t *open; /* calls of that row */
    bool joins_methods;
} Builder;

typedef struct {
    size_t row;
    UT_hash_handle hh;
} Group;

/* NULL if the method has no row. */
static const char *row_name(const View *view, const Method *method, Grouping grouping) {
    if (!view_selects(view, method) || (method->is_frame && !view->selected) || method == view->trace->rest ||
        (method == view->trace->hidden && !view_is_narrowed(view)) ||
        (grouping == GROUP_ENDPOINT && !method_has(method, TRAIT_ROOT))) {
        return NULL;
    }
    if (grouping == GROUP_ID && *method->method_name) {
        return method->id;
    }
    if (grouping == GROUP_LAYER && method != view->trace->pause) {
        return method_layer(method);
    }
    if (grouping == GROUP_PACKAGE) {
        return *method->package ? method->package : "(unnamed package)";
    }
    return grouping == GROUP_CLASS ? method->class_name : method->name;
}

static void assign_rows(Builder *builder, Grouping grouping) {
    const View *view = builder->view;
    Group *storage = memory_zeroed(builder->count, sizeof *storage);
    Group *groups = NULL;
    for (size_t i = 0; i < builder->count; i++) {
        const Method *method = view->trace->methods.items[i];
        const char *name = row_name(view, method, grouping);
        builder->methods[i] =
            (Summary){.name = name,
                      .method = method,
                      .muted = method->muted,
                      .uncounted = view_is_narrowed(view) ? method->muted : method->uncounted,
                      .listed = view_is_wall_timed(view, method)};
        Group *group = NULL;
        if (name && grouping != GROUP_METHOD) {
            HASH_FIND_STR(groups, name, group);
            if (group) {
                builder->joins_methods = builder->is_joined[group->row] = builder->is_joined[i] = true;
            } else {
                storage[i].row = i;
                HASH_ADD_KEYPTR(hh, groups, name, strlen(name), &storage[i]);
            }
        }
        builder->row_of[i] = group ? group->row : i;
    }
    HASH_CLEAR(hh, groups);
    free(storage);
}

/* With `row_of`, whether it is inside a call of its row. Without, of its method. */
static bool is_nested(const Call *call, const size_t *row_of) {
    for (const Call *outer = call - 1; outer->depth; outer--) {
        if (row_of ? row_of[outer->method->index] == row_of[call->method->index]
                   : outer->method == call->method) {
            return true;
        }
    }
    return false;
}

static void add_untallied(void *context, const Thread *thread, Call *call) {
    (void)thread;
    if (!call->untallied) {
        return;
    }
    Totals totals = {.calls = 1 + (uint64_t)call->stands_for, .errors = call_is_error(call)};
    if (call->outcome == CALL_UNFINISHED) {
        totals.unfinished = totals.calls;
        totals.max = call_duration(call);
        totals.total = is_nested(call, NULL) ? 0 : totals.max;
        totals.self = time_less(totals.max, call->known_callees);
    }
    totals_add(&((Builder *)context)->methods[call->method->index].totals, &totals);
}

/* Where the events have told the times, they stay: they know of groups, and of other recorders. */
static void take_runtime_totals(Builder *builder, bool keeps_times) {
    View *view = builder->view;
    Totals *by_events = memory_zeroed(builder->count, sizeof *by_events);
    for (size_t i = 0; i < builder->count; i++) {
        by_events[i] = builder->methods[i].totals;
        builder->methods[i].totals = (Totals){0};
        totals_add(&builder->methods[i].totals, &builder->methods[i].method->totals);
    }
    Consumer consumer = {.leave = add_untallied, .context = builder, .last_blocks_only = true};
    ReplaySummary replayed = replay(view->trace, &(Scope){0}, &consumer);
    view->replayed.blocks_damaged = time_max(view->replayed.blocks_damaged, replayed.blocks_damaged);
    for (size_t i = 0; i < builder->count; i++) {
        if (keeps_times) {
            Totals *totals = &builder->methods[i].totals;
            totals->total = by_events[i].total;
            totals->self = by_events[i].self;
            totals->cpu = by_events[i].cpu;
        }
        totals_finish(&by_events[i]);
    }
    free(by_events);
}

static void open_call(void *context, const Thread *thread, Call *call) {
    (void)thread;
    Builder *builder = context;
    builder->open[builder->row_of[call->method->index]]++;
}

static void count_call(void *context, const Thread *thread, Call *call) {
    (void)thread;
    Builder *builder = context;
    /* The count spares most calls the search. It is not enough, as threads may be replayed side by side. */
    bool nested = --builder->open[builder->row_of[call->method->index]] && is_nested(call, builder->row_of);
    Totals *totals = &builder->methods[call->method->index].totals;
    totals->total += nested ? 0 : call->total;
    totals->self += call->self;
    if (call->has_cpu) {
        cpu_time_add(&totals->cpu,
                     &(CpuTime){1, nested ? 0 : call->cpu, call->cpu_self,
                                nested ? 0 : call->total - call->cpu, call->self - call->cpu_self});
    }
    if (call->outcome == CALL_UNCOUNTED) {
        return;
    }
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

/* What the tree says about a method. */
typedef struct {
    uint64_t total, cpu, waiting; /* of its nodes that are under no other of its row */
    Deduction in_row;             /* from those times, and from all its self times */
    uint64_t deducted, delay;     /* from its total as a method */
} Nesting;

static void add_node(Builder *builder, const TimedTree *timed, uint32_t index, Nesting *nesting) {
    const Node *node = &timed->tree.nodes.items[index];
    const Deduction *deduction = &timed->deductions[index];
    nesting->in_row.self += deduction->self;
    nesting->in_row.cpu_self += deduction->cpu_self;
    nesting->deducted += node->repeat ? 0 : deduction->total;
    nesting->delay += node->repeat ? 0 : deduction->delay;
    if (builder->open[builder->row_of[node->method->index]]++ == 0) {
        nesting->total += node->total;
        nesting->cpu += node->cpu.total;
        nesting->waiting += node->cpu.waiting;
        nesting->in_row.total += deduction->total;
        nesting->in_row.cpu_total += deduction->cpu_total;
        builder->methods[node->method->index].charged_waiting += node->charged_waiting;
    }
}

/* The longest call keeps its measured duration, as far as the total allows. */
static void deduct(Summary *summary, const Nesting *nesting) {
    Totals *totals = &summary->totals;
    const Deduction *less = &nesting->in_row;
    uint64_t total = time_max(totals->total, nesting->deducted);
    summary->deducted =
        time_share(nesting->deducted, totals->durations, total) +
        (total ? time_share(time_less(totals->durations, total), nesting->deducted, total) : 0);
    totals->durations = time_less(totals->durations, summary->deducted);
    summary->deducted -=
        nesting->delay ? time_share(summary->deducted, nesting->delay, nesting->deducted) : 0;
    totals->max = time_min(totals->max, time_max(totals->max, total) - nesting->deducted);
    totals->total = time_less(totals->total, less->total);
    totals->self = time_less(totals->self, less->self);
    CpuTime *cpu = &totals->cpu;
    *cpu = (CpuTime){cpu->calls, time_less(cpu->total, less->cpu_total), time_less(cpu->self, less->cpu_self),
                     time_less(cpu->waiting, less->total - less->cpu_total),
                     time_less(cpu->waiting_self, less->self - less->cpu_self)};
    /* What the waiting could not give up was CPU time. */
    cpu->total = time_min(cpu->total, time_less(totals->total, cpu->waiting));
    cpu->self = time_min(cpu->self, time_less(totals->self, cpu->waiting_self));
}

/* Returns whether some calls found no room in the tree. */
static bool apply_tree(Builder *builder, TimedTree *timed) {
    const Trace *trace = builder->view->trace;
    CallTree *tree = &timed->tree;
    call_tree_link(tree, ORDER_BY_FIRST_CALL);
    Nesting *nestings = memory_zeroed(builder->count, sizeof *nestings);
    const Node *nodes = tree->nodes.items;
    for (uint32_t last = 0, next; (next = call_tree_next(tree, last, true)); last = next) {
        for (; last != nodes[next].parent; last = nodes[last].parent) {
            builder->open[builder->row_of[nodes[last].method->index]]--;
        }
        add_node(builder, timed, next, &nestings[nodes[next].method->index]);
    }
    for (size_t i = 0; i < builder->count; i++) {
        Totals *totals = &builder->methods[i].totals;
        deduct(&builder->methods[i], &nestings[i]);
        if (builder->is_joined[i] && !timed->from_events) {
            totals->total = nestings[i].total;
            totals->cpu.total = nestings[i].cpu;
            totals->cpu.waiting = nestings[i].waiting;
        }
    }
    const size_t without_calls[] = {trace->pause->index, trace->hidden->index};
    for (size_t i = 0; i < COUNT_OF(without_calls); i++) {
        Totals *totals = &builder->methods[without_calls[i]].totals;
        totals->total = totals->self = nestings[without_calls[i]].total;
    }
    bool is_capped = nestings[trace->rest->index].total != 0;
    free(nestings);
    return is_capped;
}

/* Without the tree, totals still tell a charged time where no listed callee can have waited. */
static void mark_gaps(Builder *builder, const TimedTree *timed, bool is_capped) {
    bool listed_waited = false;
    for (size_t i = 0; i < builder->count; i++) {
        listed_waited = listed_waited || (builder->methods[i].listed && builder->methods[i].totals.calls);
    }
    bool is_known = timed->is_complete || view_is_narrowed(builder->view);
    bool lacks_charged = false;
    for (size_t i = 0; i < builder->count; i++) {
        Summary *summary = &builder->methods[i];
        const CpuTime *cpu = &summary->totals.cpu;
        bool callees_matter = listed_waited && !summary->listed && cpu->waiting > cpu->waiting_self;
        summary->total_unknown = builder->is_joined[i] && !is_known;
        summary->total_partial = builder->is_joined[i] && is_capped && !timed->from_events;
        summary->charged_unknown = callees_matter && !is_known;
        summary->charged_partial = callees_matter && is_capped;
        lacks_charged = lacks_charged || summary->charged_unknown;
    }
    if (builder->joins_methods && !is_known) {
        view_note(builder->view, "in trace format 1 a group's total needs every event, and some calls left "
                                 "none; its other columns are exact");
    }
    if (lacks_charged) {
        view_note(builder->view, "in trace format 1 a caller's charged time needs every event, and some "
                                 "calls left none; add --from 0 to report on the events that remain");
    }
}

static void summarize_methods(Builder *builder) {
    View *view = builder->view;
    bool is_narrowed = view_is_narrowed(view);
    bool needs_nesting = builder->joins_methods || view->wall_timed || view_has_several_recorders(view);
    bool has_tree = is_narrowed || view_has_paths(view) || (needs_nesting && !view_events_dropped(view));
    TimedTree timed = {0};
    if (has_tree) {
        timed_tree_build(&timed, view, NULL,
                         &(Consumer){.enter = open_call, .leave = count_call, .context = builder});
    }
    if (is_narrowed) {
        view->reads_events = true;
        view_note(
            view,
            "with a thread or a period, the figures come from the events and not from the run's totals");
    } else if (timed.from_events && timed.is_complete) {
        take_runtime_totals(builder, true);
    } else {
        take_runtime_totals(builder, false);
        view_explain_recorders(view);
    }
    mark_gaps(builder, &timed, has_tree && apply_tree(builder, &timed));
    timed_tree_finish(&timed);
    if (view->has_samples) {
        summary_samples_add(builder->methods, builder->row_of, view);
    }
}

static void join(Summary *row, const Summary *method) {
    totals_add(&row->totals, &method->totals);
    sampled_add(&row->sampled, &method->sampled);
    row->deducted += method->deducted;
    row->idle += method->idle;
    row->charged_waiting += method->charged_waiting;
    row->total_samples += method->total_samples;
    row->self_samples += method->self_samples;
    row->muted |= method->muted;
    row->uncounted |= method->uncounted;
    row->listed &= method->listed;
    row->charged_partial |= method->charged_partial;
    row->charged_unknown |= method->charged_unknown;
}

void summaries_build(Summaries *summaries, View *view, Grouping grouping) {
    *summaries = (Summaries){0};
    size_t count = view->trace->methods.count;
    Builder builder = {.view = view,
                       .count = count,
                       .methods = memory_zeroed(count, sizeof(Summary)),
                       .row_of = memory_zeroed(count, sizeof(size_t)),
                       .is_joined = memory_zeroed(count, sizeof(bool)),
                       .open = memory_zeroed(count, sizeof(size_t))};
    assign_rows(&builder, grouping);
    summarize_methods(&builder);
    for (size_t i = 0; i < count; i++) {
        if (builder.row_of[i] != i) {
            join(&builder.methods[builder.row_of[i]], &builder.methods[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        Summary *row = &builder.methods[i];
        /* Format 1 may have missed a recursion's outermost calls, and a tree those in its rest. */
        row->totals.total =
            time_max(row->totals.total, row->totals.estimated || row->total_partial ? row->totals.self : 0);
        if (row->name && builder.row_of[i] == i && (row->totals.calls || row->totals.total)) {
            VEC_PUSH(&summaries->rows, *row);
        } else {
            totals_finish(&row->totals);
        }
    }
    free(builder.methods);
    free(builder.row_of);
    free(builder.is_joined);
    free(builder.open);
}

void summaries_finish(Summaries *summaries) {
    VEC_EACH(Summary, summary, &summaries->rows) {
        totals_finish(&summary->totals);
    }
    VEC_FINISH(&summaries->rows);
}
