#include "rewrite/constructor.h"

#include "classfile/emit.h"
#include "classfile/flow.h"

static bool can_throw(const Instruction *instruction) {
    unsigned opcode = instruction->opcode;
    bool only_moves = opcode <= OP_SIPUSH || (opcode >= OP_ILOAD && opcode <= OP_ALOAD) ||
                      (opcode >= OP_ISTORE && opcode <= OP_ASTORE) || (opcode >= OP_POP && opcode <= OP_SWAP);
    return !only_moves;
}

bool constructor_call_is_trivial(const Code *code, const Instruction *delegation) {
    return span_is(pool_member(&code->file->pool, delegation->operand).owner, "java/lang/Object");
}

bool constructor_mark_zones(Code *code, Constructor *constructor, Error *error) {
    Flow flow;
    flow_init(&flow, code);
    const Label *resumption = NULL;
    for (Instruction *instruction; (instruction = flow_next(&flow));) {
        if (instruction == resumption && flow.depth == 0) {
            instruction->mark = MARK_RESUMPTION;
            instruction->frame = code->has_frames ? flow_snapshot(&flow) : instruction->frame;
        }
        if (instruction->opcode == OP_LABEL || !flow.this_is_uninitialized) {
            continue;
        }
        if (instruction->opcode == OP_INVOKESPECIAL && flow_receiver(&flow).tag == TYPE_UNINITIALIZED_THIS) {
            instruction->mark = ZONE_DELEGATION;
            resumption = constructor_call_is_trivial(code, instruction)
                             ? NULL
                             : emit_label(&(Emitter){code, instruction->next});
        } else {
            instruction->mark = ZONE_PROLOGUE;
            constructor->prologue_can_throw |= can_throw(instruction);
            constructor->this_leaves_slot_0 |= flow.locals[0].tag != TYPE_UNINITIALIZED_THIS;
        }
    }
    return flow_succeeded(&flow, error);
}
