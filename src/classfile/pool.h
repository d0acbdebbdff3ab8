/* The constant pool (JVMS 4.4). Indices are stable: constants come and go only at the end.
 * Readers take any index, and give zero or an empty span when it names no constant of the right kind. */
#ifndef CLASSFILE_POOL_H
#define CLASSFILE_POOL_H

#include "base/arena.h"
#include "base/cursor.h"
#include "base/error.h"
#include "base/memory.h"

typedef enum {
    CONSTANT_NONE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELDREF = 9,
    CONSTANT_METHODREF = 10,
    CONSTANT_INTERFACE_METHODREF = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

typedef struct {
    Arena *arena;
    VEC(Span) constants; /* each as encoded; empty for index 0 and after a long or double */
    uint16_t *buckets;   /* for finding a constant by its bytes; made on first use */
    size_t bucket_count;
    size_t first_added; /* the constants from here on went into the buckets one by one */
    bool overflowed;    /* an addition did not fit, and gave index 0 */
} Pool;

/* A field or method, or a dynamic constant or call site, which has no owner. */
typedef struct {
    Span owner, name, descriptor;
} MemberRef;

static inline MemberRef member_ref_copy(MemberRef member, Arena *arena) {
    return (MemberRef){arena_copy(arena, member.owner), arena_copy(arena, member.name),
                       arena_copy(arena, member.descriptor)};
}

static inline bool member_ref_equal(MemberRef a, MemberRef b) {
    return span_equal(a.owner, b.owner) && span_equal(a.name, b.name) &&
           span_equal(a.descriptor, b.descriptor);
}

bool pool_read(Pool *pool, Cursor *cursor, Arena *arena, Error *error);
void pool_write(const Pool *pool, Buffer *out);

static inline ConstantTag pool_tag(const Pool *pool, size_t index) {
    bool usable = index < pool->constants.count && pool->constants.items[index].size;
    return usable ? (ConstantTag)pool->constants.items[index].data[0] : CONSTANT_NONE;
}

static inline Span pool_utf8(const Pool *pool, size_t index) {
    return pool_tag(pool, index) == CONSTANT_UTF8 ? span_from(pool->constants.items[index], 3) : (Span){0};
}

/* What follows the tag. */
Cursor pool_body(const Pool *pool, size_t index, ConstantTag tag);
/* The text of a Class, String, MethodType, Module or Package constant. */
Span pool_text(const Pool *pool, size_t index, ConstantTag tag);
MemberRef pool_member(const Pool *pool, size_t index);
/* The member that a MethodHandle constant leads to. */
MemberRef pool_handle_target(const Pool *pool, size_t index);

/* These reuse an equal class or short text. Other texts are seldom there, and slow to index. */
uint16_t pool_add_utf8(Pool *pool, Span text);
uint16_t pool_add_text(Pool *pool, ConstantTag tag, Span text);
uint16_t pool_add_field(Pool *pool, MemberRef field);
uint16_t pool_add_method(Pool *pool, MemberRef method);

/* Without looking for an equal one, which is much faster for a long text. */
uint16_t pool_add_new_string(Pool *pool, Span text);

/* Takes back the constants from index `count` on, and forgets an overflow. */
void pool_truncate(Pool *pool, size_t count);

void pool_replace_utf8(Pool *pool, size_t index, Span text);

#endif
