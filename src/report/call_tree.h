/* Calls and samples merged by their path. Recursion is folded by the rule of docs/trace-format.md, and what
 * finds no room counts in a child "(rest)", so memory is bounded whatever the trace. */
#ifndef REPORT_CALL_TREE_H
#define REPORT_CALL_TREE_H

#include "report/sampled.h"

/* Nodes are named by their index. A child's is greater than its parent's, and 0 also means none. Until the
 * tree is linked, each total leaves out the children. */
typedef struct {
    const Method *method;
    uint32_t parent, depth;
    uint32_t first_child, next_sibling; /* once linked */
    bool repeat;                        /* its method is also further up */
    bool estimated;                     /* its figures rest on samples */
    bool self_estimated;                /* samples gave some of its self time to muted callees */
    bool follows_gap;                   /* text leaves out the frames before it */
    uint64_t calls, errors, unfinished;
    uint64_t total, self;
    uint64_t in_frames; /* once linked: the self time of the untraced frames that it called */
    CpuTime cpu;
    uint64_t charged_waiting; /* once linked: the measured waiting in the wall-timed methods at or under it */
    Sampled sampled;
} Node;

typedef struct {
    const View *view;
    VEC(Node) nodes;    /* the first stands for the untraced code; its total is that of its children */
    size_t room;        /* for further paths; "(rest)" and "(JVM pause)" need none */
    const bool *roots;  /* by method: only calls at or under these count. NULL for all */
    bool all_frames;    /* it keeps the untraced frames between traced ones, and not only the innermost */
    bool is_inverted;   /* children are callers, and a node's figures are those of its root's method */
    struct Edge *edges; /* from parent and method to child, by open addressing */
    size_t edge_mask;
} CallTree;

void call_tree_init(CallTree *tree, const View *view);
void call_tree_finish(CallTree *tree);

/* The node for a call of `method` from `parent`: a child, a node further up if the call is a recursion, or 0
 * if it is outside the roots. Adding moves the nodes. */
uint32_t call_tree_child(CallTree *tree, uint32_t parent, const Method *method);
/* The same without folding. */
uint32_t call_tree_step(CallTree *tree, uint32_t parent, const Method *method);
/* The child, or 0 if there is none. */
uint32_t call_tree_find(const CallTree *tree, uint32_t parent, const Method *method);

/* A call's mark must hold its node in the low half. The high half may tell several trees apart. */
void call_tree_count(CallTree *tree, uint32_t node, const Call *call);
/* A consumer's handlers, with the tree as context. */
CallHandler call_tree_enter, call_tree_leave;
/* Gives some of a node's self time to another node. */
void call_tree_move(CallTree *tree, uint32_t from, uint32_t to, uint64_t time);

/* Hangs the frames that lie between a timed stack frame and the timed one before it under `node`, and returns
 * the innermost. */
uint32_t call_tree_hang_route(CallTree *tree, uint32_t node, uint32_t timed_frame);
/* Explains `time` of a timed node's self time by samples that ended in a stack frame: hangs the frames inside
 * the innermost timed one under the node, and gives the time to the last. Call it before linking. */
void call_tree_add_samples(CallTree *tree, uint32_t node, uint32_t frame, const Samples *samples,
                           uint64_t time);

typedef enum { ORDER_BY_TOTAL, ORDER_BY_FIRST_CALL } TreeOrder;
/* Adds each node's figures to its callers' totals, and orders the tree. */
void call_tree_link(CallTree *tree, TreeOrder order);
/* Links the children of each node, leaving out those in which nothing was counted. */
void call_tree_order(CallTree *tree, TreeOrder order);
/* The next node of a depth-first walk from node 0, or 0 at its end. */
uint32_t call_tree_next(const CallTree *tree, uint32_t node, bool descend);

/* Whether the node's times rest on samples. */
bool call_tree_is_estimated(const CallTree *tree, const Node *node);
Clocks call_tree_clocks(const CallTree *tree, const Node *node);
/* Says so if only some of the tree's calls have the CPU time that was wanted. */
void call_tree_explain_cpu(const CallTree *tree, View *view);
/* Says what the rows "(rest)" hold, if there are any. */
void call_tree_explain_rest(const CallTree *tree, View *view);
/* The time in those rows. */
uint64_t call_tree_rest_time(const CallTree *tree);
/* A node as a table row. */
json_t *call_tree_row(const CallTree *tree, const Node *node);

#endif
