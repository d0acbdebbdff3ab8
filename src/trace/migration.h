/* The first release stored no traits. This gives them to the points of its traces. */
#ifndef TRACE_MIGRATION_H
#define TRACE_MIGRATION_H

#include "base/span.h"

/* `letter` is the one that follows the event IDs in the point's key. */
unsigned migration_traits(Span letter, const char *layer, uint16_t event_id);

#endif
