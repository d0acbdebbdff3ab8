/* A call becomes:
 *
 *         call = Prf.begin(receiver, first, second, description);
 *         try { invoke } catch (any thrown) { Prf.fail(thrown, call); throw thrown; }
 *         Prf.end(result, call);
 *
 * The receiver and the result stay on the stack, because NullPointerException messages say where they came
 * from. That rules out a guard around `end`; but `begin` has just gone deeper on the same stack. */
#include "rewrite/layer_probes.h"

#include "base/descriptor.h"
#include "rewrite/rule_probes.h"

/* A method's parameters, where they lie in locals. */
typedef struct {
    MethodDescriptor descriptor;
    uint32_t first_slot;
} Arguments;

static void find_arguments(Arguments *arguments, Span descriptor, uint32_t first_slot) {
    descriptor_parse(&arguments->descriptor, descriptor);
    arguments->first_slot = first_slot;
}

static Local argument_at(const Arguments *arguments, int position) {
    const Parameter *parameter = &arguments->descriptor.parameters[position];
    return (Local){type_of_descriptor(parameter->type), arguments->first_slot + parameter->slot};
}

static void push_argument(Weaver *weaver, const Arguments *arguments, int position) {
    if (position == NO_ARGUMENT) {
        emit(&weaver->at, OP_ACONST_NULL);
    } else {
        weaver_load(weaver, argument_at(arguments, position));
    }
}

/* receiver -> call */
static void emit_begin(Weaver *weaver, const LayerProbe *plan, const Arguments *arguments, uint16_t line) {
    push_argument(weaver, arguments, plan->arguments[0]); /* receiver, first */
    push_argument(weaver, arguments, plan->arguments[1]); /* receiver, first, second */
    weaver_push_place(weaver, plan->description, line);   /* receiver, first, second, description */
    weaver_call(weaver, CALL_BEGIN);                      /* call */
}

static void begin_body(Weaver *weaver) {
    const LayerProbe *plan = weaver->plan->layer;
    Arguments arguments;
    find_arguments(&arguments, weaver->method->descriptor, !(weaver->method->access & ACC_STATIC));
    if (plan->takes_receiver) {
        emit_load_this(&weaver->at);
    } else {
        emit(&weaver->at, OP_ACONST_NULL);
    }
    emit_begin(weaver, plan, &arguments, 0);
}

const BodyProbe LAYER_BODY_PROBE = {begin_body, rule_probe_exit, .stack = 4};

static Spill spill_arguments(Weaver *weaver, const Site *site, Arguments *arguments) {
    Frame frame = site->before;
    Spill spill = weaver_spill(weaver, &frame, site->argument_slots);
    find_arguments(arguments, site->callee.descriptor, spill.first_slot);
    return spill;
}

static void weave_construction(Weaver *weaver, const Site *site) {
    Arguments arguments;
    Spill spill = spill_arguments(weaver, site, &arguments);      /* object */
    emit(&weaver->at, OP_DUP);                                    /* object, object */
    weaver_reload(weaver, spill);                                 /* object, object, arguments */
    weaver_proceed(weaver, site, NULL);                           /* object */
    emit(&weaver->at, OP_ACONST_NULL);                            /* object, null */
    emit_begin(weaver, site->plan.layer, &arguments, site->line); /* object, call */
    weaver_call(weaver, CALL_END);
    weaver_forget(weaver, spill);
}

/* Only a mere Runnable: a queue or a rejection handler may cast a lambda of another type back. */
static bool follows_plain_lambda(const Pool *pool, const Site *site) {
    if (!site->predecessor || site->predecessor->opcode != OP_INVOKEDYNAMIC) {
        return false;
    }
    MemberRef factory = pool_member(pool, site->predecessor->operand);
    return span_is(factory.name, "run") && span_ends_with(factory.descriptor, ")Ljava/lang/Runnable;");
}

static void replace_argument(Weaver *weaver, Local argument, Local call) {
    uint16_t type = pool_add_text(&weaver->code->file->pool, CONSTANT_CLASS, type_name(argument.type));
    weaver_load(weaver, argument);                       /* argument */
    weaver_load(weaver, call);                           /* argument, call */
    weaver_call(weaver, CALL_REPLACE);                   /* replacement */
    emit_with_constant(&weaver->at, OP_CHECKCAST, type); /* replacement */
    weaver_store(weaver, argument);
}

static void weave_call(Weaver *weaver, const Site *site) {
    Emitter *at = &weaver->at;
    LayerProbe plan = *site->plan.layer;
    Local call = weaver_new_object(weaver);
    Arguments arguments;
    Spill spill = spill_arguments(weaver, site, &arguments); /* receiver */
    /* Given twice, a task is a lambda that was made for this very call. */
    if (plan.shape == SHAPE_REPLACING && plan.arguments[0] + 1 == (int)arguments.descriptor.count &&
        follows_plain_lambda(&weaver->code->file->pool, site)) {
        plan.arguments[1] = plan.arguments[0];
    }
    bool has_receiver = site->instruction->opcode != OP_INVOKESTATIC;
    emit(at, has_receiver ? OP_DUP : OP_ACONST_NULL);  /* receiver, receiver */
    emit_begin(weaver, &plan, &arguments, site->line); /* receiver, call */
    weaver_store(weaver, call);                        /* receiver */
    if (plan.shape == SHAPE_REPLACING) {
        replace_argument(weaver, argument_at(&arguments, plan.arguments[0]), call);
    }
    weaver_restore(weaver, spill); /* receiver, arguments */

    Range invocation = {.start = emit_label(at)};
    weaver_proceed(weaver, site, &call); /* result */
    invocation.end = emit_label(at);

    bool gives_object = span_starts_with(arguments.descriptor.result, "L");
    emit(at, gives_object ? OP_DUP : OP_ACONST_NULL); /* result, result */
    weaver_load(weaver, call);                        /* result, result, call */
    weaver_call(weaver, CALL_END);                    /* result */
    Instruction *onwards = weaver_jump(weaver, OP_GOTO);
    weaver_catch_failure(weaver, invocation, weaver_frame_with(weaver, site->before, call), call);
    weaver_land(weaver, onwards, site->after); /* result */
}

const SiteProbe *layer_site_probe(const LayerProbe *plan) {
    static const SiteProbe construction = {.weave = weave_construction};
    static const SiteProbe call = {weave_call, .adds_handler = true};
    return plan->shape == SHAPE_CONSTRUCTED ? &construction : &call;
}
