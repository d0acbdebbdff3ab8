/* One lock's contending stacks, each with who waited and who held the lock meanwhile. */
#ifndef REPORT_LOCK_DETAILS_H
#define REPORT_LOCK_DETAILS_H

#include "report/table.h"
#include "trace/locks.h"

/* Adds "creation_stack", "contentions" and "bins" to the lock's row. */
void lock_details_set(json_t *row, const Lock *lock);

/* Sets "contention_count" and "contention_ns". */
void row_set_contention(json_t *row, Tally delay);
/* Empty text is unknown. */
void row_set_known_text(json_t *row, const char *key, const char *text);

#endif
