/* Which package a copy of the runtime lies in. */
#ifndef REWRITE_COPY_PACKAGE_H
#define REWRITE_COPY_PACKAGE_H

#include "rewrite/placement.h"

/* An index may have listed a JAR's packages before: Quarkus's, INDEX.LIST, or a module's descriptor. So a
 * JAR's copy joins one of them. But a loader may take a package from elsewhere, as when the JAR bundles a
 * library; then the copy joins only if `is_indexed` says that it must. Any other copy gets a package of its
 * own. The package may be the unnamed one; it lies in `arena` or in the input. */
bool copy_package_choose(const RuntimeHome *home, bool is_indexed, Codec *codec, Arena *arena, Span *package,
                         Error *error);

#endif
