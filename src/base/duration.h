/* Durations as people type them. */
#ifndef BASE_DURATION_H
#define BASE_DURATION_H

#include <stdbool.h>
#include <stdint.h>

/* "0", or a number with ns, us, ms, s, min or h. */
bool duration_parse(const char *text, uint64_t *nanoseconds);

#endif
