/* Why a rule selects nothing, and what was probably meant. */
#include "base/descriptor.h"
#include "base/java_name.h"
#include "resolve/jdk.h"
#include "resolve/nearest.h"
#include "resolve/probe.h"
#include "resolve/selection.h"
#include "resolve/templates.h"

/* Looking for a near name goes through every class. */
enum { MOST_SUGGESTIONS = 100 };

typedef struct {
    Selection *selection;
    const Rule *rule;
    Arena *arena;
    bool suggests;
} Inquiry;

#define SAY(...) arena_printf(inquiry->arena, __VA_ARGS__)

static const char *dotted(const Inquiry *inquiry, Span name) {
    return class_info_name(name, inquiry->arena);
}

static const char *why_off_limits(const Inquiry *inquiry, Span name) {
    if (!rule_is_forbidden(name)) {
        return "the trace runtime and Spring Boot's launcher are never rewritten";
    }
    return SAY("classes under java, javax, com.hitachi and JP.co.Hitachi are never rewritten%s",
               inquiry->rule->excludes     ? ""
               : inquiry->rule->subclasses ? ", and nothing in the input overrides their methods"
                                           : "; with true, the rule selects the input's implementations");
}

static const char *why_untraceable(const Inquiry *inquiry, const ClassNode *class, const MethodInfo *method) {
    static const char *const reasons[] = {
        [METHOD_ABSTRACT] = "is abstract",
        [METHOD_NATIVE] = "is native",
        [METHOD_BRIDGE] = "is a bridge made by the compiler; name the method it leads to",
        [METHOD_ACCESSOR] = "is an accessor made by the compiler",
        [METHOD_EMPTY_FINALIZER] = "is empty, and a probe would make the JVM finalize every instance",
    };
    const char *name = class_info_method_name(class->name, method, inquiry->arena);
    if (class->origin != ORIGIN_INPUT || method->kind == METHOD_ABSTRACT) {
        bool is_interface = class->info->access & ACC_INTERFACE;
        const char *subject = rule_names_method(inquiry->rule) ? name : dotted(inquiry, class->name);
        if (inquiry->rule->subclasses) {
            return SAY("nothing in the input %s %s", is_interface ? "implements" : "overrides", subject);
        }
        if (class->origin != ORIGIN_INPUT) {
            return SAY("%s is not in the input, and the class path is not rewritten",
                       dotted(inquiry, class->name));
        }
        if (inquiry->rule->excludes) {
            return SAY("%s is abstract, and a ! line does not reach its implementations; name those", name);
        }
        return is_interface ? SAY("%s is an interface; write true to select its implementations",
                                  dotted(inquiry, class->name))
                            : SAY("%s is abstract; write true to select its overriders", name);
    }
    if (method->kind == METHOD_TEMPLATE) {
        return SAY("%s %s", class->info->is_template ? dotted(inquiry, class->name) : name,
                   method->template_kind->reason);
    }
    return SAY("%s %s", name, reasons[method->kind]);
}

static const MethodInfo *find_match(const Rule *rule, const ClassNode *class, bool with_bridges) {
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        if (rule_matches(rule, method, false) && (with_bridges || method->kind != METHOD_BRIDGE)) {
            return method;
        }
    }
    return NULL;
}

static const char *suggest_method(const Inquiry *inquiry, const ClassNode *class) {
    const Rule *rule = inquiry->rule;
    Nearest name = nearest_to(rule->method);
    const MethodInfo *overload = NULL;
    const MethodInfo *similar = NULL;
    Nearest parameters = {.wanted = rule->parameters, .distance = SIZE_MAX / 2};
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        if (method->kind != METHOD_BRIDGE && rule_matches_name(rule, method)) {
            /* Without packages, since leaving them out is the usual slip. */
            Buffer short_form = {0};
            MethodDescriptor descriptor;
            descriptor_parse(&descriptor, method->descriptor);
            for (unsigned i = 0; i < descriptor.count; i++) {
                buffer_append(&short_form, java_name_simple(descriptor.parameters[i].type));
            }
            buffer_u8(&short_form, ')');
            overload = nearest_offer(&parameters, buffer_span(&short_form)) || !overload ? method : overload;
            buffer_finish(&short_form);
        } else if (nearest_offer(&name, method->name)) {
            similar = method;
        }
    }
    if (overload) {
        bool is_unqualified = span_contains(rule->parameters, ";") && !span_contains(rule->parameters, "/");
        return SAY("no overload has these parameters%s; did you mean %s?",
                   is_unqualified ? " (types are written with their package)" : "",
                   class_info_method_name(class->name, overload, inquiry->arena));
    }
    return SAY("%s has no method %.*s%s", dotted(inquiry, class->name), SPAN_ARG(rule->method),
               similar
                   ? SAY("; did you mean %s?", class_info_method_name(class->name, similar, inquiry->arena))
                   : "");
}

