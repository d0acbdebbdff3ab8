/* Rules, layers and locks on one side and the input on the other become a plan: the probes of each class. */
#ifndef RESOLVE_PLAN_H
#define RESOLVE_PLAN_H

#include "resolve/class_plan.h"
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

/* A method that has a built-in probe, or whose calls have. */
typedef struct {
    MemberRef method;
    const char *id;
    uint16_t event_id; /* 0 if it leaves no event */
    char level;
} PlannedPoint;

/* It refers to the input's class summaries and to the rules, which must outlive it. */
typedef struct {
    Arena arena;
    VEC(ClassPlan) classes; /* by the input's classes */
    const char *built_ins;  /* the kinds of built-in probe that were asked for, as in locks,web */
    VEC(PlannedPoint) points;
    size_t targets;    /* the methods that get a rule's probe */
    size_t over_limit; /* and those that would without a limit */
    size_t excluded;   /* or without the ! lines */
} Plan;

bool plan_needs_hierarchy(const RuleSet *rules);
/* What the input's classes must keep for this request, which must outlive the reading. */
ClassNeeds plan_needs(const PlanRequest *request);
bool plan_make(Plan *plan, const Input *input, const PlanRequest *request, Findings *findings, Error *error);
void plan_finish(Plan *plan);

#endif
