#include "cfg/rules.h"

#include "base/java_name.h"
#include "cfg/rule_line.h"

static const char *whole_file_fault(Span file) {
    bool marked = span_starts_with(file, "\xff\xfe") || span_starts_with(file, "\xfe\xff");
    bool every_other_zero = file.size >= 4 && !file.data[0] == !file.data[2] &&
                            !file.data[1] == !file.data[3] && (!file.data[0] || !file.data[1]);
    if (marked || every_other_zero) {
        return "the file is UTF-16 or UTF-32; save it as UTF-8";
    }
    if (span_starts_with(file, "PK\3\4")) {
        return "the file is a ZIP archive (a JAR or a spreadsheet?), not text";
    }
    return NULL;
}

static Span take_line(Span *rest) {
    size_t end = 0;
    while (end < rest->size && rest->data[end] != '\n' && rest->data[end] != '\r') {
        end++;
    }
    Span line = span_slice(*rest, 0, end);
    *rest = span_from(*rest, end);
    *rest = span_from(*rest, span_starts_with(*rest, "\r\n") ? 2 : rest->size > 0);
    return line;
}

void rules_parse(RuleSet *set, Span file) {
    *set = (RuleSet){0};
    const char *fault = whole_file_fault(file);
    if (fault) {
        VEC_PUSH(&set->problems, (RuleProblem){.line = 1, .cause = fault});
        return;
    }
    for (unsigned number = 1; file.size; number++) {
        Span line = take_line(&file);
        /* On any line, since files get concatenated. */
        rule_line_parse(set, span_from(line, span_starts_with(line, "\xef\xbb\xbf") ? 3 : 0), number);
    }
}

bool rule_names_constructor(const Rule *rule) {
    Span simple = java_name_simple(rule->owner);
    return span_has_suffix(simple, rule->method) &&
           (simple.size == rule->method.size || simple.data[simple.size - rule->method.size - 1] == '$');
}

void rules_finish(RuleSet *set) {
    VEC_FINISH(&set->rules);
    VEC_FINISH(&set->problems);
    arena_finish(&set->arena);
}