static const char *find_inherited(const Inquiry *inquiry, const ClassList *ancestors) {
    VEC_EACH(ClassNode *, ancestor, ancestors) {
        const MethodInfo *method = find_match(inquiry->rule, *ancestor, false);
        bool is_everyones =
            span_is((*ancestor)->name, "java/lang/Object") && !rule_names_method(inquiry->rule);
        if (method && method_is_virtual(method) && !is_everyones) {
            return rule_names_method(inquiry->rule)
                       ? SAY("the method is inherited; name it where it is declared: %s",
                             class_info_method_name((*ancestor)->name, method, inquiry->arena))
                       : SAY("its methods are all inherited; name the type that declares them, such as %s",
                             dotted(inquiry, (*ancestor)->name));
        }
    }
    return NULL;
}

/* NULL on an error. */
static const char *explain_known_class(const Inquiry *inquiry, ClassNode *class, Error *error) {
    const MethodInfo *match = find_match(inquiry->rule, class, false);
    if (class->origin == ORIGIN_INPUT && !class->plan) {
        return why_off_limits(inquiry, class->name);
    }
    if (match) {
        return why_untraceable(inquiry, class, match);
    }
    ClassList ancestors = {0};
    bool linked = hierarchy_ancestors(&inquiry->selection->hierarchy, class, &ancestors, error);
    const char *inherited = find_inherited(inquiry, &ancestors);
    VEC_FINISH(&ancestors);
    if (!linked || inherited) {
        return inherited;
    }
    if ((match = find_match(inquiry->rule, class, true))) {
        return why_untraceable(inquiry, class, match);
    }
    if (rule_names_method(inquiry->rule)) {
        return suggest_method(inquiry, class);
    }
    return SAY("%s declares no method%s", dotted(inquiry, class->name),
               class->info->methods.count ? " but constructors or initializers; add --constructors" : "");
}

static const ClassNode *find_in_package(const Inquiry *inquiry, Span package) {
    VEC_EACH(const ClassNode, class, &inquiry->selection->hierarchy.input) {
        if (name_is_within(java_name_package(class->name), package)) {
            return class;
        }
    }
    return NULL;
}

static const char *suggest_nested(const Inquiry *inquiry) {
    Span name = arena_copy(inquiry->arena, inquiry->rule->owner);
    for (size_t slash; (slash = span_find_last(name, '/')) < name.size;) {
        ((uint8_t *)name.data)[slash] = '$';
        if (hierarchy_find_input(&inquiry->selection->hierarchy, name)) {
            return SAY("a nested class is written with $: %s", dotted(inquiry, name));
        }
    }
    return NULL;
}

static const char *suggest_other_form(const Inquiry *inquiry) {
    Span owner = inquiry->rule->owner;
    const ClassNode *outer = hierarchy_find_input(&inquiry->selection->hierarchy, java_name_package(owner));
    for (size_t i = 0; outer && i < outer->info->methods.count; i++) {
        if (span_equal(outer->info->methods.items[i].name, java_name_simple(owner))) {
            return SAY("a method is written with its parameters, or as %s(*)", dotted(inquiry, owner));
        }
    }
    return inquiry->suggests && find_in_package(inquiry, owner)
               ? SAY("a package is written %s.*", dotted(inquiry, owner))
               : NULL;
}

