#include "report/call_tree.h"

/* Not uthash: this is looked up for every call, and a hit here is one cache line. */
typedef struct Edge {
    uint32_t parent, method, child;
} Edge;

/* That is as many paths as a recorder keeps. */
enum { FIRST_EDGES = 16, MOST_PATHS = 1 << 17 };

void call_tree_init(CallTree *tree, const View *view) {
    *tree = (CallTree){.view = view,
                       .room = MOST_PATHS,
                       .edges = memory_zeroed(FIRST_EDGES, sizeof(Edge)),
                       .edge_mask = FIRST_EDGES - 1};
    /* `slow` holds many trees at once, and most have a single call. */
    tree->nodes.capacity = 2;
    tree->nodes.items = memory_zeroed(tree->nodes.capacity, sizeof(Node));
    tree->nodes.count = 1;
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

uint32_t call_tree_find(const CallTree *tree, uint32_t parent, const Method *method) {
    return find_edge(tree, parent, method->index)->child;
}

static void enter_edge(CallTree *tree, uint32_t child) {
    const Node *node = &tree->nodes.items[child];
    *find_edge(tree, node->parent, node->method->index) = (Edge){node->parent, node->method->index, child};
}

static uint32_t add_child(CallTree *tree, uint32_t parent, const Method *method) {
    uint32_t child = (uint32_t)tree->nodes.count;
    if (child > tree->edge_mask / 2) {
        tree->edge_mask = 2 * tree->edge_mask + 1;
        free(tree->edges);
        tree->edges = memory_zeroed(tree->edge_mask + 1, sizeof(Edge));
        for (uint32_t each = 1; each < child; each++) {
            enter_edge(tree, each);
        }
    }
    if (child == tree->nodes.capacity) { /* Doubling would reserve too much. */
        tree->nodes.capacity += tree->nodes.capacity / 16 + 1;
        tree->nodes.items = memory_resize(tree->nodes.items, tree->nodes.capacity, sizeof(Node));
    }
    uint32_t outer = parent;
    while (outer && tree->nodes.items[outer].method != method) {
        outer = tree->nodes.items[outer].parent;
    }
    uint32_t depth = tree->nodes.items[parent].depth + 1;
    VEC_PUSH(&tree->nodes, (Node){.method = method, .parent = parent, .depth = depth, .repeat = outer != 0});
    enter_edge(tree, child);
    return child;
}

uint32_t call_tree_step(CallTree *tree, uint32_t parent, const Method *method) {
    const Trace *trace = tree->view->trace;
    const Node *caller = &tree->nodes.items[parent];
    uint32_t child = call_tree_find(tree, parent, method);
    if (child || (!parent && tree->roots && !tree->roots[method->index])) {
        return child;
    }
    if (caller->method == trace->rest && method != trace->pause) {
        return parent;
    }
    if (method != trace->pause && (!tree->room || caller->depth >= DEEPEST_PATH)) {
        method = trace->rest;
        child = call_tree_find(tree, parent, method);
    }
    tree->room -= method != trace->pause && method != trace->rest;
    return child ? child : add_child(tree, parent, method);
}

uint32_t call_tree_child(CallTree *tree, uint32_t parent, const Method *method) {
    uint32_t child = call_tree_find(tree, parent, method);
    if (child) {
        return child;
    }
    const Node *nodes = tree->nodes.items;
    uint32_t outer = parent;
    while (nodes[outer].method != method && nodes[outer].repeat) {
        outer = nodes[outer].parent;
    }
    return nodes[outer].method == method ? outer : call_tree_step(tree, parent, method);
}

void call_tree_count(CallTree *tree, uint32_t node, const Call *call) {
    Node *counted = &tree->nodes.items[node];
    /* A task hangs under its request, but is no part of the request's time. */
    bool is_callee = call[-1].mark && call[-1].mark >> 32 == call->mark >> 32;
    Node *caller = &tree->nodes.items[is_callee ? (uint32_t)call[-1].mark : counted->parent];
    counted->calls += call->outcome != CALL_UNCOUNTED;
    counted->self += call->self;
    counted->total += call->total - call->hidden;
    caller->total -= call->total;
    if (call->outcome != CALL_RETURNED) {
        counted->errors += call_is_error(call);
        counted->unfinished += call->outcome == CALL_UNFINISHED;
    }
    if (call->has_cpu) {
        CpuTime cpu = {1, call->cpu, call->cpu_self, call->total - call->cpu, call->self - call->cpu_self};
        cpu_time_add(&counted->cpu, &cpu);
        caller->cpu.total -= cpu.total;
        caller->cpu.waiting -= cpu.waiting;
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

void call_tree_leave(void *context, const Thread *thread, Call *call) {
    (void)thread;
    if (call->mark) {
        call_tree_count(context, (uint32_t)call->mark, call);
    }
}

void call_tree_move(CallTree *tree, uint32_t from, uint32_t to, uint64_t time) {
    Node *nodes = tree->nodes.items;
    time = time_min(time, nodes[from].self);
    nodes[from].self -= time;
    nodes[from].total -= time;
    nodes[to].self += time;
    nodes[to].total += time;
}

/* Hangs the frames from `frame` outwards, up to the next timed one. Without `all_frames`, the tree has the
 * shape that timing every traced method would give, and untraced frames only where they end a sample. */
static uint32_t hang(CallTree *tree, uint32_t node, uint32_t frame, bool ends_sample, bool *has_muted) {
    const View *view = tree->view;
    const StackFrame *frames = view->trace->stack_frames.items;
    const Method *kept[DEEPEST_PATH];
    size_t count = 0;
    for (; frame && !frames[frame].timed; frame = frames[frame].parent) {
        const Method *method = frames[frame].method;
        *has_muted = *has_muted || method->muted;
        if (method->muted || tree->all_frames || (ends_sample && !*has_muted) ||
            view_is_wall_timed(view, method)) {
            kept[count++] = method;
        }
    }
    while (count && (tree->room || call_tree_find(tree, node, kept[count - 1]))) {
        node = call_tree_child(tree, node, kept[--count]);
        tree->nodes.items[node].estimated = true;
    }
    return node;
}

uint32_t call_tree_hang_route(CallTree *tree, uint32_t node, uint32_t timed_frame) {
    return hang(tree, node, tree->view->trace->stack_frames.items[timed_frame].parent, false, &(bool){false});
}

void call_tree_add_samples(CallTree *tree, uint32_t node, uint32_t frame, const Samples *samples,
                           uint64_t time) {
    bool has_muted = false;
    uint32_t last = hang(tree, node, frame, true, &has_muted);
    call_tree_move(tree, node, last, time);
    tree->nodes.items[node].self_estimated |= has_muted;
    Sampled sampled = sampled_of(tree->view, frame, samples);
    sampled_add(&tree->nodes.items[last].sampled, &sampled);
}

/* A caller without a CPU time has had its callees' subtracted from nothing. */
static uint64_t at_least_zero(uint64_t time) {
    return time > INT64_MAX ? 0 : time;
}

void call_tree_link(CallTree *tree, TreeOrder order) {
    Node *nodes = tree->nodes.items;
    nodes[0] = (Node){0};
    for (uint32_t index = (uint32_t)tree->nodes.count - 1; index > 0; index--) {
        Node *node = &nodes[index];
        Node *parent = &nodes[node->parent];
        node->cpu.total = at_least_zero(node->cpu.total);
        node->cpu.waiting = at_least_zero(node->cpu.waiting);
        if (view_is_wall_timed(tree->view, node->method)) {
            bool measured = node->cpu.calls && !node->estimated;
            node->charged_waiting = measured ? node->cpu.waiting : 0;
            node->sampled.charged = measured ? 0 : sampled_waiting(&node->sampled);
        }
        parent->total += node->total;
        parent->in_frames += node->method->is_frame ? node->self + node->in_frames : 0;
        parent->cpu.total += node->cpu.total;
        parent->cpu.waiting += node->cpu.waiting;
        parent->charged_waiting += node->charged_waiting;
        sampled_add(&parent->sampled, &node->sampled);
    }
    call_tree_order(tree, order);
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

void call_tree_order(CallTree *tree, TreeOrder order) {
    Node *nodes = tree->nodes.items;
    VEC(Ranked) ranking = {0};
    bool *needed = memory_zeroed(tree->nodes.count, sizeof *needed);
    for (uint32_t index = (uint32_t)tree->nodes.count - 1; index > 0; index--) {
        const Node *node = &nodes[index];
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
