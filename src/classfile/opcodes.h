/* The instruction set (JVMS 6.5). The enum has the opcodes that code refers to; the table has all. */
#ifndef CLASSFILE_OPCODES_H
#define CLASSFILE_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    OP_NOP = 0x00,
    OP_ACONST_NULL = 0x01,
    OP_ICONST_0 = 0x03,
    OP_LCONST_0 = 0x09,
    OP_BIPUSH = 0x10,
    OP_SIPUSH = 0x11,
    OP_LDC = 0x12,
    OP_LDC_W = 0x13,
    OP_LDC2_W = 0x14,
    OP_ILOAD = 0x15,
    OP_LLOAD = 0x16,
    OP_FLOAD = 0x17,
    OP_DLOAD = 0x18,
    OP_ALOAD = 0x19,
    OP_ILOAD_0 = 0x1a,
    OP_ALOAD_3 = 0x2d,
    OP_AALOAD = 0x32,
    OP_ISTORE = 0x36,
    OP_LSTORE = 0x37,
    OP_FSTORE = 0x38,
    OP_DSTORE = 0x39,
    OP_ASTORE = 0x3a,
    OP_ISTORE_0 = 0x3b,
    OP_POP = 0x57,
    OP_DUP = 0x59,
    OP_DUP_X1 = 0x5a,
    OP_DUP_X2 = 0x5b,
    OP_DUP2 = 0x5c,
    OP_DUP2_X1 = 0x5d,
    OP_DUP2_X2 = 0x5e,
    OP_SWAP = 0x5f,
    OP_IINC = 0x84,
    OP_LCMP = 0x94,
    OP_IFEQ = 0x99,
    OP_GOTO = 0xa7,
    OP_JSR = 0xa8,
    OP_RET = 0xa9,
    OP_TABLESWITCH = 0xaa,
    OP_LOOKUPSWITCH = 0xab,
    OP_IRETURN = 0xac,
    OP_ARETURN = 0xb0,
    OP_RETURN = 0xb1,
    OP_GETSTATIC = 0xb2,
    OP_PUTSTATIC = 0xb3,
    OP_GETFIELD = 0xb4,
    OP_PUTFIELD = 0xb5,
    OP_INVOKEVIRTUAL = 0xb6,
    OP_INVOKESPECIAL = 0xb7,
    OP_INVOKESTATIC = 0xb8,
    OP_INVOKEINTERFACE = 0xb9,
    OP_INVOKEDYNAMIC = 0xba,
    OP_NEW = 0xbb,
    OP_NEWARRAY = 0xbc,
    OP_ANEWARRAY = 0xbd,
    OP_ATHROW = 0xbf,
    OP_CHECKCAST = 0xc0,
    OP_MONITORENTER = 0xc2,
    OP_MONITOREXIT = 0xc3,
    OP_WIDE = 0xc4,
    OP_MULTIANEWARRAY = 0xc5,
    OP_IFNULL = 0xc6,
    OP_IFNONNULL = 0xc7,
    OP_GOTO_W = 0xc8,
    OP_JSR_W = 0xc9,
    OPCODE_COUNT,
    OP_LABEL = 0xff, /* no instruction, but a place in the code */
} Opcode;

typedef enum {
    FORMAT_PLAIN,
    FORMAT_BYTE,
    FORMAT_SHORT,
    FORMAT_PADDED_SHORT, /* two more bytes follow */
    FORMAT_DIMENSIONS,
    FORMAT_LOCAL,
    FORMAT_IMPLIED_LOCAL,
    FORMAT_INCREMENT,
    FORMAT_WIDE,
    FORMAT_BRANCH,
    FORMAT_FAR_BRANCH,
    FORMAT_SWITCH,
} OperandFormat;

typedef struct {
    const char *mnemonic;
    OperandFormat format;
    uint8_t pops; /* in slots */
    /* A descriptor letter, N for null, 0 for nothing, or ? when the operands decide, as they may for pops. */
    char pushes;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

/* It pushes a local, or a constant that needs no pool, and so cannot throw. */
static inline bool opcode_only_pushes(unsigned opcode) {
    return (opcode >= OP_ACONST_NULL && opcode <= OP_SIPUSH) || (opcode >= OP_ILOAD && opcode <= OP_ALOAD);
}

/* A call of a named method, which invokedynamic is not. */
static inline bool opcode_is_call(unsigned opcode) {
    return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEINTERFACE;
}

static inline bool opcode_is_return(unsigned opcode) {
    return opcode >= OP_IRETURN && opcode <= OP_RETURN;
}

static inline bool opcode_is_branch(unsigned opcode) {
    return (opcode >= OP_IFEQ && opcode <= OP_JSR) || (opcode >= OP_IFNULL && opcode <= OP_JSR_W);
}

static inline bool opcode_is_switch(unsigned opcode) {
    return opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH;
}

static inline bool opcode_is_subroutine_call(unsigned opcode) {
    return opcode == OP_JSR || opcode == OP_JSR_W;
}

static inline bool opcode_falls_through(unsigned opcode) {
    return !opcode_is_return(opcode) && !opcode_is_switch(opcode) && opcode != OP_GOTO &&
           opcode != OP_GOTO_W && opcode != OP_RET && opcode != OP_ATHROW;
}

#endif
