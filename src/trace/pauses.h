/* The periods for which a run's JVM stood still, as far as its sample blocks remain. */
#ifndef TRACE_PAUSES_H
#define TRACE_PAUSES_H

#include "trace/trace.h"

/* Zeroed, it is empty. */
typedef VEC(struct Pause) Pauses;

/* Reads those that end at `from` or later. */
void pauses_read(Pauses *pauses, const Trace *trace, const Run *run, uint64_t from);
/* The length of the pauses that a call of this period has met. A pause is noted a little after its end, so
 * it counts whole or not at all, and never for the short calls that followed it. */
uint64_t pauses_within(const Pauses *pauses, uint64_t from, uint64_t to);

#endif
