/* `prftrace export`: the trace for other viewers. */
#ifndef REPORT_EXPORT_H
#define REPORT_EXPORT_H

#include "report/view.h"

/* For `shortest`: as short as leaves no more calls than a viewer can load. */
#define SHORTEST_THAT_FITS UINT64_MAX

/* The Trace Event JSON of Perfetto and chrome://tracing, with the calls of at least `shortest` nanoseconds.
 */
void export_chrome(View *view, uint64_t shortest, FILE *stream);
/* OpenTelemetry spans, as lines of OTLP JSON. Requests and their tasks are written however short. */
void export_otlp(View *view, uint64_t shortest, FILE *stream);
/* One line for each call path, with its self time in nanoseconds: what flame graph tools read. */
void export_folded(View *view, FILE *stream);

#endif
