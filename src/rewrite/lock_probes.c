/* Taking a lock and giving it up become:
 *
 *         attempt = Prf.lock(lock, description);
 *         try { monitorenter or call } catch (any thrown) { Prf.fail(thrown, attempt); throw thrown; }
 *         guard { Prf.locked(attempt, outcome); }
 *         ...
 *         guard { Prf.lock(lock, description); }
 *         monitorexit or call
 *
 * A guard drops whatever its probe throws. So no probe leaves a lock held, and none is a new way out of a
 * synchronized region, which would keep HotSpot from compiling the method. A handler begins with an empty
 * stack, so the operands wait in locals meanwhile. */
#include "rewrite/lock_probes.h"

#include "base/java_name.h"

enum { CLASS_VERSION_CLASS_CONSTANTS = 49 };

/* The monitor of a synchronized static method. */
static void push_own_class(Weaver *weaver) {
    ClassFile *file = weaver->code->file;
    if (file->major_version >= CLASS_VERSION_CLASS_CONSTANTS) {
        emit_ldc(&weaver->at, file->this_class); /* class */
        return;
    }
    MemberRef for_name = {span_of("java/lang/Class"), span_of("forName"),
                          span_of("(Ljava/lang/String;)Ljava/lang/Class;")};
    java_name_append_class(weaver_new_text(weaver), class_file_name(file));
    weaver_push_text(weaver);                                                                 /* name */
    emit_with_constant(&weaver->at, OP_INVOKESTATIC, pool_add_method(&file->pool, for_name)); /* class */
}

/* attempt -> ; `result` is that of the lock's method, if it has one. */
static void emit_outcome(Weaver *weaver, const LockCall *call, Local result) {
    Emitter *at = &weaver->at;
    if (call->action == LOCK_ACTION_VIEW) {
        weaver_load(weaver, result); /* attempt, view */
        emit(at, OP_SWAP);           /* view, attempt */
        weaver_call(weaver, CALL_END);
        return;
    }
    bool may_fail = call->descriptor && !span_ends_with(span_of(call->descriptor), "V");
    if (!may_fail) {
        emit_integer(at, 1); /* attempt, 1 */
    } else if (result.type.tag != TYPE_LONG) {
        weaver_load(weaver, result); /* attempt, success */
    } else {
        weaver_load(weaver, result); /* attempt, stamp */
        emit(at, OP_LCONST_0);       /* attempt, stamp, 0 */
        emit(at, OP_LCMP);           /* attempt, sign */
    }
    weaver_call(weaver, CALL_LOCKED);
}

static void begin_body(Weaver *weaver) {
    const LockCall *call = weaver->plan->lock;
    MemberRef self = {.name = weaver->method->name, .descriptor = weaver->method->descriptor};
    if (call->action == LOCK_ACTION_STATIC_METHOD) {
        push_own_class(weaver);
    } else {
        emit_load_this(&weaver->at);
    }
    const char *head = lock_call_head(call, self, true, weaver->code->arena);
    weaver_push_place(weaver, head, 0); /* lock, description */
    weaver_call(weaver, CALL_LOCK);     /* attempt */
}

static void end_body(Weaver *weaver, Local result, uint16_t line) {
    (void)line;
    emit_outcome(weaver, weaver->plan->lock, result);
}

const BodyProbe LOCK_BODY_PROBE = {begin_body, end_body, .stack = 5};

/* lock -> attempt */
static void emit_begin(Weaver *weaver, const Site *site) {
    const LockCall *call = site->plan.lock;
    unsigned opcode = site->instruction->opcode;
    bool is_inside =
        opcode == OP_RETURN || call->action == LOCK_ACTION_QUEUE || call->action == LOCK_ACTION_SHARED_QUEUE;
    const char *head = lock_call_head(call, site->callee, is_inside, weaver->code->arena);
    if (call->action == LOCK_ACTION_ENTER_BIN) {
        emit_load_this(&weaver->at); /* bin, map */
    }
    if (call->action == LOCK_ACTION_CALL) {
        /* With the receiver's class, this must decide which method runs. */
        buffer_printf(weaver_new_text(weaver), "%s%02x%.*s", head, opcode, SPAN_ARG(site->callee.owner));
        weaver_push_text(weaver); /* lock, description */
    } else {
        weaver_push_place(weaver, head, site->line); /* lock, description */
    }
    weaver_call(weaver, call->action == LOCK_ACTION_ENTER_BIN ? CALL_LOCK_BIN : CALL_LOCK); /* attempt */
}

/* Emits the handler of a guard, and the place where `onwards` joins it. The stack of `frame` is empty. */
static void close_guard(Weaver *weaver, Range guarded, Instruction *onwards, Frame frame) {
    weaver_catch(weaver, guarded, frame); /* thrown */
    emit(&weaver->at, OP_POP);
    weaver_land(weaver, onwards, frame);
}

