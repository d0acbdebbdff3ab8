/* Calls into the runtime, for one class. Constants are added when they are first used. */
#ifndef REWRITE_RUNTIME_CALLS_H
#define REWRITE_RUNTIME_CALLS_H

#include "classfile/emit.h"

typedef enum {
    CALL_ENTER,    /* description -> call */
    CALL_PASS,     /* gate, description -> call */
    CALL_MISS,     /* exception -> call */
    CALL_EXIT,     /* call, line -> */
    CALL_FAIL,     /* exception, call -> */
    CALL_DELEGATE, /* call, constructor -> */
    CALL_RESUME,   /* call -> */
    CALL_BEGIN,    /* receiver, first, second, description -> call */
    CALL_REPLACE,  /* argument, call -> argument */
    CALL_END,      /* result, call -> */
    CALL_LOCK,     /* lock, description -> attempt */
    CALL_LOCK_BIN, /* bin, map, description -> attempt; only the JDK patch has it */
    CALL_LOCKED,   /* attempt, outcome -> */
    CALL_COUNT,
} RuntimeCall;

typedef enum { KNOWN_OBJECT, KNOWN_THROWABLE, KNOWN_STACK_OVERFLOW, KNOWN_COUNT } KnownClass;

typedef struct {
    Pool *pool;
    Span class_name;
    uint16_t methods[CALL_COUNT];
    uint16_t classes[KNOWN_COUNT];
} RuntimeCalls;

void runtime_calls_emit(RuntimeCalls *calls, Emitter *at, RuntimeCall call);
Type runtime_calls_type(RuntimeCalls *calls, KnownClass known);

#endif
