/* What one instruction does to the types of locals and stack. Private to this module. */
#ifndef CLASSFILE_EXECUTE_H
#define CLASSFILE_EXECUTE_H

#include "classfile/flow.h"

/* Applies `flow->current`, or sets `flow->fault`. Jumps are the caller's business. */
void execute_instruction(Flow *flow);

#endif
