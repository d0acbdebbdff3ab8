#include "rewrite/sites.h"

#include "base/descriptor.h"
#include "classfile/flow.h"
#include "rewrite/layer_probes.h"
#include "rewrite/lock_probes.h"

/* The most slots that one probe adds to the stack. */
enum { SITE_PROBE_STACK = 4 };

typedef struct {
    const ClassPlan *class;
    const MethodInfo *method;
    bool has_new, has_construction;
} Survey;

/* Every constructor calls another, which is a site only if there is a `new` too. */
static bool shows_site(void *context, const Instruction *instruction) {
    Survey *survey = context;
    SitePlan plan = class_plan_site(survey->class, survey->method, instruction);
    bool constructs = opcode_is_call(instruction->opcode) && site_plan_is_construction(plan);
    survey->has_new |= instruction->opcode == OP_NEW;
    survey->has_construction |= constructs;
    return (!site_plan_is_empty(plan) && !constructs) || (survey->has_new && survey->has_construction);
}

bool sites_may_exist(const ClassPlan *class, const MethodInfo *method, Span bytecode, Arena *arena) {
    return class_plan_may_have_sites(class, method) &&
           (!bytecode.size ||
            code_contains(bytecode, shows_site, &(Survey){.class = class, .method = method}, arena));
}

static void choose_probes(Site *site) {
    const SiteProbe **next = site->probes;
    if (site->plan.lock) {
        *next++ = lock_site_probe(site->plan.lock);
    }
    if (site->plan.layer) {
        *next++ = layer_site_probe(site->plan.layer);
    }
    *next = NULL;
}

/* Code without frames is walked along its jumps, so each label must know its own line. */
static void spread_lines(const Code *code) {
    uint16_t line = 0;
    CODE_EACH(label, code) {
        if (label->opcode == OP_LABEL) {
            line = label->operand = label->operand ? label->operand : line;
        }
    }
}

/* A label with a frame may be reached from elsewhere too. */
static const Instruction *only_predecessor(const Instruction *instruction) {
    const Instruction *previous = instruction->previous;
    while (previous && previous->opcode == OP_LABEL && !previous->frame) {
        previous = previous->previous;
    }
    return previous && previous->opcode != OP_LABEL ? previous : NULL;
}

/* The instruction takes its receiver and arguments, or its monitor, and leaves its result. */
static void describe_operands(Site *site, const Flow *flow) {
    unsigned opcode = site->instruction->opcode;
    Type result = {.tag = TYPE_TOP};
    if (opcode_is_call(opcode)) {
        site->callee = pool_member(&flow->code->file->pool, site->instruction->operand);
        MethodDescriptor descriptor;
        if (descriptor_parse(&descriptor, site->callee.descriptor) && !span_is(descriptor.result, "V")) {
            result = type_of_descriptor(descriptor.result);
            site->result_slots = type_slots(result);
        }
        site->argument_slots = descriptor.slots;
    }
    size_t taken = site->argument_slots + (opcode != OP_INVOKESTATIC && opcode != OP_RETURN);
    /* If the stack is too shallow, the flow's next step fails. */
    size_t kept = taken < flow->depth ? flow->depth - taken : 0;
    Type *before = ARENA_NEW(flow->code->arena, Type, flow->depth + kept + 2);
    Type *after = before + flow->depth;
    site->before.stack = memcpy(before, flow->stack, flow->depth * sizeof *before);
    site->before.stack_count = flow->depth;
    site->after = site->before;
    site->after.stack = memcpy(after, flow->stack, kept * sizeof *after);
    site->after.stack_count = kept + site->result_slots;
    after[kept] = result;
}

/* `slots` counts the types in all sites' frames, which a few bytes of code can make enormous. */
static bool describe(Site *site, Flow *flow, size_t *slots, Error *error) {
    bool adds_handler = false;
    bool spills_stack = false;
    for (const SiteProbe *const *probe = site->probes; *probe; probe++) {
        adds_handler |= (*probe)->adds_handler;
        spills_stack |= (*probe)->spills_stack;
    }
    bool needs_locals = adds_handler && flow->code->has_frames;
    *slots += flow->depth + (needs_locals ? flow->code->max_locals : 0);
    if (*slots > CODE_FRAME_SLOT_LIMIT) {
        return ERROR_SET(error, "the frames of its probes would pass the limit of %d slots",
                         CODE_FRAME_SLOT_LIMIT);
    }
    if (needs_locals) {
        site->before = *flow_snapshot(flow);
    }
    describe_operands(site, flow);
    if ((adds_handler && !flow_allows_handler(flow, &site->before)) ||
        (spills_stack && !weaver_can_spill(&site->before))) {
        return ERROR_SET(error, "no handler can stand at its %s at offset %u",
                         spills_stack ? "use of a lock" : "call", site->instruction->offset);
    }
    return true;
}

bool sites_find(Sites *sites, Code *code, const ClassPlan *class, const MethodInfo *method, Error *error) {
    spread_lines(code);
    Flow flow;
    flow_init(&flow, code);
    uint16_t line = 0;
    size_t slots = 0;
    for (Instruction *instruction; (instruction = flow_next(&flow));) {
        line = instruction->opcode == OP_LABEL && instruction->operand ? instruction->operand : line;
        SitePlan plan = class_plan_site(class, method, instruction);
        if (site_plan_is_empty(plan) ||
            (opcode_is_call(instruction->opcode) && site_plan_is_construction(plan) &&
             flow_receiver(&flow).tag != TYPE_UNINITIALIZED)) {
            continue;
        }
        Site site = {instruction, only_predecessor(instruction), plan, .line = line};
        choose_probes(&site);
        if (!describe(&site, &flow, &slots, error)) {
            return false;
        }
        ARENA_PUSH(code->arena, sites, site);
    }
    return flow_succeeded(&flow, error);
}

size_t sites_weave(Weaver *weaver, const Sites *sites) {
    Code *code = weaver->code;
    uint32_t own_locals = code->max_locals;
    size_t count = 0;
    uint32_t deepest = 0;
    VEC_EACH(const Site, site, sites) {
        weaver->at = (Emitter){code, site->instruction};
        weaver->free_slot = own_locals;
        weaver_proceed(weaver, site, NULL);
        for (uint32_t depth = 1; site->probes[depth - 1]; depth++) {
            count++;
            deepest = depth > deepest ? depth : deepest;
        }
    }
    weaver_install_handlers(weaver);
    code->max_stack += deepest * SITE_PROBE_STACK;
    return count;
}
