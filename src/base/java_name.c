#include "base/java_name.h"

#include "base/descriptor.h"
#include "base/memory.h"

static const struct {
    char letter;
    const char *keyword;
} primitives[] = {{'Z', "boolean"}, {'B', "byte"}, {'C', "char"},  {'S', "short"},
                  {'I', "int"},     {'J', "long"}, {'F', "float"}, {'D', "double"}};

Span java_name_package(Span internal_name) {
    size_t slash = span_find_last(internal_name, '/');
    return span_slice(internal_name, 0, slash == internal_name.size ? 0 : slash);
}

Span java_name_simple(Span internal_name) {
    return span_after_last(internal_name, '/');
}

static const char *primitive_keyword(uint8_t letter) {
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if ((uint8_t)primitives[i].letter == letter) {
            return primitives[i].keyword;
        }
    }
    return NULL;
}

char java_name_primitive_letter(Span keyword) {
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (span_is(keyword, primitives[i].keyword)) {
            return primitives[i].letter;
        }
    }
    return 0;
}

void java_name_append_class(Buffer *out, Span internal_name) {
    uint8_t *place = buffer_extend(out, internal_name.size);
    for (size_t i = 0; i < internal_name.size; i++) {
        place[i] = internal_name.data[i] == '/' ? '.' : internal_name.data[i];
    }
}

static void append_type(Buffer *out, Span type) {
    size_t dimensions = descriptor_dimensions(type);
    if (type.data[dimensions] == 'L') {
        java_name_append_class(out, span_slice(type, dimensions + 1, type.size - 1));
    } else {
        buffer_text(out, primitive_keyword(type.data[dimensions]));
    }
    while (dimensions-- > 0) {
        buffer_text(out, "[]");
    }
}

void java_name_append_method(Buffer *out, Span owner, Span name, Span descriptor) {
    java_name_append_class(out, owner);
    buffer_u8(out, '.');
    buffer_append(out, name);
    MethodDescriptor method;
    if (!descriptor_parse(&method, descriptor)) {
        buffer_append(out, descriptor);
        return;
    }
    buffer_u8(out, '(');
    for (unsigned i = 0; i < method.count; i++) {
        buffer_text(out, i ? "," : "");
        append_type(out, method.parameters[i].type);
    }
    buffer_u8(out, ')');
}
