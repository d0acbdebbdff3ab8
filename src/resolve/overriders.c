/* A rule with `true` makes roots of the methods it names, wherever they are declared. For every class and
 * lambda in the input, each root among its ancestors selects the body that a call of it would run. */
#include "base/hash.h"
#include "resolve/dispatch.h"
#include "resolve/jdk.h"
#include "resolve/selection.h"

#include <limits.h>

typedef struct {
    Declaration declaration;
    const Rule *rule;
} Root;

typedef struct Roots {
    VEC(Root) list;
    bool is_reported; /* as missing */
} Roots;

typedef struct RootName {
    UT_hash_handle hh;
} RootName;

typedef struct {
    Selection *selection;
    Arena *arena;
    RuleList rules;
    Receiver receiver;
    RootName *root_names;
    bool saw_missing_type;
} Search;

static bool is_root_name(const Search *search, Span name) {
    RootName *known = NULL;
    HASH_FIND(hh, search->root_names, name.data, name.size, known);
    return known != NULL;
}

static void add_root_name(Search *search, Span name) {
    if (!is_root_name(search, name)) {
        RootName *entry = ARENA_NEW(search->arena, RootName, 1);
        HASH_ADD_KEYPTR(hh, search->root_names, name.data, name.size, entry);
    }
}

static void add_roots(Search *search, Roots *roots, ClassInfo *class, const Rule *rule) {
    VEC_EACH(MethodInfo, method, &class->methods) {
        bool is_generated = method->kind == METHOD_BRIDGE || method->kind == METHOD_ACCESSOR;
        if (method_is_virtual(method) && !is_generated && rule_matches(rule, method, false)) {
            ARENA_PUSH(search->arena, &roots->list, (Root){{class, method}, rule});
            add_root_name(search, method->name);
        }
    }
}

static Roots *roots_of(Search *search, ClassInfo *class) {
    if (class->roots) {
        return class->roots;
    }
    class->roots = ARENA_NEW(search->arena, Roots, 1);
    rule_index_find(&search->selection->index, class->name, &search->rules);
    VEC_EACH(const Rule *, rule, &search->rules) {
        /* The versions of a multi-release class may declare different methods. */
        for (ClassInfo *version = class; (*rule)->subclasses && version; version = version->namesake) {
            if (version->archive == class->archive) {
                add_roots(search, class->roots, version, *rule);
            }
        }
    }
    return class->roots;
}