static const char *suggest_name(const Inquiry *inquiry, bool of_package) {
    Span wanted = inquiry->rule->owner;
    Nearest nearest = nearest_to(wanted);
    Span namesake = {0};
    for (size_t i = 0; inquiry->suggests && i < inquiry->selection->input->classes.count; i++) {
        const ClassInfo *class = inquiry->selection->input->classes.items[i].info;
        if (!class || probe_is_runtime_class(class->name)) {
            continue;
        }
        for (Span package = class->name; of_package && (package = java_name_package(package)).size;) {
            nearest_offer(&nearest, package);
        }
        if (!of_package) {
            nearest_offer(&nearest, class->name);
            bool is_namesake = span_equal(java_name_simple(class->name), java_name_simple(wanted));
            namesake = is_namesake && !namesake.size ? class->name : namesake;
        }
    }
    Span best = namesake.size && nearest.distance > 2 ? namesake : nearest.best;
    return best.size ? SAY("; did you mean %s%s?", dotted(inquiry, best), of_package ? ".*" : "") : "";
}

static const char *explain_unknown_class(const Inquiry *inquiry) {
    const Rule *rule = inquiry->rule;
    const char *reason = suggest_nested(inquiry);
    if (!reason && rule->form == RULE_CLASS) {
        reason = suggest_other_form(inquiry);
    }
    return reason ? reason
                  : SAY("there is no class %s in the input%s%s", dotted(inquiry, rule->owner),
                        rule->subclasses ? " or on the class path (see --classpath)" : "",
                        suggest_name(inquiry, false));
}

static bool has_selected_template(const ClassNode *class) {
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        if (class_plan_method(class->plan, method)->omission == OMISSION_TEMPLATE) {
            return true;
        }
    }
    return false;
}

static const char *explain_package(const Inquiry *inquiry) {
    Span package = inquiry->rule->owner;
    const ClassNode *member = inquiry->suggests ? find_in_package(inquiry, package) : NULL;
    if (rule_is_forbidden(package) || (member && !member->plan)) {
        return why_off_limits(inquiry, member ? member->name : package);
    }
    if (member && has_selected_template(member)) {
        return "its only methods with a body are templates, which are never traced";
    }
    if (member && inquiry->rule->excludes) {
        return "its classes have no method that a class or package rule would trace";
    }
    if (member) {
        return inquiry->rule->subclasses
                   ? "its classes have no method with a body, and nothing implements them"
                   : "its classes have no method with a body; write true for the implementations "
                     "of interfaces, or add --constructors";
    }
    if (hierarchy_find_input(&inquiry->selection->hierarchy, package)) {
        return SAY("%s is a class, and a class is written without .*", dotted(inquiry, package));
    }
    return SAY("the input has no class to trace in this package%s", suggest_name(inquiry, true));
}

static const char *explain(const Inquiry *inquiry, Error *error) {
    Selection *selection = inquiry->selection;
    const Rule *rule = inquiry->rule;
    if (rule->form == RULE_PACKAGE) {
        return explain_package(inquiry);
    }
    if (rule_is_forbidden(rule->owner) && !rule->subclasses) {
        return why_off_limits(inquiry, rule->owner);
    }
    ClassNode *class = hierarchy_load(&selection->hierarchy, rule->owner, NULL, error);
    if (!class) {
        return NULL;
    }
    bool is_known = class->origin == ORIGIN_INPUT || class->origin == ORIGIN_ELSEWHERE;
    return is_known ? explain_known_class(inquiry, class, error) : explain_unknown_class(inquiry);
}

bool selection_explain_unmatched(Selection *selection, Error *error) {
    size_t count = 0;
    VEC_EACH(const Rule, rule, &selection->request->rules->rules) {
        if (*selection_matched(selection, rule)) {
            continue;
        }
        if (!class_path_open_jdk(&selection->class_path, false, error)) {
            return false;
        }
        Inquiry inquiry = {selection, rule, &selection->hierarchy.arena, count++ < MOST_SUGGESTIONS};
        const char *reason = explain(&inquiry, error);
        if (!reason) {
            return false;
        }
        findings_add(selection->findings,
                     rule->excludes ? FINDING_UNMATCHED_EXCLUSION : FINDING_UNMATCHED_RULE,
                     "line %u: %s %s nothing: %s", rule->line, rule->target,
                     rule->excludes ? "matches" : "selects", reason);
    }
    return true;
}
