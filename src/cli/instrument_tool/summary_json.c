#include "base/text.h"
#include "cli/instrument_tool/run.h"

#include <jansson.h>

static const char *const kind_names[FINDING_KIND_COUNT] = {
    [FINDING_UNMATCHED_RULE] = "unmatched_rule",
    [FINDING_UNMATCHED_EXCLUSION] = "unmatched_exclusion",
    [FINDING_OVERRULED] = "overruled",
    [FINDING_UNTRACED] = "untraced_method",
    [FINDING_HIDDEN_TARGET] = "unreadable_target",
    [FINDING_UNREADABLE] = "unreadable_entry",
    [FINDING_OVER_LIMIT] = "over_limit",
    [FINDING_CLASS_PATH] = "class_path",
    [FINDING_MISSING_SUPERTYPE] = "missing_supertype",
    [FINDING_METHOD_REFERENCE] = "method_reference",
    [FINDING_TEMPLATE] = "template",
    [FINDING_UNTESTED_VERSION] = "untested_version",
    [FINDING_TOO_LARGE_TO_COMPILE] = "too_large_to_compile",
    [FINDING_SIGNATURE_REMOVED] = "signature_removed",
    [FINDING_MODULE_WITHOUT_RUNTIME] = "module_without_runtime",
};

static json_t *string(const char *text) {
    if (!text) {
        return json_null();
    }
    Buffer utf8 = {0};
    text_append_utf8(&utf8, span_of(text));
    json_t *value = json_stringn(buffer_string(&utf8), utf8.size);
    buffer_finish(&utf8);
    return value;
}

static void add_finding(json_t *list, const char *kind, const char *message) {
    json_array_append_new(list, json_pack("{s:s, s:o}", "kind", kind, "message", string(message)));
}

static json_t *list_findings(const Run *run) {
    json_t *list = json_array();
    Buffer message = {0};
    VEC_EACH(const RuleProblem, problem, &run->rules.problems) {
        message.size = 0;
        buffer_printf(&message, "line %u: %s", problem->line, problem->cause);
        add_finding(list, "bad_line", buffer_string(&message));
    }
    buffer_finish(&message);
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        VEC_EACH(const char *, text, &run->findings.of_kind[kind]) {
            add_finding(list, kind_names[kind], *text);
        }
    }
    return list;
}

void run_append_summary_json(const Run *run, const char *failure, Buffer *out) {
    const RewriteResult *result = &run->result;
    size_t untraced = result->untraced_methods + run->plan.over_limit - result->untraced_and_over_limit;
    json_t *summary =
        json_pack("{s:s, s:o, s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:o}", "status",
                  failure ? "failed" : "done", "error", string(failure), "input", string(run->settings->in),
                  "output", string(run->settings->out), "traced_methods", (json_int_t)result->traced_methods,
                  "traced_classes", (json_int_t)result->traced_classes, "built_in_points",
                  (json_int_t)result->points, "already_traced_methods",
                  (json_int_t)result->already_traced_methods, "untraced_methods", (json_int_t)untraced,
                  "excluded_methods", (json_int_t)run->plan.excluded, "findings", list_findings(run));
    char *text = json_dumps(summary, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    buffer_printf(out, "%s\n", text);
    free(text);
    json_decref(summary);
}
