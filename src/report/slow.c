/* One replay finds the calls, and a second builds their trees. Both read the blocks that slow calls have
 * kept. To bound the memory, the calls are found a page at a time, and a page's trees are built in batches.
 */
#include "report/slow.h"

#include "report/call_samples.h"
#include "report/longest.h"
#include "report/request_parts.h"
#include "report/units.h"
#include "trace/kept_calls.h"

#include <inttypes.h>

/* All trees together have this many nodes, unless that leaves each with fewer than the second. */
enum { MOST_NODES = 200000, FEWEST_NODES_EACH = 2000 };
/* The trees of the smallest batch always fit in MOST_NODES. */
enum { PAGE_CALLS = 1 << 16, SMALLEST_BATCH = MOST_NODES / FEWEST_NODES_EACH };

static const Column COLUMNS[] = {
    {"rank", NULL, CELL_COUNT, 0},
    {"start", NULL, CELL_TEXT, 0},
    {"duration_ns", NULL, CELL_TIME, 0},
    {"whole", NULL, CELL_TEXT, 0},
    {"thread", NULL, CELL_TEXT, 0},
    {"exception", NULL, CELL_TEXT, 0},
    {"path", NULL, CELL_TEXT, 0},
    {"status", NULL, CELL_COUNT, 0},
    {"trace_id", NULL, CELL_TEXT, 0},
    {"total_ns", "TOTAL", CELL_TIME, 0},
    {"self_ns", "SELF", CELL_TIME, 0},
    {"cpu_ns", "CPU", CELL_TIME, COLUMN_CPU},
    {"waiting_ns", "WAITING", CELL_TIME, COLUMN_CPU},
    {"charged_ns", "CHARGED", CELL_TIME, COLUMN_CHARGED},
    {"calls", NULL, CELL_COUNT, 0},
    {"errors", "ERRORS", CELL_COUNT, COLUMN_OPTIONAL},
    {"unfinished", NULL, CELL_COUNT, 0},
    EVIDENCE_COLUMNS,
    {"depth", NULL, CELL_COUNT, 0},
    {"id", NULL, CELL_TEXT, 0},
    {"method", "METHOD", CELL_TREE, 0},
};

typedef struct {
    const LongCall *call;
    CallTree tree;
    RequestParts parts;
    const char **own_states; /* by node: of the samples that ended in it, or NULL */
    uint64_t seen;           /* how much of its duration the events cover */
} Chosen;

/* What the events tell of a kept call. */
typedef struct {
    const char *thread_name; /* NULL if they have nothing of it */
    bool is_settled;         /* they have its end, or it lies inside a call that is wanted instead */
} Sighting;

typedef struct {
    View *view;
    Longest longest;
    Sighting **sightings; /* by run and kept call */
    CallSamples samples;
    Chosen *chosen; /* the page's calls, longest first */
    Chosen **by_start, **by_request;
    size_t room;        /* of each tree */
    size_t first, last; /* the batch: these calls of the page have trees, without the last */
    size_t nodes;       /* in the batch's trees */
    size_t batch_size;  /* to try next */
    size_t written;
    uint64_t pruned, calls, cpu_calls;
    uint64_t sample_blocks_damaged;
} Slow;

static bool is_in_batch(const Slow *slow, size_t index) {
    return index >= slow->first && index < slow->last;
}

static bool is_overfull(const Slow *slow) {
    return slow->nodes > MOST_NODES && slow->last - slow->first > SMALLEST_BATCH;
}

/* Where there are requests, they are what the user means. */
static bool is_wanted(const View *view, const Call *call) {
    return view->has_requests && !view->selected ? call_is_request(call) : view_selects(view, call->method);
}

static void mark_selected(void *context, const Thread *thread, Call *call) {
    (void)thread;
    const Slow *slow = context;
    call->mark = call[-1].mark || is_wanted(slow->view, call);
}

