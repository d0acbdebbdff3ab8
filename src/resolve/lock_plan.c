/* Finds the input's monitors and its calls of locks. Where a supertype is missing, a call of the right
 * signature gets a probe all the same, and the runtime looks at the receiver. */
#include "base/hash.h"
#include "base/java_name.h"
#include "resolve/jdk.h"
#include "resolve/lock_table.h"
#include "resolve/selection.h"

typedef struct {
    const LockCall *call;
    bool is_known;
} KnownCall;

/* A member of a set of methods. */
typedef struct {
    UT_hash_handle hh;
} Listed;

typedef struct {
    Selection *selection;
    Hierarchy *hierarchy;
    Plan *plan;
    ClassList ancestors;
    Buffer key;
    KnownCall *known;   /* by the number of the callee */
    Listed *overridden; /* the methods of supertypes that a synchronized one may stand for */
    Listed *facades;    /* a type of the application's, with a kind of lock that has it as a supertype */
} Search;

/* It leaves the method's key in `search`. */
static bool is_listed(Search *search, Listed *set, MemberRef method) {
    search->key.size = 0;
    buffer_append(&search->key, method.owner);
    buffer_u8(&search->key, '.');
    buffer_append(&search->key, method.name);
    buffer_append(&search->key, method.descriptor);
    Listed *listed = NULL;
    HASH_FIND(hh, set, search->key.data, search->key.size, listed);
    return listed != NULL;
}

static void add_to(Search *search, Listed **set, MemberRef method) {
    if (!is_listed(search, *set, method)) {
        Listed *listed = ARENA_NEW(&search->hierarchy->arena, Listed, 1);
        Span key = arena_copy(&search->hierarchy->arena, buffer_span(&search->key));
        HASH_ADD_KEYPTR(hh, *set, key.data, key.size, listed);
    }
}

static bool is_synchronized(const MethodInfo *method) {
    return method->access & ACC_SYNCHRONIZED && !(method->access & (ACC_NATIVE | ACC_ABSTRACT)) &&
           !method_is_initializer(method) && method->kind != METHOD_TEMPLATE;
}

/* One synchronized size() or toString() must not put a probe on every use of a collection. */
static bool is_too_general(Span type) {
    return span_is(type, "java/lang/Object") || span_is(java_name_package(type), "java/util");
}

static void note_overridden(Search *search, const MethodInfo *method) {
    VEC_EACH(ClassNode *const, ancestor, &search->ancestors) {
        if (!is_too_general((*ancestor)->name)) {
            add_to(search, &search->overridden,
                   (MemberRef){(*ancestor)->name, method->name, method->descriptor});
        }
    }
}

static void note_facades(Search *search) {
    VEC_EACH(ClassNode *const, lock_type, &search->ancestors) {
        if (!lock_table_has_type((*lock_type)->name)) {
            continue;
        }
        VEC_EACH(ClassNode *const, ancestor, &search->ancestors) {
            if (!span_starts_with((*ancestor)->name, "java/")) {
                add_to(search, &search->facades,
                       (MemberRef){.owner = (*ancestor)->name, .name = (*lock_type)->name});
            }
        }
    }
}

/* A class may meet an interface with a method that it only inherits. */
static bool find_overridden(Search *search, ClassNode *class, Error *error) {
    if (!hierarchy_ancestors(search->hierarchy, class, &search->ancestors, error)) {
        return false;
    }
    note_facades(search);
    bool adds_interfaces = class->info->supertype_names.count > 1;
    for (const ClassNode *owner = class; owner && owner->origin == ORIGIN_INPUT;
         owner = adds_interfaces ? hierarchy_superclass(owner) : NULL) {
        VEC_EACH(const MethodInfo, method, &owner->info->methods) {
            if (is_synchronized(method) && method_is_virtual(method)) {
                note_overridden(search, method);
            }
        }
    }
    return true;
}

static bool may_be_synchronized(Search *search, ClassNode *owner, MemberRef target) {
    if (is_listed(search, search->overridden, target)) {
        return true;
    }
    for (; owner && (owner->origin == ORIGIN_INPUT || !jdk_may_contain(owner->name));
         owner = hierarchy_superclass(owner)) {
        const MethodInfo *method =
            hierarchy_find_method(search->hierarchy, owner, target.name, target.descriptor);
        if (method) {
            return is_synchronized(method);
        }
    }
    return false;
}

static bool fits(Search *search, const ClassNode *owner, const LockCall *row) {
    if (!row->type || span_is(owner->name, row->type)) {
        return true;
    }
    bool is_open =
        owner->origin == ORIGIN_MISSING ||
        is_listed(search, search->facades, (MemberRef){.owner = owner->name, .name = span_of(row->type)});
    VEC_EACH(ClassNode *const, ancestor, &search->ancestors) {
        if (span_is((*ancestor)->name, row->type)) {
            return !span_is((*ancestor)->name, "java/lang/Object");
        }
        is_open |= (*ancestor)->origin == ORIGIN_MISSING;
    }
    return is_open && row->action != LOCK_ACTION_CREATE;
}

