/* Whatever reads as a class must write back as the same bytes, and still read as a marked class with probes.
 */
#include "classfile/flow.h"
#include "fuzz.h"
#include "resolve/path_words.h"
#include "rewrite/class_rewrite.h"

static void round_trip(ClassFile *file, Span bytes) {
    Error error;
    Buffer out = {0};
    VEC_EACH(Member, method, &file->methods) {
        Code code;
        if (code_decode(&code, file, method, file->pool.arena, &error)) {
            Flow flow;
            for (flow_init(&flow, &code); flow_next(&flow);) {
            }
            out.size = 0;
            bool is_encoded = code_encode(&code, &out, &error);
            REQUIRE(is_encoded != code_sets_strict_fields(&code));
            REQUIRE(!is_encoded || span_equal(buffer_span(&out), code_attribute(file, method)->body));
        }
    }
    out.size = 0;
    class_file_write(file, &out);
    REQUIRE(span_equal(buffer_span(&out), bytes));
    buffer_finish(&out);
}

static bool wants_half(const void *context, MemberRef callee) {
    (void)context;
    return callee.name.size % 2 == 0 || lock_table_next(callee, NULL);
}

static bool has_nameless_attribute(const ClassFile *file) {
    VEC_EACH(const Attribute, attribute, &file->attributes) {
        if (attribute->name >= file->pool.constants.count) {
            return true;
        }
    }
    return false;
}

static void add_probes(ClassFile *file, Span bytes, Arena *arena) {
    static const Rule rule = {
        .form = RULE_OVERLOADS, .id = "ID", .event_id = RULE_DEFAULT_EVENT_ID, .level = 'A'};
    CalleeTable *callees = callee_table_create();
    const ClassInfo *info = class_info_create(
        file, &(ClassNeeds){.forwards = true, .callee = wants_half, .monitors = true}, callees, arena);
    static const LayerProbe around = {"", SHAPE_AROUND, true, false, {NO_ARGUMENT, NO_ARGUMENT}};
    static const LayerProbe constructed = {"", SHAPE_CONSTRUCTED, true, false, {NO_ARGUMENT, NO_ARGUMENT}};
    ClassPlan plan = class_plan_create(info, arena);
    for (size_t i = 0; i < info->callees.count; i++) {
        MemberRef callee = *info->callees.items[i].target;
        const LockCall *row = lock_table_next(callee, NULL);
        plan.calls[i].lock = row || span_starts_with(callee.name, "<") ? row : &LOCK_SYNCHRONIZED_CALL;
        plan.calls[i].layer = span_is(callee.name, "<init>") ? &constructed : &around;
    }
    VEC_EACH(const MethodInfo, method, &info->methods) {
        MethodPlan *probes = class_plan_method(&plan, method);
        probes->at_monitors = method->has_monitors ? &LOCK_BLOCK : NULL;
        probes->rule = method->kind == METHOD_TRACEABLE ? &rule : NULL;
        probes->layer = probes->rule && method_is_virtual(method) && method->name.size % 2 ? &around : NULL;
        if (probes->rule && method->access & ACC_SYNCHRONIZED) {
            probes->lock =
                method->access & ACC_STATIC ? &LOCK_SYNCHRONIZED_STATIC_METHOD : &LOCK_SYNCHRONIZED_METHOD;
        }
    }
    class_plan_summarize(&plan, "locks,web");
    Error error;
    ClassRewriter rewriter = {0};
    ClassOutcome outcome = {0};
    REQUIRE(class_rewrite(&rewriter, bytes, &plan, span_of("prfruntime/v1/Prf"),
                          (Gate){span_of("prfruntime$$0$0"), 60}, &outcome, &error));
    if (rewriter.class_bytes.size && !info->marker && !info->has_unknown_marker) {
        ClassFile rewritten;
        REQUIRE(class_file_read(&rewritten, buffer_span(&rewriter.class_bytes), arena, &error));
        const ClassInfo *marked = class_info_create(&rewritten, &(ClassNeeds){0}, NULL, arena);
        /* An attribute whose name lay past the end of the pool may now go by the marker's. */
        REQUIRE(marked->marker ? marked->marker->outcome.remarks.count == outcome.remarks.count
                               : marked->has_unknown_marker && has_nameless_attribute(file));
    }
    class_rewriter_finish(&rewriter);
    callee_table_destroy(callees);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span bytes = {data, size};
    Arena arena = {0};
    ClassFile file;
    Error error;
    if (class_file_read(&file, bytes, &arena, &error)) {
        round_trip(&file, bytes);
        PathWords words = {0};
        path_words_add_class(&words, &file);
        path_words_finish(&words);
        add_probes(&file, bytes, &arena);
    }
    arena_finish(&arena);
    return 0;
}
