#include "resolve/class_plan.h"

static const LockCall BLOCK_EXIT = {.action = LOCK_ACTION_EXIT, .side = LOCK_SIDE_NONE};
static const LockCall BIN_EXIT = {.action = LOCK_ACTION_EXIT_BIN, .side = LOCK_SIDE_NONE};
static const LockCall SHARED_QUEUE_CALL = {.action = LOCK_ACTION_SHARED_QUEUE, .side = LOCK_SIDE_NONE};

ClassPlan class_plan_create(const ClassInfo *info, Arena *arena) {
    return (ClassPlan){.info = info,
                       .methods = ARENA_NEW(arena, MethodPlan, info->methods.count),
                       .calls = ARENA_NEW(arena, SitePlan, info->callees.count)};
}

static unsigned uses_of_layer(const LayerProbe *probe) {
    return !probe ? 0 : probe->masks_paths ? USES_LAYERS | USES_PATH_WORDS : USES_LAYERS;
}

void class_plan_summarize(ClassPlan *class, const char *built_ins) {
    class->uses = 0;
    class->targets = 0;
    for (size_t i = 0; i < class->info->callees.count; i++) {
        class->uses |= uses_of_layer(class->calls[i].layer) | (class->calls[i].lock ? USES_LOCKS : 0);
    }
    class->has_call_probes = class->uses != 0;
    for (size_t i = 0; i < class->info->methods.count; i++) {
        const MethodPlan *method = &class->methods[i];
        class->targets += method->rule != NULL;
        class->uses |= (method->rule ? USES_RULES : 0) | uses_of_layer(method->layer) |
                       (method->lock || method->at_monitors || method->at_returns ? USES_LOCKS : 0);
    }
    class->built_ins = span_of(class->uses & USES_BUILT_INS ? built_ins : "");
}

uint32_t class_plan_digest(const ClassPlan *class) {
    uint32_t digest = span_hash((Span){0});
    for (size_t i = 0; i < class->info->methods.count; i++) {
        const Rule *rule = class->methods[i].rule;
        if (rule) {
            const uint8_t head[] = {
                (uint8_t)(i >> 8),       (uint8_t)i,           (uint8_t)(rule->event_id >> 8),
                (uint8_t)rule->event_id, (uint8_t)rule->level, rule_names_method(rule)};
            digest = span_hash_on(digest, (Span){head, sizeof head});
            digest = span_hash_on(digest, (Span){(const uint8_t *)rule->id, strlen(rule->id) + 1});
        }
    }
    return digest;
}

bool class_plan_may_have_sites(const ClassPlan *class, const MethodInfo *method) {
    const MethodPlan *plan = class_plan_method(class, method);
    return method->kind != METHOD_TEMPLATE && !(method->access & (ACC_ABSTRACT | ACC_NATIVE)) &&
           (class->has_call_probes || plan->at_monitors || plan->at_returns);
}

static const LockCall *lock_at_call(const LockCall *call, const MethodInfo *caller, unsigned opcode) {
    if (!call || call->action == LOCK_ACTION_CALL) {
        return call;
    }
    if (call->action == LOCK_ACTION_QUEUE) { /* Newer JDKs have one method for both modes. */
        return span_contains(caller->name, "Shared") ? &SHARED_QUEUE_CALL : call;
    }
    /* An override or a bridge that passes its call on makes no new one, if its callers have the probe. */
    bool passes_on =
        call->action != LOCK_ACTION_CREATE && span_is(caller->name, call->name) &&
        lock_table_next((MemberRef){.name = caller->name, .descriptor = caller->descriptor}, NULL) &&
        (opcode == OP_INVOKESPECIAL || caller->kind == METHOD_BRIDGE);
    return passes_on || opcode == OP_INVOKESTATIC ? NULL : call;
}

/* super.close() is no new call of the object. */
static const LayerProbe *layer_at_call(const LayerProbe *probe, unsigned opcode) {
    return probe && opcode == OP_INVOKESPECIAL && probe->shape != SHAPE_CONSTRUCTED ? NULL : probe;
}

static int by_constant(const void *wanted, const void *callee) {
    return *(const uint16_t *)wanted - ((const Callee *)callee)->constant;
}

static SitePlan plan_of_call(const ClassPlan *class, const MethodInfo *caller, const Instruction *call) {
    const Callee *callees = class->info->callees.items;
    const Callee *callee =
        bsearch(&call->operand, callees, class->info->callees.count, sizeof *callees, by_constant);
    SitePlan planned = callee ? class->calls[callee - callees] : (SitePlan){0};
    return (SitePlan){lock_at_call(planned.lock, caller, call->opcode),
                      layer_at_call(planned.layer, call->opcode)};
}

SitePlan class_plan_site(const ClassPlan *class, const MethodInfo *method, const Instruction *instruction) {
    if (opcode_is_call(instruction->opcode)) {
        return class->has_call_probes ? plan_of_call(class, method, instruction) : (SitePlan){0};
    }
    const MethodPlan *plan = class_plan_method(class, method);
    const LockCall *entry = plan->at_monitors;
    switch (instruction->opcode) {
    case OP_MONITORENTER:
        return (SitePlan){.lock = entry};
    case OP_MONITOREXIT:
        return (SitePlan){.lock = !entry                                   ? NULL
                                  : entry->action == LOCK_ACTION_ENTER_BIN ? &BIN_EXIT
                                                                           : &BLOCK_EXIT};
    case OP_RETURN:
        return (SitePlan){.lock = plan->at_returns};
    default:
        return (SitePlan){0};
    }
}
