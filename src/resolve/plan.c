#include "base/java_name.h"
#include "resolve/selection.h"

#include <limits.h>

bool plan_needs_hierarchy(const RuleSet *rules) {
    VEC_EACH(const Rule, rule, &rules->rules) {
        if (rule->subclasses) {
            return true;
        }
    }
    return false;
}

static bool needs_callee(const void *context, MemberRef callee) {
    const PlanRequest *request = context;
    return request->locks ||
           layer_index_next(request->layers, AT_CALL, callee.name, callee.descriptor, NULL) != NULL;
}

ClassNeeds plan_needs(const PlanRequest *request) {
    LayerSet layers = request->layers->layers;
    return (ClassNeeds){
        .forwards = plan_needs_hierarchy(request->rules),
        .callee = layers || request->locks ? needs_callee : NULL,
        .context = request,
        .monitors = request->locks,
        .path_words = layer_set_masks_paths(layers),
    };
}

static const char *name_built_ins(const PlanRequest *request, Arena *arena) {
    const char *names = request->locks ? "locks" : "";
    for (Layer layer = 0; layer < layer_count; layer++) {
        if (layer_set_has(request->layers->layers, layer)) {
            names = arena_printf(arena, "%s%s%s", names, *names ? "," : "", layer_table[layer].name);
        }
    }
    return names;
}

static void begin_class_plans(Selection *selection) {
    Plan *plan = selection->plan;
    plan->classes.count = selection->input->classes.count;
    plan->classes.items = ARENA_NEW(&plan->arena, ClassPlan, plan->classes.count);
    VEC_EACH(ClassNode, class, &selection->hierarchy.input) {
        if (!class->source->is_off_limits && !rule_is_forbidden(class->name)) {
            class->plan = &plan->classes.items[class->source - selection->input->classes.items];
            *class->plan = class_plan_create(class->info, &plan->arena);
        }
    }
}

/* Class and package rules have no method's name, and so come first. */
static int by_method_name(const void *left, const void *right) {
    return span_compare((*(const Rule *const *)left)->method, (*(const Rule *const *)right)->method);
}

