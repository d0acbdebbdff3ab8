#include "resolve/probe.h"

void probe_describe(Buffer *out, const Rule *rule, Span owner, const MethodInfo *method) {
    buffer_u8(out, (uint8_t)rule->level);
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

bool probe_is_runtime_class(Span name) {
    return span_starts_with(name, "prfruntime/") || span_contains(name, "/" PROBE_RUNTIME_PACKAGE "/");
}
