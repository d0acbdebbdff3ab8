#include "rewrite/rule_probes.h"

#include "resolve/probe.h"

static LineRange lines_of(const Code *code) {
    LineRange lines = {UINT16_MAX, 0};
    CODE_EACH(label, code) {
        if (label->opcode == OP_LABEL && label->operand) {
            lines.first = label->operand < lines.first ? label->operand : lines.first;
            lines.last = label->operand > lines.last ? label->operand : lines.last;
        }
    }
    return lines;
}

static void push_description(Weaver *weaver) {
    Buffer *text = weaver_new_text(weaver);
    probe_describe(text, weaver->plan->rule, class_file_name(weaver->code->file), weaver->method);
    if (weaver->is_overloaded) {
        probe_describe_lines(text, lines_of(weaver->code));
    }
    weaver_push_unique_text(weaver);
}

/* The holder is loaded here, which fails on a full heap, or once the class loader is closed. */
static void enter_through_gate(Weaver *weaver) {
    Code *code = weaver->code;
    Range entering = {.start = emit_label(&weaver->at)};
    emit_with_constant(&weaver->at, OP_GETSTATIC, gate_add_field(weaver->gate, &code->file->pool)); /* gate */
    push_description(weaver);       /* gate, description */
    weaver_call(weaver, CALL_PASS); /* call */
    entering.end = emit_label(&weaver->at);
    Instruction *entered = weaver_jump(weaver, OP_GOTO);
    weaver_catch(weaver, entering, code->initial); /* thrown */
    weaver_call(weaver, CALL_MISS);                /* call */
    Type *call = ARENA_NEW(code->arena, Type, 1);
    *call = runtime_calls_type(weaver->calls, KNOWN_OBJECT);
    weaver_land(weaver, entered,
                (Frame){code->initial.locals, call, code->initial.local_count, 1, FRAME_SHORTEST});
}

static void enter(Weaver *weaver) {
    if (weaver->gate.holders.size) {
        enter_through_gate(weaver);
    } else {
        push_description(weaver);        /* description */
        weaver_call(weaver, CALL_ENTER); /* call */
    }
}

void rule_probe_exit(Weaver *weaver, Local result, uint16_t line) {
    (void)result;
    emit_integer(&weaver->at, (int16_t)line); /* call, line */
    weaver_call(weaver, CALL_EXIT);
}

const BodyProbe RULE_BODY_PROBE = {enter, rule_probe_exit, .stack = 2};
