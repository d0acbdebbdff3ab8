/* What the files that decode and encode a Code attribute share. Private to this module. */
#ifndef CLASSFILE_CODE_PARTS_H
#define CLASSFILE_CODE_PARTS_H

#include "classfile/code.h"

typedef struct {
    Code *code;
    Instruction **starting_at; /* by offset, up to and including `size`; NULL inside an instruction */
    size_t size;
} Decoder;

/* NULL unless an instruction starts at `offset`, or the code ends there. */
Label *decoder_label(Decoder *decoder, int64_t offset);

bool stack_map_decode(Decoder *decoder, Span body, Error *error);
void stack_map_encode(Code *code, Buffer *out);

/* Finds the offsets in line number, local variable and type annotation tables. */
void code_tables_decode(Decoder *decoder, CodeAttribute *table);
void code_tables_encode(const Code *code, const CodeAttribute *table, Buffer *out);

/* Gives every instruction its offset, and brings every branch within reach of its target. */
bool code_layout(Code *code, Error *error);

static inline unsigned switch_padding(size_t offset) {
    return 3 - offset % 4;
}

#endif
