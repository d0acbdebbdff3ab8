/* The ! lines for userprf.cfg that take the probes out of muted and tiny methods. */
#ifndef REPORT_TUNE_H
#define REPORT_TUNE_H

#include "report/view.h"

void tune_write(View *view, FILE *stream);

#endif