static size_t find_first_with_name(const RuleList *sorted, Span name) {
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (span_compare(sorted->items[middle]->method, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Tries the rules with this method name; or all, for NULL. */
static void try_rules(const Selection *selection, const ClassNode *class, const MethodInfo *method,
                      const RuleList *sorted, const Span *name) {
    for (size_t i = name ? find_first_with_name(sorted, *name) : 0;
         i < sorted->count && (!name || span_equal(sorted->items[i]->method, *name)); i++) {
        if (rule_matches(sorted->items[i], method, selection->request->constructors)) {
            selection_mark(selection, class, method, sorted->items[i]);
        }
    }
}

/* A generated class may have thousands of methods, and a ! line for each. */
static void select_named(const Selection *selection) {
    RuleList rules = {0};
    VEC_EACH(const ClassNode, class, &selection->hierarchy.input) {
        if (!class->plan) {
            continue;
        }
        rule_index_find(&selection->index, class->name, &rules);
        VEC_SORT(&rules, by_method_name);
        for (size_t i = 0; rules.count && i < class->info->methods.count; i++) {
            const MethodInfo *method = &class->info->methods.items[i];
            if (method_is_initializer(method)) { /* A constructor goes by several names. */
                try_rules(selection, class, method, &rules, NULL);
            } else {
                try_rules(selection, class, method, &rules, &(Span){0});
                try_rules(selection, class, method, &rules, &method->name);
            }
        }
    }
    VEC_FINISH(&rules);
}

/* An unreadable class has no name but its path, and that may begin with folders that are no packages. */
static bool may_hide_target(const Selection *selection, Span path) {
    path.size -= span_ends_with(path, ".class") ? strlen(".class") : 0;
    RuleList rules = {0};
    bool is_named = false;
    for (; path.size && !is_named; span_take_until(&path, '/')) {
        rule_index_find(&selection->index, path, &rules);
        unsigned first_rule = UINT_MAX;
        unsigned excluded_from = UINT_MAX;
        VEC_EACH(const Rule *, each, &rules) {
            const Rule *rule = *each;
            if (!rule->excludes && rule->line < first_rule) {
                first_rule = rule->line;
            } else if (rule->excludes && !rule_names_method(rule) && rule->line < excluded_from) {
                excluded_from = rule->line;
            }
        }
        if (excluded_from < first_rule) {
            break;
        }
        is_named = first_rule != UINT_MAX;
    }
    VEC_FINISH(&rules);
    return is_named;
}

/* macOS puts a ._A.class beside A.class for its attributes. */
static bool is_meant_as_class(const InputClass *class) {
    return !span_starts_with(java_name_simple(class->entry->name), "._");
}

static void report_unreadable(const Selection *selection) {
    Buffer place = {0};
    VEC_EACH(InputClass, class, &selection->input->classes) {
        if (!class->info) {
            place.size = 0;
            archive_append_place(class->archive, class->entry, &place);
            bool hides = is_meant_as_class(class) && may_hide_target(selection, class->entry->name);
            findings_add(selection->findings, hides ? FINDING_HIDDEN_TARGET : FINDING_UNREADABLE,
                         "%s: %s; copied as it is", buffer_string(&place), class->fault);
        }
    }
    buffer_finish(&place);
}

static void summarize(Plan *plan) {
    plan->targets = 0;
    VEC_EACH(ClassPlan, class, &plan->classes) {
        if (class->info) {
            class_plan_summarize(class, plan->built_ins);
            plan->targets += class->targets;
        }
    }
}

typedef struct {
    const ClassPlan *class;
    size_t method;
    unsigned line;
} Target;

static int by_priority(const void *left, const void *right) {
    const Target *a = left;
    const Target *b = right;
    if (a->line != b->line) {
        return a->line < b->line ? -1 : 1;
    }
    if (a->class != b->class) {
        return a->class < b->class ? -1 : 1;
    }
    return (a->method > b->method) - (a->method < b->method);
}

static void apply_limit(Plan *plan, size_t limit, Findings *findings) {
    VEC(Target) targets = {0};
    VEC_EACH(const ClassPlan, class, &plan->classes) {
        for (size_t i = 0; class->targets && i < class->info->methods.count; i++) {
            if (class->methods[i].rule) {
                VEC_PUSH(&targets, (Target){class, i, class->methods[i].rule->line});
            }
        }
    }
    VEC_SORT(&targets, by_priority);
    Arena names = {0};
    for (size_t i = limit; i < targets.count; i++) {
        const Target *target = &targets.items[i];
        const ClassInfo *info = target->class->info;
        target->class->methods[target->method].rule = NULL;
        target->class->methods[target->method].omission = OMISSION_OVER_LIMIT;
        arena_reset(&names);
        findings_add(findings, FINDING_OVER_LIMIT, "%s is not traced: it is past --limit %zu",
                     class_info_method_name(info->name, &info->methods.items[target->method], &names), limit);
    }
    plan->over_limit = targets.count - limit;
    summarize(plan);
    arena_finish(&names);
    VEC_FINISH(&targets);
}

bool plan_make(Plan *plan, const Input *input, const PlanRequest *request, Findings *findings, Error *error) {
    *plan = (Plan){0};
    Selection selection = {
        .input = input,
        .request = request,
        .plan = plan,
        .findings = findings,
        .class_path = {.path = request->class_path,
                       .jdk_home = request->jdk_home,
                       .input = input,
                       .findings = findings},
        .is_matched = memory_zeroed(request->rules->rules.count + 1, sizeof(bool)),
    };
    rule_index_init(&selection.index, request->rules);
    hierarchy_init(&selection.hierarchy, &selection.class_path);
    begin_class_plans(&selection);
    select_named(&selection);
    report_unreadable(&selection);
    plan->built_ins = name_built_ins(request, &plan->arena);
    /* The JDK is opened first: a type that was passed over as unneeded would stay so. */
    bool made = (!*plan->built_ins || class_path_open_jdk(&selection.class_path, true, error)) &&
                selection_add_overriders(&selection, error);
    if (made) {
        selection_settle(&selection);
    }
    made = made && selection_explain_unmatched(&selection, error) &&
           selection_add_layers(&selection, error) &&
           (!request->locks || selection_add_locks(&selection, error));
    summarize(plan);
    selection_report_templates(&selection);
    if (plan->targets > request->limit) {
        apply_limit(plan, request->limit, findings);
    }
    hierarchy_finish(&selection.hierarchy);
    class_path_finish(&selection.class_path);
    rule_index_finish(&selection.index);
    free(selection.is_matched);
    return made;
}

void plan_finish(Plan *plan) {
    VEC_FINISH(&plan->points);
    arena_finish(&plan->arena);
}
