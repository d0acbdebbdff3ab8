#include "report/tree.h"

#include "report/estimate.h"
#include "report/units.h"

static const Column COLUMNS[] = {
    {"total_ns", "TOTAL", CELL_TIME, 0},
    {"percent", "SHARE", CELL_PERCENT, 0},
    {"self_ns", "SELF", CELL_TIME, 0},
    {"cpu_ns", "CPU", CELL_TIME, COLUMN_CPU},
    {"waiting_ns", "WAITING", CELL_TIME, COLUMN_CPU},
    {"charged_ns", "CHARGED", CELL_TIME, COLUMN_CHARGED},
    {"calls", "CALLS", CELL_COUNT, 0},
    {"errors", "ERRORS", CELL_COUNT, COLUMN_OPTIONAL},
    {"unfinished", "UNFINISHED", CELL_COUNT, COLUMN_OPTIONAL},
    EVIDENCE_COLUMNS,
    {"depth", NULL, CELL_COUNT, 0},
    {"id", NULL, CELL_TEXT, 0},
    {"method", "METHOD", CELL_TREE, 0},
};

uint32_t tree_next_shown(const CallTree *tree, uint32_t node, Pruning pruning, uint64_t *pruned) {
    const Node *nodes = tree->nodes.items;
    double least = (double)nodes[0].total * pruning.percent / 100;
    node = call_tree_next(tree, node, true);
    while (node &&
           ((pruning.depth && nodes[node].depth > pruning.depth) || (double)nodes[node].total < least)) {
        ++*pruned;
        node = call_tree_next(tree, node, false);
    }
    return node;
}

void tree_explain_pruning(View *view, Pruning pruning, uint64_t pruned) {
    if (pruned && pruning.depth) {
        view_note(view, "branches below --depth or under --min are not shown (%s)", units_count(pruned).text);
    } else if (pruned) {
        view_note(view, "branches under %g%% of the time are not shown (%s); --min 0 shows all",
                  pruning.percent, units_count(pruned).text);
    }
}

/* The child that has nearly all of a frame's time, if that is a frame too; or NULL. */
static Node *sole_callee(Node *nodes, const Node *frame) {
    Node *callee = &nodes[frame->first_child];
    return frame->first_child && callee->method->is_frame && callee->total >= frame->total / 10 * 9 ? callee
                                                                                                    : NULL;
}

static bool unlink_rare_frames(Node *nodes, Node *parent) {
    bool any = false;
    for (uint32_t *link = &parent->first_child; *link;) {
        Node *child = &nodes[*link];
        if (child->method->is_frame && child->sampled.samples.count < FEWEST_SAMPLES &&
            child->total == child->self + child->in_frames) {
            *link = child->next_sibling;
            any = true;
        } else {
            link = &child->next_sibling;
        }
    }
    return any;
}

void tree_shorten_frames(CallTree *tree, View *view) {
    Node *nodes = tree->nodes.items;
    bool shortened = false;
    for (uint32_t index = 0; (index = call_tree_next(tree, index, true));) {
        Node *node = &nodes[index];
        node->depth = nodes[node->parent].depth + 1;
        Node *first = node->method->is_frame ? sole_callee(nodes, node) : NULL;
        Node *last = first;
        while (last && sole_callee(nodes, last)) {
            last = sole_callee(nodes, last);
        }
        if (last != first) {
            node->first_child = (uint32_t)(last - nodes);
            last->parent = index;
            last->next_sibling = first->next_sibling;
            last->follows_gap = shortened = true;
        }
        shortened |= unlink_rare_frames(nodes, node);
    }
    if (shortened) {
        view_note(view,
                  "untraced frames are left out within a chain (...), or with under %d samples; --min 0 "
                  "shows all",
                  FEWEST_SAMPLES);
    }
}

