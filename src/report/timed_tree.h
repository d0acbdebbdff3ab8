/* The tree of a view's timed calls, from the best source that the trace has, without the probes' own cost,
 * and with the JVM's pauses as nodes of their own. */
#ifndef REPORT_TIMED_TREE_H
#define REPORT_TIMED_TREE_H

#include "report/call_tree.h"

/* What a node's measured times lost. */
typedef struct {
    uint64_t total, self;
    uint64_t cpu_total, cpu_self; /* the parts of those that were CPU time */
    uint64_t delay;               /* the part of the total that lay in few of its calls */
} Deduction;

typedef struct {
    CallTree tree;         /* not linked */
    Deduction *deductions; /* by node */
    bool from_events;      /* and not from paths */
    bool is_complete;      /* it has every call of the view, if only in "(rest)" */
} TimedTree;

/* `roots` is as in CallTree. `observer` may be NULL; it has seen the same calls if the tree is from events,
 * and as it misses none for lack of room, it is a reason to prefer them.
 */
void timed_tree_build(TimedTree *timed, View *view, const bool *roots, const Consumer *observer);
void timed_tree_finish(TimedTree *timed);

/* Takes the probes' cost out of any tree of timed calls that is not linked yet. */
void timed_tree_deduct_costs(CallTree *tree);

#endif
