/* Classes by name, linked to their supertypes on demand. A name that is found nowhere still gets a node.
 */
#ifndef RESOLVE_HIERARCHY_H
#define RESOLVE_HIERARCHY_H

#include "resolve/class_path.h"

enum { HIERARCHY_DEPTH_LIMIT = 2000 };

typedef enum {
    ORIGIN_INPUT,
    ORIGIN_ELSEWHERE, /* the class path or the JDK; also a lambda's class */
    ORIGIN_MISSING,   /* only its name is known */
    ORIGIN_UNNEEDED,  /* a JDK type that no rule can concern; only its name is known */
} ClassOrigin;

/* A class's place in the hierarchy. It lasts only while the plan is being made. */
typedef struct ClassNode {
    Span name;
    ClassOrigin origin;
    const ClassInfo *info;    /* an empty one where only the name is known */
    const InputClass *source; /* of a class in the input */
    const Archive *archive;   /* where its supertypes are looked for first, or NULL */

    struct ClassNode **supertypes; /* by info->supertype_names, once linked */
    struct ClassNode *namesake;    /* the next class of this name in the input */
    MethodIndex method_index;
    unsigned depth, visit;

    /* For the steps of selection. */
    struct ClassPlan *plan; /* NULL unless the class may be rewritten */
    struct Roots *roots;
    unsigned latest_line;
    bool are_roots_indexed;
    bool may_hide_target, may_change_rule; /* what has been reported of a missing type */
} ClassNode;

typedef VEC(ClassNode *) ClassList;

typedef struct {
    ClassNode *class;
    const MethodInfo *method; /* NULL if there is none */
} Declaration;

typedef struct {
    ClassPath *class_path;
    Arena arena, scratch;
    VEC(ClassNode) input; /* its readable classes, in their order */
    struct NamedClass *by_name;
    unsigned visit;
} Hierarchy;

void hierarchy_init(Hierarchy *hierarchy, ClassPath *class_path);
void hierarchy_finish(Hierarchy *hierarchy);

/* The first class of that name in the input, or NULL. */
ClassNode *hierarchy_find_input(const Hierarchy *hierarchy, Span name);
/* The method that the class itself declares, or NULL. */
const MethodInfo *hierarchy_find_method(Hierarchy *hierarchy, ClassNode *class, Span name, Span descriptor);
/* The method of the input that a lambda or method reference in `host` leads to, if any. */
Declaration hierarchy_find_referenced(Hierarchy *hierarchy, ClassNode *host, MemberRef target);
/* Looks in the input, where `archive` is preferred, and then outside it. NULL on an error. */
ClassNode *hierarchy_load(Hierarchy *hierarchy, Span name, const Archive *archive, Error *error);

static inline ClassNode hierarchy_lambda(const ClassNode *host, const ClassInfo *lambda) {
    return (ClassNode){
        .name = lambda->name, .origin = ORIGIN_ELSEWHERE, .info = lambda, .archive = host->archive};
}

/* `class` is `host` itself or one of its lambdas. */
typedef bool ClassVisitor(void *context, ClassNode *host, ClassNode *class, Error *error);
/* Visits each class and lambda of the input, up to the first error. */
bool hierarchy_visit_input(Hierarchy *hierarchy, ClassVisitor *visitor, void *context, Error *error);

/* Links `class`, and replaces `ancestors` by all its supertypes. Fails on a cycle. */
bool hierarchy_ancestors(Hierarchy *hierarchy, ClassNode *class, ClassList *ancestors, Error *error);

/* These need linked classes. */
bool hierarchy_is_subtype(Hierarchy *hierarchy, ClassNode *class, const ClassNode *supertype);

static inline ClassNode *hierarchy_superclass(const ClassNode *class) {
    return class->info->supertype_names.count ? class->supertypes[0] : NULL;
}

#endif
