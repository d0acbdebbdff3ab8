#include "report/sampled.h"

#include "base/text.h"

#include <math.h>

/* The ways in which a thread waits for work, or for other threads to finish theirs. */
static const char *const IDLE_CALLS[] = {
    "java.lang.Object.wait*",
    "java.lang.Thread.join*",
    "java.*Queue.take*",
    "java.*Queue.poll*",
    "java.*Deque.take*",
    "java.*Deque.poll*",
    "java.lang.ref.*Queue.remove*",
    "java.util.concurrent.*.await*",
    "java.util.concurrent.locks.LockSupport.park",
    "java.net.ServerSocket.*ccept*",
    "sun.nio.ch.ServerSocket*.accept*",
    "sun.nio.ch.*Selector*.select*",
    "sun.nio.fs.*WatchService.*",
};

/* Only a wait that a traced method asks for itself is idle: a library that waits may do so for a database.
 * And inside a request, every wait is somebody's latency. */
static bool is_idle(const StackFrame *frames, uint32_t frame) {
    const Method *called = NULL;
    bool has_caller = false;
    for (; frame; frame = frames[frame].parent) {
        const Method *method = frames[frame].method;
        if (method_has(method, TRAIT_ROOT | TRAIT_TASK | TRAIT_CLIENT | TRAIT_DRIVER)) {
            return false;
        }
        has_caller = has_caller || !(method->is_frame || method->is_point);
        called = has_caller || method->is_point ? called : method;
    }
    for (size_t i = 0; called && i < COUNT_OF(IDLE_CALLS); i++) {
        if (text_matches(span_of(called->name), span_of(IDLE_CALLS[i]))) {
            return true;
        }
    }
    return false;
}

Sampled sampled_of(const View *view, uint32_t frame, const Samples *samples) {
    const uint64_t *time = samples->time;
    /* A thread that is woken is blocked or ready for a while, and still inside its wait. */
    bool idle = (time[STATE_WAITING] || time[STATE_IO]) && is_idle(view->trace->stack_frames.items, frame);
    return (Sampled){*samples, idle ? samples_time(samples) - time[STATE_RUNNING] : 0,
                     view->charges_io && !idle ? time[STATE_IO] : 0};
}

void sampled_add(Sampled *sum, const Sampled *more) {
    samples_add(&sum->samples, &more->samples);
    sum->idle += more->idle;
    sum->charged += more->charged;
}

uint64_t sampled_waiting(const Sampled *sampled) {
    return samples_time(&sampled->samples) - sampled->samples.time[STATE_RUNNING];
}

const char *sampled_state(const Sampled *sampled) {
    static const char *const names[STATE_COUNT] = {"running", "ready", "blocked", "waiting", "io"};
    const uint64_t *time = sampled->samples.time;
    ThreadState most = STATE_RUNNING;
    for (ThreadState state = 0; state < STATE_COUNT; state++) {
        most = time[state] > time[most] ? state : most;
    }
    return !sampled->samples.count ? NULL : sampled->idle > time[most] / 2 ? "idle" : names[most];
}

/* Three standard deviations of a Poisson count, and some room where that is 0. */
double sampled_margin(uint64_t count) {
    return 3 * sqrt((double)count + 1);
}

uint64_t sampled_reach(uint64_t count, uint64_t sampled_time, uint64_t measured_time) {
    double most = count ? (double)sampled_time * (1 + 2 / sqrt((double)count)) : 0;
    return most < (double)measured_time ? (uint64_t)most : measured_time;
}

Clocks sampled_clocks(const ClockEvidence *evidence) {
    const Sampled *sampled = evidence->sampled;
    uint64_t total = evidence->total;
    uint64_t all = sampled->samples.count >= FEWEST_SAMPLES ? samples_time(&sampled->samples) : 0;
    Clocks clocks = {0};
    if (evidence->measured && evidence->measured->calls) {
        clocks = (Clocks){evidence->measured->total, evidence->measured->waiting, .has_cpu = true};
    } else if (all) {
        /* Running threads are sampled first, so time that the samples cannot explain was no CPU time. */
        uint64_t cpu = time_share(sampled_reach(sampled->samples.count, all, total),
                                  time_less(all, sampled_waiting(sampled)), all);
        uint64_t waiting = total - time_min(cpu, evidence->most_cpu);
        clocks = (Clocks){total - waiting, waiting, .has_cpu = true, .cpu_sampled = true};
    }
    uint64_t by_samples = all ? time_share(total, sampled->charged, all) : 0;
    clocks.charged = evidence->listed
                         ? total
                         : clocks.cpu + time_min(evidence->charged_waiting + by_samples, clocks.waiting);
    clocks.has_charged = evidence->listed || clocks.has_cpu;
    clocks.charged_sampled = !evidence->listed && (clocks.cpu_sampled || by_samples);
    return clocks;
}
