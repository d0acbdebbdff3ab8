/* `prftrace slow --unfinished`: the stack of each thread that was inside a traced call when the run ended, or
 * is inside one now. The longest-running come first. */
#ifndef REPORT_UNFINISHED_H
#define REPORT_UNFINISHED_H

#include "report/table.h"

/* `limit` counts threads; 0 is all. */
void unfinished_write(View *view, size_t limit, Output output);

#endif
