/* A class that got probes says so in an attribute, which the JVM ignores (JVMS 4.7.1). The body refers to no
 * constant, because tools that build a new constant pool, as ASM's do, copy it byte for byte:
 *
 *     u1 version; u4 rules; u4 points; text built_ins;
 *     u2 count; { u2 method; u1 kind; text reason; } remarks[count];
 *
 * A text is a u2 size and its bytes. */
#ifndef RESOLVE_MARKER_H
#define RESOLVE_MARKER_H

#include "classfile/class_file.h"

/* Every class has this word in the name of its runtime too, so it costs next to nothing once compressed. */
#define MARKER_ATTRIBUTE "prfruntime"

typedef enum {
    REMARK_UNTRACED,          /* it was left as it was, and had only a rule's probe to get */
    REMARK_WITHOUT_BUILT_INS, /* it was left as it was, and had built-in probes to get */
    REMARK_TOO_LARGE_TO_COMPILE,
    REMARK_KIND_COUNT,
} RemarkKind;

typedef struct {
    uint16_t method; /* its position in the class */
    RemarkKind kind;
    const char *reason;
} MethodRemark;

/* What came of rewriting a class. The marker keeps it, so that a second run reports the same. */
typedef struct {
    size_t points; /* of built-in probes */
    VEC(MethodRemark) remarks;
} ClassOutcome;

typedef struct {
    uint32_t rules; /* a digest of the probes that rules gave it */
    Span built_ins; /* the kinds that the run had, as in locks,web; empty if none concerned this class */
    ClassOutcome outcome;
} Marker;

/* NULL if it is malformed, or of another version. The marker lies in `arena`. */
const Marker *marker_read(Span body, size_t method_count, Arena *arena);
void marker_write(const Marker *marker, Buffer *out);

#endif
