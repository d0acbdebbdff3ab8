/* What recording cost the program. */
#ifndef REPORT_OVERHEAD_H
#define REPORT_OVERHEAD_H

#include "trace/trace.h"

typedef struct {
    Costs costs;
    uint64_t timed_calls;
    uint64_t probes; /* the time that they took */
} Overhead;

/* For a call, the mean of the runs that measured it. The other members are sums. */
Costs overhead_costs(const Trace *trace);
/* What delayed probes cost a path's calls. A pause may have been the delay, and must not count twice. */
uint64_t overhead_delay(const struct Path *path);
Overhead overhead_of(const Trace *trace);

#endif
