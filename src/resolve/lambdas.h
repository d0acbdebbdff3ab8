/* Lambdas and method references, read from the arguments of LambdaMetafactory. Private to this module. */
#ifndef RESOLVE_LAMBDAS_H
#define RESOLVE_LAMBDAS_H

#include "resolve/class_info.h"

/* Fills `class->lambdas`, and marks the methods that are their bodies. */
void lambdas_read(ClassInfo *class, const ClassFile *file, Arena *arena);

Forward *forward_create(MemberRef target, bool is_virtual, Arena *arena);

#endif
