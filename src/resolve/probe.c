#include "resolve/probe.h"

#include "base/text.h"

void probe_describe(Buffer *out, const Rule *rule, Span owner, const MethodInfo *method) {
    buffer_u8(out, (uint8_t)(rule_names_method(rule) ? rule->level : rule->level - 'A' + 'a'));
    buffer_u8(out, ',');
    for (int shift = 12; shift >= 0; shift -= 4) {
        buffer_u8(out, (uint8_t) "0123456789abcdef"[rule->event_id >> shift & 15]);
    }
    buffer_u8(out, ',');
    buffer_text(out, rule->id);
    buffer_u8(out, ',');
    buffer_append(out, owner);
    buffer_u8(out, '.');
    buffer_append(out, method->name);
    buffer_u8(out, '.');
    buffer_append(out, method->descriptor);
}

void probe_describe_lines(Buffer *out, LineRange lines) {
    if (lines.last) {
        buffer_printf(out, ".%u.%u", lines.first, lines.last);
    }
}

/* A shading tool may have put a prefix before the package. */
bool probe_is_runtime_class(Span name) {
    size_t start = span_find_text(name, "prfruntime");
    Span rest = span_from(name, start);
    return (start == 0 && span_starts_with(rest, "prfruntime/")) || span_contains(rest, PROBE_COPY_NAME) ||
           span_contains(rest, PROBE_RUNTIME_PACKAGE "/");
}

static bool is_safe_name_like(Span name, const char *pattern) {
    return text_matches(span_after_last(name, '/'), span_of(pattern)) && span_find(name, '.') == name.size &&
           span_find(name, 0) == name.size && name.data[0] != '/';
}

bool probe_is_copy_of_runtime(Span name) {
    return is_safe_name_like(name, PROBE_COPY_NAME "*" PROBE_COPY_SUFFIX);
}

bool probe_is_gate_holder(Span name) {
    enum { LAYOUT_DIGITS = 10 };
    return is_safe_name_like(name, PROBE_COPY_NAME "*$*") && span_after_last(name, '$').size > LAYOUT_DIGITS;
}
