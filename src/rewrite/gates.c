#include "rewrite/gates.h"

#include "classfile/frame.h"
#include "classfile/opcodes.h"
#include "runtime_contract.h"

#include <inttypes.h>

/* A field of the runtime's own type would tie the traced class to a second class of the copy. */
#define GATE_TYPE "Ljava/lang/Object;"

/* Java 8 takes a class for anonymous only if its name ends in a number. */
Span gates_name_holders(Span copy, uint32_t layout, Arena *arena) {
    return span_of(arena_printf(arena, "%.*s$%010" PRIu32, SPAN_ARG(copy), layout));
}

Span gate_holder(Gate gate, Arena *arena) {
    return span_of(
        arena_printf(arena, "%.*s%" PRIu32, SPAN_ARG(gate.holders), gate.number / GATES_PER_HOLDER));
}

/* Classes from before Java 5 may refer only to names that are identifiers. */
static MemberRef field_of(Span holder, size_t place, Arena *arena) {
    const uint8_t name[] = {(uint8_t)('a' + place / 8), (uint8_t)('0' + place % 8)};
    return (MemberRef){holder, arena_copy(arena, (Span){name, sizeof name}), span_of(GATE_TYPE)};
}

uint16_t gate_add_field(Gate gate, Pool *pool) {
    Span holder = gate_holder(gate, pool->arena);
    return pool_add_field(pool, field_of(holder, gate.number % GATES_PER_HOLDER, pool->arena));
}

static void append_tagged(Buffer *out, uint8_t tag, uint16_t operand) {
    buffer_u8(out, tag);
    buffer_be16(out, operand);
}

/* An initializer that throws breaks its class for good. So on a full stack or heap, this one leaves the other
 * fields null, and their probes do without a gate. */
static Attribute initializer_code(ClassFile *file, Span runtime_class, Arena *arena) {
    enum { BYTES_PER_GATE = 6, FRAME_WITH_ONE_OPERAND = 247 };
    static const char *const MAKE_GATE[] = {PROBE_GATE};
    Pool *pool = &file->pool;
    uint16_t make =
        pool_add_method(pool, (MemberRef){runtime_class, span_of(MAKE_GATE[0]), span_of(MAKE_GATE[1])});
    uint16_t end = (uint16_t)(BYTES_PER_GATE * file->fields.count);
    uint16_t handler = end + 1;
    Buffer body = {0};
    buffer_be16(&body, 1); /* max_stack */
    buffer_be16(&body, 0); /* max_locals */
    buffer_be32(&body, handler + 1U);
    for (size_t i = 0; i < file->fields.count; i++) {
        append_tagged(&body, OP_INVOKESTATIC, make);
        append_tagged(&body, OP_PUTSTATIC, pool_add_field(pool, field_of(class_file_name(file), i, arena)));
    }
    buffer_u8(&body, OP_RETURN);
    buffer_u8(&body, OP_RETURN);
    /* One handler for everything; one attribute of eight bytes, with one frame (JVMS 4.7.3 and 4.7.4). */
    const uint16_t tables[] = {1, 0, end, handler, 0, 1, pool_add_utf8(pool, span_of("StackMapTable")),
                               0, 8, 1};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        buffer_be16(&body, tables[i]);
    }
    append_tagged(&body, FRAME_WITH_ONE_OPERAND, handler);
    buffer_u8(&body, TYPE_OBJECT);
    buffer_be16(&body, pool_add_text(pool, CONSTANT_CLASS, span_of("java/lang/Throwable")));
    Attribute code = {pool_add_utf8(pool, span_of("Code")), arena_copy(arena, buffer_span(&body))};
    buffer_finish(&body);
    return code;
}

static Member member_of(Pool *pool, uint16_t access, Span name, const char *descriptor) {
    return (Member){access, pool_add_utf8(pool, name), pool_add_utf8(pool, span_of(descriptor)), {0}};
}

ClassFile gates_make_holder(Span name, size_t count, Span runtime_class, Arena *arena) {
    ClassFile file = class_file_empty(name, CLASS_VERSION_FRAMES, arena);
    file.access = ACC_PUBLIC | ACC_FINAL | ACC_SUPER;
    file.fields = (Members){ARENA_NEW(arena, Member, count), count};
    for (size_t i = 0; i < count; i++) {
        file.fields.items[i] = member_of(&file.pool, ACC_PUBLIC | ACC_STATIC | ACC_FINAL,
                                         field_of(name, i, arena).name, GATE_TYPE);
    }
    file.methods = (Members){ARENA_NEW(arena, Member, 1), 1};
    file.methods.items[0] = member_of(&file.pool, ACC_STATIC, span_of("<clinit>"), "()V");
    attributes_add(&file.methods.items[0].attributes, initializer_code(&file, runtime_class, arena), arena);
    return file;
}
