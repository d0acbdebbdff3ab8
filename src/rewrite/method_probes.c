/* The method becomes:
 *
 *     Object call = Prf.enter(description);
 *     try {
 *         ... result = value; guard { Prf.exit(call, line); } return result; ...
 *     } catch (any thrown) {
 *         guard { Prf.fail(thrown, call); } throw thrown;
 *     }
 *
 * A guard drops a StackOverflowError from the probe, which must not replace the method's own outcome. The new
 * locals come after the method's own, whose numbers show in the JVM's NullPointerException messages. */
#include "rewrite/method_probes.h"

#include "rewrite/constructor.h"
#include "rewrite/lock_probes.h"

static const Type UNINITIALIZED_THIS = {.tag = TYPE_UNINITIALIZED_THIS};

/* A probe in the middle of the method, which the method's own handlers must not cover. */
typedef struct {
    Label *start, *end;
    uint32_t offset; /* of the original instruction that it belongs to */
} Gap;

typedef struct {
    Code *code;
    RuntimeCalls *calls;
    const LockCall *lock;
    Constructor constructor;
    Type object, throwable;
    bool returns_value;
    Type result;
    uint32_t call_slot, result_slot;
    uint32_t this_slot; /* holds `this` throughout a constructor's prologue */
    Emitter tail;
    Handlers guards, catch_alls;
    VEC(Gap) gaps;
    Label *return_guard;
    Label *catch_all_of_zone[ZONE_PROLOGUE + 1];
} Weaver;

static Type *locals_with_call(const Weaver *weaver) {
    Type *locals = ARENA_NEW(weaver->code->arena, Type, weaver->call_slot + 3);
    locals[weaver->call_slot] = weaver->object;
    return locals;
}

static const Frame *make_frame(const Weaver *weaver, Frame frame) {
    return memcpy(arena_alloc(weaver->code->arena, 1, sizeof frame), &frame, sizeof frame);
}

static void extend_frames(const Weaver *weaver) {
    const Frame *previous = NULL;
    Type *locals = NULL;
    CODE_EACH(label, weaver->code) {
        if (label->opcode != OP_LABEL || !label->frame) {
            continue;
        }
        Frame frame = *label->frame;
        if (!previous || frame.locals != previous->locals || frame.local_count != previous->local_count) {
            locals = memcpy(locals_with_call(weaver), frame.locals, frame.local_count * sizeof *locals);
            locals[weaver->call_slot + 2] = UNINITIALIZED_THIS;
        }
        previous = label->frame;
        bool keeps_this = weaver->this_slot && frame_has_uninitialized_this(previous);
        frame.locals = locals;
        frame.local_count = weaver->call_slot + (keeps_this ? 3 : 1);
        frame.form = FRAME_SHORTEST;
        label->frame = make_frame(weaver, frame);
    }
}

static const Frame *handler_frame(const Weaver *weaver, const Type *locals, size_t count) {
    Type *stack = ARENA_NEW(weaver->code->arena, Type, 1);
    *stack = weaver->throwable;
    return make_frame(weaver, (Frame){locals, stack, count, 1, FRAME_SHORTEST});
}

/* A handler at the tail. Its last local is `result` in `slot` or, if that is NULL, the call. */
static Label *emit_handler_label(Weaver *weaver, unsigned zone, const Type *result, uint32_t slot) {
    Label *label = emit_label(&weaver->tail);
    if (!weaver->code->has_frames) {
        return label;
    }
    Type *locals = locals_with_call(weaver);
    size_t count = weaver->call_slot + 1;
    if (result) {
        locals[slot] = *result;
        count = slot + type_slots(*result);
    }
    if (zone == ZONE_PROLOGUE) {
        locals[weaver->this_slot] = UNINITIALIZED_THIS;
        count = weaver->this_slot ? weaver->this_slot + 1 : count;
    }
    label->frame = handler_frame(weaver, locals, count);
    return label;
}

static void add_guard(Weaver *weaver, Label *start, Label *end, Label *handler) {
    uint16_t overflow = runtime_calls_type(weaver->calls, KNOWN_STACK_OVERFLOW).constant;
    ARENA_PUSH(weaver->code->arena, &weaver->guards, (Handler){start, end, handler, overflow, 0});
}

static Gap emit_gap_start(Weaver *weaver, Emitter *at, const Instruction *original) {
    Gap gap = {.start = emit_label(at), .offset = original->offset};
    emit_load(at, weaver->object, weaver->call_slot);
    return gap;
}

static void emit_gap_end(Weaver *weaver, Emitter *at, Gap *gap, RuntimeCall call) {
    runtime_calls_emit(weaver->calls, at, call);
    gap->end = emit_label(at);
    ARENA_PUSH(weaver->code->arena, &weaver->gaps, *gap);
}