static bool classify(Search *search, const ClassNode *caller, MemberRef target, const LockCall **call,
                     Error *error) {
    const LockCall *row = lock_table_next(target, NULL);
    if (span_starts_with(target.owner, "[")) {
        return true;
    }
    if (!row && span_starts_with(target.owner, "java/")) {
        *call = is_listed(search, search->overridden, target) ? &LOCK_SYNCHRONIZED_CALL : NULL;
        return true;
    }
    ClassNode *owner = hierarchy_load(search->hierarchy, target.owner, caller->archive, error);
    if (!owner || !hierarchy_ancestors(search->hierarchy, owner, &search->ancestors, error)) {
        return false;
    }
    while (row && !fits(search, owner, row)) {
        row = lock_table_next(target, row);
    }
    *call = row ? row : may_be_synchronized(search, owner, target) ? &LOCK_SYNCHRONIZED_CALL : NULL;
    return true;
}

static void list_point(Search *search, MemberRef method, const LockCall *call) {
    bool waits = call->action == LOCK_ACTION_WAIT || call->action == LOCK_ACTION_AWAIT;
    bool blocks = call->action == LOCK_ACTION_ACQUIRE || call->action == LOCK_ACTION_ENTER ||
                  call->action == LOCK_ACTION_METHOD || call->action == LOCK_ACTION_STATIC_METHOD;
    if (call->action != LOCK_ACTION_CREATE) {
        PlannedPoint point = {method, "lock",
                              waits    ? LOCK_EVENT_WAITING
                              : blocks ? LOCK_EVENT_BLOCKED
                                       : 0,
                              'A'};
        VEC_PUSH(&search->plan->points, point);
    }
}

static bool plan_call(Search *search, const ClassNode *caller, const Callee *callee, const LockCall **call,
                      Error *error) {
    KnownCall *known = &search->known[callee->number];
    if (!known->is_known) {
        known->is_known = true;
        if (!classify(search, caller, *callee->target, &known->call, error)) {
            return false;
        }
        if (known->call) {
            list_point(search, *callee->target, known->call);
        }
    }
    *call = known->call;
    return true;
}

static void report_reference(const Search *search, const ClassNode *host, MemberRef target) {
    for (size_t i = 0; i < host->info->callees.count; i++) {
        const LockCall *call = host->plan->calls[i].lock;
        if (call && call->action != LOCK_ACTION_CALL && call->action != LOCK_ACTION_CREATE &&
            member_ref_equal(*host->info->callees.items[i].target, target)) {
            Arena *arena = &search->hierarchy->arena;
            MethodInfo method = {.name = target.name, .descriptor = target.descriptor};
            findings_add(
                search->selection->findings, FINDING_METHOD_REFERENCE,
                "%s has a method reference to %s, which only the JDK patch can see; a lambda would be "
                "profiled",
                class_info_name(host->name, arena), class_info_method_name(target.owner, &method, arena));
        }
    }
}

static bool plan_class(Search *search, ClassNode *class, Error *error) {
    for (size_t i = 0; i < class->info->callees.count; i++) {
        if (!plan_call(search, class, &class->info->callees.items[i], &class->plan->calls[i].lock, error)) {
            return false;
        }
    }
    VEC_EACH(const ClassInfo, lambda, &class->info->lambdas) {
        report_reference(search, class, lambda->methods.items[0].forward->target);
    }
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        MethodPlan *plan = class_plan_method(class->plan, method);
        if (is_synchronized(method) && method->kind != METHOD_EMPTY_FINALIZER) {
            plan->lock =
                method->access & ACC_STATIC ? &LOCK_SYNCHRONIZED_STATIC_METHOD : &LOCK_SYNCHRONIZED_METHOD;
        }
        plan->at_monitors = method->has_monitors ? &LOCK_BLOCK : NULL;
        if (plan->lock || plan->at_monitors) {
            list_point(search, (MemberRef){class->name, method->name, method->descriptor}, &LOCK_BLOCK);
        }
    }
    return true;
}

static bool for_each_class(Search *search, bool (*step)(Search *, ClassNode *, Error *), Error *error) {
    VEC_EACH(ClassNode, class, &search->hierarchy->input) {
        if (class->plan && !step(search, class, error)) {
            return archive_error_at(class->archive, class->source->entry, error);
        }
    }
    return true;
}

bool selection_add_locks(Selection *selection, Error *error) {
    Plan *plan = selection->plan;
    Search search = {.selection = selection, .hierarchy = &selection->hierarchy, .plan = plan};
    search.known = memory_zeroed(callee_table_count(selection->input->callees) + 1, sizeof *search.known);
    size_t other_points = plan->points.count;
    bool planned =
        for_each_class(&search, find_overridden, error) && for_each_class(&search, plan_class, error);
    if (planned && plan->points.count == other_points) {
        findings_add(
            selection->findings, FINDING_UNMATCHED_RULE,
            "--locks found no lock or monitor in the input; --jdk-patch covers those inside the JDK");
    }
    free(search.known);
    HASH_CLEAR(hh, search.overridden);
    HASH_CLEAR(hh, search.facades);
    VEC_FINISH(&search.ancestors);
    buffer_finish(&search.key);
    return planned;
}
