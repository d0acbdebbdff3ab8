#include "rewrite/rule_probes.h"

#include "resolve/probe.h"

static void enter(Weaver *weaver) {
    probe_describe(weaver_new_text(weaver), weaver->plan->rule, class_file_name(weaver->code->file),
                   weaver->method);
    weaver_push_unique_text(weaver); /* description */
    weaver_call(weaver, CALL_ENTER); /* call */
}

void rule_probe_exit(Weaver *weaver, Local result, uint16_t line) {
    (void)result;
    emit_integer(&weaver->at, (int16_t)line); /* call, line */
    weaver_call(weaver, CALL_EXIT);
}

const BodyProbe RULE_BODY_PROBE = {enter, rule_probe_exit, .stack = 2};
