/* What a class file says, as far as planning needs it. These are facts: nothing changes them once they are
 * read, and they outlive the class's bytes. */
#ifndef RESOLVE_CLASS_INFO_H
#define RESOLVE_CLASS_INFO_H

#include "resolve/callee_table.h"
#include "resolve/marker.h"

typedef enum {
    METHOD_TRACEABLE,
    METHOD_ABSTRACT,
    METHOD_NATIVE,
    METHOD_BRIDGE,
    METHOD_ACCESSOR,        /* made by a compiler only to reach another member */
    METHOD_EMPTY_FINALIZER, /* the JVM skips it, but with a probe every instance would need finalizing */
    METHOD_TEMPLATE,        /* see templates.h */
} MethodKind;

/* Where a bridge or a lambda sends its calls. */
typedef struct {
    MemberRef target;
    bool is_virtual;
} Forward;

typedef struct {
    Span name, descriptor;
    const Forward *forward;
    const struct TemplateKind *template_kind; /* if its kind is METHOD_TEMPLATE */
    uint16_t access;
    uint8_t kind;
    bool is_lambda_body;
    bool has_monitors; /* synchronized blocks; known only if that was asked for */
} MethodInfo;

typedef struct ClassInfo {
    Span name;
    uint16_t access, version;
    VEC(Span) supertype_names; /* the superclass first, empty if there is none */
    VEC(MethodInfo) methods;   /* in the order of the class file */
    VEC(Callee) callees;       /* in the order of their constants */
    /* Each lambda or method reference, as the class that the JVM would make for it. */
    VEC(struct ClassInfo) lambdas;

    bool is_woven;    /* by AspectJ's compiler */
    bool is_template; /* as a whole */

    const Marker *marker;    /* if it got probes from us */
    bool has_unknown_marker; /* one that is damaged, or of another version */
    Span runtime_class;      /* of the runtime, if it refers to one; a shading tool may have renamed it */
    VEC(Span) gate_holders;  /* that its probes use */
} ClassInfo;

/* What to keep beyond names and flags. */
typedef struct {
    bool forwards;
    bool (*callee)(const void *context, MemberRef callee); /* NULL keeps none */
    const void *context;
    bool monitors;
    bool path_words; /* which the input keeps, for all of its classes */
} ClassNeeds;

/* `callees` may be NULL if none are needed. */
const ClassInfo *class_info_create(ClassFile *file, const ClassNeeds *needs, CalleeTable *callees,
                                   Arena *arena);

/* Finds a class's methods by signature. A zeroed one is ready, and serves one class. */
typedef struct {
    const MethodInfo **sorted;
} MethodIndex;

const MethodInfo *class_info_find_method(const ClassInfo *class, MethodIndex *index, Span name,
                                         Span descriptor, Arena *arena);

/* As a rule writes them, for a message. */
const char *class_info_name(Span internal_name, Arena *arena);
const char *class_info_method_name(Span owner, const MethodInfo *method, Arena *arena);

static inline bool method_is_initializer(const MethodInfo *method) {
    return span_starts_with(method->name, "<");
}

static inline bool method_is_virtual(const MethodInfo *method) {
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && !method_is_initializer(method);
}

#endif
