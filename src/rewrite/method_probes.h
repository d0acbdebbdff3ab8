/* Puts the entry and exit probes into one method's code. */
#ifndef REWRITE_METHOD_PROBES_H
#define REWRITE_METHOD_PROBES_H

#include "rewrite/runtime_calls.h"

/* After a failure the code is of no further use. */
bool method_probes_insert(Code *code, RuntimeCalls *calls, Span description, Error *error);

#endif
