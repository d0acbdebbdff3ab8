/* The parts of the lock report that only people read. */
#ifndef REPORT_LOCK_TEXT_H
#define REPORT_LOCK_TEXT_H

#include "report/table.h"
#include "trace/locks.h"

/* A lock's class and site, short enough for a table. */
json_t *lock_identity(const Lock *lock);

void lock_text_write_legend(FILE *stream);
/* `row` has been through lock_details_set. Writes at most `limit` of each list, unless that is 0. */
void lock_text_write_details(const json_t *row, size_t limit, FILE *stream);

#endif
