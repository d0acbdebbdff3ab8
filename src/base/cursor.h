/* The one way to read binary input. A read past the end gives zeros and sets `failed` for good, so a
 * parser checks once after a group of reads. */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include "base/span.h"

typedef struct {
    Span bytes;
    size_t position;
    bool failed;
} Cursor;

static inline Cursor cursor_over(Span bytes) {
    return (Cursor){bytes, 0, false};
}

static inline Cursor cursor_at(Span bytes, uint64_t position) {
    return position <= bytes.size ? (Cursor){bytes, (size_t)position, false}
                                  : (Cursor){bytes, bytes.size, true};
}

static inline size_t cursor_remaining(const Cursor *cursor) {
    return cursor->bytes.size - cursor->position;
}

/* True when everything was read, and nothing more. */
static inline bool cursor_at_end(const Cursor *cursor) {
    return !cursor->failed && cursor_remaining(cursor) == 0;
}

static inline Span cursor_take(Cursor *cursor, uint64_t size) {
    if (size > cursor_remaining(cursor)) {
        cursor->failed = true;
        cursor->position = cursor->bytes.size;
        return (Span){cursor->bytes.data, 0};
    }
    Span taken = span_slice(cursor->bytes, cursor->position, cursor->position + (size_t)size);
    cursor->position += (size_t)size;
    return taken;
}

static inline uint8_t cursor_u8(Cursor *cursor) {
    Span s = cursor_take(cursor, 1);
    return s.size ? s.data[0] : 0;
}

static inline uint16_t cursor_be16(Cursor *cursor) {
    Span s = cursor_take(cursor, 2);
    return s.size ? (uint16_t)(s.data[0] << 8 | s.data[1]) : 0;
}

static inline uint32_t cursor_be32(Cursor *cursor) {
    uint32_t high = cursor_be16(cursor);
    return high << 16 | cursor_be16(cursor);
}

static inline uint16_t cursor_le16(Cursor *cursor) {
    Span s = cursor_take(cursor, 2);
    return s.size ? (uint16_t)(s.data[1] << 8 | s.data[0]) : 0;
}

static inline uint32_t cursor_le32(Cursor *cursor) {
    uint32_t low = cursor_le16(cursor);
    return low | (uint32_t)cursor_le16(cursor) << 16;
}

static inline uint64_t cursor_le64(Cursor *cursor) {
    uint64_t low = cursor_le32(cursor);
    return low | (uint64_t)cursor_le32(cursor) << 32;
}

#endif
