/* The samples of a view's threads and period. */
#ifndef REPORT_VIEW_SAMPLES_H
#define REPORT_VIEW_SAMPLES_H

#include "report/view.h"
#include "trace/paths.h"

/* By the stack frame that they ended in. The caller frees them. */
Samples *view_samples(View *view);

#endif
