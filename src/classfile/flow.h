/* The frame at every instruction, by simulating forward (JVMS 4.10.1). No class hierarchy is needed:
 * - Code with frames is walked in order, and each declared frame replaces the simulated one.
 * - Older code is walked along its jumps, each instruction once. Its types are those of the first path that
 *   led there, which is exact for the stack's depth and for uninitialized objects. Dead code is left out. */
#ifndef CLASSFILE_FLOW_H
#define CLASSFILE_FLOW_H

#include "classfile/code.h"

typedef struct {
    Code *code;
    /* The state before `current`. */
    Type *locals, *stack;
    size_t depth;
    bool this_is_uninitialized;

    Instruction *current;
    VEC(Label *) unvisited;
    size_t snapshot_slots;
    const char *fault;
} Flow;

void flow_init(Flow *flow, Code *code);
/* The next instruction or label, or NULL at the end or on a fault. Labels may be inserted on the way. */
Instruction *flow_next(Flow *flow);
/* The present state as a frame that lasts. */
const Frame *flow_snapshot(Flow *flow);
bool flow_succeeded(const Flow *flow, Error *error);

/* What the current instruction, if it calls an instance method, calls it on; otherwise top. */
Type flow_receiver(const Flow *flow);
/* Whether a handler may cover the current instruction, of which `snapshot` is the frame if the code has any.
 */
bool flow_allows_handler(const Flow *flow, const Frame *snapshot);

#endif
