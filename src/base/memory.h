/* Heap allocation that never returns NULL, and growable arrays. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

enum { MEMORY_HUGE_PAGE = 2 << 20 };

/* The program says how to end when memory runs out. The handler must not return. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

void *memory_alloc(size_t size);
/* For a block that will be filled: where the system has huge pages, it costs one page fault for each
 * MEMORY_HUGE_PAGE bytes rather than 512. */
void *memory_alloc_huge(size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
char *memory_copy_string(const char *text);
void *memory_grow(void *items, size_t *capacity, size_t item_size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed VEC is empty. Pushing may move the items. */
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

#define VEC_PUSH(vec, ...)                                                                                   \
    do {                                                                                                     \
        if ((vec)->count == (vec)->capacity) {                                                               \
            (vec)->items = memory_grow((vec)->items, &(vec)->capacity, sizeof *(vec)->items);                \
        }                                                                                                    \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                          \
        (vec)->count++;                                                                                      \
    } while (0)

#define VEC_EACH(type, item, vec)                                                                            \
    for (type *item = (vec)->items; item != NULL && item < (vec)->items + (vec)->count; item++)

#define VEC_SORT(vec, compare)                                                                               \
    do {                                                                                                     \
        if ((vec)->count > 1) {                                                                              \
            qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare);                                \
        }                                                                                                    \
    } while (0)

#define VEC_FINISH(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

#endif
