/* Builds small class files, for the tests of resolve and rewrite. */
#ifndef TESTS_SAMPLE_CLASS_H
#define TESTS_SAMPLE_CLASS_H

#include "classfile/code.h"

#define OBJECT "java/lang/Object"
#define CODE(...) ((Span){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
/* A constant's index as an operand. */
#define U2(value) (uint8_t)((value) >> 8), (uint8_t)(value)

enum { SAMPLE_VERSION = 52, SAMPLE_SLOTS = 8 };

static inline uint16_t sample_class_constant(ClassFile *file, const char *name) {
    return pool_add_text(&file->pool, CONSTANT_CLASS, span_of(name));
}

static inline uint16_t sample_callee(ClassFile *file, const char *owner, const char *name,
                                     const char *descriptor) {
    return pool_add_method(&file->pool, (MemberRef){span_of(owner), span_of(name), span_of(descriptor)});
}

static inline ClassFile sample_class(const char *name, const char *superclass, Arena *arena) {
    ClassFile file = {.major_version = SAMPLE_VERSION, .access = ACC_PUBLIC, .pool.arena = arena};
    ARENA_PUSH(arena, &file.pool.constants, (Span){0});
    file.this_class = sample_class_constant(&file, name);
    file.super_class = sample_class_constant(&file, superclass);
    return file;
}

/* `signature` is a name and a descriptor, as in run(I)V. Code that jumps needs a version without frames. */
static inline void sample_method(ClassFile *file, uint16_t access, const char *signature, Span bytecode) {
    Arena *arena = file->pool.arena;
    Span text = span_of(signature);
    size_t parenthesis = span_find(text, '(');
    Member method = {.access = access, .name = pool_add_utf8(&file->pool, span_slice(text, 0, parenthesis))};
    method.descriptor = pool_add_utf8(&file->pool, span_from(text, parenthesis));
    if (bytecode.size) {
        Buffer body = {0};
        buffer_be16(&body, SAMPLE_SLOTS);
        buffer_be16(&body, SAMPLE_SLOTS);
        buffer_be32(&body, (uint32_t)bytecode.size);
        buffer_append(&body, bytecode);
        buffer_be32(&body, 0); /* no handler and no attribute */
        Attribute code = {pool_add_utf8(&file->pool, span_of("Code")), arena_copy(arena, buffer_span(&body))};
        method.attributes = (Attributes){memcpy(ARENA_NEW(arena, Attribute, 1), &code, sizeof code), 1};
        buffer_finish(&body);
    }
    Member *methods = ARENA_NEW(arena, Member, file->methods.count + 1);
    for (size_t i = 0; i < file->methods.count; i++) {
        methods[i] = file->methods.items[i];
    }
    methods[file->methods.count++] = method;
    file->methods.items = methods;
}

static inline Span sample_bytes(const ClassFile *file) {
    Buffer out = {0};
    class_file_write(file, &out);
    Span bytes = arena_copy(file->pool.arena, buffer_span(&out));
    buffer_finish(&out);
    return bytes;
}

#endif
