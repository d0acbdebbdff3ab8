#include "base/descriptor.h"

static const bool IS_PRIMITIVE[UINT8_MAX + 1] = {['B'] = true, ['C'] = true, ['D'] = true, ['F'] = true,
                                                 ['I'] = true, ['J'] = true, ['S'] = true, ['Z'] = true};

Span descriptor_take_type(Span *rest) {
    size_t last = descriptor_dimensions(*rest);
    if (last < rest->size && rest->data[last] == 'L') {
        last += span_find(span_from(*rest, last), ';');
    } else if (last < rest->size && !IS_PRIMITIVE[rest->data[last]]) {
        last = rest->size;
    }
    Span type = span_slice(*rest, 0, last < rest->size ? last + 1 : 0);
    *rest = span_from(*rest, type.size);
    return type;
}

static bool parse(MethodDescriptor *method, Span text) {
    if (!span_starts_with(text, "(")) {
        return false;
    }
    method->count = method->slots = 0;
    /* A class name may hold a ')', so the types are walked. */
    Span rest = span_from(text, 1);
    while (!span_starts_with(rest, ")")) {
        Span type = descriptor_take_type(&rest);
        if (type.size == 0 || method->slots >= DESCRIPTOR_SLOT_LIMIT) {
            return false;
        }
        method->parameters[method->count++] = (Parameter){type, method->slots};
        method->slots += type.data[0] == 'J' || type.data[0] == 'D' ? 2 : 1;
    }
    method->parameter_text = span_slice(text, 1, text.size - rest.size);
    method->result = rest = span_from(rest, 1);
    return method->slots <= DESCRIPTOR_SLOT_LIMIT &&
           (span_is(rest, "V") || (descriptor_take_type(&rest).size && rest.size == 0));
}

bool descriptor_parse(MethodDescriptor *method, Span text) {
    if (parse(method, text)) {
        return true;
    }
    method->count = method->slots = 0;
    method->parameter_text = method->result = (Span){0};
    return false;
}
