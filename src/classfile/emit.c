#include "classfile/emit.h"

Instruction *emit(Emitter *at, Opcode opcode) {
    Instruction *successor = at->successor;
    Instruction *instruction = arena_alloc(at->code->arena, 1, sizeof *instruction);
    *instruction = (Instruction){
        .next = successor,
        .previous = successor->previous,
        .offset = successor->offset,
        .opcode = (uint8_t)opcode,
        .size = opcode != OP_LABEL,
        .bytes = {(uint8_t)opcode},
    };
    successor->previous->next = instruction;
    successor->previous = instruction;
    return instruction;
}

Emitter emit_at_end(Code *code) {
    Label *end = arena_alloc(code->arena, 1, sizeof *end);
    *end = (Label){.previous = code->end, .offset = code->end->offset, .opcode = OP_LABEL};
    code->end->next = end;
    code->end = end;
    return (Emitter){code, end};
}

Label *emit_label(Emitter *at) {
    return emit(at, OP_LABEL);
}

Label *emit_label_before(Code *code, Instruction *instruction) {
    Instruction *previous = instruction->previous;
    bool usable = previous->opcode == OP_LABEL && previous != code->start;
    return usable ? previous : emit_label(&(Emitter){code, instruction});
}

static void add_operand(Instruction *instruction, uint16_t operand, unsigned size) {
    instruction->operand = operand;
    if (size == 2) {
        instruction->bytes[instruction->size++] = (uint8_t)(operand >> 8);
    }
    instruction->bytes[instruction->size++] = (uint8_t)operand;
}

Instruction *emit_branch(Emitter *at, Opcode opcode, Label *target) {
    Instruction *branch = emit(at, opcode);
    branch->size = opcode_table[opcode].format == FORMAT_FAR_BRANCH ? 5 : 3;
    branch->target = target;
    return branch;
}

void emit_with_constant(Emitter *at, Opcode opcode, uint16_t constant) {
    add_operand(emit(at, opcode), constant, 2);
}

void emit_ldc(Emitter *at, uint16_t constant) {
    bool narrow = constant <= UINT8_MAX;
    add_operand(emit(at, narrow ? OP_LDC : OP_LDC_W), constant, narrow ? 1 : 2);
}

void emit_integer(Emitter *at, int16_t value) {
    bool narrow = value >= INT8_MIN && value <= INT8_MAX;
    if (value >= -1 && value <= 5) {
        emit(at, (Opcode)(OP_ICONST_0 + value));
    } else {
        add_operand(emit(at, narrow ? OP_BIPUSH : OP_SIPUSH), (uint16_t)value, narrow ? 1 : 2);
    }
}

/* Loads and stores come in the order int, long, float, double, reference. */
static unsigned family_member(Type type) {
    switch (type.tag) {
    case TYPE_INTEGER:
        return 0;
    case TYPE_LONG:
        return 1;
    case TYPE_FLOAT:
        return 2;
    case TYPE_DOUBLE:
        return 3;
    default:
        return 4;
    }
}

/* A slot past the limit is caught by max_locals on encoding. */
static void emit_local(Emitter *at, Opcode general, Opcode implied, Type type, uint32_t slot) {
    Instruction *instruction = emit(at, (Opcode)(general + family_member(type)));
    if (slot < 4) {
        instruction->operand = (uint16_t)slot;
        instruction->bytes[0] = (uint8_t)(implied + family_member(type) * 4 + slot);
    } else if (slot <= UINT8_MAX) {
        add_operand(instruction, (uint16_t)slot, 1);
    } else {
        instruction->bytes[0] = OP_WIDE;
        instruction->bytes[instruction->size++] = instruction->opcode;
        add_operand(instruction, (uint16_t)slot, 2);
    }
}

void emit_load(Emitter *at, Type type, uint32_t slot) {
    emit_local(at, OP_ILOAD, OP_ILOAD_0, type, slot);
}

void emit_store(Emitter *at, Type type, uint32_t slot) {
    emit_local(at, OP_ISTORE, OP_ISTORE_0, type, slot);
}

void emit_load_this(Emitter *at) {
    emit_load(at, (Type){.tag = TYPE_OBJECT}, 0);
}

void emit_copy(Emitter *at, const Instruction *original) {
    Instruction *copy = emit(at, original->opcode);
    copy->operand = original->operand;
    copy->size = original->size;
    memcpy(copy->bytes, original->bytes, sizeof copy->bytes);
}
