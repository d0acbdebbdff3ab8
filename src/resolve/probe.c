#include "resolve/probe.h"

#include "base/java_name.h"
#include "classfile/opcodes.h"

void probe_describe(Buffer *out, Span owner, const MethodInfo *method) {
    const Rule *rule = method->rule;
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

Span probe_find(const Pool *pool, Span code, Span *runtime_package) {
    Cursor cursor = cursor_over(code);
    uint8_t load = cursor_u8(&cursor);
    if (load != OP_LDC && load != OP_LDC_W) {
        return (Span){0};
    }
    uint16_t description = load == OP_LDC ? cursor_u8(&cursor) : cursor_be16(&cursor);
    bool calls = cursor_u8(&cursor) == OP_INVOKESTATIC;
    MemberRef callee = pool_member(pool, calls ? cursor_be16(&cursor) : 0);
    /* A shading tool may have put a prefix before the package. */
    if (!span_is(callee.name, "enter") || !span_contains(callee.owner, "prfruntime/")) {
        return (Span){0};
    }
    *runtime_package = java_name_package(callee.owner);
    return pool_text(pool, description, CONSTANT_STRING);
}
