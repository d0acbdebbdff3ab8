#include "resolve/jdk_locks.h"

#define CONCURRENT "java/util/concurrent/"
#define LOCKS CONCURRENT "locks/"

typedef enum {
    JDK_PART_LOCK,         /* has probes around its own methods, so that every caller is seen */
    JDK_PART_SYNCHRONIZER, /* the same for its conditions; itself, it has them where a thread joins its queue
                            */
    JDK_PART_MAP,
    JDK_PART_USER, /* has those of an application, which name its sites */
} JdkPart;

/* A class with those nested in it, or the nested ones whose names begin so. */
typedef struct {
    const char *name;
    JdkPart part;
} Family;

/* ForkJoinPool is left out because it schedules virtual threads. Its locks are seen from inside. */
static const Family FAMILIES[] = {
    {LOCKS "ReentrantLock", JDK_PART_LOCK},
    {LOCKS "ReentrantReadWriteLock", JDK_PART_LOCK},
    {LOCKS "StampedLock", JDK_PART_LOCK},
    {CONCURRENT "Semaphore", JDK_PART_LOCK},
    {CONCURRENT "CountDownLatch", JDK_PART_LOCK},
    {LOCKS "AbstractQueuedSynchronizer", JDK_PART_SYNCHRONIZER},
    {LOCKS "AbstractQueuedLongSynchronizer", JDK_PART_SYNCHRONIZER},
    {CONCURRENT "ConcurrentHashMap", JDK_PART_MAP},
    {CONCURRENT "ArrayBlockingQueue", JDK_PART_USER},
    {CONCURRENT "CopyOnWriteArrayList", JDK_PART_USER},
    {CONCURRENT "CyclicBarrier", JDK_PART_USER},
    {CONCURRENT "DelayQueue", JDK_PART_USER},
    {CONCURRENT "LinkedBlockingDeque", JDK_PART_USER},
    {CONCURRENT "LinkedBlockingQueue", JDK_PART_USER},
    {CONCURRENT "PriorityBlockingQueue", JDK_PART_USER},
    {CONCURRENT "ScheduledThreadPoolExecutor", JDK_PART_USER},
    {CONCURRENT "ThreadPoolExecutor", JDK_PART_USER},
    {"java/util/Collections$Synchronized", JDK_PART_USER},
};

/* Each class, and the interface by which the lock table knows it. */
static const char *const IMPLEMENTATIONS[][2] = {
    {LOCKS "ReentrantLock", LOCKS "Lock"},
    {LOCKS "ReentrantReadWriteLock$ReadLock", LOCKS "Lock"},
    {LOCKS "ReentrantReadWriteLock$WriteLock", LOCKS "Lock"},
    {LOCKS "ReentrantReadWriteLock", LOCKS "ReadWriteLock"},
    {LOCKS "AbstractQueuedSynchronizer$ConditionObject", LOCKS "Condition"},
    {LOCKS "AbstractQueuedLongSynchronizer$ConditionObject", LOCKS "Condition"},
};

static bool is_of_type(Span class, const char *type) {
    bool is = !type || span_is(class, type);
    for (size_t i = 0; !is && i < COUNT_OF(IMPLEMENTATIONS); i++) {
        is = span_is(class, IMPLEMENTATIONS[i][0]) && strcmp(type, IMPLEMENTATIONS[i][1]) == 0;
    }
    return is;
}

static const LockCall *row_of(MemberRef method) {
    const LockCall *row = lock_table_next(method, NULL);
    while (row && !is_of_type(method.owner, row->type)) {
        row = lock_table_next(method, row);
    }
    return row;
}

static bool joins_queue(const ClassInfo *class, MemberRef callee) {
    return span_equal(callee.owner, class->name) &&
           (span_is(callee.name, "acquireQueued") || span_starts_with(callee.name, "doAcquire") ||
            (span_is(callee.name, "acquire") && span_starts_with(callee.descriptor, "(L")));
}