/* For a kept call whose end the events lack. */
static void offer_kept(Slow *slow, const Thread *thread, const KeptCall *kept) {
    const View *view = slow->view;
    uint64_t end = kept->start + kept->duration;
    Call call = {.method = kept->method,
                 .depth = 1,
                 .owns_request = kept->request != 0,
                 .request = &(Request){.number = kept->request},
                 .start = kept->start,
                 .end = end};
    if (is_wanted(view, &call) && end >= view->from && (!view->to || kept->start <= view->to)) {
        longest_offer(&slow->longest, thread, &call);
    }
}

static void offer_outermost(void *context, const Thread *thread, Call *call) {
    Slow *slow = context;
    if (!call->mark) {
        return;
    }
    if (!call[-1].mark) {
        longest_offer(&slow->longest, thread, call);
    }
    const Run *run = thread->run;
    const KeptCall *kept = call->depth == 1 || call->owns_request || !call[-1].mark
                               ? kept_calls_find(run, thread->id, call->method, call->start)
                               : NULL;
    Sighting *sighting = kept ? &slow->sightings[run->index][kept - run->kept_calls.items] : NULL;
    if (sighting) {
        sighting->is_settled |= call[-1].mark || call->outcome != CALL_UNCOUNTED;
        sighting->thread_name = arena_string(&slow->view->arena, span_of(thread->name));
    }
}

static void find_calls(Slow *slow) {
    View *view = slow->view;
    const Trace *trace = view->trace;
    slow->sightings = ARENA_NEW(&view->arena, Sighting *, trace->runs.count);
    for (size_t i = 0; i < trace->runs.count; i++) {
        slow->sightings[i] = ARENA_NEW(&view->arena, Sighting, trace->runs.items[i]->kept_calls.count);
    }
    view_replay(
        view,
        &(Consumer){.enter = mark_selected, .leave = offer_outermost, .context = slow, .reads_kept = true});
    VEC_EACH(Run *const, each, &trace->runs) {
        const Run *run = *each;
        for (size_t i = 0; i < run->kept_calls.count; i++) {
            const Sighting *sighting = &slow->sightings[run->index][i];
            const KeptCall *kept = &run->kept_calls.items[i];
            Thread thread = {.run = run,
                             .id = kept->thread_id,
                             .name = sighting->thread_name ? sighting->thread_name : "?"};
            if (!sighting->is_settled && (sighting->thread_name || !view->thread)) {
                offer_kept(slow, &thread, kept);
            }
        }
        if (run->events_dropped && run->kept_calls.count) {
            view_note(view, "where events were dropped, only the slowest calls of each endpoint or outermost "
                            "method were kept, with some that ran beside them");
        }
    }
    longest_sort(&slow->longest);
}

static int compare_starts(const void *left, const void *right) {
    const LongCall *a = (*(Chosen *const *)left)->call;
    const LongCall *b = (*(Chosen *const *)right)->call;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->thread.id > b->thread.id) - (a->thread.id < b->thread.id);
}

static Chosen *find_chosen(const Slow *slow, const Thread *thread, const Call *call) {
    Chosen *wanted = &(Chosen){.call = &(LongCall){.thread = *thread, .start = call->start}};
    Chosen **found =
        bsearch(&wanted, slow->by_start, slow->longest.calls.count, sizeof wanted, compare_starts);
    return found && (*found)->call->method == call->method && (*found)->call->thread.run == thread->run
               ? *found
               : NULL;
}

static int compare_requests(const void *left, const void *right) {
    uint64_t a = (*(Chosen *const *)left)->call->request;
    uint64_t b = (*(Chosen *const *)right)->call->request;
    return (a > b) - (a < b);
}

static Chosen *find_request(const Slow *slow, uint64_t number) {
    Chosen *wanted = &(Chosen){.call = &(LongCall){.request = number}};
    Chosen **found =
        bsearch(&wanted, slow->by_request, slow->longest.calls.count, sizeof wanted, compare_requests);
    return found ? *found : NULL;
}

/* A mark holds the chosen call's rank above, and the node in its tree below. A task on another thread hangs
 * under its request's root. */
