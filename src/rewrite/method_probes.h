/* Probes at a method's entry and at all its exits. */
#ifndef REWRITE_METHOD_PROBES_H
#define REWRITE_METHOD_PROBES_H

#include "resolve/built_in.h"
#include "rewrite/runtime_calls.h"

typedef struct {
    Span description;
    bool is_built_in;
    int slots[3]; /* if so: the locals of the receiver and the two arguments that it passes, or NO_ARGUMENT */
    const struct LockCall *lock; /* if set, it is a lock's probe instead */
} MethodProbe;

bool method_probes_insert(Code *code, RuntimeCalls *calls, const MethodProbe *probe, Error *error);

#endif
