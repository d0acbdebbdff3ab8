/* Each test builds a few classes, saves them as a JAR, and looks at the plan for it. The JDK is the one on
 * PATH. */
#include "resolve/plan.h"
#include "resolve/probe.h"
#include "sample_class.h"

#include <criterion/criterion.h>
#include <unistd.h>

#define LOCK "java/util/concurrent/locks/ReentrantLock"
#define RETURNS CODE(OP_RETURN)

static char path[] = "/tmp/prf-test-XXXXXX";
static Arena arena;
static VEC(ClassFile *) files;
static Error error;
static RuleSet rules;
static LayerIndex layers;
static Findings findings;
static Input input;
static Plan plan;

static void clean_up(void) {
    plan_finish(&plan);
    input_finish(&input);
    findings_finish(&findings);
    layer_index_finish(&layers);
    rules_finish(&rules);
    arena_finish(&arena);
    unlink(path);
}

TestSuite(rules, .fini = clean_up);
TestSuite(layers, .fini = clean_up);
TestSuite(locks, .fini = clean_up);
TestSuite(marker, .fini = clean_up);

static ClassFile *add_class(const char *name, const char *superclass) {
    ClassFile *file = ARENA_NEW(&arena, ClassFile, 1);
    *file = sample_class(name, superclass, &arena);
    ARENA_PUSH(&arena, &files, file);
    return file;
}

/* A class with the methods run()V and stop()V. */
static ClassFile *add_task(const char *name, const char *superclass) {
    ClassFile *file = add_class(name, superclass);
    sample_method(file, ACC_PUBLIC, "run()V", RETURNS);
    sample_method(file, ACC_PUBLIC, "stop()V", RETURNS);
    return file;
}

static void read_input(const PlanRequest *request) {
    static const uint8_t EMPTY_ZIP[22] = {'P', 'K', 5, 6};
    Archive *jar = archive_open_bytes((Span){EMPTY_ZIP, sizeof EMPTY_ZIP}, "sample", &error);
    Codec codec = {0};
    VEC_EACH(ClassFile *, file, &files) {
        const char *name = arena_printf(&arena, "%.*s.class", SPAN_ARG(class_file_name(*file)));
        archive_add(jar, span_of(name), &codec, sample_bytes(*file));
    }
    cr_assert(close(mkstemp(path)) == 0 && archive_save(jar, path, &error), "%s", error.text);
    archive_close(jar);
    codec_finish(&codec);
    InputRequest reading = {.path = path, .needs = plan_needs(request)};
    cr_assert(input_read(&input, &reading, &(Workers){.count = 1}, &findings, &error), "%s", error.text);
}

typedef struct {
    const char *rules, *layers;
    bool locks, constructors;
    size_t limit;
} Options;

/* The input is read at the first call. Later ones plan for the same summaries again. */
static bool try_plan(Options options) {
    plan_finish(&plan);
    rules_finish(&rules);
    layer_index_finish(&layers);
    rules_parse(&rules, span_of(options.rules ? options.rules : ""));
    LayerSet set = 0;
    Span unknown;
    cr_assert(!options.layers || layer_set_parse(span_of(options.layers), &set, &unknown));
    layer_index_init(&layers, set);
    PlanRequest request = {.rules = &rules,
                           .constructors = options.constructors,
                           .limit = options.limit ? options.limit : SIZE_MAX,
                           .layers = &layers,
                           .locks = options.locks};
    if (!input.root) {
        read_input(&request);
    }
    return plan_make(&plan, &input, &request, &findings, &error);
}

static void make_plan(Options options) {
    cr_assert(try_plan(options), "%s", error.text);
}

/* The ID of each method's rule, or -, with a bar after each class that may be rewritten. */
static const char *ids(void) {
    const char *text = "";
    VEC_EACH(const ClassPlan, class, &plan.classes) {
        for (size_t i = 0; class->info && i < class->info->methods.count; i++) {
            const Rule *rule = class->methods[i].rule;
            text = arena_printf(&arena, "%s%s", text, rule ? rule->id : "-");
        }
        text = arena_printf(&arena, "%s%s", text, class->info ? "|" : "");
    }
    return text;
}

static bool has_finding(FindingKind kind, const char *part) {
    VEC_EACH(const char *, text, &findings.of_kind[kind]) {
        if (strstr(*text, part)) {
            return true;
        }
    }
    return false;
}