static void enter_chosen(void *context, const Thread *thread, Call *call) {
    Slow *slow = context;
    if (is_overfull(slow)) {
        return;
    }
    uint32_t parent = (uint32_t)call[-1].mark;
    Chosen *chosen = parent ? &slow->chosen[call[-1].mark >> 32] : NULL;
    if (call_is_task(call) && !(chosen && chosen->call->request == call->request->number)) {
        Chosen *owner = find_request(slow, call->request->number);
        parent = owner ? ROOT_NODE : parent;
        chosen = owner ? owner : chosen;
    }
    /* A container's task for one request may go on to serve the next. */
    if (call_is_request(call) && !slow->view->selected) {
        chosen = NULL;
        parent = 0;
    }
    if (!chosen && is_wanted(slow->view, call)) {
        chosen = find_chosen(slow, thread, call);
    }
    if (!chosen) {
        return;
    }
    /* A call of another batch is marked too, so that no tree of this one takes its callees. */
    size_t index = (size_t)(chosen - slow->chosen);
    size_t nodes = chosen->tree.nodes.count;
    uint32_t node =
        is_in_batch(slow, index) ? call_tree_child(&chosen->tree, parent, call->method) : ROOT_NODE;
    slow->nodes += chosen->tree.nodes.count - nodes;
    call->mark = (uint64_t)index << 32 | node;
}

static void leave_chosen(void *context, const Thread *thread, Call *call) {
    Slow *slow = context;
    if (call->mark && is_in_batch(slow, call->mark >> 32)) {
        Chosen *chosen = &slow->chosen[call->mark >> 32];
        call_tree_count(&chosen->tree, (uint32_t)call->mark, call);
        request_parts_note(&chosen->parts, slow->view, thread, call, (uint32_t)call->mark);
        bool begins_stack = !call[-1].mark || call[-1].mark >> 32 != call->mark >> 32;
        chosen->seen += begins_stack && (uint32_t)call->mark == ROOT_NODE ? call->total : 0;
        call_samples_note(&slow->samples, &chosen->tree, thread, call, begins_stack);
    }
}

static void index_page(Slow *slow) {
    size_t count = slow->longest.calls.count;
    slow->chosen = memory_zeroed(count + 1, sizeof *slow->chosen);
    slow->by_start = memory_zeroed(count + 1, sizeof *slow->by_start);
    slow->by_request = memory_zeroed(count + 1, sizeof *slow->by_request);
    for (size_t i = 0; i < count; i++) {
        slow->chosen[i].call = &slow->longest.calls.items[i];
        slow->by_start[i] = slow->by_request[i] = &slow->chosen[i];
    }
    qsort(slow->by_start, count, sizeof *slow->by_start, compare_starts);
    qsort(slow->by_request, count, sizeof *slow->by_request, compare_requests);
}

static void forget_tree(Chosen *chosen) {
    call_tree_finish(&chosen->tree);
    free(chosen->own_states);
    request_parts_finish(&chosen->parts);
    *chosen = (Chosen){.call = chosen->call};
}

/* Returns false, and leaves no tree, if the batch has too many nodes. */
static bool build_trees(Slow *slow) {
    call_samples_init(&slow->samples, slow->view);
    slow->nodes = slow->last - slow->first;
    for (size_t i = slow->first; i < slow->last; i++) {
        const LongCall *call = slow->chosen[i].call;
        CallTree *tree = &slow->chosen[i].tree;
        call_tree_init(tree, slow->view);
        tree->room = time_min(tree->room, slow->room);
        call_tree_child(tree, 0, call->method);
        call_samples_expect(&slow->samples, call->thread.run, call->start);
    }
    /* A chosen call is shown whole, whatever the period and the threads that it was chosen by. */
    replay(slow->view->trace, &(Scope){0},
           &(Consumer){.enter = enter_chosen,
                       .leave = leave_chosen,
                       .context = slow,
                       .in_time_order = slow->view->has_requests,
                       .reads_kept = true});
    if (is_overfull(slow)) {
        call_samples_discard(&slow->samples);
        for (size_t i = slow->first; i < slow->last; i++) {
            forget_tree(&slow->chosen[i]);
        }
        return false;
    }
    for (size_t i = slow->first; i < slow->last; i++) {
        Node *root = &slow->chosen[i].tree.nodes.items[ROOT_NODE];
        root->calls = time_max(root->calls, 1); /* The events may lack its end. */
        request_parts_deduct_costs(&slow->chosen[i].tree);
    }
    /* Batches read the same blocks again, so their counts of damage do not add up. */
    uint64_t *damaged = &slow->view->replayed.blocks_damaged;
    uint64_t of_events = *damaged;
    call_samples_finish(&slow->samples);
    slow->sample_blocks_damaged = time_max(slow->sample_blocks_damaged, *damaged - of_events);
    *damaged = of_events;
    return true;
}

