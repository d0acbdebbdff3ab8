/* Reads a run's table blocks into the trace's keys and totals. */
#ifndef TRACE_TABLES_H
#define TRACE_TABLES_H

#include "trace/trace.h"

/* `blocks` hold records only, in any order. Key IDs from `id_limit` up are taken for damage. */
void tables_load(Trace *trace, Run *run, const Span *blocks, size_t count, uint64_t id_limit);

#endif
