/* What a linked tree's nodes say to the reader. */
#include "report/call_tree.h"

#include "report/table.h"
#include "report/units.h"

/* The method that the node's figures are about. */
static const Method *subject_of(const CallTree *tree, const Node *node) {
    while (tree->is_inverted && node->parent) {
        node = &tree->nodes.items[node->parent];
    }
    return node->method;
}

bool call_tree_is_estimated(const CallTree *tree, const Node *node) {
    return node->estimated || (subject_of(tree, node)->muted && tree->view->has_samples);
}

/* A sample takes a thread that waits for a core for a running one, so it may tell too much CPU time. */
static uint64_t measured_cpu_above(const CallTree *tree, const Node *node) {
    for (; node->method && tree->view->measures_cpu; node = &tree->nodes.items[node->parent]) {
        if (node->cpu.calls && !call_tree_is_estimated(tree, node)) {
            return node->cpu.calls == node->calls ? node->cpu.total : UINT64_MAX;
        }
    }
    return UINT64_MAX;
}

Clocks call_tree_clocks(const CallTree *tree, const Node *node) {
    ClockEvidence evidence = {.total = node->total,
                              .measured = call_tree_is_estimated(tree, node) ? NULL : &node->cpu,
                              .charged_waiting = node->charged_waiting,
                              .sampled = &node->sampled,
                              .most_cpu = measured_cpu_above(tree, node),
                              .listed = view_is_wall_timed(tree->view, node->method)};
    return sampled_clocks(&evidence);
}

void call_tree_explain_cpu(const CallTree *tree, View *view) {
    uint64_t calls = 0;
    uint64_t cpu_calls = 0;
    VEC_EACH(const Node, node, &tree->nodes) {
        calls += node->calls;
        cpu_calls += node->cpu.calls;
    }
    view_explain_cpu(view, calls, cpu_calls);
}

uint64_t call_tree_rest_time(const CallTree *tree) {
    uint64_t time = 0;
    VEC_EACH(const Node, node, &tree->nodes) {
        time += node->method == tree->view->trace->rest ? node->self : 0;
    }
    return time;
}

void call_tree_explain_rest(const CallTree *tree, View *view) {
    uint64_t time = call_tree_rest_time(tree);
    if (time) {
        view_note(view, "(rest) stands for the calls whose paths found no room in the tree, with %s of %s",
                  units_duration(time).text, units_duration(tree->nodes.items[0].total).text);
    }
}

static void set_evidence(json_t *row, const CallTree *tree, const Node *node) {
    const Method *method = subject_of(tree, node);
    bool estimated = call_tree_is_estimated(tree, node);
    row_set_evidence(row, evidence_of(tree->view, method, estimated, node->calls), &node->sampled);
    if (node->self_estimated) {
        row_mark(row, MARK_SAMPLED, "self_ns");
    }
    /* A path counts only timed calls, also under prf.adaptive=true. */
    if (node->calls && (method->muted || node->estimated)) {
        row_mark(row, method->muted ? MARK_LOWER_BOUND : MARK_SAMPLED, "calls");
        row_mark(row, method->muted ? MARK_LOWER_BOUND : MARK_SAMPLED, "errors");
    }
    if (method->muted && !estimated) {
        row_mark(row, MARK_LOWER_BOUND, "total_ns");
        row_mark(row, MARK_LOWER_BOUND, "self_ns");
    }
}

json_t *call_tree_row(const CallTree *tree, const Node *node) {
    const Trace *trace = tree->view->trace;
    bool is_counted =
        node->method != trace->hidden && node->method != trace->pause && (node->calls || !node->estimated);
    json_t *row = json_object();
    row_set_number(row, "depth", node->depth - 1);
    row_set_text(row, "method", node->method->name);
    row_set_text(row, "id", node->method->id);
    row_set_if_known(row, "calls", is_counted, node->calls);
    row_set_if_known(row, "errors", is_counted || !node->estimated, node->errors);
    row_set_number(row, "unfinished", node->unfinished);
    row_set_number(row, "total_ns", node->total);
    row_set_if_known(row, "self_ns", !subject_of(tree, node)->is_frame, node->self + node->in_frames);
    uint64_t whole = tree->nodes.items[0].total;
    json_object_set_new(row, "percent", json_real(whole ? 100.0 * (double)node->total / (double)whole : 0));
    set_evidence(row, tree, node);
    Clocks clocks = call_tree_clocks(tree, node);
    row_set_clocks(row, tree->view, &clocks, node->self_estimated ? NULL : &node->cpu);
    return row;
}