/* The latest line by which inheritance could still change what the class's own methods get. */
static unsigned latest_line(const ClassInfo *class) {
    unsigned latest = 0;
    VEC_EACH(const MethodInfo, method, &class->methods) {
        if (method->kind == METHOD_TRACEABLE && (method_is_virtual(method) || method->is_lambda_body)) {
            unsigned line = method->rule ? method->rule->line : UINT_MAX;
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
        selection_mark(search->selection, body.method, rule);
        return;
    }
    /* Which of several classes of that name supplies the body is decided only at run time. */
    ClassInfo *class = hierarchy_find_input(&search->selection->hierarchy, body.class->name);
    for (; class; class = class->namesake) {
        MethodInfo *method =
            class_info_find_method(class, body.method->name, body.method->descriptor, search->arena);
        if (method && selection_may_rewrite(class)) {
            selection_mark(search->selection, method, rule);
        }
    }
}

static MethodInfo *find_referenced(const Search *search, ClassInfo *host, MemberRef target) {
    ClassInfo *class = span_equal(target.owner, host->name)
                           ? host
                           : hierarchy_find_input(&search->selection->hierarchy, target.owner);
    return class ? class_info_find_method(class, target.name, target.descriptor, search->arena) : NULL;
}

static void mark_lambda(const Search *search, ClassInfo *host, const Forward *forward, const Root *root) {
    MethodInfo *method = find_referenced(search, host, forward->target);
    if (method && method->is_lambda_body) {
        selection_mark(search->selection, method, root->rule);
    } else if (!method || !method->rule) {
        MethodInfo target = {.name = forward->target.name, .descriptor = forward->target.descriptor};
        findings_add(
            search->selection->findings, FINDING_METHOD_REFERENCE,
            "%s implements %s with a method reference, which has no body of its own; its target is %s",
            class_info_name(host->name, search->arena),
            class_info_method_name(root->declaration.class->name, root->declaration.method, search->arena),
            class_info_method_name(forward->target.owner, &target, search->arena));
    }
}

/* `class` is `host` itself or one of its lambdas. */
static bool visit(Search *search, ClassInfo *host, ClassInfo *class, Error *error) {
    Receiver *receiver = &search->receiver;
    receiver->class = class;
    if (!hierarchy_ancestors(receiver->hierarchy, class, &receiver->ancestors, error)) {
        return false;
    }
    unsigned latest = class == host ? class->latest_line : UINT_MAX;
    VEC_EACH(ClassInfo *, ancestor, &receiver->ancestors) {
        latest = (*ancestor)->latest_line > latest ? (*ancestor)->latest_line : latest;
        search->saw_missing_type |= (*ancestor)->origin == ORIGIN_MISSING;
    }
    VEC_EACH(ClassInfo *, ancestor, &receiver->ancestors) {
        const Roots *roots = roots_of(search, *ancestor);
        VEC_EACH(const Root, root, &roots->list) {
            Declaration body = can_matter(search, root->rule, latest) ? dispatch(receiver, root->declaration)
                                                                      : (Declaration){0};
            if (body.method && body.class == class && class != host) {
                if (selection_may_rewrite(host)) {
                    mark_lambda(search, host, body.method->forward, root);
                }
            } else if (body.method && selection_may_rewrite(body.class)) {
                mark_body(search, body, root->rule);
            }
        }
    }
    return true;
}

/* A method that is not selected, but would be if the missing type turned out to lead to a root. */
static const MethodInfo *find_hidden(Search *search, ClassInfo *host, ClassInfo *class, bool any_name) {
    VEC_EACH(const MethodInfo, method, &class->methods) {
        const MethodInfo *body =
            class == host ? method : find_referenced(search, host, method->forward->target);
        bool is_candidate = class == host ? method_is_virtual(method) : body && body->is_lambda_body;
        if (is_candidate && body->kind == METHOD_TRACEABLE && !body->rule &&
            (any_name || is_root_name(search, method->name))) {
            return body;
        }
    }
    return NULL;
}

static bool names_all_methods(Search *search, const ClassInfo *class) {
    rule_index_find(&search->selection->index, class->name, &search->rules);
    VEC_EACH(const Rule *, rule, &search->rules) {
        if ((*rule)->subclasses && !rule_names_method(*rule)) {
            return true;
        }
    }
    return false;
}

static bool report_missing(Search *search, ClassInfo *host, ClassInfo *class, Error *error) {
    ClassList *ancestors = &search->receiver.ancestors;
    if (!hierarchy_ancestors(search->receiver.hierarchy, class, ancestors, error)) {
        return false;
    }
    VEC_EACH(ClassInfo *, ancestor, ancestors) {
        Roots *roots = roots_of(search, *ancestor);
        if ((*ancestor)->origin != ORIGIN_MISSING || roots->is_reported || !selection_may_rewrite(host)) {
            continue;
        }
        const MethodInfo *hidden = find_hidden(search, host, class, names_all_methods(search, *ancestor));
        roots->is_reported = hidden != NULL;
        if (hidden) {
            findings_add(search->selection->findings, FINDING_MISSING_SUPERTYPE,
                         "%s was not found, so it is unknown whether a rule with true selects %s; add its "
                         "JAR with --classpath",
                         class_info_name((*ancestor)->name, search->arena),
                         class_info_method_name(host->name, hidden, search->arena));
        }
    }
    return true;
}

typedef bool Visitor(Search *search, ClassInfo *host, ClassInfo *class, Error *error);

static bool visit_all(Search *search, Visitor *visitor, Error *error) {
    VEC_EACH(InputClass, class, &search->selection->input->classes) {
        ClassInfo *host = class->info;
        if (!host) {
            continue;
        }
        bool visited = visitor(search, host, host, error);
        VEC_EACH(ClassInfo, lambda, &host->lambdas) {
            lambda->archive = host->archive;
            visited = visited && visitor(search, host, lambda, error);
        }
        if (!visited) {
            return archive_error_at(class->archive, class->entry, error);
        }
    }
    return true;
}

/* The named types may be reachable only through a missing one, so their roots are learnt directly. */
static bool learn_roots(Search *search, const Rule *rule, Error *error) {
    if (rule_names_method(rule)) {
        add_root_name(search, rule->method);
    } else if (rule->form == RULE_CLASS) {
        ClassInfo *class = hierarchy_load(search->receiver.hierarchy, rule->owner, NULL, error);
        if (!class) {
            return false;
        }
        roots_of(search, class);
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
    if (!visit_all(search, visit, error)) {
        return false;
    }
    if (!search->saw_missing_type) {
        return true;
    }
    VEC_EACH(const Rule, rule, &rules->rules) {
        if (rule->subclasses && !learn_roots(search, rule, error)) {
            return false;
        }
    }
    VEC_EACH(InputClass, class, &selection->input->classes) {
        if (class->info) {
            roots_of(search, class->info);
        }
    }
    return visit_all(search, report_missing, error);
}

bool selection_add_overriders(Selection *selection, Error *error) {
    if (!plan_needs_hierarchy(selection->request->rules)) {
        return true;
    }
    unsigned latest = 0;
    VEC_EACH(InputClass, class, &selection->input->classes) {
        if (class->info && selection_may_rewrite(class->info)) {
            class->info->latest_line = latest_line(class->info);
            latest = class->info->latest_line > latest ? class->info->latest_line : latest;
        }
    }
    Search search = {.selection = selection, .arena = &selection->hierarchy.arena};
    search.receiver.hierarchy = &selection->hierarchy;
    bool searched = search_input(&search, latest, error);
    HASH_CLEAR(hh, search.root_names);
    VEC_FINISH(&search.rules);
    VEC_FINISH(&search.receiver.ancestors);
    return searched;
}