static SitePlan site_of(size_t class, size_t method, Opcode opcode, uint16_t constant) {
    const ClassPlan *planned = &plan.classes.items[class];
    return class_plan_site(planned, &planned->info->methods.items[method],
                           &(Instruction){.opcode = (uint8_t)opcode, .operand = constant});
}

Test(rules, the_first_line_wins) {
    add_task("p/A", OBJECT);
    add_task("p/B", OBJECT);
    add_task("q/C", OBJECT);
    make_plan((Options){.rules = "p.A.stop(),S,false\np.*,P,false\np.B,B,false"});
    cr_expect_str_eq(ids(), "PS|PP|--|");
    cr_expect_eq(plan.targets, 4);
    cr_expect(plan.classes.items[0].uses == USES_RULES && plan.classes.items[2].uses == 0);
    cr_expect(has_finding(FINDING_OVERRULED, "line 3"));
}

Test(rules, a_plan_leaves_no_trace_in_the_input) {
    add_task("p/A", OBJECT);
    add_task("p/B", "p/A");
    make_plan((Options){.rules = "p.A.run(),R,true"});
    cr_expect_str_eq(ids(), "R-|R-|");
    make_plan((Options){.rules = "p.A.stop(),S,true"});
    cr_expect_str_eq(ids(), "-S|-S|");
}

Test(rules, true_selects_the_body_that_would_run) {
    ClassFile *base = add_class("p/Base", OBJECT);
    sample_method(base, ACC_PUBLIC | ACC_ABSTRACT, "take(Ljava/lang/Object;)V", (Span){0});
    ClassFile *narrow = add_class("p/Narrow", "p/Base");
    uint16_t body = sample_callee(narrow, "p/Narrow", "take", "(Ljava/lang/String;)V");
    sample_method(narrow, ACC_PUBLIC | ACC_BRIDGE, "take(Ljava/lang/Object;)V",
                  CODE(OP_ALOAD, 0, OP_ACONST_NULL, OP_INVOKEVIRTUAL, U2(body), OP_RETURN));
    sample_method(narrow, ACC_PUBLIC, "take(Ljava/lang/String;)V", RETURNS);
    sample_method(narrow, ACC_PUBLIC, "take(I)V", RETURNS);
    make_plan((Options){.rules = "p.Base,T,true"});
    cr_expect_str_eq(ids(), "-|-T-|");
}

Test(rules, a_class_of_many_methods_is_searched_as_well) {
    add_task("p/A", OBJECT);
    ClassFile *large = add_class("p/Large", "p/A");
    for (int i = 0; i < 200; i++) {
        sample_method(large, ACC_PUBLIC, i == 77 ? "run()V" : arena_printf(&arena, "m%d()V", i), RETURNS);
    }
    make_plan((Options){.rules = "p.A.run(),R,true"});
    cr_expect(plan.classes.items[1].targets == 1 && plan.classes.items[1].methods[77].rule);
}

Test(rules, constructors_only_if_asked_for) {
    sample_method(add_task("p/A", OBJECT), ACC_STATIC, "<clinit>()V", RETURNS);
    make_plan((Options){.rules = "p.A,A,false"});
    cr_expect_str_eq(ids(), "AA-|");
    make_plan((Options){.rules = "p.A,A,false", .constructors = true});
    cr_expect_str_eq(ids(), "AAA|");
}

Test(rules, the_jdk_and_the_runtime_get_no_plan) {
    add_task("javax/A", OBJECT);
    add_task(PROBE_STANDALONE_CLASS, OBJECT);
    add_task("p/A", OBJECT);
    make_plan((Options){.rules = "*,A,false"});
    cr_expect_str_eq(ids(), "AA|");
}

Test(rules, a_limit_keeps_the_earlier_lines) {
    add_task("p/A", OBJECT);
    add_task("p/B", OBJECT);
    add_task("p/C", OBJECT);
    make_plan((Options){.rules = "p.C,C,false\n*,A,false", .limit = 3});
    cr_expect_str_eq(ids(), "A-|--|CC|");
    cr_expect(plan.targets == 3 && plan.over_limit == 3 && plan.classes.items[1].uses == 0);
    cr_expect_eq(plan.classes.items[0].methods[1].omission, OMISSION_OVER_LIMIT);
}

