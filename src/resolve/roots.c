#include "resolve/roots.h"

static void add_roots(Roots *roots, ClassNode *class, const Rule *rule, Arena *arena) {
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        bool is_generated = method->kind == METHOD_BRIDGE || method->kind == METHOD_ACCESSOR;
        if (method_is_virtual(method) && !is_generated && rule_matches(rule, method, false)) {
            ARENA_PUSH(arena, &roots->list, (Root){{class, method}, rule});
        }
    }
}

const Roots *roots_of(Selection *selection, ClassNode *class) {
    if (class->roots) {
        return class->roots;
    }
    Arena *arena = &selection->hierarchy.arena;
    class->roots = ARENA_NEW(arena, Roots, 1);
    RuleList rules = {0};
    rule_index_find(&selection->index, class->name, &rules);
    VEC_EACH(const Rule *, rule, &rules) {
        if (!(*rule)->subclasses) {
            continue;
        }
        ARENA_PUSH(arena, &class->roots->rules, *rule);
        /* The versions of a multi-release class may declare different methods. */
        for (ClassNode *version = class; version; version = version->namesake) {
            if (version->archive == class->archive) {
                add_roots(class->roots, version, *rule, arena);
            }
        }
    }
    VEC_FINISH(&rules);
    return class->roots;
}
