#define _DEFAULT_SOURCE /* MADV_HUGEPAGE, where there is one */
#include "report/call_tree.h"

#include "report/table.h"

#include <sys/mman.h>

/* Not uthash: this is looked up for every call, and a hit here is one cache line. */
typedef struct Edge {
    uint32_t parent, method, child;
} Edge;

enum { FIRST_EDGES = 16, HUGE_PAGE = 2 << 20 };

void call_tree_init(CallTree *tree, const View *view) {
    *tree = (CallTree){
        .view = view, .edges = memory_zeroed(FIRST_EDGES, sizeof(Edge)), .edge_mask = FIRST_EDGES - 1};
    VEC_PUSH(&tree->nodes, (Node){0});
}

void call_tree_finish(CallTree *tree) {
    VEC_FINISH(&tree->nodes);
    free(tree->edges);
    tree->edges = NULL;
}

static inline Edge *find_edge(const CallTree *tree, uint32_t parent, uint32_t method) {
    for (size_t place = ((uint64_t)method << 32 | parent) * 0x9e3779b97f4a7c15U >> 32;; place++) {
        Edge *edge = &tree->edges[place & tree->edge_mask];
        if ((edge->parent == parent && edge->method == method) || !edge->child) {
            return edge;
        }
    }
}

static void enter_edge(CallTree *tree, uint32_t child) {
    const Node *node = &tree->nodes.items[child];
    *find_edge(tree, node->parent, node->method->index) = (Edge){node->parent, node->method->index, child};
}

