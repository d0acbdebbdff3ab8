#include "rewrite/spill.h"

bool spill_is_possible(Spill spill) {
    for (size_t i = 0; i < spill.count; i += type_slots(spill.types[i])) {
        if (spill.types[i].tag == TYPE_TOP) {
            return false;
        }
    }
    return true;
}

void spill_store(Emitter *at, Spill spill) {
    uint32_t end = spill.first_slot + (uint32_t)spill.count;
    at->code->max_locals = end > at->code->max_locals ? end : at->code->max_locals;
    for (size_t i = spill.count; i-- > 0;) {
        if (spill.types[i].tag != TYPE_TOP) {
            emit_store(at, spill.types[i], spill.first_slot + (uint32_t)i);
        }
    }
}

void spill_load(Emitter *at, Spill spill) {
    for (uint32_t i = 0; i < spill.count; i += type_slots(spill.types[i])) {
        emit_load(at, spill.types[i], spill.first_slot + i);
        if (spill.types[i].tag >= TYPE_UNINITIALIZED_THIS) {
            emit(at, OP_ACONST_NULL);
            emit_store(at, spill.types[i], spill.first_slot + i);
        }
    }
}
