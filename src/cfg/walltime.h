/* YourKit's .walltime file: the methods that are charged wall time rather than CPU time. Each line holds a
 * class, a method and a descriptor, and '*' is a wildcard in all three. */
#ifndef CFG_WALLTIME_H
#define CFG_WALLTIME_H

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    Span class_name, method, descriptor;
    unsigned line;
} WallTimeEntry;

typedef struct {
    const char *path; /* borrowed */
    Buffer text;      /* what the entries point into */
    VEC(WallTimeEntry) entries;
} WallTime;

bool wall_time_read(WallTime *list, const char *path, Error *error);
void wall_time_finish(WallTime *list);

/* `class_name` has dots. */
bool wall_time_entry_matches(const WallTimeEntry *entry, const char *class_name, const char *method,
                             const char *descriptor);

#endif
