/* `prftrace tree`: the merged call tree, or the callers of the selected methods. */
#ifndef REPORT_TREE_H
#define REPORT_TREE_H

#include "report/call_tree.h"
#include "report/table.h"

typedef struct {
    size_t depth;   /* the most levels to show; 0 for all */
    double percent; /* paths with less of the whole time are left out */
} Pruning;

void tree_write(View *view, bool callers, Pruning pruning, Output output);

/* Walks a linked tree like call_tree_next, past what the pruning leaves out, which it adds to `*pruned`. */
uint32_t tree_next_shown(const CallTree *tree, uint32_t node, Pruning pruning, uint64_t *pruned);
void tree_explain_pruning(View *view, Pruning pruning, uint64_t pruned);

/* For text: relinks the tree without the inner frames of chains, and those that few samples found. */
void tree_shorten_frames(CallTree *tree, View *view);
/* For text: marks a frame that follows such a gap, and adds the state of a thread that was not running. */
void tree_annotate_frame(json_t *row, const Node *node);

#endif