static bool is_whole(const Chosen *chosen) {
    const LongCall *call = chosen->call;
    const Run *run = call->thread.run;
    if (!run->events_dropped || (chosen->seen >= call->duration && call->start > run->dropped_until)) {
        return true;
    }
    const KeptCall *kept = kept_calls_find(run, call->thread.id, call->method, call->start);
    return chosen->seen >= call->duration && kept && !kept->is_cut;
}

static json_t *heading(const Chosen *chosen, size_t rank) {
    const LongCall *call = chosen->call;
    Buffer text = {0};
    buffer_printf(&text, "#%zu  %s  at %s  on %s (thread %" PRId64 ")", rank,
                  units_duration(call->duration).text, units_moment(call->start).text, call->thread.name,
                  call->thread.id);
    if (call->failure) {
        buffer_printf(&text, ", threw %s", call->failure->exception);
    }
    buffer_text(&text, call->outcome == CALL_UNFINISHED ? ", unfinished" : "");
    if (chosen->seen < call->duration && call->thread.run->events_dropped) {
        buffer_printf(&text, "; events remain for %s of it",
                      chosen->seen ? units_duration(chosen->seen).text : "none");
    } else if (!is_whole(chosen)) {
        buffer_text(&text, "; some of its tasks or samples may be gone");
    }
    json_t *value = json_pack("[s]", buffer_string(&text));
    buffer_finish(&text);
    return value;
}

static void set_suffix(json_t *row, const Node *node, const char *thread, const char *state) {
    Buffer text = {0};
    if (node->calls > 1) {
        buffer_printf(&text, " x%s%s", node->method->muted ? ">=" : "", units_count(node->calls).text);
    }
    if (thread) {
        buffer_printf(&text, "  on %s", thread);
    }
    if (state) {
        buffer_printf(&text, "  [%s]", state);
    }
    if (text.size) {
        row_set_text(row, "suffix", buffer_string(&text));
    }
    buffer_finish(&text);
}

/* Linking adds the callees' samples to each node's own. */
static void link_tree(Chosen *chosen, View *view, bool shortens_frames) {
    CallTree *tree = &chosen->tree;
    chosen->own_states = memory_zeroed(tree->nodes.count, sizeof *chosen->own_states);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        chosen->own_states[i] = sampled_state(&tree->nodes.items[i].sampled);
    }
    request_parts_link(tree);
    call_tree_explain_rest(tree, view);
    if (shortens_frames) {
        tree_shorten_frames(tree, view);
    }
}

