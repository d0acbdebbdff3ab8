/* What is known about a set of calls. Times are nanoseconds. A zeroed value is empty. */
#ifndef TRACE_TOTALS_H
#define TRACE_TOTALS_H

#include <stdbool.h>
#include <stdint.h>

/* Eight buckets for each power of two, so a bucket's middle is within 6% of all that it holds. */
enum { HISTOGRAM_BUCKETS = 496 };

typedef struct {
    uint64_t *counts; /* of buckets `first` to `first + size - 1` */
    unsigned first, size;
} Histogram;

unsigned histogram_bucket(uint64_t duration);
/* The shortest duration in a bucket. */
uint64_t histogram_floor(unsigned bucket);
void histogram_add(Histogram *histogram, unsigned bucket, uint64_t count);

/* Both clocks, over the calls that have both. */
typedef struct {
    uint64_t calls;
    uint64_t total, self;
    uint64_t waiting, waiting_self;
} CpuTime;

void cpu_time_add(CpuTime *sum, const CpuTime *more);

typedef struct {
    uint64_t calls; /* however they ended, or did not */
    uint64_t errors, unfinished;
    uint64_t estimated; /* calls whose time comes from a sample */
    uint64_t total;     /* of the calls that are not inside another of the set */
    uint64_t self, max;
    uint64_t timed, durations; /* the finished calls that have a duration, and its sum */
    CpuTime cpu;
    Histogram histogram;
} Totals;

void totals_add(Totals *sum, const Totals *more);
/* The duration that `percent` of the timed calls do not exceed. False unless the histogram holds them all. */
bool totals_percentile(const Totals *totals, unsigned percent, uint64_t *duration);
void totals_finish(Totals *totals);

static inline uint64_t time_less(uint64_t time, uint64_t part) {
    return time > part ? time - part : 0;
}

static inline uint64_t time_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t time_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* The part of `amount` that `part` is of `whole`, and at most all of it. */
static inline uint64_t time_share(uint64_t amount, uint64_t part, uint64_t whole) {
    double share = part < whole ? (double)amount * ((double)part / (double)whole) : (double)amount;
    return share < (double)amount ? (uint64_t)share : amount;
}

#endif