void tree_annotate_frame(json_t *row, const Node *node) {
    const char *state = sampled_state(&node->sampled);
    if (node->follows_gap) {
        json_object_set_new(row, "method", json_sprintf("... %s", node->method->name));
    }
    if (node->method->is_frame && !node->first_child && state && strcmp(state, "running") != 0) {
        json_object_set_new(row, "suffix", json_sprintf("  [%s]", state));
    }
}

/* Untraced methods may also lie between traced ones. */
static bool selects_frames(const View *view) {
    VEC_EACH(Method *const, method, &view->trace->methods) {
        if (view->selected && view->selected[(*method)->index] && (*method)->is_frame) {
            return true;
        }
    }
    return false;
}

/* Adds a node's figures along the way up through its callers. A repeat is followed only as far as the call
 * that it is inside of, which has its total. */
static void add_callers(CallTree *callers, const CallTree *whole, const Node *callee) {
    const Node *nodes = whole->nodes.items;
    Node figures = *callee;
    if (callee->repeat) {
        figures.total = figures.cpu.total = figures.cpu.waiting = 0;
        figures.sampled = (Sampled){0};
    }
    callers->nodes.items[0].total += figures.total;
    uint32_t place = 0;
    for (const Node *step = callee; step != nodes; step = &nodes[step->parent]) {
        place = call_tree_step(callers, place, step->method);
        Node *sum = &callers->nodes.items[place];
        sum->estimated |= callee->estimated;
        sum->self_estimated |= callee->self_estimated;
        sum->calls += callee->calls;
        sum->errors += callee->errors;
        sum->unfinished += callee->unfinished;
        sum->total += figures.total;
        sum->self += callee->self + callee->in_frames;
        cpu_time_add(&sum->cpu, &figures.cpu);
        sampled_add(&sum->sampled, &figures.sampled);
        if ((step != callee && step->method == callee->method) || sum->method == whole->view->trace->rest) {
            break;
        }
    }
}

static void build_callers(CallTree *callers, View *view) {
    /* A row here is about the callee, so the caller's place in a .walltime list says nothing. */
    view->wall_timed = NULL;
    CallTree whole;
    estimate_build(&whole, view, (TreeShape){.all_frames = selects_frames(view)});
    call_tree_init(callers, view);
    callers->is_inverted = true;
    for (size_t i = 1; i < whole.nodes.count; i++) {
        if (view_selects(view, whole.nodes.items[i].method)) {
            add_callers(callers, &whole, &whole.nodes.items[i]);
        }
    }
    call_tree_finish(&whole);
    call_tree_order(callers, ORDER_BY_TOTAL);
}

void tree_write(View *view, bool callers, Pruning pruning, Output output) {
    CallTree tree;
    if (callers) {
        build_callers(&tree, view);
    } else {
        estimate_build(&tree, view, (TreeShape){view->selected, selects_frames(view)});
    }
    if (output.format == FORMAT_TEXT && !callers && pruning.percent > 0) {
        tree_shorten_frames(&tree, view);
    }
    Table table;
    table_begin(&table, view, output, "nodes", COLUMNS, COUNT_OF(COLUMNS));
    uint64_t pruned = 0;
    uint64_t calls = 0;
    uint64_t cpu_calls = 0;
    for (uint32_t index = 0; (index = tree_next_shown(&tree, index, pruning, &pruned));) {
        const Node *node = &tree.nodes.items[index];
        json_t *row = call_tree_row(&tree, node);
        if (output.format == FORMAT_TEXT && !callers) {
            tree_annotate_frame(row, node);
        }
        table_add(&table, row);
        calls += callers && node->parent ? 0 : node->calls;
        cpu_calls += callers && node->parent ? 0 : node->cpu.calls;
    }
    if (table.rows == 0) {
        view_note(view, "there are no calls to show");
    }
    view_explain_cpu(view, calls, cpu_calls);
    view_explain_overhead(view);
    tree_explain_pruning(view, pruning, pruned);
    table_end(&table);
    call_tree_finish(&tree);
}
