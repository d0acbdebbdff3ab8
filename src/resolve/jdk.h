/* Finding a JDK, and telling which names can be its own. */
#ifndef RESOLVE_JDK_H
#define RESOLVE_JDK_H

#include "base/arena.h"

/* JAVA_HOME, or else the home of the `java` on PATH; NULL if there is neither. */
const char *jdk_default_home(Arena *arena);

/* lib/modules, or Java 8's rt.jar; NULL if `home` has neither. */
const char *jdk_class_library(const char *home, Arena *arena);

/* Whether a class or package of this name may be the JDK's, or may hold one that is. */
bool jdk_may_contain(Span name);

/* Whether `name` is `package` or lies inside it. Everything lies inside the empty package. */
static inline bool name_is_within(Span name, Span package) {
    return span_has_prefix(name, package) &&
           (package.size == 0 || name.size == package.size || name.data[package.size] == '/');
}

#endif
