#include "rewrite/weaver.h"

#include "base/java_name.h"

static uint32_t reserve(Weaver *weaver, size_t slots) {
    uint32_t first = weaver->free_slot;
    weaver->free_slot += (uint32_t)slots;
    if (weaver->free_slot > weaver->code->max_locals) {
        weaver->code->max_locals = weaver->free_slot;
    }
    return first;
}

Local weaver_new_local(Weaver *weaver, Type type) {
    return (Local){type, reserve(weaver, type_slots(type))};
}

Local weaver_new_object(Weaver *weaver) {
    return weaver_new_local(weaver, runtime_calls_type(weaver->calls, KNOWN_OBJECT));
}

void weaver_load(Weaver *weaver, Local local) {
    emit_load(&weaver->at, local.type, local.slot);
}

void weaver_store(Weaver *weaver, Local local) {
    emit_store(&weaver->at, local.type, local.slot);
}

void weaver_clear(Weaver *weaver, Local local) {
    if (local.type.tag >= TYPE_UNINITIALIZED_THIS) {
        emit(&weaver->at, OP_ACONST_NULL);
        weaver_store(weaver, local);
    }
}

bool weaver_can_spill(const Frame *frame) {
    for (size_t i = 0; i < frame->stack_count; i += type_slots(frame->stack[i])) {
        if (frame->stack[i].tag == TYPE_TOP) {
            return false;
        }
    }
    return true;
}

Spill weaver_spill(Weaver *weaver, Frame *frame, size_t count) {
    frame->stack_count -= count;
    Spill spill = {frame->stack + frame->stack_count, count, reserve(weaver, count)};
    for (size_t i = count; i-- > 0;) {
        if (spill.types[i].tag != TYPE_TOP) {
            weaver_store(weaver, spill_local(spill, i));
        }
    }
    return spill;
}

void weaver_reload(Weaver *weaver, Spill spill) {
    for (size_t i = 0; i < spill.count; i += type_slots(spill.types[i])) {
        weaver_load(weaver, spill_local(spill, i));
    }
}

void weaver_forget(Weaver *weaver, Spill spill) {
    for (size_t i = 0; i < spill.count; i++) {
        weaver_clear(weaver, spill_local(spill, i));
    }
    weaver->free_slot = spill.first_slot;
}

void weaver_restore(Weaver *weaver, Spill spill) {
    weaver_reload(weaver, spill);
    weaver_forget(weaver, spill);
}

Frame weaver_frame_with_spill(const Weaver *weaver, Frame frame, Spill spill) {
    if (!weaver->code->has_frames || spill.count == 0) {
        return frame;
    }
    size_t end = spill.first_slot + spill.count;
    size_t count = end > frame.local_count ? end : frame.local_count;
    Type *locals = ARENA_NEW(weaver->code->arena, Type, count);
    if (frame.local_count) {
        memcpy(locals, frame.locals, frame.local_count * sizeof *locals);
    }
    memcpy(locals + spill.first_slot, spill.types, spill.count * sizeof *locals);
    return (Frame){locals, frame.stack, count, frame.stack_count, FRAME_SHORTEST};
}

Frame weaver_frame_with(const Weaver *weaver, Frame frame, Local local) {
    const Type types[] = {local.type, {.tag = TYPE_TOP}};
    return weaver_frame_with_spill(weaver, frame, (Spill){types, type_slots(local.type), local.slot});
}

static Label *emit_target(Weaver *weaver, Frame frame) {
    Label *label = emit_label(&weaver->at);
    label->frame = weaver->code->has_frames ? frame_keep(frame, weaver->code->arena) : NULL;
    return label;
}

Instruction *weaver_jump(Weaver *weaver, Opcode opcode) {
    return emit_branch(&weaver->at, opcode, NULL);
}

void weaver_land(Weaver *weaver, Instruction *jump, Frame frame) {
    jump->target = emit_target(weaver, frame);
}

Label *weaver_handler(Weaver *weaver, Frame frame) {
    Type *thrown = arena_alloc(weaver->code->arena, 1, sizeof *thrown);
    *thrown = runtime_calls_type(weaver->calls, KNOWN_THROWABLE);
    return emit_target(weaver, (Frame){frame.locals, thrown, frame.local_count, 1, FRAME_SHORTEST});
}

void weaver_catch(Weaver *weaver, Range range, Frame frame) {
    Label *handler = weaver_handler(weaver, frame);
    ARENA_PUSH(weaver->code->arena, &weaver->handlers, (Handler){range.start, range.end, handler, 0, 0});
}

void weaver_catch_failure(Weaver *weaver, Range range, Frame frame, Local call) {
    weaver_catch(weaver, range, frame); /* thrown */
    emit(&weaver->at, OP_DUP);          /* thrown, thrown */
    weaver_load(weaver, call);          /* thrown, thrown, call */
    weaver_call(weaver, CALL_FAIL);     /* thrown */
    emit(&weaver->at, OP_ATHROW);
}

void weaver_install_handlers(Weaver *weaver) {
    VEC_EACH(const Handler, own, &weaver->code->handlers) {
        ARENA_PUSH(weaver->code->arena, &weaver->handlers, *own);
    }
    weaver->code->handlers = weaver->handlers;
    weaver->handlers = (Handlers){0};
}

void weaver_call(Weaver *weaver, RuntimeCall call) {
    runtime_calls_emit(weaver->calls, &weaver->at, call);
}

Buffer *weaver_new_text(Weaver *weaver) {
    weaver->text->size = 0;
    return weaver->text;
}

static Span checked_text(Weaver *weaver) {
    weaver->has_overlong_text |= weaver->text->size > UINT16_MAX;
    return buffer_span(weaver->text);
}

void weaver_push_text(Weaver *weaver) {
    emit_ldc(&weaver->at, pool_add_text(&weaver->code->file->pool, CONSTANT_STRING, checked_text(weaver)));
}

void weaver_push_unique_text(Weaver *weaver) {
    emit_ldc(&weaver->at, pool_add_new_string(&weaver->code->file->pool, checked_text(weaver)));
}

void weaver_push_place(Weaver *weaver, const char *head, uint16_t line) {
    Buffer *text = weaver_new_text(weaver);
    buffer_text(text, head);
    java_name_append_method(text, class_file_name(weaver->code->file), weaver->method->name,
                            weaver->method->descriptor);
    if (line) {
        buffer_printf(text, ":%u", line);
    }
    weaver_push_text(weaver);
}

void weaver_proceed(Weaver *weaver, const Site *site, const Local *kept) {
    if (!site->probes[0]) {
        weaver->at.successor = site->instruction->next;
        return;
    }
    Site inner = *site;
    memcpy(inner.probes, site->probes + 1, MOST_SITE_PROBES * sizeof *site->probes);
    if (kept) {
        inner.before = weaver_frame_with(weaver, site->before, *kept);
        inner.after = weaver_frame_with(weaver, site->after, *kept);
    }
    site->probes[0]->weave(weaver, &inner);
}