Test(rules, a_missing_supertype_is_named_if_it_may_hide_a_target) {
    add_task("p/A", OBJECT);
    add_task("p/B", "gone/Middle");
    make_plan((Options){.rules = "p.A.run(),R,true"});
    cr_expect_str_eq(ids(), "R-|--|");
    cr_expect(has_finding(FINDING_MISSING_SUPERTYPE, "gone.Middle was not found"));
}

Test(rules, a_cycle_is_an_error) {
    add_task("p/A", "p/B");
    add_task("p/B", "p/A");
    cr_assert_not(try_plan((Options){.rules = "p.A,A,true"}));
    cr_expect(strstr(error.text, "cyclic"), "%s", error.text);
}

Test(layers, a_call_gets_a_probe_unless_it_goes_to_super) {
    ClassFile *caller = add_task("p/A", OBJECT);
    uint16_t commit = sample_callee(caller, "java/sql/Connection", "commit", "()V");
    uint16_t other = sample_callee(caller, "java/lang/String", "commit", "()V");
    make_plan((Options){.layers = "jdbc"});
    cr_expect_eq(plan.classes.items[0].uses, USES_LAYERS);
    cr_expect_not_null(site_of(0, 0, OP_INVOKEINTERFACE, commit).layer);
    cr_expect_null(site_of(0, 0, OP_INVOKESPECIAL, commit).layer);
    cr_expect_null(site_of(0, 0, OP_INVOKEVIRTUAL, other).layer);
    cr_expect_null(site_of(0, 0, OP_GETFIELD, commit).layer);
}

Test(layers, classes_share_a_callee_only_if_all_its_parts_are_equal) {
    sample_callee(add_task("p/A", OBJECT), "p/X", "yz", "()V");
    ClassFile *second = add_task("p/B", OBJECT);
    sample_callee(second, "p/Xy", "z", "()V");
    sample_callee(second, "p/X", "yz", "()V");
    make_plan((Options){.locks = true});
    const Callee *first = input.classes.items[0].info->callees.items;
    const Callee *others = input.classes.items[1].info->callees.items;
    cr_expect(callee_table_count(input.callees) == 2 && others[1].number == first->number);
    cr_expect(span_is(others[0].target->owner, "p/Xy") && span_is(others[0].target->name, "z"));
}

Test(layers, a_servlet_needs_the_path_words) {
    ClassFile *servlet = add_class("p/Page", "javax/servlet/http/HttpServlet");
    sample_method(servlet, ACC_PUBLIC,
                  "doGet(Ljavax/servlet/http/HttpServletRequest;Ljavax/servlet/http/HttpServletResponse;)V",
                  RETURNS);
    add_class("p/Plain", OBJECT);
    make_plan((Options){.layers = "web"});
    const ClassPlan *class = &plan.classes.items[0];
    cr_expect_eq(class->uses, USES_LAYERS | USES_PATH_WORDS);
    cr_assert_not_null(class->methods[0].layer);
    cr_expect(class->methods[0].layer->arguments[0] == 0 && class->methods[0].layer->arguments[1] == 1);
    cr_expect(span_is(class->built_ins, plan.built_ins) && plan.classes.items[1].built_ins.size == 0);
}

Test(locks, monitors_and_synchronized_methods) {
    ClassFile *file = add_class("p/A", OBJECT);
    sample_method(file, ACC_SYNCHRONIZED, "a()V", RETURNS);
    sample_method(file, ACC_SYNCHRONIZED | ACC_STATIC, "b()V", RETURNS);
    sample_method(file, 0, "c()V", CODE(OP_ALOAD, 0, OP_DUP, OP_MONITORENTER, OP_MONITOREXIT, OP_RETURN));
    sample_method(file, 0, "d()V", CODE(OP_BIPUSH, OP_MONITORENTER, OP_RETURN));
    make_plan((Options){.locks = true});
    const ClassPlan *class = &plan.classes.items[0];
    cr_expect_eq(class->uses, USES_LOCKS);
    cr_expect_eq(class->methods[0].lock, &LOCK_SYNCHRONIZED_METHOD);
    cr_expect_eq(class->methods[1].lock, &LOCK_SYNCHRONIZED_STATIC_METHOD);
    cr_expect_eq(site_of(0, 2, OP_MONITORENTER, 0).lock->action, LOCK_ACTION_ENTER);
    cr_expect_eq(site_of(0, 2, OP_MONITOREXIT, 0).lock->action, LOCK_ACTION_EXIT);
    cr_expect_not(class_plan_may_have_sites(class, &class->info->methods.items[3]),
                  "an operand is no opcode");
}

