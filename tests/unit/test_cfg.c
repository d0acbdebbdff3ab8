#include "cfg/rules.h"

#include <criterion/criterion.h>

static RuleSet set;

static void finish(void) {
    rules_finish(&set);
}

TestSuite(rules, .fini = finish);

static const Rule *parse_one(const char *line) {
    rules_finish(&set);
    rules_parse(&set, span_of(line));
    cr_assert(set.rules.count + set.problems.count == 1, "%s", line);
    return set.rules.count ? set.rules.items : NULL;
}

Test(rules, parameters_become_descriptors) {
    const Rule *rule = parse_one("p.C$D.m(int, java.lang.String[][], long[], p.E$F),ID,true,0xc000,B # why");
    cr_assert(rule && rule->form == RULE_METHOD && rule->subclasses);
    cr_expect(span_is(rule->owner, "p/C$D") && span_is(rule->method, "m"));
    cr_expect(span_is(rule->parameters, "I[[Ljava/lang/String;[JLp/E$F;"));
    cr_expect(rule->event_id == 0xc000 && rule->level == 'B');
}

Test(rules, the_form_follows_from_the_target) {
    cr_expect_eq(parse_one("p.C.m(),ID,false")->form, RULE_METHOD);
    cr_expect_eq(parse_one("p.C.m(*),ID,false")->form, RULE_OVERLOADS);
    cr_expect_eq(parse_one("p.C,ID,false")->form, RULE_CLASS);
    cr_expect_eq(parse_one("p.*,ID,false")->form, RULE_PACKAGE);
}

Test(rules, the_event_id_and_level_have_defaults) {
    const char *const lines[] = {"p.C,ID,false", "p.C,ID,false,", "p.C,ID,false,,"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const Rule *rule = parse_one(lines[i]);
        cr_expect(rule && rule->event_id == 0xae00 && rule->level == 'A', "%s", lines[i]);
    }
}

Test(rules, event_ids_lie_in_two_ranges) {
    Buffer line = {0};
    for (unsigned id = 0xad00; id < 0xd100; id++) {
        line.size = 0;
        buffer_printf(&line, "p.C,ID,false,0x%x", id);
        bool is_allowed = (id >= 0xae02 && id <= 0xae7e) || (id >= 0xc000 && id <= 0xcffe);
        cr_assert_eq(parse_one(buffer_string(&line)) != NULL, is_allowed, "%x", id);
        cr_assert(is_allowed || set.problems.items[0].event_id);
    }
    buffer_finish(&line);
}

Test(rules, a_problem_points_at_its_place) {
    cr_assert_null(parse_one("p.C,ID,maybe"));
    cr_expect_eq(set.problems.items[0].position, strlen("p.C,ID,"));
}

Test(rules, a_line_has_2048_characters_at_most) {
    Buffer line = {0};
    buffer_printf(&line, "p.C,%0*d,false", RULE_LINE_LIMIT - (int)strlen("p.C,,false"), 0);
    cr_expect_not_null(parse_one(buffer_string(&line)));
    line.size = 0;
    buffer_printf(&line, "p.C,%0*d,false", RULE_LINE_LIMIT + 1 - (int)strlen("p.C,,false"), 0);
    cr_expect_null(parse_one(buffer_string(&line)));
    buffer_finish(&line);
}
