/* Which body runs when a method is called on an instance of some class (JVMS 5.4.5, 5.4.6). Asking that,
 * rather than comparing signatures, covers bridges, inherited implementations and default methods alike. */
#ifndef RESOLVE_DISPATCH_H
#define RESOLVE_DISPATCH_H

#include "resolve/hierarchy.h"

typedef struct {
    Hierarchy *hierarchy;
    ClassNode *class;
    ClassList ancestors;
} Receiver;

/* `called` is declared by one of the receiver's ancestors. Bridges are followed to their end. */
Declaration dispatch(const Receiver *receiver, Declaration called);

#endif
