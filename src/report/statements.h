/* The figures of each SQL statement: its totals, and its use within requests. */
#ifndef REPORT_STATEMENTS_H
#define REPORT_STATEMENTS_H

#include "report/view.h"
#include "trace/statement_uses.h"

typedef struct {
    const char *sql;
    bool is_batch;
    Totals totals;
    RequestFigures in_requests;
} Statement;

typedef VEC(Statement) Statements;

/* By total time. Returns whether the figures by request needed the events. */
bool statements_build(Statements *statements, View *view);
void statements_finish(Statements *statements);

#endif
