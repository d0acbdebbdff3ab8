/* Calls merged by their path. Its memory follows the number of distinct paths. */
#ifndef REPORT_CALL_TREE_H
#define REPORT_CALL_TREE_H

#include "report/view.h"

/* Nodes are named by their index. A child's is greater than its parent's, and 0 also means none. */
typedef struct {
    uint64_t calls, total, self;
    const Method *method;
    uint32_t parent, depth;
    uint32_t first_child, next_sibling; /* once linked */
    uint64_t errors, unfinished;
    CpuTime cpu;
    uint64_t charged_waiting; /* once linked: the waiting in the wall-timed methods at or under it */
} Node;

enum { DEFERRED_CALLS = 16 };

typedef struct {
    uint32_t node, calls;
    uint64_t total, self;
} DeferredCall;

typedef struct {
    const View *view;
    VEC(Node) nodes;    /* the first stands for the untraced code; its total is that of its children */
    struct Edge *edges; /* from parent and method to child, by open addressing */
    size_t edge_mask;
    /* The latest calls wait here while their nodes come into the cache, so figures are whole only once
     * linked. */
    DeferredCall deferred[DEFERRED_CALLS];
    size_t counted;
} CallTree;

void call_tree_init(CallTree *tree, const View *view);
void call_tree_finish(CallTree *tree);

/* Finds or adds a child. Adding moves the nodes. */
uint32_t call_tree_child(CallTree *tree, uint32_t parent, const Method *method);
void call_tree_count(CallTree *tree, uint32_t node, const Call *call);

/* A consumer's handlers, with the tree as context. They keep a call's node in its mark. Where the view
 * selects methods, their outermost calls become the roots. */
CallHandler call_tree_enter, call_tree_enter_selected, call_tree_leave;
/* Replays the view into the tree, rooted at the selected methods, and links it by total. */
void call_tree_build(CallTree *tree, View *view);

typedef enum { ORDER_BY_TOTAL, ORDER_BY_FIRST_CALL } TreeOrder;
/* Links the children of each node, leaving out those in which nothing was counted. */
void call_tree_link(CallTree *tree, TreeOrder order);
/* The next node of a depth-first walk from node 0, or 0 at its end. */
uint32_t call_tree_next(const CallTree *tree, uint32_t node, bool descend);

/* A node's time by the .walltime rule. False where that needs CPU time which was not recorded. */
bool call_tree_charged(const CallTree *tree, const Node *node, uint64_t *charged);
/* Says so if only some of the tree's calls have the CPU time that was wanted. */
void call_tree_explain_cpu(const CallTree *tree, View *view);
/* A node as a table row. */
json_t *call_tree_row(const CallTree *tree, const Node *node);

#endif
