/* The figures of each SQL statement: totals for the whole run, and from the events its use within requests.
 */
#ifndef REPORT_STATEMENTS_H
#define REPORT_STATEMENTS_H

#include "report/view.h"

/* Where a statement is issued from. */
typedef struct {
    const char *site;     /* the call into the layers, as in shop.Orders.find(int):42; NULL if unknown */
    const Method *caller; /* the innermost method that a rule traces, or NULL */
} Issuer;

typedef struct {
    const char *sql;
    bool is_batch;
    Totals totals;
    uint64_t requests, calls_in_requests, most_in_request;

    /* The place that ran it most often within one request. */
    Issuer issuer;
    uint64_t most_by_issuer;
    const Method *endpoint;      /* of that request, or NULL */
    uint64_t repeating_requests; /* those in which one place ran it N_PLUS_ONE_FROM times or more */
} Statement;

enum { N_PLUS_ONE_FROM = 5 };

typedef VEC(Statement) Statements;

/* By total time. */
void statements_build(Statements *statements, View *view);
void statements_finish(Statements *statements);

#endif
