/* The method becomes:
 *
 *     Object call = begin();
 *     try {
 *         ... result = value; guard { end(call); } return result; ...
 *     } catch (any thrown) {
 *         guard { Prf.fail(thrown, call); } throw thrown;
 *     }
 *
 * A guard drops a StackOverflowError from the probe, which must not replace the method's own outcome. The
 * handlers stand at the tail of the code. */
#include "rewrite/body.h"

#include "rewrite/accessor.h"
#include "rewrite/constructor.h"

static const Type UNINITIALIZED_THIS = {.tag = TYPE_UNINITIALIZED_THIS};

/* A probe in the middle of the method, which the method's own handlers must not cover. */
typedef struct {
    Range range;
    uint32_t offset; /* of the instruction that it belongs to */
} Gap;

typedef struct {
    Weaver *weaver;
    Code *code;
    const BodyProbe *probe;
    Constructor constructor;
    Local call, result;
    bool returns_value;
    bool can_throw;
    bool copies_this;
    Local this_copy; /* holds `this` throughout a constructor's prologue */

    Handlers catch_alls;
    VEC(Gap) gaps;
    Label *return_guard;
    Label *catch_all_of_zone[ZONE_PROLOGUE + 1];
} Body;

static void move_before(const Body *body, Instruction *instruction) {
    body->weaver->at = (Emitter){body->code, instruction};
}

static void extend_frames(const Body *body) {
    const Frame *previous = NULL;
    Frame with_call = {0};
    CODE_EACH(label, body->code) {
        if (label->opcode != OP_LABEL || !label->frame) {
            continue;
        }
        const Frame *own = label->frame;
        /* Most frames have the locals of the one before, and can share them still. */
        if (!previous || own->locals != previous->locals || own->local_count != previous->local_count) {
            with_call = weaver_frame_with(body->weaver, *own, body->call);
        }
        previous = own;
        Frame frame = {with_call.locals, own->stack, with_call.local_count, own->stack_count, FRAME_SHORTEST};
        if (body->copies_this && frame_has_uninitialized_this(own)) {
            frame = weaver_frame_with(body->weaver, frame, body->this_copy);
        }
        label->frame = frame_keep(frame, body->code->arena);
    }
}

/* What a handler at the tail knows. The method's own locals are dead there. */
static Frame tail_frame(const Body *body, unsigned zone) {
    Frame frame = weaver_frame_with(body->weaver, (Frame){0}, body->call);
    Local this = body->copies_this ? body->this_copy : (Local){UNINITIALIZED_THIS, 0};
    return zone == ZONE_PROLOGUE ? weaver_frame_with(body->weaver, frame, this) : frame;
}

static void add_guard(const Body *body, Range range, Label *handler) {
    uint16_t overflow = runtime_calls_type(body->weaver->calls, KNOWN_STACK_OVERFLOW).constant;
    ARENA_PUSH(body->code->arena, &body->weaver->handlers,
               (Handler){range.start, range.end, handler, overflow, 0});
}

/* Pushes the call. */
static Label *open_gap(const Body *body) {
    Label *start = emit_label(&body->weaver->at);
    weaver_load(body->weaver, body->call);
    return start;
}

static Range close_gap(Body *body, Label *start, const Instruction *owner) {
    Gap gap = {{start, emit_label(&body->weaver->at)}, owner->offset};
    ARENA_PUSH(body->code->arena, &body->gaps, gap);
    return gap.range;
}

/* Without frames, a shared guard would make the JVM merge the returns' types, and load classes to do so. */
static Label *return_guard(Body *body, Opcode return_opcode) {
    if (body->return_guard && body->code->has_frames) {
        return body->return_guard;
    }
    Weaver *weaver = body->weaver;
    move_before(body, body->code->end);
    Frame frame = tail_frame(body, ZONE_BODY);
    frame = body->returns_value ? weaver_frame_with(weaver, frame, body->result) : frame;
    body->return_guard = weaver_handler(weaver, frame); /* overflow */
    emit(&weaver->at, OP_POP);
    if (body->returns_value) {
        weaver_load(weaver, body->result); /* result */
    }
    emit(&weaver->at, return_opcode);
    return body->return_guard;
}

static void probe_return(Body *body, Instruction *instruction, uint16_t line) {
    Weaver *weaver = body->weaver;
    move_before(body, instruction); /* result */
    if (body->returns_value) {
        weaver_store(weaver, body->result);
    }
    Label *start = open_gap(body); /* call */
    body->probe->end(weaver, body->result, line);
    Range gap = close_gap(body, start, instruction);
    if (body->returns_value) {
        weaver_load(weaver, body->result); /* result */
    }
    add_guard(body, gap, return_guard(body, instruction->opcode));
}

/* As in com/sample/A.<init>.(I)V */
static void push_callee_name(Weaver *weaver, const Instruction *call) {
    MemberRef callee = pool_member(&weaver->code->file->pool, call->operand);
    Buffer *text = weaver_new_text(weaver);
    buffer_append(text, callee.owner);
    buffer_text(text, ".<init>.");
    buffer_append(text, callee.descriptor);
    weaver_push_text(weaver);
}

