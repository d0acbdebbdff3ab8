/* The state that the steps of making a plan share. Private to this module. */
#ifndef RESOLVE_SELECTION_H
#define RESOLVE_SELECTION_H

#include "resolve/hierarchy.h"
#include "resolve/plan.h"
#include "resolve/rule_match.h"

typedef struct {
    const Input *input;
    const PlanRequest *request;
    Plan *plan;
    Findings *findings;
    RuleIndex index;
    ClassPath class_path;
    Hierarchy hierarchy;
    bool *is_matched; /* by rule; one that an earlier line overrules has still matched */
} Selection;

static inline bool *selection_matched(const Selection *selection, const Rule *rule) {
    return &selection->is_matched[rule - selection->request->rules->rules.items];
}

/* The rule that has selected the method so far, or NULL. */
static inline const Rule *selection_rule_of(const ClassNode *class, const MethodInfo *method) {
    return class->plan ? class_plan_method(class->plan, method)->rule : NULL;
}

/* For a class that has a plan. The first line that selects a method wins. */
static inline void selection_mark(const Selection *selection, const ClassNode *class,
                                  const MethodInfo *method, const Rule *rule) {
    MethodPlan *plan = class_plan_method(class->plan, method);
    if (method->kind == METHOD_TEMPLATE) {
        plan->omission = OMISSION_TEMPLATE;
    } else if (method->kind == METHOD_TRACEABLE) {
        *selection_matched(selection, rule) = true;
        plan->rule = plan->rule && plan->rule->line < rule->line ? plan->rule : rule;
    }
}

/* Adds what the rules with `true` select through inheritance. */
bool selection_add_overriders(Selection *selection, Error *error);

/* Names each missing supertype that leaves it open what those rules select. */
bool selection_report_missing_supertypes(Selection *selection, Error *error);
void selection_report_templates(Selection *selection);

bool selection_add_layers(Selection *selection, Error *error);
bool selection_add_locks(Selection *selection, Error *error);

/* Says of each rule that has no effect why. */
bool selection_explain_unmatched(Selection *selection, Error *error);

#endif
