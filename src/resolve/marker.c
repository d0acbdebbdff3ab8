#include "resolve/marker.h"

/* Raise it when the probes' calls or descriptions change, so that older output is refused. */
enum { MARKER_VERSION = 2 };

static Span read_text(Cursor *cursor, Arena *arena) {
    return arena_copy(arena, cursor_take(cursor, cursor_be16(cursor)));
}

static void write_text(Buffer *out, Span text) {
    buffer_be16(out, (uint16_t)text.size);
    buffer_append(out, text);
}

const Marker *marker_read(Span body, size_t method_count, Arena *arena) {
    Cursor cursor = cursor_over(body);
    Marker *marker = ARENA_NEW(arena, Marker, 1);
    bool is_valid = cursor_u8(&cursor) == MARKER_VERSION;
    marker->rules = cursor_be32(&cursor);
    marker->outcome.points = cursor_be32(&cursor);
    marker->built_ins = read_text(&cursor, arena);
    size_t next_method = 0;
    for (size_t count = cursor_be16(&cursor); count > 0 && is_valid; count--) {
        MethodRemark remark = {.method = cursor_be16(&cursor)};
        remark.kind = (RemarkKind)cursor_u8(&cursor);
        remark.reason = (const char *)read_text(&cursor, arena).data;
        is_valid =
            remark.method >= next_method && remark.method < method_count && remark.kind < REMARK_KIND_COUNT;
        next_method = remark.method + 1U;
        ARENA_PUSH(arena, &marker->outcome.remarks, remark);
    }
    return is_valid && !cursor.failed && !cursor_remaining(&cursor) ? marker : NULL;
}

void marker_write(const Marker *marker, Buffer *out) {
    buffer_u8(out, MARKER_VERSION);
    buffer_be32(out, marker->rules);
    buffer_be32(out, (uint32_t)marker->outcome.points);
    write_text(out, marker->built_ins);
    buffer_be16(out, (uint16_t)marker->outcome.remarks.count);
    VEC_EACH(const MethodRemark, remark, &marker->outcome.remarks) {
        buffer_be16(out, remark->method);
        buffer_u8(out, (uint8_t)remark->kind);
        write_text(out, span_of(remark->reason));
    }
}
