/* Totals for each method, or for each group of methods.
 *
 * They come from the runtime's totals, which cover the whole run, plus the calls that never ended. What
 * totals cannot tell comes from the events: threads, periods, .walltime, and nesting within a group. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/view.h"

typedef enum {
    GROUP_METHOD,
    GROUP_ID,
    GROUP_CLASS,
    GROUP_PACKAGE,
    GROUP_LAYER,
    GROUP_ENDPOINT,
    GROUP_NAME
} Grouping;

typedef enum {
    METRIC_TOTAL,
    METRIC_SELF,
    METRIC_CALLS,
    METRIC_ERRORS,
    METRIC_MEAN,
    METRIC_P50,
    METRIC_P95,
    METRIC_P99,
    METRIC_MAX,
    METRIC_CPU,
    METRIC_WAITING,
    METRIC_CHARGED,
    METRIC_COUNT,
} Metric;

/* Both end with NULL. GROUP_NAME, which joins the methods that are written alike, is not for users. */
extern const char *const GROUPING_NAMES[];
extern const char *const METRIC_NAMES[];

typedef struct {
    const char *name;
    const Method *method; /* the first of a group */
    Totals totals;
    bool total_unknown; /* its methods may call each other, and the events do not tell */
    bool has_charged;
    uint64_t charged;
} Summary;

typedef struct {
    VEC(Summary) rows; /* the selected ones that were called */
} Summaries;

void summaries_build(Summaries *summaries, View *view, Grouping grouping);
void summaries_finish(Summaries *summaries);

/* False if it is not known. */
bool summary_value(const Summary *summary, Metric metric, uint64_t *value);

#endif
