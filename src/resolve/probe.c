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

/* A constant passed to a runtime's method of that name. */
static Span take_probe_call(const Pool *pool, Cursor *cursor, const char *name, Span *runtime_package) {
    uint8_t load = cursor_u8(cursor);
    if (load != OP_LDC && load != OP_LDC_W) {
        return (Span){0};
    }
    uint16_t description = load == OP_LDC ? cursor_u8(cursor) : cursor_be16(cursor);
    bool calls = cursor_u8(cursor) == OP_INVOKESTATIC;
    MemberRef callee = pool_member(pool, calls ? cursor_be16(cursor) : 0);
    /* A shading tool may have put a prefix before the package. */
    if (!span_is(callee.name, name) || !span_contains(callee.owner, "prfruntime/")) {
        return (Span){0};
    }
    *runtime_package = java_name_package(callee.owner);
    return pool_text(pool, description, CONSTANT_STRING);
}

static void skip_move(Cursor *cursor) {
    uint8_t opcode = cursor_u8(cursor);
    cursor_take(cursor, opcode == OP_WIDE ? 3 : opcode == OP_ALOAD || opcode == OP_ASTORE);
}

/* A synchronized method's comes first: `this`, a class, or a name and Class.forName; its call; a store. */
static size_t lock_probe_size(const Pool *pool, Span code, Span *runtime_package) {
    Cursor cursor = cursor_over(code);
    uint8_t load = cursor_u8(&cursor);
    cursor_take(&cursor, load == OP_LDC_W ? 2 : load == OP_LDC);
    bool asks_for_class = cursor_remaining(&cursor) && code.data[cursor.position] == OP_INVOKESTATIC;
    cursor_take(&cursor, asks_for_class ? 3 : 0);
    if (!take_probe_call(pool, &cursor, "lock", runtime_package).size) {
        return 0;
    }
    skip_move(&cursor);
    return cursor.failed ? 0 : cursor.position;
}

Span probe_find(const Pool *pool, Span code, Span *runtime_package) {
    code = span_from(code, lock_probe_size(pool, code, runtime_package));
    /* A layer's probe comes next: three loads, its call, and a store. */
    Cursor cursor = cursor_over(code);
    for (int i = 0; i < 3; i++) {
        skip_move(&cursor);
    }
    if (take_probe_call(pool, &cursor, "begin", runtime_package).size) {
        skip_move(&cursor);
    } else {
        cursor = cursor_over(code);
    }
    return take_probe_call(pool, &cursor, "enter", runtime_package);
}

static const char MARK[] = "prfinstrument built-ins ";

void probe_mark_built_ins(Pool *pool, const ProbeRuntime *runtime) {
    Span package = java_name_package(runtime->class_name);
    pool_add_utf8(
        pool, span_of(arena_printf(pool->arena, "%s%s %.*s", MARK, runtime->built_ins, SPAN_ARG(package))));
}

Span probe_find_built_ins(const Pool *pool, Span *runtime_package) {
    for (size_t i = 1; i < pool->constants.count; i++) {
        Span text = pool_utf8(pool, i);
        if (span_starts_with(text, MARK)) {
            *runtime_package = span_from(text, strlen(MARK));
            return span_take_until(runtime_package, ' ');
        }
    }
    return (Span){0};
}
