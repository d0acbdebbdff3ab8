/* Explains the self times in the trees of single calls, by the pauses and stack samples that fell into them.
 */
#ifndef REPORT_CALL_SAMPLES_H
#define REPORT_CALL_SAMPLES_H

#include "report/call_tree.h"

typedef struct {
    View *view;
    struct RunSamples *runs;
    struct SampleSum *sums;
    Arena arena;
} CallSamples;

void call_samples_init(CallSamples *samples, View *view);
/* Announces a call, before the replay. */
void call_samples_expect(CallSamples *samples, const Run *run, uint64_t start);
/* For each call of a tree, as it ends; its mark is as for call_tree_count. `begins_stack` is set for the
 * tree's root, and for a task that hangs under it. The tree must stay where it is. */
void call_samples_note(CallSamples *samples, CallTree *tree, const Thread *thread, const Call *call,
                       bool begins_stack);
/* Adds the rows to the trees, which must not be linked yet, and frees everything. */
void call_samples_finish(CallSamples *samples);
/* Frees everything, and leaves the trees as they are. */
void call_samples_discard(CallSamples *samples);

#endif
