#include "classfile/pool.h"

enum { EXPECTED_ADDITIONS = 64, LONGEST_REUSED_TEXT = 16 };

/* The size after the tag; a Utf8 constant's text follows. */
static const uint8_t body_sizes[] = {
    [CONSTANT_UTF8] = 2,           [CONSTANT_INTEGER] = 4,
    [CONSTANT_FLOAT] = 4,          [CONSTANT_LONG] = 8,
    [CONSTANT_DOUBLE] = 8,         [CONSTANT_CLASS] = 2,
    [CONSTANT_STRING] = 2,         [CONSTANT_FIELDREF] = 4,
    [CONSTANT_METHODREF] = 4,      [CONSTANT_INTERFACE_METHODREF] = 4,
    [CONSTANT_NAME_AND_TYPE] = 4,  [CONSTANT_METHOD_HANDLE] = 3,
    [CONSTANT_METHOD_TYPE] = 2,    [CONSTANT_DYNAMIC] = 4,
    [CONSTANT_INVOKE_DYNAMIC] = 4, [CONSTANT_MODULE] = 2,
    [CONSTANT_PACKAGE] = 2,
};

bool pool_read(Pool *pool, Cursor *cursor, Arena *arena, Error *error) {
    size_t count = cursor_be16(cursor);
    if (count == 0 || count > cursor_remaining(cursor)) {
        return ERROR_SET(error, "the constant pool is cut short");
    }
    Span *constants = arena_alloc(arena, count + EXPECTED_ADDITIONS, sizeof *constants);
    *pool = (Pool){.arena = arena, .constants = {constants, count, count + EXPECTED_ADDITIONS}};
    constants[0] = (Span){0};
    Cursor rest = *cursor;
    for (size_t i = 1; i < count; i++) {
        /* Each constant has at least these three bytes. The kinds alternate, so this does not branch. */
        Cursor head = rest;
        uint8_t tag = cursor_u8(&head);
        size_t text_size = cursor_be16(&head) * (size_t)(tag == CONSTANT_UTF8);
        size_t size = tag < COUNT_OF(body_sizes) ? body_sizes[tag] : 0;
        constants[i] = cursor_take(&rest, 1 + size + text_size);
        if (head.failed || rest.failed) {
            return ERROR_SET(error, "the constant pool is cut short");
        }
        if (size == 0) {
            return ERROR_SET(error, "constant %zu is of the unknown kind %u", i, tag);
        }
        if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE) {
            if (++i == count) {
                return ERROR_SET(error, "the last constant lacks its second slot");
            }
            constants[i] = (Span){0};
        }
    }
    *cursor = rest;
    return true;
}

void pool_write(const Pool *pool, Buffer *out) {
    buffer_be16(out, (uint16_t)pool->constants.count);
    /* Neighbours in memory are copied as one. */
    Span run = {0};
    VEC_EACH(Span, constant, &pool->constants) {
        if (run.size && constant->data == run.data + run.size) {
            run.size += constant->size;
        } else {
            buffer_append(out, run);
            run = *constant;
        }
    }
    buffer_append(out, run);
}

Cursor pool_body(const Pool *pool, size_t index, ConstantTag tag) {
    bool found = tag != CONSTANT_NONE && pool_tag(pool, index) == tag;
    return cursor_at(found ? pool->constants.items[index] : (Span){0}, 1);
}

Span pool_text(const Pool *pool, size_t index, ConstantTag tag) {
    Cursor body = pool_body(pool, index, tag);
    return pool_utf8(pool, cursor_be16(&body));
}

MemberRef pool_member(const Pool *pool, size_t index) {
    ConstantTag tag = pool_tag(pool, index);
    bool has_owner = tag >= CONSTANT_FIELDREF && tag <= CONSTANT_INTERFACE_METHODREF;
    if (!has_owner && tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC) {
        return (MemberRef){0};
    }
    Cursor body = pool_body(pool, index, tag);
    uint16_t owner = cursor_be16(&body);
    Cursor name_and_type = pool_body(pool, cursor_be16(&body), CONSTANT_NAME_AND_TYPE);
    MemberRef member = {.owner = pool_text(pool, has_owner ? owner : 0, CONSTANT_CLASS)};
    member.name = pool_utf8(pool, cursor_be16(&name_and_type));
    member.descriptor = pool_utf8(pool, cursor_be16(&name_and_type));
    return member;
}

MemberRef pool_handle_target(const Pool *pool, size_t index) {
    Cursor body = pool_body(pool, index, CONSTANT_METHOD_HANDLE);
    cursor_u8(&body);
    return pool_member(pool, cursor_be16(&body));
}

/* The bucket that holds `constant`, or the free one where it belongs. */
static uint16_t *find_bucket(const Pool *pool, Span constant) {
    for (size_t hash = span_table_hash(constant);; hash++) {
        uint16_t *bucket = &pool->buckets[hash & (pool->bucket_count - 1)];
        if (*bucket == 0 || span_equal(pool->constants.items[*bucket], constant)) {
            return bucket;
        }
    }
}

