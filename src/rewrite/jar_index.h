/* META-INF/INDEX.LIST, which a class path follows up to Java 17. It lists a JAR's packages, but the classes
 * of the unnamed package one by one; so a copy of the runtime that lies there must be added. */
#ifndef REWRITE_JAR_INDEX_H
#define REWRITE_JAR_INDEX_H

#include "resolve/input.h"

/* Adds to every index in the input the classes that this run added at the root of a JAR which it lists. */
bool jar_index_update(const Input *input, Codec *codec, Error *error);

#endif
