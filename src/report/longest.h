/* Keeps the longest of the calls that it is offered, in bounded memory. */
#ifndef REPORT_LONGEST_H
#define REPORT_LONGEST_H

#include "trace/replay.h"

typedef struct {
    Thread thread; /* the name is owned */
    const Method *method;
    uint32_t depth;
    Outcome outcome;
    const Failure *failure;
    uint64_t start, duration;
    uint64_t request; /* its number, if the call is a request's root; otherwise 0 */
    uint64_t offer;   /* how many had been offered with it, which orders calls that are otherwise equal */
} LongCall;

typedef struct {
    size_t limit;
    uint64_t least; /* a call must be this long to have a chance */
    uint64_t offered;
    const LongCall *after; /* if set, only the calls that rank after this one are kept */
    VEC(LongCall) calls;
} Longest;

void longest_add(Longest *longest, const Thread *thread, const Call *call);
/* Leaves at most `limit` calls, longest first. */
void longest_sort(Longest *longest);
void longest_finish(Longest *longest);

static inline void longest_offer(Longest *longest, const Thread *thread, const Call *call) {
    if (call_is_timed(call) || call->outcome == CALL_UNFINISHED) {
        longest->offered++;
        if (call_duration(call) >= longest->least &&
            (!longest->after || call_duration(call) <= longest->after->duration)) {
            longest_add(longest, thread, call);
        }
    }
}

#endif
