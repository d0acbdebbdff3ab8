#include "base/arena.h"

enum { FIRST_BLOCK = 4096, LARGEST_SMALL_BLOCK = 1 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
} ArenaBlock;

static void free_blocks(ArenaBlock *block) {
    while (block) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}

void arena_finish(Arena *arena) {
    free_blocks(arena->newest);
    *arena = (Arena){0};
}

void arena_reset(Arena *arena) {
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
        *arena = (Arena){arena->newest, arena->newest->bytes, arena->newest->size};
    }
}

void arena_add_block(Arena *arena, size_t needed) {
    size_t size = arena->newest ? arena->newest->size * 2 : FIRST_BLOCK;
    size_t huge_room = MEMORY_HUGE_PAGE - sizeof(ArenaBlock);
    bool is_huge = size > LARGEST_SMALL_BLOCK && needed <= huge_room;
    size = is_huge ? huge_room : size > LARGEST_SMALL_BLOCK || size < needed ? needed : size;
    ArenaBlock *block = (is_huge ? memory_alloc_huge : memory_alloc)(sizeof *block + size);
    block->older = arena->newest;
    block->size = size;
    *arena = (Arena){block, block->bytes, size};
}

Span arena_copy(Arena *arena, Span bytes) {
    uint8_t *copy = arena_alloc(arena, bytes.size + 1, 1);
    if (bytes.size) {
        memcpy(copy, bytes.data, bytes.size);
    }
    copy[bytes.size] = 0;
    return (Span){copy, bytes.size};
}

const char *arena_string(Arena *arena, Span text) {
    return (const char *)arena_copy(arena, text).data;
}

const char *arena_printf(Arena *arena, const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *copy = arena_string(arena, buffer_span(&text));
    buffer_finish(&text);
    return copy;
}

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size) {
    size_t old = *capacity;
    *capacity = old ? old * 2 : 8;
    void *grown = arena_alloc(arena, *capacity, item_size);
    return old ? memcpy(grown, items, old * item_size) : grown;
}
