#include "trace/totals.h"

#include "base/memory.h"

#include <string.h>

unsigned histogram_bucket(uint64_t duration) {
    unsigned shift = 0;
    for (unsigned step = 32; step; step /= 2) {
        shift += shift + step <= 60 && duration >> (shift + step) >= 8 ? step : 0;
    }
    return shift * 8 + (unsigned)(duration >> shift);
}

uint64_t histogram_floor(unsigned bucket) {
    return bucket < 8 ? bucket : (uint64_t)(8 + bucket % 8) << (bucket / 8 - 1);
}

void histogram_add(Histogram *histogram, unsigned bucket, uint64_t count) {
    if (count == 0) {
        return;
    }
    if (bucket < histogram->first || bucket >= histogram->first + histogram->size) {
        unsigned old_first = histogram->size ? histogram->first : bucket;
        unsigned first = bucket < old_first ? bucket : old_first;
        unsigned size = bucket < old_first ? old_first + histogram->size - first : bucket + 1 - first;
        uint64_t *counts = memory_zeroed(size, sizeof *counts);
        if (histogram->size) {
            memcpy(counts + old_first - first, histogram->counts, histogram->size * sizeof *counts);
        }
        free(histogram->counts);
        *histogram = (Histogram){counts, first, size};
    }
    histogram->counts[bucket - histogram->first] += count;
}

void cpu_time_add(CpuTime *sum, const CpuTime *more) {
    sum->calls += more->calls;
    sum->total += more->total;
    sum->self += more->self;
    sum->waiting += more->waiting;
    sum->waiting_self += more->waiting_self;
}

void totals_add(Totals *sum, const Totals *more) {
    sum->calls += more->calls;
    sum->errors += more->errors;
    sum->unfinished += more->unfinished;
    sum->estimated += more->estimated;
    sum->total += more->total;
    sum->self += more->self;
    sum->max = time_max(sum->max, more->max);
    sum->timed += more->timed;
    sum->durations += more->durations;
    cpu_time_add(&sum->cpu, &more->cpu);
    for (unsigned i = 0; i < more->histogram.size; i++) {
        histogram_add(&sum->histogram, more->histogram.first + i, more->histogram.counts[i]);
    }
}

bool totals_percentile(const Totals *totals, unsigned percent, uint64_t *duration) {
    const Histogram *histogram = &totals->histogram;
    uint64_t rank = totals->timed / 100 * percent + (totals->timed % 100 * percent + 99) / 100;
    uint64_t seen = 0;
    for (unsigned i = 0; i < histogram->size; i++) {
        unsigned bucket = histogram->first + i;
        if (seen < rank) {
            uint64_t half_width = bucket < 16 ? 0 : (uint64_t)1 << (bucket / 8 - 2);
            *duration = time_min(histogram_floor(bucket) + half_width, totals->max);
        }
        seen += histogram->counts[i];
    }
    if (totals->timed == 1) {
        *duration = totals->durations;
    }
    return seen > 0 && seen == totals->timed;
}

void totals_finish(Totals *totals) {
    free(totals->histogram.counts);
    *totals = (Totals){0};
}
