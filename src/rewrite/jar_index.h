/* Indexes that tell a loader which JAR holds a package: META-INF/INDEX.LIST, which a class path follows up to
 * Java 17, and that of a Quarkus application. */
#ifndef REWRITE_JAR_INDEX_H
#define REWRITE_JAR_INDEX_H

#include "resolve/input.h"

/* Whether the input has an index, or is a part of a Quarkus application. */
bool jar_index_is_present(const Input *input);
/* INDEX.LIST names the classes of the unnamed package one by one. This adds those of a new copy there. */
bool jar_index_update(const Input *input, Codec *codec, Error *error);

#endif
