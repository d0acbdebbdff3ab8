/* The classes come from Debian's JARs. */
#include "archive/archive.h"
#include "classfile/emit.h"
#include "classfile/flow.h"

#include <criterion/criterion.h>

typedef struct {
    Span bytes;
    ClassFile file;
    Arena arena;
    Buffer out;
    uint64_t random;
    size_t checks;
} Sample;

static size_t check_each_class(void (*check)(Sample *)) {
    static const char *const jars[] = {"/usr/share/java/guava.jar", "/usr/share/java/h2.jar"};
    Sample sample = {.random = 1};
    Codec codec = {0};
    Buffer storage = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(jars); i++) {
        Archive *jar = archive_open(jars[i], NULL, &error);
        cr_assert_not_null(jar, "%s", error.text);
        VEC_EACH(ArchiveEntry, entry, &jar->entries) {
            arena_reset(&sample.arena);
            if (entry->role == ENTRY_CLASS) {
                cr_assert(archive_read(jar, entry, &codec, &storage, &sample.bytes, &error) &&
                              class_file_read(&sample.file, sample.bytes, &sample.arena, &error),
                          "%s", error.text);
                check(&sample);
            }
        }
        archive_close(jar);
    }
    arena_finish(&sample.arena);
    buffer_finish(&sample.out);
    buffer_finish(&storage);
    codec_finish(&codec);
    return sample.checks;
}

static uint32_t next_random(Sample *sample, size_t bound) {
    sample->random = sample->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((sample->random >> 33) % bound);
}

/* Passing assertions are too slow in Criterion to make one for each instruction. */
static void require(const Sample *sample, bool holds, const char *what) {
    if (!holds) {
        cr_assert_fail("%s, in %.*s", what, SPAN_ARG(class_file_name(&sample->file)));
    }
}

static void encode(Sample *sample, Code *code, const Member *method) {
    Error error;
    sample->out.size = 0;
    require(sample, code_encode(code, &sample->out, &error), error.text);
    code_attribute(&sample->file, method)->body = arena_copy(&sample->arena, buffer_span(&sample->out));
}

static bool decode(Sample *sample, Code *code, const Member *method) {
    Error error;
    bool has_code = code_attribute(&sample->file, method) != NULL;
    require(sample, !has_code || code_decode(code, &sample->file, method, &sample->arena, &error),
            error.text);
    return has_code;
}

static void require_same_bytes(Sample *sample) {
    sample->out.size = 0;
    class_file_write(&sample->file, &sample->out);
    require(sample, span_equal(buffer_span(&sample->out), sample->bytes), "the bytes differ");
    sample->checks++;
}

static void round_trip(Sample *sample) {
    Code code;
    VEC_EACH(Member, method, &sample->file.methods) {
        if (decode(sample, &code, method)) {
            encode(sample, &code, method);
        }
    }
    require_same_bytes(sample);
}

Test(classfile, decoding_and_encoding_gives_the_same_bytes) {
    cr_expect_gt(check_each_class(round_trip), 2500);
}

/* javac emits no nop, so every one that is found again was inserted here. */
static void add_and_remove_nops(Sample *sample) {
    Code code;
    VEC_EACH(Member, method, &sample->file.methods) {
        if (!decode(sample, &code, method)) {
            continue;
        }
        CODE_EACH(instruction, &code) {
            bool is_place = instruction->opcode != OP_LABEL && instruction->opcode != OP_NEW;
            for (unsigned count = is_place && next_random(sample, 9) == 0 ? next_random(sample, 20) : 0;
                 count; count--) {
                emit(&(Emitter){&code, instruction}, (Opcode)OP_NOP);
            }
        }
        encode(sample, &code, method);
        decode(sample, &code, method);
        CODE_EACH(instruction, &code) {
            if (instruction->opcode == OP_NOP) {
                instruction->previous->next = instruction->next;
                instruction->next->previous = instruction->previous;
            }
        }
        encode(sample, &code, method);
    }
    require_same_bytes(sample);
}

