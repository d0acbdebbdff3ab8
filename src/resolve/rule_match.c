#include "resolve/rule_match.h"

#include "base/descriptor.h"
#include "base/hash.h"
#include "base/java_name.h"
#include "resolve/jdk.h"

typedef struct OwnerRules {
    RuleList rules;
    UT_hash_handle hh;
} OwnerRules;

static OwnerRules *find(const RuleIndex *index, Span owner) {
    OwnerRules *found = NULL;
    HASH_FIND(hh, index->by_owner, owner.size ? owner.data : (const uint8_t *)"", owner.size, found);
    return found;
}

void rule_index_init(RuleIndex *index, const RuleSet *rules) {
    *index = (RuleIndex){0};
    VEC_EACH(const Rule, rule, &rules->rules) {
        OwnerRules *owner = find(index, rule->owner);
        if (!owner) {
            owner = ARENA_NEW(&index->arena, OwnerRules, 1);
            Span key = arena_copy(&index->arena, rule->owner);
            HASH_ADD_KEYPTR(hh, index->by_owner, key.data, key.size, owner);
        }
        ARENA_PUSH(&index->arena, &owner->rules, rule);
    }
}

void rule_index_finish(RuleIndex *index) {
    HASH_CLEAR(hh, index->by_owner);
    arena_finish(&index->arena);
}

static void collect(const RuleIndex *index, Span owner, bool is_package, RuleList *found) {
    const OwnerRules *known = find(index, owner);
    for (size_t i = 0; known && i < known->rules.count; i++) {
        if ((known->rules.items[i]->form == RULE_PACKAGE) == is_package) {
            VEC_PUSH(found, known->rules.items[i]);
        }
    }
}

void rule_index_find(const RuleIndex *index, Span class_name, RuleList *found) {
    found->count = 0;
    collect(index, class_name, false, found);
    for (Span package = class_name; package.size;) {
        package = java_name_package(package);
        collect(index, package, true, found);
    }
}

bool rule_matches_name(const Rule *rule, const MethodInfo *method) {
    return span_equal(rule->method, method->name) ||
           (span_is(method->name, "<init>") && rule_names_constructor(rule));
}

bool rule_matches(const Rule *rule, const MethodInfo *method, bool with_initializers) {
    if (!rule_names_method(rule)) {
        return with_initializers || !method_is_initializer(method);
    }
    MethodDescriptor descriptor;
    return rule_matches_name(rule, method) &&
           (rule->form == RULE_OVERLOADS || (descriptor_parse(&descriptor, method->descriptor) &&
                                             span_equal(descriptor.parameter_text, rule->parameters)));
}

bool rule_is_forbidden(Span name) {
    static const char *const packages[] = {"java", "javax", "com/hitachi", "JP/co/Hitachi"};
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        if (name_is_within(name, span_of(packages[i]))) {
            return true;
        }
    }
    return false;
}
