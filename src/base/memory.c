#define _DEFAULT_SOURCE /* madvise */
#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void)) {
    exhaustion_handler = handler;
}

_Noreturn void memory_exhausted(void) {
    if (exhaustion_handler) {
        exhaustion_handler();
    }
    abort();
}

static void *checked(void *block) {
    if (!block) {
        memory_exhausted();
    }
    return block;
}

void *memory_alloc(size_t size) {
    return checked(malloc(size ? size : 1));
}

void *memory_alloc_huge(size_t size) {
    void *block = NULL;
    if (posix_memalign(&block, MEMORY_HUGE_PAGE, size) != 0) {
        memory_exhausted();
    }
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#endif
    return block;
}

void *memory_zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) {
        memory_exhausted();
    }
    size_t total = count * size;
    return checked(realloc(block, total ? total : 1));
}

char *memory_copy_string(const char *text) {
    return checked(strdup(text));
}

void *memory_grow(void *items, size_t *capacity, size_t item_size) {
    *capacity = *capacity ? *capacity * 2 : 8;
    return memory_resize(items, *capacity, item_size);
}
