#include "rewrite/runtime_calls.h"

#include "runtime_contract.h"

static const struct {
    const char *name, *descriptor;
} signatures[CALL_COUNT] = {
    [CALL_ENTER] = {PROBE_ENTER},       [CALL_EXIT] = {PROBE_EXIT},     [CALL_FAIL] = {PROBE_FAIL},
    [CALL_DELEGATE] = {PROBE_DELEGATE}, [CALL_RESUME] = {PROBE_RESUME}, [CALL_BEGIN] = {PROBE_BEGIN},
    [CALL_REPLACE] = {PROBE_REPLACE},   [CALL_END] = {PROBE_END},       [CALL_LOCK] = {PROBE_LOCK},
    [CALL_LOCK_BIN] = {PROBE_LOCK_BIN}, [CALL_LOCKED] = {PROBE_LOCKED}, [CALL_PASS] = {PROBE_PASS},
    [CALL_MISS] = {PROBE_MISS},
};

static const char *const class_names[KNOWN_COUNT] = {
    [KNOWN_OBJECT] = "java/lang/Object",
    [KNOWN_THROWABLE] = "java/lang/Throwable",
    [KNOWN_STACK_OVERFLOW] = "java/lang/StackOverflowError",
};

void runtime_calls_emit(RuntimeCalls *calls, Emitter *at, RuntimeCall call) {
    if (!calls->methods[call]) {
        MemberRef method = {calls->class_name, span_of(signatures[call].name),
                            span_of(signatures[call].descriptor)};
        calls->methods[call] = pool_add_method(calls->pool, method);
    }
    emit_with_constant(at, OP_INVOKESTATIC, calls->methods[call]);
}

Type runtime_calls_type(RuntimeCalls *calls, KnownClass known) {
    Type type = type_object(span_of(class_names[known]));
    if (!calls->classes[known]) {
        calls->classes[known] = pool_add_text(calls->pool, CONSTANT_CLASS, type_name(type));
    }
    type.constant = calls->classes[known];
    return type;
}
