/* `prftrace report`: a row for each method or group. */
#ifndef REPORT_METHODS_H
#define REPORT_METHODS_H

#include "report/summary.h"
#include "report/table.h"

typedef struct {
    Grouping grouping;
    Metric sort;
    size_t limit; /* 0 for all */
} MethodsOptions;

void methods_write(View *view, const MethodsOptions *options, Output output);

#endif
