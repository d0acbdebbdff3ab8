#include "base/buffer.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>

void buffer_finish(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_reserve(Buffer *buffer, size_t extra) {
    if (buffer->data && buffer->capacity - buffer->size >= extra) {
        return;
    }
    if (extra > SIZE_MAX / 2 - buffer->size) {
        memory_exhausted();
    }
    size_t needed = buffer->size + extra;
    size_t doubled = buffer->capacity ? buffer->capacity * 2 : 128;
    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length > 0) {
        buffer_reserve(buffer, (size_t)length + 1);
        vsnprintf((char *)buffer->data + buffer->size, (size_t)length + 1, format, arguments);
        buffer->size += (size_t)length;
    }
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
    buffer_reserve(buffer, 1);
    buffer->data[buffer->size] = 0;
    return (const char *)buffer->data;
}

void buffer_patch_be16(Buffer *buffer, size_t position, uint16_t value) {
    assert(position + 2 <= buffer->size);
    buffer->data[position] = (uint8_t)(value >> 8);
    buffer->data[position + 1] = (uint8_t)value;
}

void buffer_patch_be32(Buffer *buffer, size_t position, uint32_t value) {
    buffer_patch_be16(buffer, position, (uint16_t)(value >> 16));
    buffer_patch_be16(buffer, position + 2, (uint16_t)value);
}
