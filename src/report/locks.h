/* The lock report. It reads totals, so it covers the whole run. */
#ifndef REPORT_LOCKS_H
#define REPORT_LOCKS_H

#include "report/table.h"

typedef enum { LOCKS_BY_LOCK, LOCKS_BY_CLASS, LOCKS_BY_SITE, LOCKS_BY_WAITER, LOCKS_BY_HOLDER } LockGrouping;
typedef enum { LOCK_ORDER_COUNT, LOCK_ORDER_TIME, LOCK_ORDER_HOLD, LOCK_ORDER_WAIT } LockOrder;

typedef struct {
    LockGrouping grouping;
    LockOrder order;
    const char *pattern; /* for a lock's name, class or site; NULL for all */
    size_t limit;        /* of rows; 0 for none, which also shows all details */
} LocksOptions;

void locks_write(View *view, const LocksOptions *options, Output output);

#endif
