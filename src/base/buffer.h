/* A growing byte buffer that owns its bytes. A zeroed one is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/span.h"

#include <stdarg.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#else
#define PRINTF_LIKE(format_index, first_index)
#endif

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

void buffer_finish(Buffer *buffer);
/* Makes room for `extra` more bytes. */
void buffer_reserve(Buffer *buffer, size_t extra);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* The content with a terminator, valid until the next change. */
const char *buffer_string(Buffer *buffer);
/* Overwrite a length or count that was not known when its place was written. */
void buffer_patch_be16(Buffer *buffer, size_t position, uint16_t value);
void buffer_patch_be32(Buffer *buffer, size_t position, uint32_t value);

static inline Span buffer_span(const Buffer *buffer) {
    return (Span){buffer->data, buffer->size};
}

/* Adds `size` bytes for the caller to fill. */
static inline uint8_t *buffer_extend(Buffer *buffer, size_t size) {
    if (!buffer->data || buffer->capacity - buffer->size < size) {
        buffer_reserve(buffer, size);
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_append(Buffer *buffer, Span bytes) {
    if (bytes.size) {
        memcpy(buffer_extend(buffer, bytes.size), bytes.data, bytes.size);
    }
}

static inline void buffer_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, span_of(text));
}

static inline void buffer_u8(Buffer *buffer, uint8_t value) {
    *buffer_extend(buffer, 1) = value;
}

static inline void buffer_be16(Buffer *buffer, uint16_t value) {
    uint8_t *place = buffer_extend(buffer, 2);
    place[0] = (uint8_t)(value >> 8);
    place[1] = (uint8_t)value;
}

static inline void buffer_be32(Buffer *buffer, uint32_t value) {
    buffer_be16(buffer, (uint16_t)(value >> 16));
    buffer_be16(buffer, (uint16_t)value);
}

#endif
