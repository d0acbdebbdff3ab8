/* What a call says about the request that it is the root of, hands off, or continues. */
#ifndef TRACE_REQUEST_H
#define TRACE_REQUEST_H

#include "trace/record.h"

typedef struct {
    uint64_t number;                /* this request's own, and never 0 */
    uint64_t trace_high, trace_low; /* the W3C trace ID, which requests may share */
    uint32_t hand_off;              /* 0 for the root. A hand-off and its task have the same. */
    uint64_t parent_span;           /* of the root, if it adopted a traceparent; otherwise 0 */
    char path[];                    /* of the root; valid UTF-8 */
} Request;

/* Both results are for free(). The first is NULL if the record makes no sense. */
Request *request_read(const Record *record);
Request *request_copy(const Request *request);

#endif
