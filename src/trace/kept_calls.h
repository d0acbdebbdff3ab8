/* The slowest calls of each endpoint or outermost method, whose blocks the runtime keeps from being reused.
 */
#ifndef TRACE_KEPT_CALLS_H
#define TRACE_KEPT_CALLS_H

#include "base/cursor.h"
#include "trace/trace.h"

typedef struct KeptCall {
    uint64_t start, duration;
    const Method *method;
    int64_t thread_id;
    uint64_t request; /* its number, if the call is a request's root; otherwise 0 */
    bool is_cut;      /* some of its events or samples found no room */
} KeptCall;

/* Adds a table record to the run's kept calls. */
void kept_call_read(Trace *trace, Run *run, const Method *method, Cursor *record);
/* Once the tables and blocks are read: sorts the calls, and takes the kept blocks out of the run's `blocks`.
 */
void kept_calls_settle(Run *run);
/* NULL if that call is not kept. */
const KeptCall *kept_calls_find(const Run *run, int64_t thread_id, const Method *method, uint64_t start);

#endif
