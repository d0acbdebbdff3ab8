/* What the runtime has counted about each SQL statement's use by requests, over the whole run. */
#ifndef TRACE_STATEMENT_USES_H
#define TRACE_STATEMENT_USES_H

#include "base/cursor.h"
#include "trace/trace.h"

/* Where a statement is issued from. */
typedef struct {
    const char *site;     /* the call into the layers, as in shop.Orders.find(int):42; NULL if unknown */
    const Method *caller; /* the innermost method that a rule traces, or NULL */
} Issuer;

typedef struct {
    uint64_t requests, calls, most_in_request;
    uint64_t repeating_requests; /* those in which one place ran it REPETITION_N_PLUS_ONE times or more */

    /* The place that ran it most often within one request. */
    uint64_t most_by_issuer;
    Issuer issuer;
    const Method *endpoint; /* of that request, or NULL */
} RequestFigures;

typedef struct StatementUse {
    const Method *method; /* one of those that have the statement for their text */
    RequestFigures figures;
} StatementUse;

/* Adds a table record to the run's statement uses. */
void statement_use_read(Trace *trace, Run *run, const Method *method, Cursor *record);
void request_figures_add(RequestFigures *sum, const RequestFigures *more);

#endif
