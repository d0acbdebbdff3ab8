/* Rules and input become a plan: each selected method's MethodInfo gets its rule, and
 * methods and callees get their built-in probes. */
#ifndef RESOLVE_PLAN_H
#define RESOLVE_PLAN_H

#include "resolve/input.h"
#include "resolve/layer_index.h"

typedef struct {
    const RuleSet *rules;
    const char *class_path; /* or NULL */
    const char *jdk_home;   /* or NULL */
    bool constructors;
    size_t limit;
    const LayerIndex *layers;
    bool locks;
} PlanRequest;

typedef struct {
    const InputClass *class;
    MethodInfo *method;
} Target;

/* A method that has a built-in probe, or whose calls have. */
typedef struct {
    MemberRef method;
    const char *id;
    uint16_t event_id; /* 0 if it leaves no event */
    char level;
} PlannedPoint;

typedef struct {
    Arena arena;
    const char *built_ins; /* their kinds, as in web,jdbc */
    VEC(PlannedPoint) points;
    VEC(Target) targets; /* in the order of the input */
    size_t over_limit;
} Plan;

bool plan_needs_hierarchy(const RuleSet *rules);
/* What the input's classes must keep for this request, which must outlive the reading. */
ClassNeeds plan_needs(const PlanRequest *request);
bool plan_make(Plan *plan, const Input *input, const PlanRequest *request, Findings *findings, Error *error);
void plan_finish(Plan *plan);

#endif