static void weave_acquisition(Weaver *weaver, const Site *site) {
    Emitter *at = &weaver->at;
    /* A view may be on the way to unlock(), so all of its probe is guarded, and `kept` is only the lock. */
    bool is_view = site->plan.lock->action == LOCK_ACTION_VIEW;
    Local kept = weaver_new_object(weaver);
    Frame frame = site->before;
    Spill arguments = weaver_spill(weaver, &frame, site->argument_slots); /* lock */
    emit(at, OP_DUP);                                                     /* lock, lock */
    if (!is_view) {
        emit_begin(weaver, site); /* lock, attempt */
    }
    weaver_store(weaver, kept);        /* lock */
    weaver_restore(weaver, arguments); /* lock, arguments */

    Range taking = {.start = emit_label(at)};
    weaver_proceed(weaver, site, &kept); /* result */
    taking.end = emit_label(at);

    frame = weaver_frame_with(weaver, site->after, kept);
    Spill operands = weaver_spill(weaver, &frame, frame.stack_count);
    Local result =
        site->result_slots ? spill_local(operands, operands.count - site->result_slots) : (Local){0};
    Range guarded = {.start = emit_label(at)};
    weaver_load(weaver, kept);
    if (is_view) {
        emit_begin(weaver, site);
    }
    emit_outcome(weaver, site->plan.lock, result);
    guarded.end = emit_label(at);
    Instruction *onwards = weaver_jump(weaver, OP_GOTO);
    if (opcode_is_call(site->instruction->opcode) && !is_view) {
        weaver_catch_failure(weaver, taking, frame, kept);
    }
    close_guard(weaver, guarded, onwards, weaver_frame_with_spill(weaver, frame, operands));
    weaver_restore(weaver, operands); /* result */
    if (is_view) {
        weaver_clear(weaver, kept);
    }
}

/* A NullPointerException says where its null came from, so a null receiver must not pass through a local. It
 * goes to a copy of the call instead. `frame` has the receiver on top, and the arguments spilled. */
static void emit_null_call(Weaver *weaver, const Site *site, Frame frame, Spill arguments) {
    Emitter *at = &weaver->at;
    emit(at, OP_DUP);                                         /* lock, lock */
    Instruction *onwards = weaver_jump(weaver, OP_IFNONNULL); /* null */
    weaver_reload(weaver, arguments);                         /* null, arguments */
    emit_copy(at, site->instruction);
    emit(at, OP_ACONST_NULL); /* The verifier does not know that the call throws. */
    emit(at, OP_ATHROW);
    weaver_land(weaver, onwards, frame); /* lock */
}

static void weave_release(Weaver *weaver, const Site *site) {
    Emitter *at = &weaver->at;
    Frame frame = site->before;
    Spill arguments = weaver_spill(weaver, &frame, site->argument_slots); /* lock */
    frame = weaver_frame_with_spill(weaver, frame, arguments);
    if (opcode_is_call(site->instruction->opcode)) {
        emit_null_call(weaver, site, frame, arguments);
    }
    Spill operands = weaver_spill(weaver, &frame, frame.stack_count);

    Range guarded = {.start = emit_label(at)};
    if (site->plan.lock->action == LOCK_ACTION_EXIT_BIN) {
        emit_load_this(at); /* map */
    } else {
        weaver_load(weaver, spill_local(operands, operands.count - 1)); /* lock */
    }
    emit_begin(weaver, site); /* attempt */
    emit(at, OP_POP);
    guarded.end = emit_label(at);
    Instruction *onwards = weaver_jump(weaver, OP_GOTO);
    close_guard(weaver, guarded, onwards, weaver_frame_with_spill(weaver, frame, operands));

    weaver_restore(weaver, operands);  /* lock */
    weaver_restore(weaver, arguments); /* lock, arguments */
    weaver_proceed(weaver, site, NULL);
}

/* lock -> */
static void emit_notice(Weaver *weaver, const Site *site) {
    emit_begin(weaver, site); /* attempt */
    emit(&weaver->at, OP_POP);
}

/* For a call of what may be a synchronized method. */
static void weave_call_notice(Weaver *weaver, const Site *site) {
    Frame frame = site->before;
    bool has_receiver = site->instruction->opcode != OP_INVOKESTATIC;
    Spill arguments = weaver_spill(weaver, &frame, has_receiver ? site->argument_slots : 0); /* receiver */
    emit(&weaver->at, has_receiver ? OP_DUP : OP_ACONST_NULL); /* receiver, receiver */
    emit_notice(weaver, site);                                 /* receiver */
    weaver_restore(weaver, arguments);                         /* receiver, arguments */
    weaver_proceed(weaver, site, NULL);
}

/* For a new lock: after its constructor's call or, in the JDK patch, at that constructor's return. */
static void weave_creation(Weaver *weaver, const Site *site) {
    if (site->instruction->opcode == OP_RETURN) {
        emit_load_this(&weaver->at); /* lock */
        emit_notice(weaver, site);
        weaver_proceed(weaver, site, NULL);
        return;
    }
    Frame frame = site->before;
    Spill arguments = weaver_spill(weaver, &frame, site->argument_slots); /* lock */
    emit(&weaver->at, OP_DUP);                                            /* lock, lock */
    weaver_restore(weaver, arguments);                                    /* lock, lock, arguments */
    weaver_proceed(weaver, site, NULL);                                   /* lock */
    emit_notice(weaver, site);
}

const SiteProbe *lock_site_probe(const LockCall *call) {
    static const SiteProbe call_notice = {.weave = weave_call_notice};
    static const SiteProbe creation = {.weave = weave_creation};
    static const SiteProbe release = {weave_release, .adds_handler = true, .spills_stack = true};
    static const SiteProbe acquisition = {weave_acquisition, .adds_handler = true, .spills_stack = true};
    switch (call->action) {
    case LOCK_ACTION_CALL:
        return &call_notice;
    case LOCK_ACTION_CREATE:
        return &creation;
    case LOCK_ACTION_RELEASE:
    case LOCK_ACTION_DROP:
    case LOCK_ACTION_EXIT:
    case LOCK_ACTION_EXIT_BIN:
        return &release;
    default:
        return &acquisition;
    }
}
