#include "classfile/class_file.h"

enum { SMALLEST_ATTRIBUTE = 6, SMALLEST_MEMBER = 8 };

static const char MAGIC[] = "\xca\xfe\xba\xbe";

bool class_file_has_magic(Span bytes) {
    return span_starts_with(bytes, MAGIC);
}

/* A count that the remaining bytes cannot hold fails before anything is allocated for it. */
static size_t read_count(Cursor *cursor, size_t smallest_item) {
    size_t count = cursor_be16(cursor);
    cursor->failed |= count * smallest_item > cursor_remaining(cursor);
    return cursor->failed ? 0 : count;
}

Attributes attributes_read(Cursor *cursor, Arena *arena) {
    Attributes attributes = {.count = read_count(cursor, SMALLEST_ATTRIBUTE)};
    attributes.items = arena_alloc(arena, attributes.count, sizeof *attributes.items);
    VEC_EACH(Attribute, attribute, &attributes) {
        attribute->name = cursor_be16(cursor);
        attribute->body = cursor_take(cursor, cursor_be32(cursor));
    }
    return attributes;
}

Attribute *attributes_find(const Attributes *attributes, const Pool *pool, const char *name) {
    Span wanted = span_of(name);
    VEC_EACH(Attribute, attribute, attributes) {
        if (span_equal(pool_utf8(pool, attribute->name), wanted)) {
            return attribute;
        }
    }
    return NULL;
}

void attributes_add(Attributes *attributes, Attribute attribute, Arena *arena) {
    Attribute *items = arena_alloc(arena, attributes->count + 1, sizeof *items);
    if (attributes->count) {
        memcpy(items, attributes->items, attributes->count * sizeof *items);
    }
    items[attributes->count++] = attribute;
    attributes->items = items;
}

static Members read_members(Cursor *cursor, Arena *arena) {
    Members members = {.count = read_count(cursor, SMALLEST_MEMBER)};
    members.items = arena_alloc(arena, members.count, sizeof *members.items);
    VEC_EACH(Member, member, &members) {
        member->access = cursor_be16(cursor);
        member->name = cursor_be16(cursor);
        member->descriptor = cursor_be16(cursor);
        member->attributes = attributes_read(cursor, arena);
    }
    return members;
}

static bool has_strict_fields(const ClassFile *file) {
    if (file->major_version < CLASS_VERSION_STRICT_FIELDS) {
        return false;
    }
    VEC_EACH(const Member, field, &file->fields) {
        if ((field->access & (ACC_STRICT_INIT | ACC_STATIC)) == ACC_STRICT_INIT) {
            return true;
        }
    }
    return false;
}

bool class_file_read(ClassFile *file, Span bytes, Arena *arena, Error *error) {
    *file = (ClassFile){0};
    if (!class_file_has_magic(bytes)) {
        return ERROR_SET(error, "not a class file");
    }
    Cursor cursor = cursor_at(bytes, strlen(MAGIC));
    file->minor_version = cursor_be16(&cursor);
    file->major_version = cursor_be16(&cursor);
    if (!pool_read(&file->pool, &cursor, arena, error)) {
        return file->major_version > CLASS_VERSION_TESTED &&
               ERROR_AT(error, "class file version %u is newer than this tool", file->major_version);
    }
    file->access = cursor_be16(&cursor);
    file->this_class = cursor_be16(&cursor);
    file->super_class = cursor_be16(&cursor);
    file->interfaces = cursor_take(&cursor, cursor_be16(&cursor) * (size_t)2);
    file->fields = read_members(&cursor, arena);
    file->has_strict_fields = has_strict_fields(file);
    file->methods = read_members(&cursor, arena);
    file->attributes = attributes_read(&cursor, arena);
    if (!cursor_at_end(&cursor)) {
        return ERROR_SET(error,
                         cursor.failed ? "the class file is cut short" : "bytes follow the class's end");
    }
    if (file->major_version < CLASS_VERSION_OLDEST) {
        return ERROR_SET(error, "there is no class file version %u", file->major_version);
    }
    return class_file_name(file).size || ERROR_SET(error, "the class has no name");
}

ClassFile class_file_empty(Span name, uint16_t major_version, Arena *arena) {
    ClassFile file = {.major_version = major_version, .pool.arena = arena};
    ARENA_PUSH(arena, &file.pool.constants, (Span){0});
    file.this_class = pool_add_text(&file.pool, CONSTANT_CLASS, name);
    file.super_class = pool_add_text(&file.pool, CONSTANT_CLASS, span_of("java/lang/Object"));
    return file;
}

Span class_file_name(const ClassFile *file) {
    return pool_text(&file->pool, file->this_class, CONSTANT_CLASS);
}

static void write_attributes(const Attributes *attributes, Buffer *out) {
    buffer_be16(out, (uint16_t)attributes->count);
    VEC_EACH(Attribute, attribute, attributes) {
        buffer_be16(out, attribute->name);
        buffer_be32(out, (uint32_t)attribute->body.size);
        buffer_append(out, attribute->body);
    }
}

static void write_members(const Members *members, Buffer *out) {
    buffer_be16(out, (uint16_t)members->count);
    VEC_EACH(Member, member, members) {
        buffer_be16(out, member->access);
        buffer_be16(out, member->name);
        buffer_be16(out, member->descriptor);
        write_attributes(&member->attributes, out);
    }
}

void class_file_write(const ClassFile *file, Buffer *out) {
    buffer_text(out, MAGIC);
    buffer_be16(out, file->minor_version);
    buffer_be16(out, file->major_version);
    pool_write(&file->pool, out);
    buffer_be16(out, file->access);
    buffer_be16(out, file->this_class);
    buffer_be16(out, file->super_class);
    buffer_be16(out, (uint16_t)(file->interfaces.size / 2));
    buffer_append(out, file->interfaces);
    write_members(&file->fields, out);
    write_members(&file->methods, out);
    write_attributes(&file->attributes, out);
}
