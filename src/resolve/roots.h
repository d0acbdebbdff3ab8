/* A rule with `true` makes roots of the methods it names, wherever they are declared. Private to this module.
 */
#ifndef RESOLVE_ROOTS_H
#define RESOLVE_ROOTS_H

#include "resolve/dispatch.h"
#include "resolve/selection.h"

typedef struct {
    Declaration declaration;
    const Rule *rule;
} Root;

typedef struct Roots {
    VEC(Root) list;
    VEC(const Rule *) rules; /* those with `true` that name the class or its package */
} Roots;

/* The roots that the class declares. They are found once, and last as long as the hierarchy. */
const Roots *roots_of(Selection *selection, ClassNode *class);

#endif
