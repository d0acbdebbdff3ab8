/* The plan of the JDK patch: which of the JDK's classes get lock probes, and where. */
#ifndef RESOLVE_JDK_LOCKS_H
#define RESOLVE_JDK_LOCKS_H

#include "resolve/class_path.h"
#include "resolve/class_plan.h"

typedef struct {
    Span bytes;
    ClassPlan plan;
} JdkClass;

typedef VEC(JdkClass) JdkClasses;

/* `jdk` must be open. The classes lie in `arena`, and their callees in the table of `jdk`'s input. */
bool jdk_locks_plan(JdkClasses *classes, ClassPath *jdk, Arena *arena, Error *error);

#endif
