/* `prftrace slow`: the slowest outermost calls, of all methods or of the selected ones, each with its tree.
 */
#ifndef REPORT_SLOW_H
#define REPORT_SLOW_H

#include "report/tree.h"

void slow_write(View *view, size_t limit, Pruning pruning, Output output);

#endif
