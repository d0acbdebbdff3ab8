/* Each test builds a class, writes its plan by hand, and reads the result. That such code verifies and runs
 * is for the end-to-end tests to show. */
#include "classfile/flow.h"
#include "rewrite/class_rewrite.h"
#include "sample_class.h"

#include <criterion/criterion.h>

#define RUNTIME "p/Prf"
#define LOCK "java/util/concurrent/locks/Lock"

static const Rule WIDE = {.form = RULE_CLASS, .id = "ID", .event_id = 0xae00, .level = 'A'};
static const Rule NAMING = {.form = RULE_METHOD, .id = "ID", .event_id = 0xae00, .level = 'A'};
static const LayerProbe AROUND = {"layer:", SHAPE_AROUND, .takes_receiver = true,
                                  .arguments = {NO_ARGUMENT, NO_ARGUMENT}};

static Arena arena;
static Error error;
static ClassFile file;
static CalleeTable *callees;
static ClassPlan plan;
static ClassRewriter rewriter;
static ClassOutcome outcome;
static ClassFile result;

static void set_up(void) {
    file = sample_class("p/A", OBJECT, &arena);
    callees = callee_table_create();
}

static void clean_up(void) {
    callee_table_destroy(callees);
    class_rewriter_finish(&rewriter);
    arena_finish(&arena);
}

TestSuite(body, .init = set_up, .fini = clean_up);
TestSuite(sites, .init = set_up, .fini = clean_up);
TestSuite(failures, .init = set_up, .fini = clean_up);

static bool is_any_callee(const void *context, MemberRef callee) {
    (void)context;
    (void)callee;
    return true;
}

static void begin_plan(void) {
    plan = class_plan_create(
        class_info_create(&file, &(ClassNeeds){.callee = is_any_callee}, callees, &arena), &arena);
}

static SitePlan *plan_of_call(uint16_t constant) {
    size_t i = 0;
    while (plan.info->callees.items[i].constant != constant) {
        i++;
    }
    return &plan.calls[i];
}

static const LockCall *lock_row(const char *name) {
    return lock_table_next((MemberRef){.name = span_of(name), .descriptor = span_of("()V")}, NULL);
}

/* Gives whether the class changed. */
static bool rewrite(void) {
    outcome = (ClassOutcome){0};
    class_plan_summarize(&plan, "locks,web");
    cr_assert(
        class_rewrite(&rewriter, sample_bytes(&file), &plan, span_of(RUNTIME), (Gate){0}, &outcome, &error));
    return rewriter.class_bytes.size &&
           class_file_read(&result, buffer_span(&rewriter.class_bytes), &arena, &error);
}

/* It also follows the types through the code, which fails where a frame, a local or stack space is missing.
 */
static Code code_of(size_t method) {
    Code code;
    cr_assert(code_decode(&code, &result, &result.methods.items[method], &arena, &error), "%s", error.text);
    Flow flow;
    for (flow_init(&flow, &code); flow_next(&flow);) {
    }
    cr_assert(flow_succeeded(&flow, &error), "%s", error.text);
    return code;
}

/* The names of the methods that it calls, in the order of its code. */
static const char *calls_of(size_t method) {
    Code code = code_of(method);
    const char *text = "";
    CODE_EACH(instruction, &code) {
        if (opcode_is_call(instruction->opcode)) {
            Span name = pool_member(&result.pool, instruction->operand).name;
            text = arena_printf(&arena, "%s%s%.*s", text, *text ? " " : "", SPAN_ARG(name));
        }
    }
    return text;
}

static const Instruction *find_call(const Code *code, const char *name) {
    const Instruction *call = code->start;
    while (!opcode_is_call(call->opcode) || !span_is(pool_member(&result.pool, call->operand).name, name)) {
        call = call->next;
    }
    return call;
}

static size_t count_handlers(const Code *code, const Instruction *covered) {
    size_t count = 0;
    VEC_EACH(const Handler, handler, &code->handlers) {
        count += handler->start->offset <= covered->offset && covered->offset < handler->end->offset;
    }
    return count;
}

static bool has_string(const char *text) {
    for (size_t i = 1; i < result.pool.constants.count; i++) {
        if (span_is(pool_text(&result.pool, i, CONSTANT_STRING), text)) {
            return true;
        }
    }
    return false;
}

