#include "report/page/charts.h"

#include "report/estimate.h"
#include "report/longest.h"
#include "report/tracks.h"
#include "report/units.h"

enum { MOST_NODES = 50000, MOST_CALLS = 20000 };

/* The methods that a chart uses, so that each name is written once. */
typedef struct {
    json_t *list;
    uint32_t *places; /* by method: its place in the list plus one, or 0 */
} Names;

static Names names_create(const View *view) {
    return (Names){json_array(), memory_zeroed(view->trace->methods.count, sizeof(uint32_t))};
}

static json_int_t names_place(Names *names, const Method *method) {
    if (!names->places[method->index]) {
        json_array_append_new(names->list, json_string(method->name));
        names->places[method->index] = (uint32_t)json_array_size(names->list);
    }
    return names->places[method->index] - 1;
}

static json_t *number_if(bool known, uint64_t value) {
    return known ? json_integer((json_int_t)value) : json_null();
}

static int compare_descending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a < b) - (a > b);
}

/* The total that a node needs to be among the MOST_NODES largest. */
static uint64_t least_total(const CallTree *tree) {
    if (tree->nodes.count <= MOST_NODES) {
        return 0;
    }
    uint64_t *totals = memory_zeroed(tree->nodes.count, sizeof *totals);
    for (size_t i = 0; i < tree->nodes.count; i++) {
        totals[i] = tree->nodes.items[i].total;
    }
    qsort(totals, tree->nodes.count, sizeof *totals, compare_descending);
    uint64_t least = totals[MOST_NODES] + 1;
    free(totals);
    return least;
}

static json_t *flame_node(const CallTree *tree, const Node *node, Names *names) {
    Clocks clocks = call_tree_clocks(tree, node);
    const char *count_mark = node->method->muted ? "\u2265" : node->estimated ? "~" : "";
    const char *time_mark = call_tree_is_estimated(tree, node) ? "~" : count_mark;
    return json_pack("[IIoIIIooossbs?]", (json_int_t)node->depth, names_place(names, node->method),
                     number_if(node->calls != 0, node->calls), (json_int_t)node->errors,
                     (json_int_t)node->total, (json_int_t)node->self, number_if(clocks.has_cpu, clocks.cpu),
                     number_if(clocks.has_cpu, clocks.waiting),
                     number_if(tree->view->wall_timed && clocks.has_charged, clocks.charged), time_mark,
                     count_mark, clocks.cpu_sampled, sampled_state(&node->sampled));
}

void charts_write_flame(View *view, Output output) {
    CallTree tree;
    estimate_build(&tree, view, (TreeShape){.roots = view->selected, .all_frames = true});
    call_tree_explain_cpu(&tree, view);
    uint64_t least = least_total(&tree);
    Names names = names_create(view);
    json_t *nodes = json_array();
    bool shown = true;
    for (uint32_t index = 0; (index = call_tree_next(&tree, index, shown));) {
        shown = tree.nodes.items[index].total >= least;
        if (shown) {
            json_array_append_new(nodes, flame_node(&tree, &tree.nodes.items[index], &names));
        }
    }
    if (view_events_dropped(view) && !view_is_narrowed(view) && !view_has_paths(view)) {
        view_note(view, "the charts show the events that remain, while the tables cover the whole run");
    }
    if (least) {
        view_note(view, "paths under %s are not drawn; 'prftrace html --method NAME' makes room for them",
                  units_duration(least).text);
    }
    output_members(output, json_pack("{ss sI so so sb sb}", "kind", "flame", "total_ns",
                                     (json_int_t)tree.nodes.items[0].total, "methods", names.list, "nodes",
                                     nodes, "has_cpu", view->has_cpu, "has_charged", view->shows_charged));
    free(names.places);
    call_tree_finish(&tree);
}

typedef struct {
    const View *view;
    Longest longest;
} Timeline;

static void mark_selected(void *context, const Thread *thread, Call *call) {
    (void)thread;
    call->mark = call[-1].mark || view_selects(((const Timeline *)context)->view, call->method);
}

static void offer_marked(void *context, const Thread *thread, Call *call) {
    if (call->mark) {
        longest_offer(&((Timeline *)context)->longest, thread, call);
    }
}

static json_t *ending(const LongCall *call) {
    return call->failure                      ? json_sprintf("threw %s", call->failure->exception)
           : call->outcome == CALL_UNFINISHED ? json_string("unfinished")
                                              : json_null();
}

/* Fills `threads`, which so come in the order of their longest calls. */
static json_t *timeline_calls(const Longest *longest, uint64_t origin, Names *names, json_t *threads) {
    json_t *calls = json_array();
    Tracks tracks = {0};
    VEC_EACH(const LongCall, call, &longest->calls) {
        size_t track = tracks_number(&tracks, &call->thread, call->thread.name);
        if (track == json_array_size(threads)) {
            json_array_append_new(threads, json_pack("{ss sI sI}", "name", call->thread.name, "id",
                                                     (json_int_t)call->thread.id, "pid",
                                                     (json_int_t)call->thread.run->process_id));
        }
        json_array_append_new(calls, json_pack("[IIIIIo]", (json_int_t)track, (json_int_t)call->depth,
                                               names_place(names, call->method),
                                               (json_int_t)time_less(call->start, origin),
                                               (json_int_t)call->duration, ending(call)));
    }
    tracks_finish(&tracks);
    return calls;
}

void charts_write_timeline(View *view, Output output) {
    Timeline timeline = {.view = view, .longest.limit = MOST_CALLS};
    Longest *longest = &timeline.longest;
    view_replay(view, &(Consumer){.enter = mark_selected, .leave = offer_marked, .context = &timeline});
    longest_sort(longest);
    if (longest->offered > longest->calls.count) {
        view_note(view, "these are the %s longest of %s calls; the shortest of them took %s",
                  units_count(longest->calls.count).text, units_count(longest->offered).text,
                  units_duration(longest->calls.items[longest->calls.count - 1].duration).text);
    }
    /* The chart opens on the period that was asked for, as far as events remain. */
    uint64_t origin = view_start(view);
    uint64_t end = view_end(view);
    uint64_t from = UINT64_MAX;
    VEC_EACH(Run *const, run, &view->trace->runs) {
        from = time_min(from, (*run)->dropped_until);
    }
    Names names = names_create(view);
    json_t *threads = json_array();
    json_t *calls = timeline_calls(longest, origin, &names, threads);
    output_members(output, json_pack("{ss sI sI sI so so so}", "kind", "timeline", "from_ns",
                                     (json_int_t)time_less(time_max(from, view->from), origin), "to_ns",
                                     (json_int_t)time_less(view->to ? time_min(view->to, end) : end, origin),
                                     "end_ns", (json_int_t)(end - origin), "methods", names.list, "threads",
                                     threads, "calls", calls));
    free(names.places);
    longest_finish(longest);
}
