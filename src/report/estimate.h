/* The best estimate of where the time went: the tree of timed calls, with their self times explained by stack
 * samples. Timed figures stay as they were measured, and a frame hangs only where it was seen. */
#ifndef REPORT_ESTIMATE_H
#define REPORT_ESTIMATE_H

#include "report/call_tree.h"

/* Both are as in CallTree. */
typedef struct {
    const bool *roots;
    bool all_frames;
} TreeShape;

/* Builds the tree and links it by total. */
void estimate_build(CallTree *tree, View *view, TreeShape shape);

#endif