static bool is_as_before(size_t method) {
    return span_equal(code_attribute(&file, &file.methods.items[method])->body,
                      code_attribute(&result, &result.methods.items[method])->body);
}

/* `start`, then nop up to that size less one, then return. */
static Span padded(Span start, size_t size) {
    uint8_t *bytes = memcpy(ARENA_NEW(&arena, uint8_t, size), start.data, start.size);
    bytes[size - 1] = OP_RETURN;
    return (Span){bytes, size};
}

Test(body, only_planned_methods_change_and_the_class_gets_its_marker) {
    sample_method(&file, 0, "a()J", CODE(OP_LCONST_0, OP_IRETURN + 1));
    sample_method(&file, 0, "b()V", CODE(OP_RETURN));
    begin_plan();
    plan.methods[0].rule = &WIDE;
    cr_assert(rewrite());
    cr_expect_str_eq(calls_of(0), "enter exit"); /* It cannot throw. */
    cr_expect(has_string("a,ae00,ID,p/A.a.()J") && is_as_before(1));
    const Marker *marker = class_info_create(&result, &(ClassNeeds){0}, NULL, &arena)->marker;
    cr_assert_not_null(marker);
    cr_expect(marker->rules == class_plan_digest(&plan));
}

Test(body, probes_nest_with_the_lock_outermost) {
    sample_method(&file, ACC_SYNCHRONIZED, "a()V", CODE(OP_RETURN));
    begin_plan();
    plan.methods[0] = (MethodPlan){&LOCK_SYNCHRONIZED_METHOD, &AROUND, .rule = &WIDE};
    cr_assert(rewrite());
    cr_expect(span_starts_with(span_of(calls_of(0)), "lock begin enter exit exit locked "), "%s",
              calls_of(0));
    Code code = code_of(0);
    cr_expect_eq(count_handlers(&code, find_call(&code, "lock")), 0);
    cr_expect_eq(count_handlers(&code, find_call(&code, "begin")), 1);
    cr_expect_eq(count_handlers(&code, find_call(&code, "enter")), 2);
    cr_expect_eq(outcome.points, 2);
}

Test(body, a_layer_finds_its_argument_behind_wide_ones) {
    sample_method(&file, 0, "a(JDLjava/lang/String;)V", CODE(OP_RETURN));
    begin_plan();
    plan.methods[0].layer = &(LayerProbe){"layer:", SHAPE_AROUND, .arguments = {2, NO_ARGUMENT}};
    cr_assert(rewrite());
    Code code = code_of(0);
    const Instruction *first = find_call(&code, "begin")->previous->previous->previous;
    cr_expect(first->opcode == OP_ALOAD && first->operand == 5);
    cr_expect(has_string("layer:p.A.a(long,double,java.lang.String)"));
}

Test(body, no_handler_covers_super_even_with_a_site_before_it) {
    uint16_t helper = sample_callee(&file, "p/B", "help", "()V");
    uint16_t super = sample_callee(&file, "p/B", "<init>", "()V");
    sample_method(&file, 0, "<init>()V",
                  CODE(OP_ALOAD, 0, OP_INVOKESTATIC, U2(helper), OP_INVOKESPECIAL, U2(super), 0, OP_RETURN));
    begin_plan();
    plan.methods[0].rule = &WIDE;
    plan_of_call(helper)->layer = &AROUND;
    cr_assert(rewrite());
    cr_expect_str_eq(calls_of(0), "enter begin help end fail delegate <init> resume exit fail fail");
    Code code = code_of(0);
    cr_expect_eq(count_handlers(&code, find_call(&code, "help")), 2);
    cr_expect_eq(count_handlers(&code, find_call(&code, "<init>")), 0);
}

