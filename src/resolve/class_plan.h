/* The probes that one class is to get. This is all that `rewrite` learns of rules, layers and locks. */
#ifndef RESOLVE_CLASS_PLAN_H
#define RESOLVE_CLASS_PLAN_H

#include "cfg/rules.h"
#include "classfile/code.h"
#include "resolve/class_info.h"
#include "resolve/lock_table.h"

enum { NO_ARGUMENT = -1 };

typedef enum {
    SHAPE_AROUND,      /* begins before the call, and ends with its result or exception */
    SHAPE_REPLACING,   /* the same, and the runtime may replace the first argument that it sees */
    SHAPE_CONSTRUCTED, /* only tells the runtime of the object that a constructor has made */
} ProbeShape;

typedef struct {
    const char *description; /* up to the name of the method that holds the probe */
    ProbeShape shape;
    bool takes_receiver;
    bool masks_paths; /* the runtime needs the input's path words there */
    int arguments[2]; /* the parameters that the runtime sees, by position; both are references */
} LayerProbe;

/* The probes around one instruction, the outermost first. Each may be NULL. */
typedef struct {
    const LockCall *lock;
    const LayerProbe *layer;
} SitePlan;

/* Why a method that a rule selects gets no probe from it. */
typedef enum { OMISSION_NONE, OMISSION_TEMPLATE, OMISSION_OVER_LIMIT } Omission;

typedef struct {
    /* The probes around its body, the outermost first. Each may be NULL. */
    const LockCall *lock;
    const LayerProbe *layer;
    const Rule *rule;

    const LockCall *at_monitors; /* for entering its synchronized blocks; leaving them follows from it */
    const LockCall *at_returns;
    Omission omission;
    const Rule *exclusion; /* the first ! line that matches it, whether that wins or not */
} MethodPlan;

/* What a class's probes need of the runtime. */
typedef enum {
    USES_RULES = 1,
    USES_LAYERS = 2,
    USES_LOCKS = 4,
    USES_PATH_WORDS = 8,
    USES_BUILT_INS = USES_LAYERS | USES_LOCKS,
} RuntimeUse;

typedef struct ClassPlan {
    const ClassInfo *info; /* NULL for a class that is never rewritten; it then has nothing else */
    MethodPlan *methods;   /* by info->methods */
    SitePlan *calls;       /* by info->callees: the probes at the calls of each */

    /* class_plan_summarize derives these. */
    unsigned uses;  /* RuntimeUse bits; 0 if it gets no probe. A planned call may turn out to have no site. */
    size_t targets; /* the methods with a rule */
    bool has_call_probes;
    Span built_ins; /* the kinds that the run has, if any concerns this class; otherwise empty */
} ClassPlan;

/* A plan without probes. */
ClassPlan class_plan_create(const ClassInfo *info, Arena *arena);
void class_plan_summarize(ClassPlan *class, const char *built_ins);
/* Of which methods have a rule's probe, what each records, and whether its rule names the method, which lets
 * it pass the compiler's limit. Where a rule stands does not count. */
uint32_t class_plan_digest(const ClassPlan *class);

static inline MethodPlan *class_plan_method(const ClassPlan *class, const MethodInfo *method) {
    return &class->methods[method - class->info->methods.items];
}

/* If this is false, class_plan_site gives nothing for any of the method's instructions. */
bool class_plan_may_have_sites(const ClassPlan *class, const MethodInfo *method);
SitePlan class_plan_site(const ClassPlan *class, const MethodInfo *method, const Instruction *instruction);

static inline bool site_plan_is_empty(SitePlan site) {
    return !site.lock && !site.layer;
}

/* Such a site counts only if it makes a new object: super(...) is no site. */
static inline bool site_plan_is_construction(SitePlan site) {
    return (site.lock && site.lock->action == LOCK_ACTION_CREATE) ||
           (site.layer && site.layer->shape == SHAPE_CONSTRUCTED);
}

#endif
