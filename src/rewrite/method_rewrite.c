#include "rewrite/method_rewrite.h"

#include "rewrite/body.h"
#include "rewrite/layer_probes.h"
#include "rewrite/lock_probes.h"
#include "rewrite/rule_probes.h"
#include "rewrite/sites.h"

/* HotSpot's HugeMethodLimit: a longer method is only ever interpreted. */
enum { COMPILE_LIMIT = 8000 };

static bool has_body_probes(const MethodPlan *plan) {
    return plan->rule || plan->layer || plan->lock;
}

/* From the inside out. So a synchronized method's probe runs first: its wait is over when the method begins.
 */
static bool weave(Weaver *weaver, const Sites *sites, size_t *points, Error *error) {
    const MethodPlan *plan = weaver->plan;
    const BodyProbe *const around_body[] = {
        plan->rule ? &RULE_BODY_PROBE : NULL,
        plan->layer ? &LAYER_BODY_PROBE : NULL,
        plan->lock ? &LOCK_BODY_PROBE : NULL,
    };
    *points = sites_weave(weaver, sites) + (plan->layer != NULL) + (plan->lock != NULL);
    bool has_probes = sites->count > 0;
    for (size_t i = 0; i < COUNT_OF(around_body); i++) {
        if (!around_body[i]) {
            continue;
        }
        if (has_probes) {
            code_assign_offsets(weaver->code);
        }
        if (!body_weave(weaver, around_body[i], error)) {
            return false;
        }
        has_probes = true;
    }
    return !weaver->has_overlong_text || ERROR_SET(error, "its name is too long for a string constant");
}

static bool rewrite(MethodRewriter *rewriter, size_t index, MethodOutcome *outcome, Error *error) {
    const MethodInfo *method = &rewriter->plan->info->methods.items[index];
    const MethodPlan *plan = &rewriter->plan->methods[index];
    const Member *member = &rewriter->file->methods.items[index];
    Arena *arena = rewriter->code_arena;
    arena_reset(arena);
    Attribute *attribute = code_attribute(rewriter->file, member);
    Span bytecode = attribute ? code_bytes(attribute) : (Span){0};
    bool may_have_sites = sites_may_exist(rewriter->plan, method, bytecode, arena);
    outcome->has_built_ins = may_have_sites || plan->layer || plan->lock;
    if (!may_have_sites && !has_body_probes(plan)) {
        return true;
    }

    Code code;
    Sites sites = {0};
    if (!code_decode(&code, rewriter->file, member, arena, error) ||
        (may_have_sites && !sites_find(&sites, &code, rewriter->plan, method, error))) {
        return false;
    }
    outcome->has_built_ins = sites.count || plan->layer || plan->lock;
    if (!sites.count && !has_body_probes(plan)) {
        return true;
    }
    if (rewriter->obstacle) {
        return ERROR_SET(error, "%s", rewriter->obstacle);
    }

    Weaver weaver = {&code,
                     method,
                     plan,
                     &rewriter->calls,
                     .text = rewriter->scratch,
                     .gate = rewriter->gate,
                     .is_overloaded = method->name.size && rewriter->namesakes[member->name] > 1};
    if (!weave(&weaver, &sites, &outcome->points, error)) {
        return false;
    }
    rewriter->scratch->size = 0;
    if (!code_encode(&code, rewriter->scratch, error)) {
        return false;
    }
    outcome->is_too_large_to_compile = bytecode.size <= COMPILE_LIMIT && code.end->offset > COMPILE_LIMIT;
    if (outcome->is_too_large_to_compile && !(plan->rule && rule_names_method(plan->rule))) {
        return ERROR_SET(error,
                         "probes would take it past 8,000 bytes, where HotSpot stops compiling a method; "
                         "name it in an earlier rule to trace it all the same");
    }
    code_attribute(rewriter->file, member)->body =
        arena_copy(rewriter->file->pool.arena, buffer_span(rewriter->scratch));
    outcome->is_changed = true;
    return true;
}

bool method_rewrite(MethodRewriter *rewriter, size_t index, MethodOutcome *outcome, Error *error) {
    *outcome = (MethodOutcome){0};
    Pool *pool = &rewriter->file->pool;
    size_t constant_count = pool->constants.count;
    RuntimeCalls calls = rewriter->calls;
    bool is_done = rewrite(rewriter, index, outcome, error);
    if (!is_done) {
        pool_truncate(pool, constant_count);
        rewriter->calls = calls;
    }
    rewriter->gate.number += rewriter->plan->methods[index].rule != NULL;
    return is_done;
}