Test(sites, a_layer_goes_inside_a_lock_at_the_same_call) {
    uint16_t lock = sample_callee(&file, LOCK, "lock", "()V");
    uint16_t unlock = sample_callee(&file, LOCK, "unlock", "()V");
    sample_method(&file, 0, "a()V",
                  CODE(OP_LCONST_0, OP_ALOAD, 0, OP_INVOKEVIRTUAL, U2(lock), OP_ALOAD, 0, OP_INVOKEVIRTUAL,
                       U2(unlock), OP_RETURN));
    begin_plan();
    *plan_of_call(lock) = (SitePlan){lock_row("lock"), &AROUND};
    *plan_of_call(unlock) = (SitePlan){lock_row("unlock"), &AROUND};
    cr_assert(rewrite());
    /* The first `unlock` is the copy that a null receiver goes to. */
    cr_expect_str_eq(calls_of(0), "lock begin lock end fail locked fail unlock lock begin unlock end fail");
    cr_expect_eq(outcome.points, 4);

    /* The layer's handler rethrows to the lock's, so its frame must keep the lock's attempt. */
    Code code = code_of(0);
    const Frame *inner = code.handlers.items[0].handler->frame;
    cr_expect(inner->local_count == SAMPLE_SLOTS + 2 && inner->locals[SAMPLE_SLOTS].tag == TYPE_OBJECT);
}

Test(sites, a_new_object_is_a_site_and_super_is_none) {
    uint16_t constructor = sample_callee(&file, OBJECT, "<init>", "()V");
    sample_method(&file, 0, "<init>()V", CODE(OP_ALOAD, 0, OP_INVOKESPECIAL, U2(constructor), OP_RETURN));
    sample_method(&file, 0, "<init>(I)V",
                  CODE(OP_ALOAD, 0, OP_INVOKESPECIAL, U2(constructor), OP_NEW, U2(file.super_class),
                       OP_INVOKESPECIAL, U2(constructor), OP_RETURN));
    begin_plan();
    *plan_of_call(constructor) =
        (SitePlan){lock_row("<init>"),
                   &(LayerProbe){"layer:", SHAPE_CONSTRUCTED, .arguments = {NO_ARGUMENT, NO_ARGUMENT}}};
    cr_assert(rewrite());
    cr_expect(is_as_before(0));
    cr_expect_str_eq(calls_of(1), "<init> <init> begin end lock");
}

Test(sites, a_fresh_lambda_is_known_also_behind_a_locks_probe) {
    Cursor method = pool_body(&file.pool, sample_callee(&file, "p/B", "run", "()Ljava/lang/Runnable;"),
                              CONSTANT_METHODREF);
    cursor_be16(&method);
    uint16_t name_and_type = cursor_be16(&method);
    uint16_t factory = (uint16_t)file.pool.constants.count;
    ARENA_PUSH(&arena, &file.pool.constants,
               arena_copy(&arena, CODE(CONSTANT_INVOKE_DYNAMIC, 0, 0, U2(name_and_type))));
    uint16_t execute = sample_callee(&file, "p/B", "execute", "(Ljava/lang/Runnable;)V");
    sample_method(
        &file, 0, "a()V",
        CODE(OP_ALOAD, 0, OP_INVOKEDYNAMIC, U2(factory), 0, 0, OP_INVOKEVIRTUAL, U2(execute), OP_RETURN));
    begin_plan();
    *plan_of_call(execute) = (SitePlan){
        &LOCK_SYNCHRONIZED_CALL, &(LayerProbe){"layer:", SHAPE_REPLACING, .arguments = {0, NO_ARGUMENT}}};
    cr_assert(rewrite());
    cr_expect_str_eq(calls_of(0), "lock begin replace execute end fail");
    Code code = code_of(0);
    const Instruction *second = find_call(&code, "begin")->previous->previous;
    cr_expect(second->opcode == OP_ALOAD && second->operand == second->previous->operand,
              "it is given twice");
}

Test(sites, a_plan_that_finds_no_site_changes_nothing) {
    uint16_t callee = sample_callee(&file, "p/B", "b", "()V");
    sample_method(&file, 0, "a()V", CODE(OP_SIPUSH, U2(callee), OP_RETURN));
    begin_plan();
    plan_of_call(callee)->layer = &AROUND;
    cr_expect_not(rewrite());
    cr_expect(outcome.points == 0 && outcome.remarks.count == 0);
}

