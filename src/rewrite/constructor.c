#include "rewrite/constructor.h"

#include "classfile/emit.h"
#include "classfile/flow.h"

/* The verifier lets a putfield on an uninitialized `this` set only the class's own field, as javac's of the
 * outer instance does. */
static bool sets_own_field(const Flow *flow) {
    return flow->current->opcode == OP_PUTFIELD && flow->depth >= 2 &&
           flow->stack[flow->depth - 2].tag == TYPE_UNINITIALIZED_THIS;
}

static bool can_throw(const Flow *flow) {
    unsigned opcode = flow->current->opcode;
    bool only_moves = opcode == OP_NOP || opcode_only_pushes(opcode) ||
                      (opcode >= OP_ISTORE && opcode <= OP_ASTORE) || (opcode >= OP_POP && opcode <= OP_SWAP);
    return !only_moves && !sets_own_field(flow);
}

bool constructor_call_is_trivial(const Code *code, const Instruction *delegation) {
    return span_is(pool_member(&code->file->pool, delegation->operand).owner, "java/lang/Object");
}

bool constructor_call_is_last(const Instruction *delegation) {
    const Instruction *next = delegation->next;
    while (next && next->opcode == OP_LABEL) {
        next = next->next;
    }
    return next && next->opcode == OP_RETURN;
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
            resumption =
                constructor_call_is_trivial(code, instruction) || constructor_call_is_last(instruction)
                    ? NULL
                    : emit_label(&(Emitter){code, instruction->next});
        } else {
            instruction->mark = ZONE_PROLOGUE;
            constructor->prologue_can_throw |= can_throw(&flow);
            constructor->this_leaves_slot_0 |= flow.locals[0].tag != TYPE_UNINITIALIZED_THIS;
        }
    }
    return flow_succeeded(&flow, error);
}
