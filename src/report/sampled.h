/* What stack samples say about a call: how it divides into CPU time and waiting, which waiting is idle, and
 * how far a figure can be trusted. */
#ifndef REPORT_SAMPLED_H
#define REPORT_SAMPLED_H

#include "report/view.h"
#include "trace/paths.h"

/* Fewer samples than this tell nothing about shares. */
enum { FEWEST_SAMPLES = 3 };

/* The samples at or under something. All times are the thread time that they stand for. */
typedef struct {
    Samples samples;
    uint64_t idle;    /* waiting for work */
    uint64_t charged; /* the waiting that .walltime charges, where no measured time covers it */
} Sampled;

/* For samples that ended in this stack frame. */
Sampled sampled_of(const View *view, uint32_t frame, const Samples *samples);
void sampled_add(Sampled *sum, const Sampled *more);
/* All time off the processor. */
uint64_t sampled_waiting(const Sampled *sampled);
/* The state with the most time: running, ready, blocked, waiting, io or idle. NULL without samples. */
const char *sampled_state(const Sampled *sampled);

/* How much of a measured time these samples can explain: all of it, unless they are too few by far. */
uint64_t sampled_reach(uint64_t count, uint64_t sampled_time, uint64_t measured_time);
/* How far chance may put a count of samples from its expected value. */
double sampled_margin(uint64_t count);

typedef struct {
    enum { FIGURE_UNKNOWN, FIGURE_MEASURED, FIGURE_SAMPLED, FIGURE_LOWER_BOUND } kind;
    uint64_t value;
    double margin; /* how far chance may have put a sampled one off */
} Figure;

typedef struct {
    uint64_t total;
    const CpuTime *measured;  /* or NULL */
    uint64_t charged_waiting; /* measured, in wall-timed callees */
    const Sampled *sampled;
    uint64_t most_cpu; /* what a caller's measured CPU time leaves room for */
    bool listed;       /* it is wall-timed itself */
} ClockEvidence;

typedef struct {
    uint64_t cpu, waiting, charged;
    bool has_cpu, has_charged;
    bool cpu_sampled, charged_sampled;
} Clocks;

/* Measured CPU time wins where there is some. */
Clocks sampled_clocks(const ClockEvidence *evidence);

#endif
