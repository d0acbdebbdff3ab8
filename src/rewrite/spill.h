/* Moves operands to spare locals and back, around code that needs them out of the way. */
#ifndef REWRITE_SPILL_H
#define REWRITE_SPILL_H

#include "classfile/emit.h"

/* Operand `i` goes to local `first_slot + i`. */
typedef struct {
    const Type *types; /* one a slot, as in a frame */
    size_t count;
    uint32_t first_slot;
} Spill;

static inline Spill spill_part(Spill spill, size_t from, size_t to) {
    return (Spill){spill.types + from, to - from, spill.first_slot + (uint32_t)from};
}

/* False if there is a subroutine's return address among them, which no instruction can load. */
bool spill_is_possible(Spill spill);
void spill_store(Emitter *at, Spill spill);
/* Also clears the locals of references, which would keep their objects from the collector. */
void spill_load(Emitter *at, Spill spill);

#endif
