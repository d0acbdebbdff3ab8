/* Verification types and stack map frames (JVMS 4.7.4, 4.10.1.2). */
#ifndef CLASSFILE_FRAME_H
#define CLASSFILE_FRAME_H

#include "classfile/pool.h"

typedef struct Instruction Label;

/* The values are the tags of verification_type_info. */
typedef enum {
    TYPE_TOP,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG,
    TYPE_NULL,
    TYPE_UNINITIALIZED_THIS,
    TYPE_OBJECT,
    TYPE_UNINITIALIZED,
} TypeTag;

typedef struct {
    union {
        const uint8_t *name; /* of an object: a class name or an array descriptor */
        Label *allocation;   /* of an uninitialized object: the label at its `new` */
    };
    uint32_t name_size;
    uint16_t constant; /* the object's Class constant, where it is known */
    uint8_t tag;
} Type;

/* How a frame was written where a shorter form would have done, so that it is written the same way again. */
typedef enum { FRAME_SHORTEST, FRAME_EXTENDED, FRAME_FULL } FrameForm;

/* One Type a slot: a long or double is followed by top. Frames may share their arrays, so never change one.
 */
typedef struct {
    const Type *locals, *stack;
    size_t local_count, stack_count;
    FrameForm form;
} Frame;

static inline Type type_object(Span name) {
    return (Type){.name = name.data, .name_size = (uint32_t)name.size, .tag = TYPE_OBJECT};
}

static inline Span type_name(Type object) {
    return (Span){object.name, object.name_size};
}

static inline unsigned type_slots(Type type) {
    return type.tag == TYPE_LONG || type.tag == TYPE_DOUBLE ? 2 : 1;
}

/* Of a valid field descriptor. */
Type type_of_descriptor(Span descriptor);
bool type_equal(Type a, Type b);

static inline const Frame *frame_keep(Frame frame, Arena *arena) {
    return memcpy(arena_alloc(arena, 1, sizeof frame), &frame, sizeof frame);
}

bool frame_has_uninitialized_this(const Frame *frame);

#endif
