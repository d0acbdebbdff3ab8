/* A supertype that was not found may extend anything, and so lead to a root of a rule with `true`. It is
 * reported if some method of the input would then be selected, and only if it can lead to that root. */
#include "base/descriptor.h"
#include "base/hash.h"
#include "resolve/jdk.h"
#include "resolve/roots.h"

typedef struct {
    VEC(const Root *) roots;
    UT_hash_handle hh;
} Namesakes;

typedef struct {
    Selection *selection;
    Arena *arena;
    Namesakes *roots_by_name;
    /* The rules that name a missing type or a package outside the input. Not all of their roots are known. */
    RuleList open_rules;
    Receiver receiver;
    ClassNode *host; /* the receiver's class, or the one that holds it if that is a lambda */
    ClassNode *missing;
} Search;

static void learn_roots(Search *search, ClassNode *class) {
    if (class->are_roots_indexed) {
        return;
    }
    class->are_roots_indexed = true;
    const Roots *roots = roots_of(search->selection, class);
    VEC_EACH(const Root, root, &roots->list) {
        Span name = root->declaration.method->name;
        Namesakes *namesakes = NULL;
        HASH_FIND(hh, search->roots_by_name, name.data, name.size, namesakes);
        if (!namesakes) {
            namesakes = ARENA_NEW(search->arena, Namesakes, 1);
            HASH_ADD_KEYPTR(hh, search->roots_by_name, name.data, name.size, namesakes);
        }
        ARENA_PUSH(search->arena, &namesakes->roots, root);
    }
    VEC_EACH(const Rule *, rule, &roots->rules) {
        bool is_new =
            (*rule)->form == RULE_PACKAGE ? class->origin != ORIGIN_INPUT : class->origin == ORIGIN_MISSING;
        VEC_EACH(const Rule *, known, &search->open_rules) {
            is_new &= *known != *rule;
        }
        if (is_new) {
            VEC_PUSH(&search->open_rules, *rule);
        }
    }
}

static bool learn_ancestors(void *context, ClassNode *host, ClassNode *class, Error *error) {
    Search *search = context;
    if (!hierarchy_ancestors(search->receiver.hierarchy, class, &search->receiver.ancestors, error)) {
        return false;
    }
    learn_roots(search, host);
    VEC_EACH(ClassNode *, ancestor, &search->receiver.ancestors) {
        learn_roots(search, *ancestor);
    }
    return true;
}

/* A type that a rule names may be reachable only through a missing one. */
static bool learn_named_types(Search *search, Error *error) {
    VEC_EACH(const Rule, rule, &search->selection->request->rules->rules) {
        if (rule->subclasses && rule->form != RULE_PACKAGE) {
            ClassNode *class = hierarchy_load(search->receiver.hierarchy, rule->owner, NULL, error);
            if (!class ||
                !hierarchy_ancestors(search->receiver.hierarchy, class, &search->receiver.ancestors, error)) {
                return false;
            }
            learn_roots(search, class);
        }
    }
    return true;
}

static bool is_superclass(const Search *search, const ClassNode *type) {
    const ClassNode *class = search->receiver.class;
    while (class && class != type) {
        class = hierarchy_superclass(class);
    }
    return class != NULL;
}

/* For a class or package that is not the missing type itself. The JDK extends only its own types. */
static bool may_lead_to(const Search *search, Span name) {
    return !span_is(search->missing->name, "java/lang/Object") &&
           (!span_starts_with(search->missing->name, "java/") || jdk_may_contain(name));
}

static bool is_reference(Span type) {
    return span_starts_with(type, "L") || span_starts_with(type, "[");
}

/* Whether a bridge could pass a parameter of the root on as `narrow`. Kotlin's and Scala's also unbox. */
static bool may_narrow(Span wide, Span narrow) {
    return span_equal(wide, narrow) || span_is(wide, "Ljava/lang/Object;") ||
           (is_reference(wide) && is_reference(narrow) && !span_is(wide, "Ljava/lang/String;") &&
            !span_is(narrow, "Ljava/lang/Object;"));
}

static bool may_be_bridged(const MethodInfo *root, const MethodInfo *method) {
    MethodDescriptor wide;
    MethodDescriptor narrow;
    descriptor_parse(&wide, root->descriptor);
    descriptor_parse(&narrow, method->descriptor);
    bool may = wide.count == narrow.count && may_narrow(wide.result, narrow.result);
    for (unsigned i = 0; may && i < wide.count; i++) {
        may = may_narrow(wide.parameters[i].type, narrow.parameters[i].type);
    }
    return may;
}

static bool may_override(const Search *search, const MethodInfo *method, Declaration root) {
    bool is_below_class = is_superclass(search, search->missing);
    bool can_be_extended = root.class->info->access & ACC_INTERFACE || is_below_class;
    if (!can_be_extended || (root.class->info->access | root.method->access) & ACC_FINAL ||
        hierarchy_is_subtype(search->receiver.hierarchy, root.class, search->missing) ||
        !may_lead_to(search, root.class->name) ||
        (root.method->access & ACC_PUBLIC && !(method->access & ACC_PUBLIC))) {
        return false;
    }
    if (span_equal(method->descriptor, root.method->descriptor)) {
        return true;
    }
    /* A compiler puts the bridge into the overrider's class, unless a superclass has one already. A lambda
     * inherits it from its interface. */
    bool may_inherit_bridge = is_below_class || search->receiver.class != search->host;
    return may_inherit_bridge && may_be_bridged(root.method, method) &&
           !hierarchy_find_method(search->receiver.hierarchy, search->receiver.class, method->name,
                                  root.method->descriptor);
}

