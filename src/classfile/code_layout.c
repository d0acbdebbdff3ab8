#include "classfile/code_parts.h"
#include "classfile/emit.h"
#include "classfile/flow.h"

static size_t encoded_size(const Instruction *instruction) {
    if (!opcode_is_switch(instruction->opcode)) {
        return instruction->size;
    }
    const Switch *cases = instruction->cases;
    size_t table = instruction->opcode == OP_TABLESWITCH ? cases->count * 4 : 0;
    return 1 + switch_padding(instruction->offset) + 4 + cases->keys.size + table;
}

void code_assign_offsets(Code *code) {
    size_t offset = 0;
    CODE_EACH(instruction, code) {
        instruction->offset = (uint32_t)offset;
        offset += encoded_size(instruction);
    }
}

static bool is_out_of_reach(const Instruction *instruction) {
    if (!opcode_is_branch(instruction->opcode) || instruction->size != 3) {
        return false;
    }
    int64_t distance = (int64_t)instruction->target->offset - instruction->offset;
    return distance < INT16_MIN || distance > INT16_MAX;
}

static bool is_conditional(const Instruction *branch) {
    return branch->opcode != OP_GOTO && branch->opcode != OP_JSR;
}

/* A widened conditional branch gets a new target right behind it, and that needs a frame. */
static bool label_fall_throughs(Code *code, Error *error) {
    enum { WANTS_FRAME = 0xff };
    CODE_EACH(instruction, code) {
        if (is_out_of_reach(instruction) && is_conditional(instruction)) {
            emit_label(&(Emitter){code, instruction->next})->mark = WANTS_FRAME;
        }
    }
    if (!code->has_frames) {
        return true;
    }
    Flow flow;
    flow_init(&flow, code);
    for (Instruction *instruction; (instruction = flow_next(&flow));) {
        if (instruction->opcode == OP_LABEL && instruction->mark == WANTS_FRAME && !instruction->frame) {
            instruction->frame = flow_snapshot(&flow);
        }
    }
    return flow_succeeded(&flow, error);
}

static void widen(Code *code, Instruction *branch) {
    if (!is_conditional(branch)) {
        branch->opcode = branch->opcode == OP_GOTO ? OP_GOTO_W : OP_JSR_W;
        branch->size = 5;
        return;
    }
    /* ifeq far  becomes  ifne near; goto_w far; near: */
    Label *near = branch->next;
    emit_branch(&(Emitter){code, near}, OP_GOTO_W, branch->target);
    unsigned first = branch->opcode >= OP_IFNULL ? OP_IFNULL : OP_IFEQ;
    branch->opcode = (uint8_t)(first + ((branch->opcode - first) ^ 1));
    branch->target = near;
}

static bool any_out_of_reach(const Code *code) {
    for (const Instruction *at = code->start; code->end->offset > INT16_MAX && at; at = at->next) {
        if (is_out_of_reach(at)) {
            return true;
        }
    }
    return false;
}

bool code_layout(Code *code, Error *error) {
    /* Widening one branch can push another out of reach. */
    for (code_assign_offsets(code); code->end->offset <= CODE_SIZE_LIMIT; code_assign_offsets(code)) {
        if (!any_out_of_reach(code)) {
            return true;
        }
        if (!label_fall_throughs(code, error)) {
            return false;
        }
        CODE_EACH(instruction, code) {
            if (is_out_of_reach(instruction)) {
                widen(code, instruction);
            }
        }
    }
    return ERROR_SET(error, "its code would be longer than the JVM's limit of 65,535 bytes");
}
