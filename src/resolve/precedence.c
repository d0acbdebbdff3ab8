/* The first line that matches a method wins, be it a rule or a ! line. */
#include "resolve/selection.h"

/* What came of one line. */
typedef struct {
    bool has_effect;
    bool is_first;    /* for some method */
    unsigned lost_to; /* the first rule that took a method from this ! line, or 0 */
} Standing;

static void settle_method(Selection *selection, MethodPlan *method, Standing *standings) {
    const Rule *rules = selection->request->rules->rules.items;
    const Rule *rule = method->rule;
    if (method->exclusion && (!rule || selection_excludes(method, rule))) {
        standings[method->exclusion - rules].is_first = true;
        standings[method->exclusion - rules].has_effect |= rule != NULL;
        selection->plan->excluded += rule != NULL;
        method->rule = NULL;
    } else if (rule) {
        standings[rule - rules].has_effect = true;
        unsigned *lost_to = method->exclusion ? &standings[method->exclusion - rules].lost_to : NULL;
        if (lost_to && (!*lost_to || rule->line < *lost_to)) {
            *lost_to = rule->line;
        }
    }
}

static void report_idle(const Selection *selection, const Rule *rule, const Standing *standing) {
    const PlanRequest *request = selection->request;
    const char *reason = "earlier lines select all of its methods, and the first line wins";
    if (standing->lost_to) {
        reason = arena_printf(&selection->plan->arena, "the first line wins, so move it above line %u",
                              standing->lost_to);
    } else if (standing->is_first) {
        reason = request->locks || request->layers->layers
                     ? "no rule selects its methods, and it does not apply to --layers or --locks"
                     : "no rule selects its methods";
    } else if (rule->excludes) {
        reason = "earlier ! lines match all of its methods";
    }
    findings_add(selection->findings, FINDING_OVERRULED, "line %u: %s has no effect: %s", rule->line,
                 rule->target, reason);
}

void selection_settle(Selection *selection) {
    const RuleSet *set = selection->request->rules;
    Standing *standings = memory_zeroed(set->rules.count + 1, sizeof *standings);
    VEC_EACH(const ClassPlan, class, &selection->plan->classes) {
        for (size_t i = 0; class->info && i < class->info->methods.count; i++) {
            settle_method(selection, &class->methods[i], standings);
        }
    }
    for (size_t i = 0; i < set->rules.count; i++) {
        if (selection->is_matched[i] && !standings[i].has_effect) {
            report_idle(selection, &set->rules.items[i], &standings[i]);
        }
    }
    free(standings);
}