/* A large tree is read all over, and with small pages most of the time goes into finding them. */
static void *allocate_table(size_t count, size_t size) {
    uint8_t *table = memory_zeroed(count, size);
#ifdef MADV_HUGEPAGE
    size_t skipped = HUGE_PAGE - (uintptr_t)table % HUGE_PAGE;
    if (count * size >= skipped + HUGE_PAGE) {
        madvise(table + skipped, (count * size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return table;
}

static void grow(CallTree *tree) {
    tree->edge_mask = 2 * tree->edge_mask + 1;
    tree->nodes.capacity = tree->edge_mask / 2 + 1;
    free(tree->edges);
    Node *nodes = allocate_table(tree->nodes.capacity, sizeof *nodes);
    memcpy(nodes, tree->nodes.items, tree->nodes.count * sizeof *nodes);
    free(tree->nodes.items);
    tree->nodes.items = nodes;
    tree->edges = allocate_table(tree->edge_mask + 1, sizeof(Edge));
    for (uint32_t each = 1; each < tree->nodes.count; each++) {
        enter_edge(tree, each);
    }
}

static uint32_t add_child(CallTree *tree, uint32_t parent, const Method *method) {
    uint32_t child = (uint32_t)tree->nodes.count;
    if (child > tree->edge_mask / 2) {
        grow(tree);
    }
    uint32_t depth = tree->nodes.items[parent].depth + 1;
    VEC_PUSH(&tree->nodes, (Node){.method = method, .parent = parent, .depth = depth});
    enter_edge(tree, child);
    return child;
}

uint32_t call_tree_child(CallTree *tree, uint32_t parent, const Method *method) {
    uint32_t child = find_edge(tree, parent, method->index)->child;
    return child ? child : add_child(tree, parent, method);
}

static inline void replace_oldest(CallTree *tree, DeferredCall latest) {
    DeferredCall *oldest = &tree->deferred[tree->counted++ % DEFERRED_CALLS];
    Node *node = &tree->nodes.items[oldest->node];
    node->calls += oldest->calls;
    node->total += oldest->total;
    node->self += oldest->self;
    *oldest = latest;
}

void call_tree_count(CallTree *tree, uint32_t node, const Call *call) {
    Node *counted = &tree->nodes.items[node];
#ifdef __GNUC__
    __builtin_prefetch(&counted->calls, 1);
    __builtin_prefetch(&counted->self, 1);
#endif
    replace_oldest(tree, (DeferredCall){node, call->outcome != CALL_UNCOUNTED, call->total, call->self});
    if (call->outcome != CALL_RETURNED) {
        counted->errors += call_is_error(call);
        counted->unfinished += call->outcome == CALL_UNFINISHED;
    }
    if (call->has_cpu) {
        CpuTime cpu = {1, call->cpu, call->cpu_self, call->total - call->cpu, call->self - call->cpu_self};
        cpu_time_add(&counted->cpu, &cpu);
    }
    if (call->hidden) {
        uint32_t hidden = call_tree_child(tree, node, tree->view->trace->hidden);
        tree->nodes.items[hidden].total += call->hidden;
        tree->nodes.items[hidden].self += call->hidden;
    }
}

void call_tree_enter(void *context, const Thread *thread, Call *call) {
    (void)thread;
    call->mark = call_tree_child(context, (uint32_t)call[-1].mark, call->method);
}

void call_tree_enter_selected(void *context, const Thread *thread, Call *call) {
    const CallTree *tree = context;
    if (call[-1].mark || view_selects(tree->view, call->method)) {
        call_tree_enter(context, thread, call);
    }
}

void call_tree_leave(void *context, const Thread *thread, Call *call) {
    (void)thread;
    if (call->mark) {
        call_tree_count(context, (uint32_t)call->mark, call);
    }
}

void call_tree_build(CallTree *tree, View *view) {
    call_tree_init(tree, view);
    CallHandler *enter = view->selected ? call_tree_enter_selected : call_tree_enter;
    view_replay(view, &(Consumer){.enter = enter, .leave = call_tree_leave, .context = tree});
    call_tree_link(tree, ORDER_BY_TOTAL);
}

typedef struct {
    uint64_t weight;
    uint32_t node;
} Ranked;

static int compare_last_first(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    return a->weight != b->weight ? (a->weight > b->weight) - (a->weight < b->weight)
                                  : (a->node < b->node) - (a->node > b->node);
}

void call_tree_link(CallTree *tree, TreeOrder order) {
    for (size_t i = 0; i < DEFERRED_CALLS; i++) {
        replace_oldest(tree, (DeferredCall){0});
    }
    const bool *wall_timed = tree->view->wall_timed;
    Node *nodes = tree->nodes.items;
    VEC(Ranked) ranking = {0};
    bool *needed = memory_zeroed(tree->nodes.count, sizeof *needed);
    for (uint32_t index = (uint32_t)tree->nodes.count - 1; index > 0; index--) {
        Node *node = &nodes[index];
        if (wall_timed && wall_timed[node->method->index]) {
            node->charged_waiting = node->cpu.waiting;
        }
        nodes[node->parent].charged_waiting += node->charged_waiting;
        nodes[0].total += node->parent ? 0 : node->total;
        if (needed[index] || node->calls || node->total) {
            needed[node->parent] = true;
            VEC_PUSH(&ranking, (Ranked){order == ORDER_BY_TOTAL ? node->total : 0, index});
        }
    }
    VEC_SORT(&ranking, compare_last_first);
    VEC_EACH(const Ranked, ranked, &ranking) {
        Node *parent = &nodes[nodes[ranked->node].parent];
        nodes[ranked->node].next_sibling = parent->first_child;
        parent->first_child = ranked->node;
    }
    VEC_FINISH(&ranking);
    free(needed);
}

uint32_t call_tree_next(const CallTree *tree, uint32_t node, bool descend) {
    const Node *nodes = tree->nodes.items;
    if (descend && nodes[node].first_child) {
        return nodes[node].first_child;
    }
    while (node && !nodes[node].next_sibling) {
        node = nodes[node].parent;
    }
    return nodes[node].next_sibling;
}

bool call_tree_charged(const CallTree *tree, const Node *node, uint64_t *charged) {
    bool listed = tree->view->wall_timed && tree->view->wall_timed[node->method->index];
    *charged = listed ? node->total : node->cpu.total + node->charged_waiting;
    return listed || node->cpu.calls;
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

json_t *call_tree_row(const CallTree *tree, const Node *node) {
    json_t *row = json_object();
    row_set_number(row, "depth", node->depth - 1);
    row_set_text(row, "method", node->method->name);
    row_set_text(row, "id", node->method->id);
    row_set_if_known(row, "calls", node->method != tree->view->trace->hidden, node->calls);
    row_set_number(row, "errors", node->errors);
    row_set_number(row, "unfinished", node->unfinished);
    row_set_number(row, "total_ns", node->total);
    row_set_number(row, "self_ns", node->self);
    uint64_t whole = tree->nodes.items[0].total;
    json_object_set_new(row, "percent", json_real(whole ? 100.0 * (double)node->total / (double)whole : 0));
    row_set_cpu(row, tree->view, &node->cpu);
    if (tree->view->wall_timed) {
        uint64_t charged = 0;
        bool known = call_tree_charged(tree, node, &charged);
        row_set_if_known(row, "charged_ns", known, charged);
    }
    return row;
}
