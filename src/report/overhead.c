#include "report/overhead.h"

#include "trace/paths.h"

Costs overhead_costs(const Trace *trace) {
    Costs sum = {0};
    uint64_t with_call = 0;
    uint64_t with_cpu = 0;
    VEC_EACH(Run *const, run, &trace->runs) {
        const Costs *costs = &(*run)->costs;
        with_call += costs->call != 0;
        with_cpu += costs->cpu != 0;
        sum = (Costs){sum.call + costs->call,         sum.call_inside + costs->call_inside,
                      sum.cpu + costs->cpu,           sum.samples + costs->samples,
                      sum.sampling + costs->sampling, sum.paused + costs->paused};
    }
    sum.call /= time_max(with_call, 1);
    sum.call_inside /= time_max(with_call, 1);
    sum.cpu /= time_max(with_cpu, 1);
    return sum;
}

uint64_t overhead_delay(const Path *path) {
    return path->method ? time_less(path->delay, path->paused) : 0;
}

Overhead overhead_of(const Trace *trace) {
    Overhead overhead = {.costs = overhead_costs(trace)};
    VEC_EACH(const Path, path, &trace->paths) {
        overhead.timed_calls += path->calls + path->rest_calls;
        overhead.probes += overhead_delay(path) + path->cpu_calls * overhead.costs.cpu;
    }
    overhead.probes += overhead.timed_calls * overhead.costs.call;
    return overhead;
}
