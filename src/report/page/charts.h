/* The data of the page's two charts. Each writes members of its section's JSON document. */
#ifndef REPORT_PAGE_CHARTS_H
#define REPORT_PAGE_CHARTS_H

#include "report/table.h"

/* "nodes", depth first: [depth, method, calls, errors, total, self, CPU, waiting, charged]. The last three
 * are null where they are unknown. */
void charts_write_flame(View *view, Output output);
/* "calls", longest first: [thread, depth, method, start, duration, how it ended unless it returned]. */
void charts_write_timeline(View *view, Output output);

#endif