/* Without frames, a shared guard would make the JVM merge the returns' types, and load classes to do so. */
static Label *return_guard(Weaver *weaver, Opcode return_opcode) {
    if (!weaver->return_guard || !weaver->code->has_frames) {
        weaver->return_guard = emit_handler_label(
            weaver, ZONE_BODY, weaver->returns_value ? &weaver->result : NULL, weaver->result_slot);
        emit(&weaver->tail, OP_POP);
        if (weaver->returns_value) {
            emit_load(&weaver->tail, weaver->result, weaver->result_slot);
        }
        emit(&weaver->tail, return_opcode);
    }
    return weaver->return_guard;
}

static void probe_return(Weaver *weaver, Instruction *instruction, uint16_t line) {
    Emitter at = {weaver->code, instruction};
    if (weaver->returns_value) {
        emit_store(&at, weaver->result, weaver->result_slot);
    }
    Gap gap = emit_gap_start(weaver, &at, instruction);
    if (weaver->lock) {
        emit_gap_end(weaver, &at, &gap,
                     lock_probes_emit_outcome(&at, weaver->lock, weaver->result, weaver->result_slot));
    } else {
        emit_integer(&at, (int16_t)line);
        emit_gap_end(weaver, &at, &gap, CALL_EXIT);
    }
    if (weaver->returns_value) {
        emit_load(&at, weaver->result, weaver->result_slot);
    }
    add_guard(weaver, gap.start, gap.end, return_guard(weaver, instruction->opcode));
}

static uint16_t add_callee_name(const Code *code, const Instruction *call) {
    MemberRef callee = pool_member(&code->file->pool, call->operand);
    const char *name =
        arena_printf(code->arena, "%.*s.<init>.%.*s", SPAN_ARG(callee.owner), SPAN_ARG(callee.descriptor));
    return pool_add_text(&code->file->pool, CONSTANT_STRING, span_of(name));
}

static void probe_delegation(Weaver *weaver, Instruction *call) {
    Emitter at = {weaver->code, call};
    Gap before = emit_gap_start(weaver, &at, call);
    emit_ldc(&at, add_callee_name(weaver->code, call));
    emit_gap_end(weaver, &at, &before, CALL_DELEGATE);
    if (constructor_call_is_last(call)) {
        return;
    }

    Label *resumption = at.successor = call->next;
    Gap after = emit_gap_start(weaver, &at, call);
    emit_gap_end(weaver, &at, &after, CALL_RESUME);
    if (resumption->mark == MARK_RESUMPTION) {
        emit_branch(&at, OP_GOTO, resumption);
        Label *guard = emit_label(&at);
        emit(&at, OP_POP);
        add_guard(weaver, after.start, after.end, guard);
        if (weaver->code->has_frames) {
            guard->frame = handler_frame(weaver, resumption->frame->locals, resumption->frame->local_count);
        }
    }
}

static Label *catch_all(Weaver *weaver, unsigned zone) {
    if (weaver->catch_all_of_zone[zone]) {
        return weaver->catch_all_of_zone[zone];
    }
    /* The method's own locals are dead here. With the first, all guards are alike and compress well. */
    uint32_t thrown_slot = zone == ZONE_BODY && weaver->call_slot > 0 ? 0 : weaver->result_slot;
    Emitter *at = &weaver->tail;
    weaver->catch_all_of_zone[zone] = emit_handler_label(weaver, zone, NULL, 0);
    emit(at, OP_DUP);
    emit_store(at, weaver->throwable, thrown_slot);
    Label *start = emit_label(at);
    emit_load(at, weaver->object, weaver->call_slot); /* thrown, call */
    runtime_calls_emit(weaver->calls, at, CALL_FAIL);
    Label *end = emit_label(at);
    emit_load(at, weaver->throwable, thrown_slot);
    emit(at, OP_ATHROW);
    add_guard(weaver, start, end, emit_handler_label(weaver, zone, &weaver->throwable, thrown_slot));
    emit(at, OP_POP);
    emit_load(at, weaver->throwable, thrown_slot);
    emit(at, OP_ATHROW);
    return weaver->catch_all_of_zone[zone];
}

static void cover(Weaver *weaver, unsigned zone, Label *start, Label *end) {
    if (zone == ZONE_BODY || (zone == ZONE_PROLOGUE && weaver->constructor.prologue_can_throw)) {
        Label *handler = catch_all(weaver, zone);
        ARENA_PUSH(weaver->code->arena, &weaver->catch_alls, (Handler){start, end, handler, 0, 0});
    }
}

