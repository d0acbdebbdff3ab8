/* What a rule names by itself, with no regard to inheritance. */
#ifndef RESOLVE_RULE_MATCH_H
#define RESOLVE_RULE_MATCH_H

#include "cfg/rules.h"
#include "resolve/class_info.h"

typedef VEC(const Rule *) RuleList;

typedef struct {
    Arena arena;
    struct OwnerRules *by_owner;
} RuleIndex;

void rule_index_init(RuleIndex *index, const RuleSet *rules);
void rule_index_finish(RuleIndex *index);
/* Replaces `found` by the rules that name the class or a package that holds it. */
void rule_index_find(const RuleIndex *index, Span class_name, RuleList *found);

/* For a rule that names the method's class. The first leaves the parameters aside. */
bool rule_matches_name(const Rule *rule, const MethodInfo *method);
bool rule_matches(const Rule *rule, const MethodInfo *method, bool with_initializers);

/* The manual's packages, which no rule rewrites. */
bool rule_is_forbidden(Span name);

#endif
