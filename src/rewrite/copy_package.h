/* Which package a copy of the runtime lies in. */
#ifndef REWRITE_COPY_PACKAGE_H
#define REWRITE_COPY_PACKAGE_H

#include "rewrite/placement.h"

/* A JAR's copy joins one of its packages, because an index may have listed those before: Quarkus's,
 * INDEX.LIST, or a module's descriptor. Any other copy gets a package of its own, out of the application's
 * sight. The package may be the unnamed one; it lies in `arena` or in the input. */
bool copy_package_choose(const RuntimeHome *home, Codec *codec, Arena *arena, Span *package, Error *error);

#endif
