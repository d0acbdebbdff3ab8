/* The lock profiler's totals. They lie in the trace's arena. */
#ifndef TRACE_LOCKS_H
#define TRACE_LOCKS_H

#include "base/cursor.h"
#include "trace/trace.h"

typedef struct {
    uint64_t count, time;
} Tally;

static inline void tally_add(Tally *sum, Tally more) {
    sum->count += more.count;
    sum->time += more.time;
}

typedef struct {
    Tally contention, waits;
    Tally stalls; /* long delays with no holder to be seen */
    Tally holds;  /* the time is of those that have `ended`, if only for a wait */
    uint64_t ended, reentries, failed, interrupted;
    uint64_t unmeasured; /* holds of synchronized methods whose callers have no probe */
} LockTotals;

void lock_totals_add(LockTotals *sum, const LockTotals *more);

/* Delays that agree in all of these. What is unknown is empty. */
typedef struct {
    const char *site, *stack; /* a frame a line */
    const char *thread;       /* the waiter or the holder */
    const char *holder_site, *bin;
    Tally delay;
} Contention;

typedef VEC(Contention) Contentions;

/* A lock, one side of a read-write lock, or a pool of like locks. */
typedef struct Lock {
    const Run *run;
    uint32_t number;
    bool is_pool;
    const char *name; /* AQS@135, or AQS@* for a pool */
    const char *kind;
    const char *class_name, *created_at, *first_used_at, *creation_stack;
    LockTotals totals;
    Contentions by_waiter, by_holder; /* each has every contention that found room */
    struct Lock *other_side;
} Lock;

/* The key of a lock, a stack or a contention. NULL for any other kind. */
struct LockKey *lock_key_create(Trace *trace, unsigned kind, Span text, uint32_t first, uint32_t second);
/* These need all of the run's keys. They pass over a record whose key is of the wrong kind. */
void locks_read_row(Trace *trace, const Run *run, uint32_t id, Cursor *record);
void locks_read_contention(Trace *trace, const Run *run, uint32_t id, Cursor *record);

#endif