static void probe_delegation(Body *body, Instruction *call) {
    Weaver *weaver = body->weaver;
    move_before(body, call);            /* this, arguments */
    Label *start = open_gap(body);      /* this, arguments, call */
    push_callee_name(weaver, call);     /* this, arguments, call, name */
    weaver_call(weaver, CALL_DELEGATE); /* this, arguments */
    close_gap(body, start, call);
    if (constructor_call_is_last(call)) {
        return;
    }

    Label *resumption = call->next;
    move_before(body, resumption);
    start = open_gap(body); /* call */
    weaver_call(weaver, CALL_RESUME);
    Range gap = close_gap(body, start, call);
    if (resumption->mark == MARK_RESUMPTION) {
        emit_branch(&weaver->at, OP_GOTO, resumption);
        Frame frame = body->code->has_frames ? *resumption->frame : (Frame){0};
        add_guard(body, gap, weaver_handler(weaver, frame)); /* overflow */
        emit(&weaver->at, OP_POP);
    }
}

static Label *catch_all(Body *body, unsigned zone) {
    if (body->catch_all_of_zone[zone]) {
        return body->catch_all_of_zone[zone];
    }
    Weaver *weaver = body->weaver;
    Emitter *at = &weaver->at;
    Frame frame = tail_frame(body, zone);
    /* With the exception in the first local, all guards are alike and compress well. */
    bool takes_first = zone == ZONE_BODY && body->call.slot > 0;
    Local thrown = {runtime_calls_type(weaver->calls, KNOWN_THROWABLE), takes_first ? 0 : body->result.slot};

    move_before(body, body->code->end);
    body->catch_all_of_zone[zone] = weaver_handler(weaver, frame); /* thrown */
    emit(at, OP_DUP);                                              /* thrown, thrown */
    weaver_store(weaver, thrown);                                  /* thrown */
    Range failing = {.start = emit_label(at)};
    weaver_load(weaver, body->call); /* thrown, call */
    weaver_call(weaver, CALL_FAIL);
    failing.end = emit_label(at);
    weaver_load(weaver, thrown); /* thrown */
    emit(at, OP_ATHROW);

    frame = weaver_frame_with(weaver, takes_first ? (Frame){0} : frame, thrown);
    add_guard(body, failing, weaver_handler(weaver, frame)); /* overflow */
    emit(at, OP_POP);
    weaver_load(weaver, thrown); /* thrown */
    emit(at, OP_ATHROW);
    return body->catch_all_of_zone[zone];
}

static void cover(Body *body, unsigned zone, Label *start, Label *end) {
    if (zone == ZONE_BODY ? body->can_throw : zone == ZONE_PROLOGUE && body->constructor.prologue_can_throw) {
        Label *handler = catch_all(body, zone);
        ARENA_PUSH(body->code->arena, &body->catch_alls, (Handler){start, end, handler, 0, 0});
    }
}

static void probe_exits(Body *body, Instruction *first, Label *end) {
    Code *code = body->code;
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
            cover(body, zone, zone_start, border);
            zone = instruction->mark;
            zone_start = border;
        }
        if (opcode_is_return(instruction->opcode)) {
            probe_return(body, instruction, line);
        } else if (zone == ZONE_DELEGATION && !constructor_call_is_trivial(code, instruction)) {
            probe_delegation(body, instruction);
        }
    }
    cover(body, zone, zone_start, end);
}

static void probe_entry(const Body *body, Instruction *first) {
    Weaver *weaver = body->weaver;
    move_before(body, first);
    body->probe->begin(weaver); /* call */
    weaver_store(weaver, body->call);
    if (body->copies_this) {
        weaver_load(weaver, (Local){UNINITIALIZED_THIS, 0}); /* this */
        weaver_store(weaver, body->this_copy);
    }
}

/* Guards come first and catch-alls last. The method's own handlers are split around the probes: HotSpot does
 * not compile a method in which a call after monitorexit can reach a handler that expects the monitor held.
 */
static void arrange_handlers(const Body *body) {
    Arena *arena = body->code->arena;
    Handlers table = {0};
    VEC_EACH(const Handler, own, &body->code->handlers) {
        Handler rest = *own;
        for (size_t i = 0; i < body->gaps.count && table.count <= UINT16_MAX; i++) {
            const Gap *gap = &body->gaps.items[i];
            if (own->start->offset <= gap->offset && gap->offset < own->end->offset) {
                ARENA_PUSH(arena, &table,
                           (Handler){rest.start, gap->range.start, rest.handler, rest.catch_type, 0});
                rest.start = gap->range.end;
            }
        }
        ARENA_PUSH(arena, &table, rest);
    }
    VEC_EACH(const Handler, handler, &body->catch_alls) {
        ARENA_PUSH(arena, &table, *handler);
    }
    body->code->handlers = table;
    weaver_install_handlers(body->weaver);
}

bool body_weave(Weaver *weaver, const BodyProbe *probe, Error *error) {
    Code *code = weaver->code;
    Body body = {weaver, code, probe, .returns_value = !span_is(code->result, "V"),
                 .can_throw = !code_is_accessor(code, weaver->method->access)};
    if (frame_has_uninitialized_this(&code->initial) &&
        !constructor_mark_zones(code, &body.constructor, error)) {
        return false;
    }
    weaver->free_slot = code->max_locals;
    body.call = weaver_new_object(weaver);
    /* Also where nothing is returned, because an exception may have to wait there. */
    body.result = weaver_new_local(weaver, type_of_descriptor(code->result));
    body.copies_this =
        code->has_frames && body.constructor.this_leaves_slot_0 && body.constructor.prologue_can_throw;
    if (body.copies_this) {
        body.this_copy = weaver_new_local(weaver, UNINITIALIZED_THIS);
    }
    if (code->has_frames) {
        extend_frames(&body);
    }
    Instruction *first = code->start->next;
    Label *end = code->end;
    emit_at_end(code);
    probe_entry(&body, first);
    probe_exits(&body, first, end);
    arrange_handlers(&body);
    code->max_stack += probe->stack;
    return true;
}