Test(locks, an_override_that_passes_its_call_on_makes_no_new_one) {
    ClassFile *file = add_task("p/Gate", LOCK);
    sample_method(file, ACC_PUBLIC, "lock()V", RETURNS);
    uint16_t lock = sample_callee(file, LOCK, "lock", "()V");
    make_plan((Options){.locks = true});
    cr_expect_eq(site_of(0, 0, OP_INVOKESPECIAL, lock).lock->action, LOCK_ACTION_ACQUIRE);
    cr_expect_null(site_of(0, 2, OP_INVOKESPECIAL, lock).lock);
}

Test(locks, a_call_that_may_reach_a_synchronized_override_is_noticed) {
    ClassFile *base = add_task("p/Base", OBJECT);
    uint16_t run = sample_callee(base, "p/Base", "run", "()V");
    uint16_t stop = sample_callee(base, "p/Base", "stop", "()V");
    sample_method(add_class("p/Safe", "p/Base"), ACC_PUBLIC | ACC_SYNCHRONIZED, "run()V", RETURNS);
    make_plan((Options){.locks = true});
    cr_expect_eq(site_of(0, 0, OP_INVOKEVIRTUAL, run).lock, &LOCK_SYNCHRONIZED_CALL);
    cr_expect_null(site_of(0, 0, OP_INVOKEVIRTUAL, stop).lock);
}

static uint32_t digest_of(const char *text) {
    make_plan((Options){.rules = text});
    return class_plan_digest(&plan.classes.items[0]);
}

Test(marker, the_digest_follows_the_probes_and_not_the_lines) {
    static const char *const others[] = {"p.A.stop(),A,false", "p.A,A,false", "p.A.run(),B,false",
                                         "p.A.run(),A,false,0xae02", "p.A.run(),A,false,,B"};
    add_task("p/A", OBJECT);
    uint32_t digest = digest_of("p.A.run(),A,false");
    cr_expect_eq(digest_of("# moved\np.A.run(*),A,false,,A"), digest);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        cr_expect_neq(digest_of(others[i]), digest, "%s", others[i]);
    }
    cr_expect_neq(digest_of("p.A,A,false"), digest_of("p.A.run(),A,false\np.A,A,false"));
}

static Span marker_bytes(void) {
    Marker marker = {0xcafe1234, span_of("locks,web"), {.points = 70000}};
    ARENA_PUSH(&arena, &marker.outcome.remarks, (MethodRemark){2, REMARK_WITHOUT_BUILT_INS, "why"});
    Buffer out = {0};
    marker_write(&marker, &out);
    Span bytes = arena_copy(&arena, buffer_span(&out));
    buffer_finish(&out);
    return bytes;
}

Test(marker, it_reads_as_it_was_written) {
    const Marker *marker = marker_read(marker_bytes(), 3, &arena);
    cr_assert(marker && marker->outcome.remarks.count == 1);
    cr_expect(span_is(marker->built_ins, "locks,web"));
    cr_expect(marker->rules == 0xcafe1234 && marker->outcome.points == 70000);
    const MethodRemark *remark = marker->outcome.remarks.items;
    cr_expect(remark->method == 2 && remark->kind == REMARK_WITHOUT_BUILT_INS);
    cr_expect_str_eq(remark->reason, "why");
}

Test(marker, a_malformed_one_is_not_read) {
    Span bytes = marker_bytes();
    for (size_t size = 0; size < bytes.size; size++) {
        cr_expect_null(marker_read(span_slice(bytes, 0, size), 3, &arena), "cut at %zu", size);
    }
    cr_expect_null(marker_read(bytes, 2, &arena), "it names a method that is not there");
}

Test(marker, a_class_without_one_is_known_by_the_runtime_that_it_calls) {
    sample_callee(add_task("p/A", OBJECT), PROBE_STANDALONE_CLASS, "resume", "()V");
    pool_add_text(&add_task("p/B", OBJECT)->pool, CONSTANT_STRING, span_of(PROBE_STANDALONE_CLASS));
    make_plan((Options){0});
    cr_expect(span_is(input.classes.items[0].info->runtime_class, PROBE_STANDALONE_CLASS));
    cr_expect_eq(input.classes.items[1].info->runtime_class.size, 0);
}