Test(failures, a_site_that_fails_takes_the_rules_probe_with_it) {
    /* A subroutine's return address cannot be spilled. */
    file.major_version = CLASS_VERSION_OLDEST;
    sample_method(&file, 0, "a()V", CODE(OP_JSR, 0, 3, OP_ALOAD, 0, OP_MONITORENTER, OP_RETURN));
    begin_plan();
    plan.methods[0] = (MethodPlan){.rule = &WIDE, .at_monitors = &LOCK_BLOCK};
    cr_expect_not(rewrite());
    cr_assert(outcome.remarks.count == 1 && outcome.points == 0);
    cr_expect_eq(outcome.remarks.items[0].kind, REMARK_WITHOUT_BUILT_INS);
    cr_expect_str_eq(outcome.remarks.items[0].reason,
                     "no handler can stand at its use of a lock at offset 5");
}

Test(failures, a_method_that_fails_gives_its_constants_back) {
    uint16_t callee = sample_callee(&file, "p/B", "b", "()V");
    sample_method(&file, 0, "large()V", padded(CODE(OP_INVOKESTATIC, U2(callee)), CODE_SIZE_LIMIT));
    sample_method(&file, 0, "small()V", CODE(OP_RETURN));
    begin_plan();
    plan.methods[1].rule = &WIDE;
    cr_assert(rewrite());
    Span alone = arena_copy(&arena, code_attribute(&result, &result.methods.items[1])->body);
    size_t constants = result.pool.constants.count;

    plan.methods[0].rule = &WIDE;
    plan_of_call(callee)->layer = &AROUND;
    cr_assert(rewrite());
    cr_expect(is_as_before(0) && outcome.remarks.count == 1 && outcome.points == 0);
    cr_expect_eq(result.pool.constants.count, constants);
    cr_expect(span_equal(code_attribute(&result, &result.methods.items[1])->body, alone));
}

Test(failures, only_a_rule_that_names_a_method_may_push_it_past_the_compiler) {
    sample_method(&file, 0, "a()V", padded(CODE(0), 7990));
    begin_plan();
    plan.methods[0].rule = &WIDE;
    cr_expect_not(rewrite());
    cr_expect(outcome.remarks.count == 1 && outcome.remarks.items[0].kind == REMARK_UNTRACED);
    plan.methods[0].rule = &NAMING;
    cr_expect(rewrite());
    cr_expect(outcome.remarks.count == 1 && outcome.remarks.items[0].kind == REMARK_TOO_LARGE_TO_COMPILE);
}

Test(failures, many_sites_with_many_locals_are_refused_before_they_fill_memory) {
    enum { SITES = CODE_FRAME_SLOT_LIMIT / 0xf000 + 1 };
    uint16_t callee = sample_callee(&file, "p/B", "b", "()V");
    Buffer calls = {0};
    for (int i = 0; i < SITES; i++) {
        buffer_append(&calls, CODE(OP_INVOKESTATIC, U2(callee)));
    }
    sample_method(&file, 0, "a()V", padded(buffer_span(&calls), calls.size + 1));
    buffer_finish(&calls);
    uint8_t *max_locals = (uint8_t *)code_attribute(&file, file.methods.items)->body.data + 2;
    max_locals[0] = 0xf0;
    begin_plan();
    plan_of_call(callee)->layer = &AROUND;
    cr_assert_not(rewrite());
    cr_expect(strstr(outcome.remarks.items[0].reason, "would pass the limit"));
}

Test(failures, a_class_with_no_room_for_its_marker_gets_no_probe) {
    sample_method(&file, 0, "a()V", CODE(OP_RETURN));
    file.attributes.items = ARENA_NEW(&arena, Attribute, UINT16_MAX);
    begin_plan();
    plan.methods[0].rule = &WIDE;
    file.attributes.count = UINT16_MAX - 1;
    cr_expect(rewrite());
    file.attributes.count = UINT16_MAX;
    cr_expect_not(rewrite());
    cr_expect_eq(outcome.remarks.count, 1);
}

Test(failures, other_bytes_than_those_planned_for_are_an_error) {
    begin_plan();
    sample_method(&file, 0, "a()V", CODE(OP_RETURN));
    cr_expect_not(
        class_rewrite(&rewriter, sample_bytes(&file), &plan, span_of(RUNTIME), (Gate){0}, &outcome, &error));
}
