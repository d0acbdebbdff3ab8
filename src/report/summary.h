/* Totals for each method, or for each group of methods.
 *
 * They come from the runtime's totals, which cover the whole run, plus the calls that never ended; or from
 * the events, for a thread or a period. The tree of timed calls adds what depends on nesting, and samples add
 * the muted calls. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/sampled.h"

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
    uint64_t deducted;        /* from the sum of its calls' durations, as the cost that they all have */
    uint64_t idle;            /* waiting for work, which its self time leaves out */
    uint64_t charged_waiting; /* as in Node */
    Sampled sampled;
    uint64_t total_samples, self_samples; /* how many samples changed each time */
    bool muted, uncounted;                /* some of its methods, as in Method */
    bool listed;                          /* all of them are wall-timed */
    /* These depend on who called whom, which a trace may tell only in part, or not at all. */
    bool total_partial, total_unknown, charged_partial, charged_unknown;
} Summary;

typedef struct {
    VEC(Summary) rows; /* the selected ones that were called */
} Summaries;

void summaries_build(Summaries *summaries, View *view, Grouping grouping);
void summaries_finish(Summaries *summaries);

Figure summary_figure(const Summary *summary, const View *view, Metric metric);
Clocks summary_clocks(const Summary *summary);

#endif
