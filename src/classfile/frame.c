#include "classfile/frame.h"

Type type_of_descriptor(Span descriptor) {
    switch (descriptor.data[0]) {
    case 'L':
        return type_object(span_slice(descriptor, 1, descriptor.size - 1));
    case '[':
        return type_object(descriptor);
    case 'J':
        return (Type){.tag = TYPE_LONG};
    case 'D':
        return (Type){.tag = TYPE_DOUBLE};
    case 'F':
        return (Type){.tag = TYPE_FLOAT};
    default:
        return (Type){.tag = TYPE_INTEGER};
    }
}

bool type_equal(Type a, Type b) {
    if (a.tag != b.tag) {
        return false;
    }
    if (a.tag == TYPE_OBJECT) {
        return span_equal(type_name(a), type_name(b));
    }
    return a.tag != TYPE_UNINITIALIZED || a.allocation == b.allocation;
}

static bool holds_uninitialized_this(const Type *types, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (types[i].tag == TYPE_UNINITIALIZED_THIS) {
            return true;
        }
    }
    return false;
}

bool frame_has_uninitialized_this(const Frame *frame) {
    return holds_uninitialized_this(frame->locals, frame->local_count) ||
           holds_uninitialized_this(frame->stack, frame->stack_count);
}