static void index_constant(Pool *pool, size_t index) {
    *find_bucket(pool, pool->constants.items[index]) = (uint16_t)index;
}

/* A table of indices rather than uthash: every rewritten class builds one, and it must cost little. */
static void build_buckets(Pool *pool) {
    for (pool->bucket_count = 256; pool->bucket_count < pool->constants.count * 2;) {
        pool->bucket_count *= 2;
    }
    pool->first_added = pool->constants.count;
    pool->buckets = ARENA_NEW(pool->arena, uint16_t, pool->bucket_count);
    for (size_t i = 1; i < pool->constants.count; i++) {
        ConstantTag tag = pool_tag(pool, i);
        if (tag == CONSTANT_CLASS) {
            Cursor body = cursor_at(pool->constants.items[i], 1);
            uint16_t name = cursor_be16(&body);
            if (pool_tag(pool, name) == CONSTANT_UTF8) {
                index_constant(pool, name);
            }
            index_constant(pool, i);
        } else if (tag == CONSTANT_UTF8 && pool_utf8(pool, i).size <= LONGEST_REUSED_TEXT) {
            index_constant(pool, i);
        }
    }
}

static uint16_t append(Pool *pool, Span constant) {
    if (pool->constants.count >= UINT16_MAX) {
        pool->overflowed = true;
        return 0;
    }
    ARENA_PUSH(pool->arena, &pool->constants, constant);
    return (uint16_t)(pool->constants.count - 1);
}

static uint16_t add(Pool *pool, Span constant) {
    if (pool->bucket_count * 2 < pool->constants.count * 3 + 1) {
        build_buckets(pool);
    }
    uint16_t *bucket = find_bucket(pool, constant);
    if (*bucket == 0) {
        *bucket = append(pool, constant);
    }
    return *bucket;
}

static Span encode(Pool *pool, ConstantTag tag, size_t first, Span rest) {
    uint8_t *bytes = arena_alloc(pool->arena, 3 + rest.size, 1);
    bytes[0] = (uint8_t)tag;
    bytes[1] = (uint8_t)(first >> 8);
    bytes[2] = (uint8_t)first;
    if (rest.size) {
        memcpy(bytes + 3, rest.data, rest.size);
    }
    return (Span){bytes, 3 + rest.size};
}

uint16_t pool_add_utf8(Pool *pool, Span text) {
    if (text.size > UINT16_MAX) {
        pool->overflowed = true;
        return 0;
    }
    return add(pool, encode(pool, CONSTANT_UTF8, text.size, text));
}

uint16_t pool_add_text(Pool *pool, ConstantTag tag, Span text) {
    uint16_t utf8 = pool_add_utf8(pool, text);
    return utf8 ? add(pool, encode(pool, tag, utf8, (Span){0})) : 0;
}

uint16_t pool_add_new_string(Pool *pool, Span text) {
    pool->overflowed |= text.size > UINT16_MAX;
    uint16_t utf8 = pool->overflowed ? 0 : append(pool, encode(pool, CONSTANT_UTF8, text.size, text));
    return utf8 ? append(pool, encode(pool, CONSTANT_STRING, utf8, (Span){0})) : 0;
}

static uint16_t add_pair(Pool *pool, ConstantTag tag, uint16_t first, uint16_t second) {
    const uint8_t rest[] = {(uint8_t)(second >> 8), (uint8_t)second};
    return first && second ? add(pool, encode(pool, tag, first, (Span){rest, sizeof rest})) : 0;
}

static uint16_t add_member(Pool *pool, ConstantTag tag, MemberRef member) {
    uint16_t owner = pool_add_text(pool, CONSTANT_CLASS, member.owner);
    uint16_t name = pool_add_utf8(pool, member.name);
    uint16_t descriptor = pool_add_utf8(pool, member.descriptor);
    return add_pair(pool, tag, owner, add_pair(pool, CONSTANT_NAME_AND_TYPE, name, descriptor));
}

uint16_t pool_add_field(Pool *pool, MemberRef field) {
    return add_member(pool, CONSTANT_FIELDREF, field);
}

uint16_t pool_add_method(Pool *pool, MemberRef method) {
    return add_member(pool, CONSTANT_METHODREF, method);
}

void pool_truncate(Pool *pool, size_t count) {
    pool->overflowed = false;
    if (pool->bucket_count == 0 || count < pool->first_added) {
        pool->constants.count = count;
        build_buckets(pool);
    }
    /* Emptying buckets in the reverse order of their filling cuts no chain. */
    while (pool->constants.count > count) {
        uint16_t *bucket = find_bucket(pool, pool->constants.items[--pool->constants.count]);
        *bucket = *bucket == pool->constants.count ? 0 : *bucket;
    }
}

void pool_replace_utf8(Pool *pool, size_t index, Span text) {
    pool->constants.items[index] = encode(pool, CONSTANT_UTF8, text.size, text);
    pool->bucket_count = 0;
}
