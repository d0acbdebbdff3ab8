/* Built-in probes at the places where a method calls out. */
#ifndef REWRITE_CALL_PROBES_H
#define REWRITE_CALL_PROBES_H

#include "resolve/built_in.h"
#include "rewrite/runtime_calls.h"

typedef struct {
    const BuiltIn *const *by_constant; /* the probe for calls of each method constant, or NULL */
    size_t constant_count;
    Span caller; /* as a rule writes it */
} CallProbes;

size_t call_probes_count(const Code *code, const CallProbes *probes);
bool call_probes_insert(Code *code, RuntimeCalls *calls, const CallProbes *probes, Error *error);

#endif