static const LockCall *monitor_entry(const ClassInfo *class, JdkPart part) {
    /* A bin's probe takes `this` for the map. */
    bool locks_bins = part == JDK_PART_MAP && !span_contains(class->name, "$");
    VEC_EACH(const MethodInfo, method, &class->methods) {
        locks_bins &= !(method->has_monitors && method->access & ACC_STATIC);
    }
    return locks_bins ? &LOCK_BIN_BLOCK : part == JDK_PART_USER ? &LOCK_BLOCK : NULL;
}

static ClassPlan plan_class(const ClassInfo *class, JdkPart part, Arena *arena) {
    ClassPlan plan = class_plan_create(class, arena);
    for (size_t i = 0; i < class->callees.count; i++) {
        MemberRef callee = *class->callees.items[i].target;
        if (part == JDK_PART_USER) {
            plan.calls[i].lock = row_of(callee);
        } else if (part == JDK_PART_SYNCHRONIZER && joins_queue(class, callee)) {
            plan.calls[i].lock = &LOCK_QUEUE_CALL;
        }
    }
    const LockCall *entry = monitor_entry(class, part);
    VEC_EACH(const MethodInfo, method, &class->methods) {
        MethodPlan *probes = class_plan_method(&plan, method);
        probes->at_monitors = method->has_monitors ? entry : NULL;
        const LockCall *row = part != JDK_PART_USER && method->kind == METHOD_TRACEABLE
                                  ? row_of((MemberRef){class->name, method->name, method->descriptor})
                                  : NULL;
        if (row && row->action != LOCK_ACTION_CREATE) {
            probes->lock = row;
        } else if (!span_contains(class->name, "$")) {
            probes->at_returns = row;
        }
    }
    class_plan_summarize(&plan, "locks");
    return plan;
}

static bool needs_every_callee(const void *context, MemberRef callee) {
    (void)context;
    (void)callee;
    return true;
}

static bool is_member(Span name, Span family) {
    return span_has_prefix(name, family) &&
           (span_contains(family, "$") || name.size == family.size || name.data[family.size] == '$');
}

static bool is_planned(const JdkClasses *classes, Span name) {
    VEC_EACH(const JdkClass, class, classes) {
        if (span_equal(class->plan.info->name, name)) {
            return true;
        }
    }
    return false;
}

/* A class's constants name itself and every class that is nested directly in it. */
static bool plan_members(JdkClasses *classes, const Family *family, Span outer, ClassPath *jdk, Arena *arena,
                         Error *error) {
    Span bytes;
    ClassFile file;
    if (!class_path_require(jdk, outer, &bytes, &file, arena, error)) {
        return false;
    }
    for (size_t i = 1; i < file.pool.constants.count; i++) {
        Span name = pool_text(&file.pool, i, CONSTANT_CLASS);
        if (!is_member(name, span_of(family->name)) || is_planned(classes, name)) {
            continue;
        }
        ClassFile member;
        if (!class_path_require(jdk, name, &bytes, &member, arena, error)) {
            return false;
        }
        const ClassInfo *info =
            class_info_create(&member, &(ClassNeeds){.callee = needs_every_callee, .monitors = true},
                              jdk->input->callees, arena);
        ARENA_PUSH(arena, classes, (JdkClass){bytes, plan_class(info, family->part, arena)});
    }
    return true;
}

bool jdk_locks_plan(JdkClasses *classes, ClassPath *jdk, Arena *arena, Error *error) {
    for (const Family *family = FAMILIES; family < FAMILIES + COUNT_OF(FAMILIES); family++) {
        Span name = span_of(family->name);
        size_t first = classes->count;
        bool planned = plan_members(classes, family, span_take_until(&name, '$'), jdk, arena, error);
        for (size_t i = first; planned && i < classes->count; i++) {
            planned = plan_members(classes, family, classes->items[i].plan.info->name, jdk, arena, error);
        }
        if (!planned) {
            return false;
        }
    }
    return true;
}