static void probe_body(Weaver *weaver, Instruction *first, Label *end) {
    Code *code = weaver->code;
    uint16_t line = code->start->operand;
    unsigned zone = ZONE_DELEGATION; /* nothing to cover yet */
    Label *zone_start = NULL;
    for (Instruction *instruction = first, *next; instruction != end; instruction = next) {
        next = instruction->next; /* skips what is inserted after it */
        if (instruction->opcode == OP_LABEL) {
            line = instruction->operand ? instruction->operand : line;
            continue;
        }
        if (instruction->mark != zone) {
            Label *border = emit_label_before(code, instruction);
            cover(weaver, zone, zone_start, border);
            zone = instruction->mark;
            zone_start = border;
        }
        if (opcode_is_return(instruction->opcode)) {
            probe_return(weaver, instruction, line);
        } else if (zone == ZONE_DELEGATION && !constructor_call_is_trivial(code, instruction)) {
            probe_delegation(weaver, instruction);
        }
    }
    cover(weaver, zone, zone_start, end);
}

static void probe_entry(Weaver *weaver, const MethodProbe *probe) {
    Emitter at = {weaver->code, weaver->code->start->next};
    for (size_t i = 0; probe->is_built_in && i < COUNT_OF(probe->slots); i++) {
        if (probe->slots[i] == NO_ARGUMENT) {
            emit(&at, OP_ACONST_NULL);
        } else {
            emit_load(&at, weaver->object, (uint32_t)probe->slots[i]);
        }
    }
    if (probe->lock) {
        lock_probes_emit_own_lock(&at, probe->lock);
    }
    emit_ldc(&at, pool_add_text(&weaver->code->file->pool, CONSTANT_STRING, probe->description));
    runtime_calls_emit(weaver->calls, &at,
                       probe->lock          ? CALL_LOCK
                       : probe->is_built_in ? CALL_BEGIN
                                            : CALL_ENTER);
    emit_store(&at, weaver->object, weaver->call_slot);
    if (weaver->this_slot) {
        emit_load(&at, UNINITIALIZED_THIS, 0);
        emit_store(&at, UNINITIALIZED_THIS, weaver->this_slot);
    }
}

/* Guards come first and catch-alls last. The method's own handlers are split around the probes: HotSpot does
 * not compile a method in which a call after monitorexit can reach a handler that expects the monitor held.
 */
static void arrange_handlers(Weaver *weaver) {
    Arena *arena = weaver->code->arena;
    Handlers *table = &weaver->guards;
    VEC_EACH(Handler, own, &weaver->code->handlers) {
        Handler rest = *own;
        for (size_t i = 0; i < weaver->gaps.count && table->count <= UINT16_MAX; i++) {
            const Gap *gap = &weaver->gaps.items[i];
            if (own->start->offset <= gap->offset && gap->offset < own->end->offset) {
                ARENA_PUSH(arena, table, (Handler){rest.start, gap->start, rest.handler, rest.catch_type, 0});
                rest.start = gap->end;
            }
        }
        ARENA_PUSH(arena, table, rest);
    }
    VEC_EACH(Handler, handler, &weaver->catch_alls) {
        ARENA_PUSH(arena, table, *handler);
    }
    weaver->code->handlers = *table;
}

bool method_probes_insert(Code *code, RuntimeCalls *calls, const MethodProbe *probe, Error *error) {
    Weaver weaver = {
        .code = code,
        .calls = calls,
        .lock = probe->lock,
        .object = runtime_calls_type(calls, KNOWN_OBJECT),
        .throwable = runtime_calls_type(calls, KNOWN_THROWABLE),
        .returns_value = !span_is(code->result, "V"),
        .result = type_of_descriptor(code->result),
        .call_slot = code->max_locals,
        .result_slot = code->max_locals + 1,
    };
    if (frame_has_uninitialized_this(&code->initial) &&
        !constructor_mark_zones(code, &weaver.constructor, error)) {
        return false;
    }
    if (code->has_frames) {
        bool needs_copy = weaver.constructor.this_leaves_slot_0 && weaver.constructor.prologue_can_throw;
        weaver.this_slot = needs_copy ? weaver.call_slot + 2 : 0;
        extend_frames(&weaver);
    }
    Instruction *first = code->start->next;
    Label *end = code->end;
    weaver.tail = emit_at_end(code);
    probe_entry(&weaver, probe);
    probe_body(&weaver, first, end);
    arrange_handlers(&weaver);
    code->max_locals += weaver.this_slot ? 3 : 1 + type_slots(weaver.result);
    code->max_stack += probe->lock ? 5 : probe->is_built_in ? 4 : 2;
    return true;
}
