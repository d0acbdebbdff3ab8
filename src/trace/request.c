#include "trace/request.h"

#include "trace/trace.h"

Request *request_read(const Record *record) {
    Cursor body = cursor_over(record->body);
    Request head = {.number = record->first, .hand_off = record->small};
    head.trace_high = cursor_le64(&body);
    head.trace_low = cursor_le64(&body);
    head.parent_span = cursor_le64(&body);
    if (body.failed || head.number == 0) {
        return NULL;
    }
    Buffer bytes = {0};
    buffer_append(&bytes, (Span){(const uint8_t *)&head, sizeof head});
    trace_append_text(&bytes, cursor_take(&body, cursor_remaining(&body)));
    buffer_u8(&bytes, 0);
    return (Request *)bytes.data;
}

Request *request_copy(const Request *request) {
    size_t size = sizeof *request + strlen(request->path) + 1;
    return memcpy(memory_alloc(size), request, size);
}
