/* One method is decoded, gets all the probes of its plan, and is encoded; or it stays as it was. */
#ifndef REWRITE_METHOD_REWRITE_H
#define REWRITE_METHOD_REWRITE_H

#include "resolve/class_plan.h"
#include "rewrite/gates.h"
#include "rewrite/runtime_calls.h"

/* What the methods of one class share. */
typedef struct {
    const ClassPlan *plan;
    ClassFile *file;
    RuntimeCalls calls;
    Gate gate;                 /* of the next method that has a rule */
    const uint16_t *namesakes; /* how many methods have each constant for their name */
    const char *obstacle;      /* why no method of the class may change, or NULL */
    Arena *code_arena;         /* each method begins it anew, so that it stays in the cache */
    Buffer *scratch;
} MethodRewriter;

typedef struct {
    bool has_built_ins; /* to get; where its code could not be followed, it may have */
    bool is_changed;
    bool is_too_large_to_compile; /* with its probes, and only so */
    size_t points;                /* of built-in probes */
} MethodOutcome;

/* On a failure the class is as before, constants included, and `error` is the reason. */
bool method_rewrite(MethodRewriter *rewriter, size_t index, MethodOutcome *outcome, Error *error);

#endif
