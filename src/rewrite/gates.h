/* Each rule's probe has a gate, which lets the runtime have the JIT remove it; see Gate.java. A gate must be
 * a constant to the JIT, and so a static final field. A traced class gains no field, so those are in holders:
 * generated classes beside the runtime's copy. */
#ifndef REWRITE_GATES_H
#define REWRITE_GATES_H

#include "classfile/class_file.h"

/* More would make gates that are never used, and fewer would load more classes. */
enum { GATES_PER_HOLDER = 64 };

/* The numbers run through all of a home's holders. A zeroed one is no gate. */
typedef struct {
    Span holders; /* what the holders' names begin with */
    uint32_t number;
} Gate;

/* `copy` is the name of the class that encloses the holders. `layout` is a digest of which class has which
 * gates: JARs may share a package, and one's holder must not stand in for another's. */
Span gates_name_holders(Span copy, uint32_t layout, Arena *arena);
Span gate_holder(Gate gate, Arena *arena);
/* Gives the constant by which a class refers to the gate. */
uint16_t gate_add_field(Gate gate, Pool *pool);

/* Makes a holder of `count` gates, which asks `runtime_class` for them. */
ClassFile gates_make_holder(Span name, size_t count, Span runtime_class, Arena *arena);

#endif
