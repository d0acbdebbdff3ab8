/* For every class and lambda in the input, each root among its ancestors selects the body that a call of it
 * would run. */
#include "resolve/jdk.h"
#include "resolve/roots.h"

#include <limits.h>

typedef struct {
    Selection *selection;
    Arena *arena;
    Receiver receiver;
    bool saw_missing_type;
} Search;

/* The latest line by which inheritance could still change what the class's own methods get. */
static unsigned latest_line(const ClassNode *class) {
    unsigned latest = 0;
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        if (method->kind == METHOD_TRACEABLE && (method_is_virtual(method) || method->is_lambda_body)) {
            const Rule *rule = selection_rule_of(class, method);
            unsigned line = rule ? rule->line : UINT_MAX;
            latest = line > latest ? line : latest;
        }
    }
    return latest;
}

static bool can_matter(const Search *search, const Rule *rule, unsigned latest) {
    return rule->subclasses && (rule->line < latest || !*selection_matched(search->selection, rule));
}

static void mark_body(const Search *search, Declaration body, const Rule *rule) {
    if (body.class == search->receiver.class) {
        selection_mark(search->selection, body.class, body.method, rule);
        return;
    }
    /* Which of several classes of that name supplies the body is decided only at run time. */
    ClassNode *class = hierarchy_find_input(&search->selection->hierarchy, body.class->name);
    for (; class; class = class->namesake) {
        const MethodInfo *method = hierarchy_find_method(search->receiver.hierarchy, class, body.method->name,
                                                         body.method->descriptor);
        if (method && class->plan) {
            selection_mark(search->selection, class, method, rule);
        }
    }
}

static void mark_lambda(const Search *search, ClassNode *host, const Forward *forward, const Root *root) {
    Declaration body = hierarchy_find_referenced(search->receiver.hierarchy, host, forward->target);
    if (body.method && body.method->is_lambda_body && body.class->plan) {
        selection_mark(search->selection, body.class, body.method, root->rule);
    } else if (!body.method || !selection_rule_of(body.class, body.method)) {
        MethodInfo target = {.name = forward->target.name, .descriptor = forward->target.descriptor};
        findings_add(
            search->selection->findings, FINDING_METHOD_REFERENCE,
            "%s implements %s with a method reference, which has no body of its own; its target is %s",
            class_info_name(host->name, search->arena),
            class_info_method_name(root->declaration.class->name, root->declaration.method, search->arena),
            class_info_method_name(forward->target.owner, &target, search->arena));
    }
}

static bool visit(void *context, ClassNode *host, ClassNode *class, Error *error) {
    Search *search = context;
    Receiver *receiver = &search->receiver;
    receiver->class = class;
    if (!hierarchy_ancestors(receiver->hierarchy, class, &receiver->ancestors, error)) {
        return false;
    }
    unsigned latest = class == host ? class->latest_line : UINT_MAX;
    VEC_EACH(ClassNode *, ancestor, &receiver->ancestors) {
        latest = (*ancestor)->latest_line > latest ? (*ancestor)->latest_line : latest;
        search->saw_missing_type |= (*ancestor)->origin == ORIGIN_MISSING;
    }
    VEC_EACH(ClassNode *, ancestor, &receiver->ancestors) {
        const Roots *roots = roots_of(search->selection, *ancestor);
        VEC_EACH(const Root, root, &roots->list) {
            Declaration body = can_matter(search, root->rule, latest) ? dispatch(receiver, root->declaration)
                                                                      : (Declaration){0};
            if (body.method && body.class == class && class != host) {
                if (host->plan) {
                    mark_lambda(search, host, body.method->forward, root);
                }
            } else if (body.method && body.class->plan) {
                mark_body(search, body, root->rule);
            }
        }
    }
    return true;
}

static bool search_input(Search *search, unsigned latest, Error *error) {
    Selection *selection = search->selection;
    const RuleSet *rules = selection->request->rules;
    VEC_EACH(const Rule, rule, &rules->rules) {
        if (can_matter(search, rule, latest) && jdk_may_contain(rule->owner) &&
            !class_path_open_jdk(&selection->class_path, true, error)) {
            return false;
        }
    }
    return hierarchy_visit_input(&selection->hierarchy, visit, search, error) &&
           (!search->saw_missing_type || selection_report_missing_supertypes(selection, error));
}

bool selection_add_overriders(Selection *selection, Error *error) {
    if (!plan_needs_hierarchy(selection->request->rules)) {
        return true;
    }
    unsigned latest = 0;
    VEC_EACH(ClassNode, class, &selection->hierarchy.input) {
        class->latest_line = class->plan ? latest_line(class) : 0;
        latest = class->latest_line > latest ? class->latest_line : latest;
    }
    Search search = {.selection = selection, .arena = &selection->hierarchy.arena};
    search.receiver.hierarchy = &selection->hierarchy;
    bool searched = search_input(&search, latest, error);
    VEC_FINISH(&search.receiver.ancestors);
    return searched;
}
