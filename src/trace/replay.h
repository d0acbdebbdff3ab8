/* The one replay that turns a trace's events into calls, for every view.
 *
 * A consumer sees `enter` and `leave` properly nested on each thread; threads come in any order unless it
 * asks otherwise. Memory follows the depth of the stacks, not the number of events. */
#ifndef TRACE_REPLAY_H
#define TRACE_REPLAY_H

#include "trace/request.h"
#include "trace/thread.h"

typedef enum {
    CALL_RETURNED,
    CALL_FAILED,
    CALL_ABANDONED,  /* a constructor whose super() or this() threw: abnormal, and without a duration */
    CALL_UNFINISHED, /* open when the run ended or was read */
    CALL_UNCOUNTED, /* only a piece of a call, whose end comes later or was dropped; or one outside the period
                     */
} Outcome;

/* The calls of a stack lie in an array, so `call[-1]` is the caller. Below the outermost is one of depth 0.
 */
typedef struct {
    const Method *method;
    uint32_t depth;
    bool continued;         /* it began earlier: this is no entry event */
    bool owns_request;      /* it is the request's root, a hand-off or a task, and not just inside one */
    const Request *request; /* or NULL; valid while the call is open */
    const char *site;       /* as in Key */
    uint64_t mark;          /* the consumer's own; 0 at first */
    uint64_t start;
    uint64_t since; /* from when it is seen: its start, unless events were dropped */

    /* The rest is for `leave`. */
    Outcome outcome;
    bool has_cpu;
    bool untallied; /* the runtime's totals lack it */
    uint16_t line;
    uint64_t end;
    /* Of the part that is seen, within the period: total = self + hidden + its callees' totals. */
    uint64_t total, self;
    uint64_t hidden; /* in callees that left no events */
    uint64_t cpu, cpu_self;
    const Failure *failure;
    const Failure *passed; /* if the exception came from a callee: what it was counted as until now */

    /* The replay's own. */
    const void *lane;
    Thread *thread;
    bool resumes;        /* a constructor that only seems abandoned */
    uint32_t stands_for; /* further calls, whose names are lost */
    uint64_t callees;
    uint64_t known_callees; /* as its recorder counts them, since its start */
    uint64_t elsewhere;     /* time that its caller's other callees were given */
    uint64_t foreign_cpu;
} Call;

/* `thread` has the name under which the call began, and is valid only during the callback. */
typedef void CallHandler(void *context, const Thread *thread, Call *call);

typedef struct {
    CallHandler *enter, *leave; /* either may be NULL */
    void *context;
    bool in_time_order;
    bool reads_kept;       /* also the blocks that slow calls have kept from before the period that remains */
    bool last_blocks_only; /* enough to see the calls that never ended */
    /* It also gets the calls that are not in scope. Otherwise each of those takes its caller's mark, so that
     * what it calls hangs under the nearest call that was seen. */
    bool sees_all_threads;
} Consumer;

/* A zeroed scope is everything. */
typedef struct {
    uint64_t from, to; /* times are cut to this period; `to` 0 is no end */
    bool (*takes_thread)(const void *context, const Thread *thread);
    const void *context;
    bool (*takes_run)(const Run *run);
} Scope;

typedef struct {
    uint64_t events;
    uint64_t blocks_damaged;
    bool took_thread;
    bool hidden_time; /* some calls left no events */
    bool virtual_threads;
} ReplaySummary;

ReplaySummary replay(const Trace *trace, const Scope *scope, const Consumer *consumer);

static inline bool call_is_timed(const Call *call) {
    return call->outcome == CALL_RETURNED || call->outcome == CALL_FAILED;
}

static inline bool call_is_request(const Call *call) {
    return call->owns_request && call->request->hand_off == 0;
}

static inline bool call_is_task(const Call *call) {
    return call->owns_request && method_has(call->method, TRAIT_TASK);
}

/* A web request's HTTP status, or 0. */
static inline uint16_t call_status(const Call *call) {
    return method_has(call->method, TRAIT_HTTP) && call->outcome == CALL_RETURNED ? call->line : 0;
}

static inline bool call_is_error(const Call *call) {
    return call->outcome == CALL_FAILED || call->outcome == CALL_ABANDONED ||
           call_status(call) >= HTTP_STATUS_FIRST_FAILED;
}

static inline uint64_t call_duration(const Call *call) {
    return time_less(call->end, call->start);
}

#endif
