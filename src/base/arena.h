/* Memory that is freed all at once. A zeroed arena is empty. One thread uses it at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/buffer.h"
#include "base/memory.h"

typedef struct {
    struct ArenaBlock *newest;
    uint8_t *next; /* in the newest block */
    size_t room;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

void arena_finish(Arena *arena);
/* Frees every allocation but keeps one block for the next use. */
void arena_reset(Arena *arena);

/* For arena_alloc. */
void arena_add_block(Arena *arena, size_t needed);

static inline void *arena_alloc(Arena *arena, size_t count, size_t size) {
    /* The first test spares the usual small request a division. */
    if ((count | size) >> 15 && size && count > SIZE_MAX / 4 / size) {
        memory_exhausted();
    }
    size_t total = (count * size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (!arena->next || arena->room < total) {
        arena_add_block(arena, total);
    }
    uint8_t *bytes = arena->next;
    arena->next += total;
    arena->room -= total;
    return bytes;
}

static inline void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    return memset(arena_alloc(arena, count, size), 0, count * size);
}

/* The copy is followed by a terminator that its size leaves out. */
Span arena_copy(Arena *arena, Span bytes);
const char *arena_string(Arena *arena, Span text);
const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#define ARENA_NEW(arena, type, count) ((type *)arena_zeroed(arena, count, sizeof(type)))

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);

/* VEC_PUSH for a VEC whose items live in an arena. */
#define ARENA_PUSH(arena, vec, ...)                                                                          \
    do {                                                                                                     \
        if ((vec)->count == (vec)->capacity) {                                                               \
            (vec)->items = arena_grow(arena, (vec)->items, &(vec)->capacity, sizeof *(vec)->items);          \
        }                                                                                                    \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                          \
        (vec)->count++;                                                                                      \
    } while (0)

#endif
