/* One replay finds the calls, and a second builds their trees. */
#include "report/slow.h"

#include "report/longest.h"
#include "report/request_parts.h"
#include "report/units.h"

#include <inttypes.h>

static const Column COLUMNS[] = {
    {"rank", NULL, CELL_COUNT, 0},
    {"start", NULL, CELL_TEXT, 0},
    {"duration_ns", NULL, CELL_TIME, 0},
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
    {"depth", NULL, CELL_COUNT, 0},
    {"id", NULL, CELL_TEXT, 0},
    {"method", "METHOD", CELL_TREE, 0},
};

typedef struct {
    const LongCall *call;
    CallTree tree;
    RequestParts parts;
} Chosen;

typedef struct {
    View *view;
    Longest longest;
    Chosen *chosen; /* longest first */
    Chosen **by_start, **by_request;
} Slow;

/* Where there are requests, they are what the user means. */
static bool is_wanted(const View *view, const Call *call) {
    return view->has_requests && !view->selected ? call_is_request(call) : view_selects(view, call->method);
}

static void mark_selected(void *context, const Thread *thread, Call *call) {
    (void)thread;
    const Slow *slow = context;
    call->mark = call[-1].mark || is_wanted(slow->view, call);
}

static void offer_outermost(void *context, const Thread *thread, Call *call) {
    if (call->mark && !call[-1].mark) {
        longest_offer(&((Slow *)context)->longest, thread, call);
    }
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
    const Slow *slow = context;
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
    if (chosen) {
        call->mark =
            (uint64_t)(chosen - slow->chosen) << 32 | call_tree_child(&chosen->tree, parent, call->method);
    }
}

static void leave_chosen(void *context, const Thread *thread, Call *call) {
    Slow *slow = context;
    if (call->mark) {
        Chosen *chosen = &slow->chosen[call->mark >> 32];
        call_tree_count(&chosen->tree, (uint32_t)call->mark, call);
        request_parts_note(&chosen->parts, slow->view, thread, call, (uint32_t)call->mark);
    }
}

static void build_trees(Slow *slow) {
    size_t count = slow->longest.calls.count;
    slow->chosen = memory_zeroed(count + 1, sizeof *slow->chosen);
    slow->by_start = memory_zeroed(count + 1, sizeof *slow->by_start);
    slow->by_request = memory_zeroed(count + 1, sizeof *slow->by_request);
    for (size_t i = 0; i < count; i++) {
        slow->chosen[i].call = &slow->longest.calls.items[i];
        call_tree_init(&slow->chosen[i].tree, slow->view);
        call_tree_child(&slow->chosen[i].tree, 0, slow->chosen[i].call->method);
        slow->by_start[i] = slow->by_request[i] = &slow->chosen[i];
    }
    qsort(slow->by_start, count, sizeof *slow->by_start, compare_starts);
    qsort(slow->by_request, count, sizeof *slow->by_request, compare_requests);
    /* A chosen call is shown whole, whatever the period and the threads that it was chosen by. */
    replay(slow->view->trace, &(Scope){0},
           &(Consumer){.enter = enter_chosen,
                       .leave = leave_chosen,
                       .context = slow,
                       .in_time_order = slow->view->has_requests});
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
    if (chosen->tree.nodes.items[0].total < call->duration && call->thread.run->events_dropped) {
        buffer_printf(&text, "; events remain for %s of it",
                      units_duration(chosen->tree.nodes.items[0].total).text);
    }
    json_t *value = json_pack("[s]", buffer_string(&text));
    buffer_finish(&text);
    return value;
}

static void add_rows(Table *table, Chosen *chosen, size_t rank, Pruning pruning, uint64_t *pruned) {
    const LongCall *call = chosen->call;
    for (uint32_t index = 0; (index = tree_next_shown(&chosen->tree, index, pruning, pruned));) {
        const Node *node = &chosen->tree.nodes.items[index];
        json_t *row = call_tree_row(&chosen->tree, node);
        row_set_number(row, "rank", rank);
        const char *thread =
            method_has(node->method, TRAIT_TASK) ? request_parts_thread(&chosen->parts, index) : NULL;
        if (node->calls > 1 || thread) {
            json_object_set_new(row, "suffix",
                                json_sprintf("%s%s%s%s", node->calls > 1 ? " x" : "",
                                             node->calls > 1 ? units_count(node->calls).text : "",
                                             thread ? "  on " : "", thread ? thread : ""));
        }
        if (thread) {
            row_set_text(row, "thread", thread);
        }
        if (!node->parent) {
            json_object_set_new(row, "heading", heading(chosen, rank));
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

void slow_write(View *view, size_t limit, Pruning pruning, Output output) {
    Slow slow = {.view = view, .longest.limit = limit ? limit : SIZE_MAX};
    view_replay(view, &(Consumer){.enter = mark_selected, .leave = offer_outermost, .context = &slow});
    longest_sort(&slow.longest);
    build_trees(&slow);

    Table table;
    table_begin(&table, view, output, "calls", COLUMNS, COUNT_OF(COLUMNS));
    uint64_t pruned = 0;
    uint64_t calls = 0;
    uint64_t cpu_calls = 0;
    for (size_t i = 0; i < slow.longest.calls.count; i++) {
        CallTree *tree = &slow.chosen[i].tree;
        call_tree_link(tree, ORDER_BY_FIRST_CALL);
        add_rows(&table, &slow.chosen[i], i + 1, pruning, &pruned);
        VEC_EACH(const Node, node, &tree->nodes) {
            calls += node->calls;
            cpu_calls += node->cpu.calls;
        }
        call_tree_finish(tree);
        request_parts_finish(&slow.chosen[i].parts);
    }
    if (slow.longest.offered == 0) {
        view_note(view, "there are no calls to show");
    } else if (slow.longest.offered == 1 && !view->selected && !view->has_requests) {
        view_note(view, "all calls are inside this one; --method NAME shows the slowest calls of a method");
    }
    view_explain_cpu(view, calls, cpu_calls);
    tree_explain_pruning(view, pruning, pruned);
    table_end(&table);
    free(slow.chosen);
    free(slow.by_start);
    free(slow.by_request);
    longest_finish(&slow.longest);
}
