/* A borrowed run of bytes, often text without a terminator. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

/* The arguments for a "%.*s" conversion. */
#define SPAN_ARG(span) (int)(span).size, ((span).data ? (const char *)(span).data : "")

static inline Span span_of(const char *text) {
    return (Span){(const uint8_t *)text, strlen(text)};
}

static inline Span span_slice(Span span, size_t start, size_t end) {
    return (Span){start ? span.data + start : span.data, end - start};
}

static inline Span span_from(Span span, size_t start) {
    return span_slice(span, start, span.size);
}

static inline bool span_equal(Span a, Span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(Span span, const char *text) {
    return span_equal(span, span_of(text));
}

static inline bool span_has_prefix(Span span, Span prefix) {
    return span.size >= prefix.size && span_equal(span_slice(span, 0, prefix.size), prefix);
}

static inline bool span_starts_with(Span span, const char *prefix) {
    return span_has_prefix(span, span_of(prefix));
}

static inline bool span_has_suffix(Span span, Span suffix) {
    return span.size >= suffix.size && span_equal(span_from(span, span.size - suffix.size), suffix);
}

static inline bool span_ends_with(Span span, const char *suffix) {
    return span_has_suffix(span, span_of(suffix));
}

static inline int span_compare(Span a, Span b) {
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* The find functions give span.size when there is no match. */
static inline size_t span_find(Span span, uint8_t byte) {
    const uint8_t *found = span.size ? memchr(span.data, byte, span.size) : NULL;
    return found ? (size_t)(found - span.data) : span.size;
}

static inline size_t span_find_last(Span span, uint8_t byte) {
    for (size_t i = span.size; i-- > 0;) {
        if (span.data[i] == byte) {
            return i;
        }
    }
    return span.size;
}

/* All of it if there is no such byte. */
static inline Span span_after_last(Span span, uint8_t byte) {
    size_t found = span_find_last(span, byte);
    return span_from(span, found < span.size ? found + 1 : 0);
}

static inline size_t span_find_text(Span span, const char *text) {
    for (size_t i = 0; i < span.size; i++) {
        i += span_find(span_from(span, i), (uint8_t)text[0]);
        if (span_starts_with(span_from(span, i), text)) {
            return i;
        }
    }
    return span.size;
}

static inline bool span_contains(Span span, const char *text) {
    return span_find_text(span, text) < span.size;
}

/* Returns what precedes the first `separator`, or everything, and leaves the remainder in `rest`. */
static inline Span span_take_until(Span *rest, uint8_t separator) {
    size_t end = span_find(*rest, separator);
    Span taken = span_slice(*rest, 0, end);
    *rest = span_from(*rest, end < rest->size ? end + 1 : end);
    return taken;
}

/* FNV-1a: the same on every platform, so it may reach the output. */
static inline uint32_t span_hash_on(uint32_t hash, Span span) {
    for (size_t i = 0; i < span.size; i++) {
        hash = (hash ^ span.data[i]) * 16777619U;
    }
    return hash;
}

static inline uint32_t span_hash(Span span) {
    return span_hash_on(2166136261U, span);
}

/* Several times as fast on long names, but it depends on the byte order. */
static inline size_t span_table_hash(Span bytes) {
    uint64_t hash = bytes.size;
    uint64_t word = 0;
    for (size_t i = 0; i < bytes.size; i += sizeof word) {
        if (bytes.size >= sizeof word) {
            memcpy(&word, bytes.data + (i + sizeof word < bytes.size ? i : bytes.size - sizeof word),
                   sizeof word);
        }
        for (size_t j = 0; bytes.size < sizeof word && j < bytes.size; j++) {
            word = word << 8 | bytes.data[j];
        }
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (size_t)(hash * 0x9e3779b97f4a7c15U >> 32); /* so that the last byte reaches the low bits */
}

#endif
