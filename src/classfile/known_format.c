#include "classfile/known_format.h"

#include "classfile/code.h"

/* The JVMs of tested releases ignore an unknown attribute. A later one may read offsets from it. */
static bool check_code(ClassFile *file, const Member *method, Error *error) {
    Code code;
    if (!code_decode(&code, file, method, file->pool.arena, error)) {
        return false;
    }
    VEC_EACH(const CodeAttribute, table, &code.attributes) {
        if (table->is_unknown) {
            return ERROR_SET(error, "its code has the unknown attribute %.*s",
                             SPAN_ARG(pool_utf8(&file->pool, table->attribute.name)));
        }
    }
    return true;
}

bool known_format_check(ClassFile *file, Error *error) {
    if (file->major_version <= CLASS_VERSION_TESTED) {
        return true;
    }
    VEC_EACH(const Member, method, &file->methods) {
        if (code_attribute(file, method) && !check_code(file, method, error)) {
            return ERROR_AT(error, "its class is for Java %d, which is newer than this tool; in %.*s",
                            known_format_release(file->major_version),
                            SPAN_ARG(pool_utf8(&file->pool, method->name)));
        }
    }
    return true;
}
