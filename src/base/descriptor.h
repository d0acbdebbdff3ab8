/* Field and method descriptors (JVMS 4.3). */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include "base/span.h"

enum { DESCRIPTOR_SLOT_LIMIT = 255 };

typedef struct {
    Span type;
    unsigned slot; /* counted from the first parameter's; a long or double takes two */
} Parameter;

/* It borrows the text that it was parsed from. */
typedef struct {
    Span parameter_text; /* between the parentheses */
    Span result;
    unsigned count, slots;
    Parameter parameters[DESCRIPTOR_SLOT_LIMIT];
} MethodDescriptor;

/* A malformed descriptor gives false, and one with no parameter and an empty result. */
bool descriptor_parse(MethodDescriptor *method, Span text);
/* Takes one field descriptor from the start of `rest`. Empty if there is none. */
Span descriptor_take_type(Span *rest);

static inline size_t descriptor_dimensions(Span type) {
    size_t count = 0;
    while (count < type.size && type.data[count] == '[') {
        count++;
    }
    return count;
}

#endif