static bool may_match_unknown_root(const Search *search, const MethodInfo *method, const Rule *rule) {
    bool is_named = rule->form == RULE_PACKAGE ? name_is_within(search->missing->name, rule->owner)
                                               : span_equal(search->missing->name, rule->owner);
    /* A rule for a whole class that is missing selects nothing. That is said already, and to add every class
     * with some other missing supertype would not help. */
    return rule_matches(rule, method, false) &&
           (is_named || (rule->form != RULE_CLASS && may_lead_to(search, rule->owner)));
}

static const Rule *earlier(const Rule *a, const Rule *b) {
    return a && a->line < b->line ? a : b;
}

/* The first rule that could select the body which runs for this method of the receiver, or NULL. */
static const Rule *find_possible_rule(const Search *search, const MethodInfo *method) {
    const Rule *first = NULL;
    Namesakes *namesakes = NULL;
    HASH_FIND(hh, search->roots_by_name, method->name.data, method->name.size, namesakes);
    for (size_t i = 0; namesakes && i < namesakes->roots.count; i++) {
        const Root *root = namesakes->roots.items[i];
        first = may_override(search, method, root->declaration) ? earlier(first, root->rule) : first;
    }
    VEC_EACH(const Rule *, rule, &search->open_rules) {
        first = may_match_unknown_root(search, method, *rule) ? earlier(first, *rule) : first;
    }
    return first;
}

/* The body that runs for the method, if a rule could trace it. */
static Declaration find_body(const Search *search, Declaration called) {
    Declaration body = dispatch(&search->receiver, called);
    if (body.method && body.class == search->receiver.class && body.class != search->host) {
        body =
            hierarchy_find_referenced(search->receiver.hierarchy, search->host, body.method->forward->target);
        body.method = body.method && body.method->is_lambda_body ? body.method : NULL;
    }
    bool is_traceable = body.method && body.method->kind == METHOD_TRACEABLE && body.class->plan;
    return is_traceable ? body : (Declaration){0};
}

/* A missing type is reported once as hiding a target, and until then once as changing a target's rule. */
static void check_method(const Search *search, Declaration called) {
    Declaration body = find_body(search, called);
    if (!body.method) {
        return;
    }
    const MethodPlan *plan = class_plan_method(body.class->plan, body.method);
    const Rule *present = plan->rule && !selection_excludes(plan, plan->rule) ? plan->rule : NULL;
    if (present && search->missing->may_change_rule) {
        return;
    }
    const Rule *rule = find_possible_rule(search, called.method);
    if (!rule || selection_excludes(plan, rule) || (present && present->line <= rule->line)) {
        return;
    }
    const char *type = class_info_name(search->missing->name, search->arena);
    const char *method = class_info_method_name(body.class->name, body.method, search->arena);
    if (present) {
        search->missing->may_change_rule = true;
        findings_add(
            search->selection->findings, FINDING_CLASS_PATH,
            "%s was not found, so %s is traced by line %u, though line %u may select it; add its JAR "
            "with --classpath",
            type, method, present->line, rule->line);
    } else {
        search->missing->may_hide_target = true;
        findings_add(
            search->selection->findings, FINDING_MISSING_SUPERTYPE,
            "%s was not found, so it is unknown whether a rule with true selects %s; add its JAR with "
            "--classpath",
            type, method);
    }
}

static void check_methods_of(const Search *search, ClassNode *owner) {
    VEC_EACH(const MethodInfo, method, &owner->info->methods) {
        if (method_is_virtual(method) && !search->missing->may_hide_target) {
            check_method(search, (Declaration){owner, method});
        }
    }
}

static bool check_class(void *context, ClassNode *host, ClassNode *class, Error *error) {
    Search *search = context;
    ClassList *ancestors = &search->receiver.ancestors;
    search->host = host;
    search->receiver.class = class;
    if (!hierarchy_ancestors(search->receiver.hierarchy, class, ancestors, error)) {
        return false;
    }
    VEC_EACH(ClassNode *, missing, ancestors) {
        if ((*missing)->origin != ORIGIN_MISSING) {
            continue;
        }
        search->missing = *missing;
        check_methods_of(search, class);
        /* A class may meet a missing interface with a method that it only inherits. */
        VEC_EACH(ClassNode *, ancestor, ancestors) {
            if ((*ancestor)->origin == ORIGIN_INPUT) {
                check_methods_of(search, *ancestor);
            }
        }
    }
    return true;
}

bool selection_report_missing_supertypes(Selection *selection, Error *error) {
    Search search = {.selection = selection, .arena = &selection->hierarchy.arena};
    search.receiver.hierarchy = &selection->hierarchy;
    bool reported = learn_named_types(&search, error) &&
                    hierarchy_visit_input(&selection->hierarchy, learn_ancestors, &search, error) &&
                    hierarchy_visit_input(&selection->hierarchy, check_class, &search, error);
    HASH_CLEAR(hh, search.roots_by_name);
    VEC_FINISH(&search.open_rules);
    VEC_FINISH(&search.receiver.ancestors);
    return reported;
}
