/* A Code attribute (JVMS 4.7.3) as a list of instructions and labels. Branches, handlers, frames and debug
 * tables refer to labels, so instructions can be inserted anywhere; offsets return on encoding.
 * It lives in the arena that it was decoded into. Unchanged code encodes to the bytes it came from. */
#ifndef CLASSFILE_CODE_H
#define CLASSFILE_CODE_H

#include "classfile/class_file.h"
#include "classfile/frame.h"
#include "classfile/opcodes.h"

enum {
    CODE_SIZE_LIMIT = UINT16_MAX,
    /* Frames are held expanded. This bounds frames times locals, which a few bytes can make enormous. */
    CODE_FRAME_SLOT_LIMIT = 1 << 22,
};

typedef struct {
    Label *otherwise;
    Label **targets;
    size_t count;
    Span keys; /* as encoded: low and high of a tableswitch, or a lookupswitch's count and pairs */
} Switch;

typedef struct Instruction {
    struct Instruction *next, *previous;
    union {
        Label *target;      /* of a branch */
        Switch *cases;      /* of a switch */
        const Frame *frame; /* of a label, or NULL */
    };
    uint32_t offset; /* as decoded or last laid out; an inserted instruction has its successor's */
    uint16_t
        operand;    /* a local's slot, a constant's index, a label's source line (or 0), a switch's padding */
    uint8_t opcode; /* of the general form: aload for aload_0 and for wide aload */
    uint8_t size;   /* of `bytes` */
    uint8_t bytes[6]; /* the encoding, which for a branch or switch lacks the offsets */
    uint8_t mark;     /* free for one pass to use; 0 at first */
} Instruction;

typedef struct {
    Label *start, *end, *handler;
    uint16_t catch_type; /* 0 catches everything */
    uint16_t origin;     /* 1 + the decoded entry it stands for in type annotations, or 0 */
} Handler;

typedef VEC(Handler) Handlers;

/* A place in an attribute's body that holds an offset. */
typedef struct {
    enum { FIXUP_OFFSET, FIXUP_LENGTH, FIXUP_HANDLER } kind; /* a length counts from the offset before it */
    uint32_t position;
    Label *label;
    uint16_t excess; /* compilers do emit offsets into the middle of an instruction */
} Fixup;

typedef struct {
    Attribute attribute;
    bool holds_frames;
    bool is_unknown; /* It is copied as it is, so any offset in it goes stale. */
    VEC(Fixup) fixups;
} CodeAttribute;

typedef struct {
    ClassFile *file;
    Arena *arena;
    uint32_t max_stack, max_locals;
    /* `start` stays at offset 0, and only debug tables refer to it: code inserted after it runs once. */
    Label *start, *end;
    Handlers handlers;
    VEC(CodeAttribute) attributes;
    Frame initial;
    Span result;     /* the descriptor of what the method returns */
    bool has_frames; /* otherwise the JVM infers types, and labels' frames are not written */
} Code;

/* The Code attribute, or NULL for an abstract or native method. */
Attribute *code_attribute(const ClassFile *file, const Member *method);
/* The bytecode inside it. */
Span code_bytes(const Attribute *attribute);

/* It sees only the instruction's opcode and operand. */
typedef bool InstructionTest(void *context, const Instruction *instruction);
/* A quick look, without decoding: whether `test` holds for one of the instructions in `bytes`. Malformed code
 * gives true, so that decoding it names the fault. */
bool code_contains(Span bytes, InstructionTest *test, void *context, Arena *arena);

bool code_decode(Code *code, ClassFile *file, const Member *method, Arena *arena, Error *error);
/* The verifier follows which strict fields such a constructor has yet to set, and a Frame cannot say that.
 * So this code can be decoded, but not encoded. */
bool code_sets_strict_fields(const Code *code);
/* Gives inserted instructions offsets of their own, and moves the others. */
void code_assign_offsets(Code *code);
/* Appends the attribute's body, widening branches as needed. Fails when a limit of the format is passed. */
bool code_encode(Code *code, Buffer *out, Error *error);

#define CODE_EACH(instruction, code)                                                                         \
    for (Instruction *instruction = (code)->start; instruction != NULL; instruction = instruction->next)

#endif