Test(classfile, inserted_code_moves_every_offset_and_leaves_no_trace_once_removed) {
    cr_expect_gt(check_each_class(add_and_remove_nops), 2500);
}

Test(classfile, a_long_at_the_pools_end_needs_both_its_slots) {
    uint8_t bytes[] = {0, 2, CONSTANT_LONG, 0, 0, 0, 0, 0, 0, 0, 1};
    Arena arena = {0};
    Pool pool;
    Error error;
    for (uint8_t count = 2; count <= 3; count++) {
        bytes[1] = count;
        Cursor cursor = cursor_over((Span){bytes, sizeof bytes});
        cr_expect_eq(pool_read(&pool, &cursor, &arena, &error), count == 3);
    }
    arena_finish(&arena);
}

static bool is_reference(Type type) {
    return type.tag == TYPE_OBJECT || type.tag == TYPE_NULL;
}

static bool may_flow_into(Type derived, Type declared) {
    return declared.tag == TYPE_TOP || type_equal(derived, declared) ||
           (is_reference(derived) && declared.tag == TYPE_OBJECT);
}

/* At a goto, the derived frame must fit the one that the compiler declared for the target. */
static void compare_frames(Sample *sample) {
    Code code;
    Error error;
    VEC_EACH(Member, method, &sample->file.methods) {
        if (!decode(sample, &code, method)) {
            continue;
        }
        Flow flow;
        flow_init(&flow, &code);
        for (Instruction *instruction; (instruction = flow_next(&flow));) {
            const Frame *declared = instruction->opcode == OP_GOTO ? instruction->target->frame : NULL;
            if (!declared) {
                continue;
            }
            require(sample, flow.depth == declared->stack_count, "the stack's depth differs");
            for (size_t i = 0; i < declared->stack_count; i++) {
                require(sample, may_flow_into(flow.stack[i], declared->stack[i]), "an operand differs");
            }
            for (size_t i = 0; i < declared->local_count; i++) {
                require(sample, may_flow_into(flow.locals[i], declared->locals[i]), "a local differs");
            }
            sample->checks++;
        }
        require(sample, flow_succeeded(&flow, &error), error.text);
    }
}

Test(classfile, derived_frames_agree_with_the_compilers) {
    cr_expect_gt(check_each_class(compare_frames), 5000);
}

static void cut_short(Sample *sample) {
    ClassFile file;
    Error error;
    Span start = span_slice(sample->bytes, 0, next_random(sample, sample->bytes.size));
    require(sample, !class_file_read(&file, start, &sample->arena, &error), "a part passes for the whole");
    sample->checks++;
}

Test(classfile, a_class_cut_short_is_refused) {
    cr_expect_gt(check_each_class(cut_short), 2500);
}

/* 10 additions stay within the pool's table, and 2,000 make it grow on the way. */
Test(pool, truncating_forgets_the_later_constants_and_finds_the_earlier) {
    Arena arena = {0};
    Pool pool = {.arena = &arena};
    ARENA_PUSH(&arena, &pool.constants, (Span){0});
    uint16_t kept = pool_add_text(&pool, CONSTANT_CLASS, span_of("p/Kept"));
    size_t count = pool.constants.count;
    static const int additions[] = {10, 2000, 10};
    for (size_t round = 0; round < COUNT_OF(additions); round++) {
        for (int i = 0; i < additions[round]; i++) {
            pool_add_text(&pool, CONSTANT_CLASS, span_of(arena_printf(&arena, "p/C%d", i)));
        }
        pool_add_new_string(&pool, span_of("p/Kept"));
        cr_assert_eq(pool.constants.count, count + 2 * (size_t)additions[round] + 2);
        pool_truncate(&pool, count);
        cr_assert_eq(pool_add_text(&pool, CONSTANT_CLASS, span_of("p/Kept")), kept);
        cr_assert_eq(pool.constants.count, count);
    }
    arena_finish(&arena);
}
