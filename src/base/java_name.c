#include "base/java_name.h"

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

static size_t count_dimensions(Span type) {
    size_t count = 0;
    while (count < type.size && type.data[count] == '[') {
        count++;
    }
    return count;
}

Span java_name_take_type(Span *rest) {
    size_t last = count_dimensions(*rest);
    if (last < rest->size && rest->data[last] == 'L') {
        last += span_find(span_from(*rest, last), ';');
    } else if (last < rest->size && !primitive_keyword(rest->data[last])) {
        last = rest->size;
    }
    Span type = span_slice(*rest, 0, last < rest->size ? last + 1 : 0);
    *rest = span_from(*rest, type.size);
    return type;
}

bool java_name_split_descriptor(Span descriptor, Span *parameters, Span *result) {
    if (!span_starts_with(descriptor, "(")) {
        return false;
    }
    /* A class name may hold a ')', so the types are walked. */
    Span rest = span_from(descriptor, 1);
    while (!span_starts_with(rest, ")")) {
        if (java_name_take_type(&rest).size == 0) {
            return false;
        }
    }
    *parameters = span_slice(descriptor, 1, descriptor.size - rest.size);
    *result = rest = span_from(rest, 1);
    return span_is(rest, "V") || (java_name_take_type(&rest).size && rest.size == 0);
}

void java_name_append_class(Buffer *out, Span internal_name) {
    uint8_t *place = buffer_extend(out, internal_name.size);
    for (size_t i = 0; i < internal_name.size; i++) {
        place[i] = internal_name.data[i] == '/' ? '.' : internal_name.data[i];
    }
}

static void append_type(Buffer *out, Span type) {
    size_t dimensions = count_dimensions(type);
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
    Span parameters;
    Span result;
    if (!java_name_split_descriptor(descriptor, &parameters, &result)) {
        buffer_append(out, descriptor);
        return;
    }
    buffer_u8(out, '(');
    while (parameters.size) {
        append_type(out, java_name_take_type(&parameters));
        buffer_text(out, parameters.size ? "," : "");
    }
    buffer_u8(out, ')');
}
