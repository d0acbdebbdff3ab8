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

/* The rule that has selected the method so far, or NULL. A ! line may yet take the method from it. */
static inline const Rule *selection_rule_of(const ClassNode *class, const MethodInfo *method) {
    return class->plan ? class_plan_method(class->plan, method)->rule : NULL;
}

/* Whether a ! line above this rule matches the method. */
static inline bool selection_excludes(const MethodPlan *method, const Rule *rule) {
    return method->exclusion && method->exclusion->line < rule->line;
}

/* For a class that has a plan. It keeps the first rule and the first ! line that match the method. */
static inline void selection_mark(const Selection *selection, const ClassNode *class,
                                  const MethodInfo *method, const Rule *rule) {
    MethodPlan *plan = class_plan_method(class->plan, method);
    if (method->kind == METHOD_TEMPLATE && !rule->excludes) {
        plan->omission = OMISSION_TEMPLATE;
    } else if (method->kind == METHOD_TRACEABLE) {
        *selection_matched(selection, rule) = true;
        const Rule **first = rule->excludes ? &plan->exclusion : &plan->rule;
        *first = *first && (*first)->line < rule->line ? *first : rule;
    }
}

/* Adds what the rules with `true` select through inheritance. */
bool selection_add_overriders(Selection *selection, Error *error);

/* Names each missing supertype that leaves it open what those rules select. */
bool selection_report_missing_supertypes(Selection *selection, Error *error);
void selection_report_templates(Selection *selection);

bool selection_add_layers(Selection *selection, Error *error);
bool selection_add_locks(Selection *selection, Error *error);

/* Gives each method to the first line that matches it, and names the lines that then change nothing. */
void selection_settle(Selection *selection);
/* Says of each line that matches no method why. */
bool selection_explain_unmatched(Selection *selection, Error *error);

#endif
