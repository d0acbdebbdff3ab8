/* Inserting instructions, each in its shortest encoding. */
#ifndef CLASSFILE_EMIT_H
#define CLASSFILE_EMIT_H

#include "classfile/code.h"

/* Inserts before `successor`. Emitting before an instruction puts the new code after the instruction's
 * labels, so that jumps to the instruction run it too. */
typedef struct {
    Code *code;
    Instruction *successor;
} Emitter;

/* Moves the code's end, so that what referred to the old end leaves the new instructions out. */
Emitter emit_at_end(Code *code);

Instruction *emit(Emitter *at, Opcode opcode);
Label *emit_label(Emitter *at);
/* The label directly before an instruction, made if there is none. */
Label *emit_label_before(Code *code, Instruction *instruction);
Instruction *emit_branch(Emitter *at, Opcode opcode, Label *target);
void emit_with_constant(Emitter *at, Opcode opcode, uint16_t constant);
void emit_ldc(Emitter *at, uint16_t constant);
void emit_integer(Emitter *at, int16_t value);
void emit_load(Emitter *at, Type type, uint32_t slot);
void emit_store(Emitter *at, Type type, uint32_t slot);
/* Only where local 0 still holds it. */
void emit_load_this(Emitter *at);
/* Of an instruction that is no branch, switch or label. */
void emit_copy(Emitter *at, const Instruction *original);

#endif
