#include "resolve/callee_table.h"

#include "base/hash.h"

#include <pthread.h>
#include <stdatomic.h>

/* A table grows when a chain gets this long. Each link is a cache miss, and uthash would wait for ten. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 4U

/* With a lock for each share of the hashes, threads seldom wait. uthash uses a hash's low bits. */
enum { SHARD_BITS = 6, SHARD_COUNT = 1 << SHARD_BITS };

typedef struct {
    UT_hash_handle hh;
    MemberRef target;
    uint32_t number;
} Entry;

typedef struct {
    pthread_mutex_t mutex;
    Entry *entries;
    Arena arena;
} Shard;

struct CalleeTable {
    Shard shards[SHARD_COUNT];
    atomic_uint count;
};

CalleeTable *callee_table_create(void) {
    CalleeTable *table = memory_zeroed(1, sizeof *table);
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        pthread_mutex_init(&table->shards[i].mutex, NULL);
    }
    return table;
}

void callee_table_destroy(CalleeTable *table) {
    for (size_t i = 0; table && i < SHARD_COUNT; i++) {
        pthread_mutex_destroy(&table->shards[i].mutex);
        HASH_CLEAR(hh, table->shards[i].entries);
        arena_finish(&table->shards[i].arena);
    }
    free(table);
}

/* The three texts, and then the sizes that tell them apart. */
static Span make_key(MemberRef method, Arena *scratch) {
    const Span parts[] = {method.owner, method.name, method.descriptor};
    const uint16_t sizes[] = {(uint16_t)method.owner.size, (uint16_t)method.name.size};
    uint8_t *key = arena_alloc(scratch, parts[0].size + parts[1].size + parts[2].size + sizeof sizes, 1);
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].size) {
            memcpy(key + size, parts[i].data, parts[i].size);
        }
        size += parts[i].size;
    }
    memcpy(key + size, sizes, sizeof sizes);
    return (Span){key, size + sizeof sizes};
}

static Entry *add_entry(Shard *shard, Span key, unsigned hash, MemberRef method) {
    Entry *entry = ARENA_NEW(&shard->arena, Entry, 1);
    key = arena_copy(&shard->arena, key);
    entry->target.owner = (Span){key.data, method.owner.size};
    entry->target.name = (Span){key.data + method.owner.size, method.name.size};
    entry->target.descriptor = (Span){entry->target.name.data + method.name.size, method.descriptor.size};
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, shard->entries, key.data, key.size, hash, entry);
    return entry;
}

Callee callee_table_add(CalleeTable *table, const Pool *pool, uint16_t constant) {
    MemberRef method = pool_member(pool, constant);
    Span key = make_key(method, pool->arena);
    unsigned hash = 0;
    HASH_VALUE(key.data, key.size, hash);
    Shard *shard = &table->shards[(uint32_t)hash >> (32 - SHARD_BITS)];
    pthread_mutex_lock(&shard->mutex);
    Entry *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, shard->entries, key.data, key.size, hash, entry);
    if (!entry) {
        entry = add_entry(shard, key, hash, method);
        entry->number = atomic_fetch_add(&table->count, 1);
    }
    pthread_mutex_unlock(&shard->mutex);
    return (Callee){&entry->target, entry->number, constant};
}

size_t callee_table_count(const CalleeTable *table) {
    return atomic_load(&table->count);
}
