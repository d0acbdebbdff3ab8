/* Rules and input become a plan: each selected method's MethodInfo gets its rule. */
#ifndef RESOLVE_PLAN_H
#define RESOLVE_PLAN_H

#include "resolve/input.h"

typedef struct {
    const RuleSet *rules;
    const char *class_path; /* or NULL */
    const char *jdk_home;   /* or NULL */
    bool constructors;
    size_t limit;
} PlanRequest;

typedef struct {
    const InputClass *class;
    MethodInfo *method;
} Target;

typedef struct {
    VEC(Target) targets; /* in the order of the input */
    size_t over_limit;
} Plan;

bool plan_needs_hierarchy(const RuleSet *rules);
bool plan_make(Plan *plan, const Input *input, const PlanRequest *request, Findings *findings, Error *error);
void plan_finish(Plan *plan);

#endif
