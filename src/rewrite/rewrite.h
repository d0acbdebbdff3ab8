/* Carries out a plan: afterwards the input's archives hold the output, ready to be saved. */
#ifndef REWRITE_REWRITE_H
#define REWRITE_REWRITE_H

#include "resolve/plan.h"

typedef struct {
    const char *name;
    bool has_failures;
} RewrittenClass;

typedef struct {
    size_t traced_methods, traced_classes;
    size_t already_traced_methods;  /* of the traced ones, those that came with their probes */
    size_t points;                  /* of built-in probes */
    size_t untraced_methods;        /* that were left as they were */
    size_t untraced_and_over_limit; /* of those, the ones that the plan counts as past its limit */
    Arena arena;
    VEC(RewrittenClass) classes; /* only if the request asks for them */
} RewriteResult;

typedef struct {
    bool embeds_runtime;
    bool lists_classes;
} RewriteRequest;

/* Pointers to the input's entries do not survive it. */
bool rewrite_input(RewriteResult *result, Input *input, const Plan *plan, const RewriteRequest *request,
                   const Workers *workers, Findings *findings, Error *error);
void rewrite_result_finish(RewriteResult *result);

#endif
