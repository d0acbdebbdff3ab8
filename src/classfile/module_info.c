#include "classfile/module_info.h"

enum { MODULE_HEADER_SIZE = 6, REQUIRES_SIZE = 6 };

/* Puts `item` first in the table whose count stands at `position`. */
static void prepend(ClassFile *file, Attribute *attribute, size_t position, Span item) {
    Cursor cursor = cursor_at(attribute->body, position);
    Buffer body = {0};
    buffer_append(&body, span_slice(attribute->body, 0, position));
    buffer_be16(&body, (uint16_t)(cursor_be16(&cursor) + 1));
    buffer_append(&body, item);
    buffer_append(&body, span_from(attribute->body, cursor.position));
    attribute->body = arena_copy(file->pool.arena, buffer_span(&body));
    buffer_finish(&body);
}

bool module_info_export(ClassFile *file, Span package, Error *error) {
    Pool *pool = &file->pool;
    for (size_t i = 1; i < pool->constants.count; i++) {
        if (span_equal(pool_text(pool, i, CONSTANT_PACKAGE), package)) {
            return true;
        }
    }
    Attribute *module = attributes_find(&file->attributes, pool, "Module");
    Attribute *packages = attributes_find(&file->attributes, pool, "ModulePackages");
    Cursor cursor = cursor_at(module ? module->body : (Span){0}, MODULE_HEADER_SIZE);
    cursor_take(&cursor, cursor_be16(&cursor) * (size_t)REQUIRES_SIZE);
    if (!module || cursor_remaining(&cursor) < 2 || (packages && packages->body.size < 2)) {
        return ERROR_SET(error, "the module's description is malformed");
    }
    uint16_t constant = pool_add_text(pool, CONSTANT_PACKAGE, package);
    if (!constant) {
        return ERROR_SET(error, "the constant pool is full");
    }
    const uint8_t export[] = {(uint8_t)(constant >> 8), (uint8_t)constant, 0, 0, 0, 0};
    prepend(file, module, cursor.position, (Span){export, sizeof export});
    if (packages) {
        prepend(file, packages, 0, (Span){export, 2});
    }
    return true;
}
