/* Chooses what a view charges wall time rather than CPU time. */
#ifndef REPORT_WALL_TIME_H
#define REPORT_WALL_TIME_H

#include "cfg/walltime.h"
#include "report/view.h"

/* The listed methods and frames, and the queries unless the list is empty. Warns of each entry that names
 * nothing. */
void wall_time_apply(View *view, const WallTime *list);
/* File and socket I/O, and the points that the trace marks as waiting, with a note that names them. */
void wall_time_apply_default(View *view);

#endif