static void add_rows(Table *table, Chosen *chosen, size_t rank, Pruning pruning, uint64_t *pruned) {
    const LongCall *call = chosen->call;
    for (uint32_t index = 0; (index = tree_next_shown(&chosen->tree, index, pruning, pruned));) {
        const Node *node = &chosen->tree.nodes.items[index];
        json_t *row = call_tree_row(&chosen->tree, node);
        row_set_number(row, "rank", rank);
        const char *thread =
            method_has(node->method, TRAIT_TASK) ? request_parts_thread(&chosen->parts, index) : NULL;
        if (output_is_for_people(table->output)) {
            tree_annotate_frame(row, node);
        }
        /* Where frames explain most of a self time, the state stands beside those. */
        set_suffix(row, node, thread, node->self >= node->in_frames ? chosen->own_states[index] : NULL);
        if (thread) {
            row_set_text(row, "thread", thread);
        }
        if (!node->parent) {
            json_object_set_new(row, "heading", heading(chosen, rank));
            json_object_set_new(row, "whole", json_boolean(is_whole(chosen)));
            row_set_text(row, "start", units_utc(call->start).text);
            row_set_number(row, "duration_ns", call->duration);
            row_set_text(row, "thread", call->thread.name);
            row_set_number(row, "thread_id", (uint64_t)call->thread.id);
            row_set_text(row, "exception", call->failure ? call->failure->exception : NULL);
            request_parts_describe(&chosen->parts, &chosen->tree, row);
        }
        table_add(table, row);
    }
}

/* Returns how many nodes its trees had, with those of the samples. */
static size_t write_batch(Slow *slow, Table *table, Pruning pruning) {
    size_t nodes = 0;
    for (Chosen *chosen = slow->chosen + slow->first; chosen < slow->chosen + slow->last; chosen++) {
        link_tree(chosen, slow->view, output_is_for_people(table->output) && pruning.percent > 0);
        add_rows(table, chosen, ++slow->written, pruning, &slow->pruned);
        VEC_EACH(const Node, node, &chosen->tree.nodes) {
            slow->calls += node->calls;
            slow->cpu_calls += node->cpu.calls;
        }
        nodes += chosen->tree.nodes.count;
        forget_tree(chosen);
    }
    return nodes;
}

/* A batch aims at three quarters of the room, judging by the trees before it. Those were longer, and so
 * mostly larger. */
static void write_page(Slow *slow, Table *table, Pruning pruning) {
    index_page(slow);
    for (slow->first = 0; slow->first < slow->longest.calls.count;) {
        size_t count =
            time_min(time_max(slow->batch_size, SMALLEST_BATCH), slow->longest.calls.count - slow->first);
        slow->last = slow->first + count;
        if (build_trees(slow)) {
            uint64_t nodes = time_max(write_batch(slow, table, pruning), 1);
            slow->batch_size = (size_t)((uint64_t)count * (MOST_NODES * 3 / 4) / nodes);
            slow->first = slow->last;
        } else {
            slow->batch_size = count / 4;
        }
    }
    free(slow->chosen);
    free(slow->by_start);
    free(slow->by_request);
}

void slow_write(View *view, size_t limit, Pruning pruning, Output output) {
    Slow slow = {.view = view};
    Table table;
    table_begin(&table, view, output, "calls", COLUMNS, COUNT_OF(COLUMNS));
    uint64_t wanted = limit ? limit : UINT64_MAX;
    LongCall previous;
    for (bool more = true; more;) {
        slow.longest = (Longest){.limit = time_min(wanted - slow.written, PAGE_CALLS),
                                 .after = slow.written ? &previous : NULL};
        find_calls(&slow);
        if (slow.longest.calls.count) {
            wanted = slow.written ? wanted : time_min(wanted, slow.longest.offered);
            slow.room = time_max(MOST_NODES / wanted, FEWEST_NODES_EACH);
            write_page(&slow, &table, pruning);
            previous = slow.longest.calls.items[slow.longest.calls.count - 1];
        }
        more = slow.longest.calls.count && slow.written < wanted;
        longest_finish(&slow.longest);
    }
    view->replayed.blocks_damaged += slow.sample_blocks_damaged;
    if (slow.longest.offered == 0) {
        view_note(view, "there are no calls to show");
    } else if (slow.longest.offered == 1 && !view->selected && !view->has_requests) {
        view_note(view, "all calls are inside this one; --method NAME shows the slowest calls of a method");
    }
    view_explain_muting(view);
    view_explain_cpu(view, slow.calls, slow.cpu_calls);
    view_explain_overhead(view);
    tree_explain_pruning(view, pruning, slow.pruned);
    table_end(&table);
}
