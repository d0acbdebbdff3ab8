/* In code without frames, a label's frame says that the walk has been there or is going there. */
#include "classfile/flow.h"

#include "classfile/execute.h"

static const Frame VISITED;

static void load(Flow *flow, const Frame *frame) {
    for (size_t i = 0; i < flow->code->max_locals; i++) {
        flow->locals[i] = i < frame->local_count ? frame->locals[i] : (Type){.tag = TYPE_TOP};
    }
    for (flow->depth = 0; flow->depth < frame->stack_count; flow->depth++) {
        flow->stack[flow->depth] = frame->stack[flow->depth];
    }
    flow->this_is_uninitialized = frame_has_uninitialized_this(frame);
}

void flow_init(Flow *flow, Code *code) {
    *flow = (Flow){.code = code};
    flow->locals = arena_alloc(code->arena, code->max_locals, sizeof(Type));
    /* The spare slot is for a subroutine's return address. */
    flow->stack = arena_alloc(code->arena, code->max_stack + 1, sizeof(Type));
    load(flow, &code->initial);
    for (Instruction *label = code->start; !code->has_frames && label; label = label->next) {
        if (label->opcode == OP_LABEL) {
            label->frame = NULL;
        }
    }
}

static const Type *copy_types(Arena *arena, const Type *types, size_t count) {
    return memcpy(arena_alloc(arena, count, sizeof *types), types, count * sizeof *types);
}

static Frame *snapshot(Flow *flow, const Type *stack, size_t depth) {
    size_t count = flow->code->max_locals;
    while (count > 0 && flow->locals[count - 1].tag == TYPE_TOP &&
           (count == 1 || type_slots(flow->locals[count - 2]) == 1)) {
        count--;
    }
    flow->snapshot_slots += count + depth;
    if (flow->snapshot_slots > CODE_FRAME_SLOT_LIMIT) {
        flow->fault = "its frames are too large";
        count = depth = 0;
    }
    Arena *arena = flow->code->arena;
    Frame *frame = ARENA_NEW(arena, Frame, 1);
    *frame = (Frame){copy_types(arena, flow->locals, count), copy_types(arena, stack, depth), count, depth,
                     FRAME_SHORTEST};
    return frame;
}

const Frame *flow_snapshot(Flow *flow) {
    return snapshot(flow, flow->stack, flow->depth);
}

static void plan_visit(Flow *flow, Label *label, const Type *stack, size_t depth) {
    if (!label->frame) {
        label->frame = snapshot(flow, stack, depth);
        ARENA_PUSH(flow->code->arena, &flow->unvisited, label);
    }
}

static void plan_jumps(Flow *flow, const Instruction *instruction) {
    if (opcode_is_branch(instruction->opcode)) {
        flow->stack[flow->depth] = (Type){.tag = TYPE_TOP};
        plan_visit(flow, instruction->target, flow->stack,
                   flow->depth + opcode_is_subroutine_call(instruction->opcode));
    } else if (opcode_is_switch(instruction->opcode)) {
        plan_visit(flow, instruction->cases->otherwise, flow->stack, flow->depth);
        for (size_t i = 0; i < instruction->cases->count; i++) {
            plan_visit(flow, instruction->cases->targets[i], flow->stack, flow->depth);
        }
    }
}

/* Every way into a handler's range passes a label. */
static void plan_handlers(Flow *flow, const Label *label) {
    Type thrown = type_object(span_of("java/lang/Throwable"));
    VEC_EACH(Handler, handler, &flow->code->handlers) {
        if (handler->start->offset <= label->offset && label->offset < handler->end->offset) {
            plan_visit(flow, handler->handler, &thrown, 1);
        }
    }
}

static Instruction *follow_frames(Flow *flow, Instruction *next, bool falls_through) {
    while (!falls_through && next && next->opcode == OP_LABEL && !next->frame) {
        next = next->next;
    }
    if (next && next->opcode == OP_LABEL && next->frame) {
        load(flow, next->frame);
    } else if (next && !falls_through) {
        flow->fault = "a stack map frame is missing";
    }
    return next;
}

static Instruction *follow_jumps(Flow *flow, Instruction *next, bool falls_through) {
    if (!falls_through || !next || (next->opcode == OP_LABEL && next->frame)) {
        if (flow->unvisited.count == 0) {
            return NULL;
        }
        next = flow->unvisited.items[--flow->unvisited.count];
        if (next->frame->stack_count > flow->code->max_stack) {
            flow->fault = "the operand stack overflows";
            return next;
        }
        load(flow, next->frame);
    }
    if (next->opcode == OP_LABEL) {
        next->frame = &VISITED;
        plan_handlers(flow, next);
    }
    return next;
}

Instruction *flow_next(Flow *flow) {
    Instruction *done = flow->current;
    if (!done) {
        return flow->current = flow->code->start;
    }
    if (done->opcode != OP_LABEL && !flow->fault) {
        execute_instruction(flow);
    }
    if (flow->fault) {
        return NULL;
    }
    Instruction *next = NULL;
    if (flow->code->has_frames) {
        next = follow_frames(flow, done->next, opcode_falls_through(done->opcode));
    } else {
        plan_jumps(flow, done);
        next = follow_jumps(flow, done->next, opcode_falls_through(done->opcode));
    }
    flow->current = next ? next : done;
    return flow->fault ? NULL : next;
}

bool flow_succeeded(const Flow *flow, Error *error) {
    return !flow->fault || ERROR_SET(error, "%s at offset %u", flow->fault, flow->current->offset);
}

/* A handler's frame must say that `this` is uninitialized, and can only do so through a local. */
bool flow_allows_handler(const Flow *flow, const Frame *snapshot) {
    return !flow->code->has_frames || !flow->this_is_uninitialized ||
           frame_has_uninitialized_this(
               &(Frame){.locals = snapshot->locals, .local_count = snapshot->local_count});
}
