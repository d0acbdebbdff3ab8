#include "rewrite/runtime_calls.h"

#define OBJECT "Ljava/lang/Object;"

static const struct {
    const char *name, *descriptor;
} signatures[CALL_COUNT] = {
    [CALL_ENTER] = {"enter", "(Ljava/lang/String;)Ljava/lang/Object;"},
    [CALL_EXIT] = {"exit", "(Ljava/lang/Object;I)V"},
    [CALL_FAIL] = {"fail", "(Ljava/lang/Throwable;Ljava/lang/Object;)V"},
    [CALL_DELEGATE] = {"delegate", "(Ljava/lang/Object;Ljava/lang/String;)V"},
    [CALL_RESUME] = {"resume", "(Ljava/lang/Object;)V"},
    [CALL_BEGIN] = {"begin", "(" OBJECT OBJECT OBJECT "Ljava/lang/String;)" OBJECT},
    [CALL_REPLACE] = {"replace", "(" OBJECT OBJECT ")" OBJECT},
    [CALL_END] = {"end", "(" OBJECT OBJECT ")V"},
    [CALL_LOCK] = {"lock", "(" OBJECT "Ljava/lang/String;)" OBJECT},
    [CALL_LOCK_BIN] = {"lockBin", "(" OBJECT OBJECT "Ljava/lang/String;)" OBJECT},
    [CALL_LOCKED] = {"locked", "(" OBJECT "I)V"},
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
