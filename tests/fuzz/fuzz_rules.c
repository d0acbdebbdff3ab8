#include "cfg/rules.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RuleSet set;
    rules_parse(&set, (Span){data, size});
    VEC_EACH(const Rule, rule, &set.rules) {
        REQUIRE(rule->excludes == (rule->target[0] == '!'));
        REQUIRE(rule->excludes ||
                (*rule->id && !strpbrk(rule->id, ",\"# ") && rule->level >= 'A' && rule->level <= 'C'));
    }
    VEC_EACH(const RuleProblem, problem, &set.problems) {
        REQUIRE(problem->cause && problem->position <= problem->text.size);
    }
    rules_finish(&set);
    return 0;
}
