/* Which parts of a constructor run before `this` is initialized. No one handler may cover both parts, and
 * none may cover the call between them (JVMS 4.10.1.9, invokespecial). */
#ifndef REWRITE_CONSTRUCTOR_H
#define REWRITE_CONSTRUCTOR_H

#include "classfile/code.h"

/* The values of Instruction.mark. */
enum {
    ZONE_BODY,
    ZONE_PROLOGUE,
    ZONE_DELEGATION, /* the call of super() or this() */
    /* Marks the label after such a call if the stack is empty there. Where code has frames, it has one. */
    MARK_RESUMPTION,
};

typedef struct {
    bool prologue_can_throw;
    bool this_leaves_slot_0;
} Constructor;

bool constructor_mark_zones(Code *code, Constructor *constructor, Error *error);

/* Object's constructor does nothing, so it needs no marking around it. */
bool constructor_call_is_trivial(const Code *code, const Instruction *delegation);
/* The exit probe follows such a call at once, and so says that it returned. */
bool constructor_call_is_last(const Instruction *delegation);

#endif
