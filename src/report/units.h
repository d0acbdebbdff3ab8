/* Durations, counts and times of day, as people read and type them. Times of day are local. */
#ifndef REPORT_UNITS_H
#define REPORT_UNITS_H

#include "base/buffer.h"

/* Short enough to return by value. */
typedef struct {
    char text[48];
} Phrase;

/* 1.23 ms */
Phrase units_duration(uint64_t nanoseconds);
/* 1,234,567 */
Phrase units_count(uint64_t count);
/* 2026-01-31 09:45:00.123 */
Phrase units_moment(uint64_t time);
/* 2026-01-31T09:45:00.123456789Z */
Phrase units_utc(uint64_t time);

/* A duration since `start`, a date and a time (in UTC if it ends with Z), or a time of day on the day that
 * puts it nearest to the period from `start` to `end`. */
bool units_parse_moment(const char *text, uint64_t start, uint64_t end, uint64_t *time);

#endif
