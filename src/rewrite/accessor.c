#include "rewrite/accessor.h"

enum { MOST_INSTRUCTIONS = 4 };

/* Any other field may be gone or out of reach when the class is linked. */
static bool names_own_field(const ClassFile *file, const Instruction *instruction, uint16_t barred_access) {
    MemberRef wanted = pool_member(&file->pool, instruction->operand);
    for (size_t i = 0; i < file->fields.count; i++) {
        const Member *field = &file->fields.items[i];
        if (span_equal(pool_utf8(&file->pool, field->name), wanted.name) &&
            span_equal(pool_utf8(&file->pool, field->descriptor), wanted.descriptor)) {
            return !(field->access & barred_access) && span_equal(wanted.owner, class_file_name(file));
        }
    }
    return false;
}

bool code_is_accessor(const Code *code, uint16_t method_access) {
    const Instruction *steps[MOST_INSTRUCTIONS];
    size_t count = 0;
    CODE_EACH(instruction, code) {
        if (instruction->opcode == OP_LABEL) {
            continue;
        }
        if (count == MOST_INSTRUCTIONS) {
            return false;
        }
        steps[count++] = instruction;
    }
    if (!count || !opcode_is_return(steps[count - 1]->opcode)) {
        return false;
    }
    if (count <= 2) {
        return count == 1 || opcode_only_pushes(steps[0]->opcode);
    }
    if (method_access & ACC_STATIC || steps[0]->opcode != OP_ALOAD || steps[0]->operand != 0) {
        return false;
    }
    if (count == 3) {
        return steps[1]->opcode == OP_GETFIELD && names_own_field(code->file, steps[1], ACC_STATIC);
    }
    return opcode_only_pushes(steps[1]->opcode) && steps[2]->opcode == OP_PUTFIELD &&
           names_own_field(code->file, steps[2], ACC_STATIC | ACC_FINAL);
}
