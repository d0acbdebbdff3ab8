/* `prftrace diff`: how each method changed between two traces. */
#ifndef REPORT_DIFF_H
#define REPORT_DIFF_H

#include "report/summary.h"
#include "report/table.h"

typedef struct {
    Metric metric;
    size_t limit;        /* 0 for all */
    double most_percent; /* growth beyond this is a regression; negative for no limit */
    uint64_t noise;      /* unless, for a time, it adds less than this over all of the method's calls */
} DiffOptions;

typedef struct {
    size_t compared; /* the methods that have a value in both traces */
    size_t regressions;
} DiffResult;

/* The notes on both traces end up in `after`. */
DiffResult diff_write(View *before, View *after, const DiffOptions *options, Output output);

#endif
