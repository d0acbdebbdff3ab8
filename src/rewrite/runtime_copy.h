/* The runtime that is built into this program, and its copies in the output. A copy is the few classes of
 * the built-in JAR under other names, without the packed parts that its probes do not use. */
#ifndef REWRITE_RUNTIME_COPY_H
#define REWRITE_RUNTIME_COPY_H

#include "rewrite/placement.h"

/* The standalone JAR. */
Span runtime_jar(void);

/* The class that probes call, in a copy in that package: com/sample/prfruntime$$1a2b3c4d$1. The hash is of
 * the copy's content, so two JARs that share a package hide no different copy from each other. */
Span runtime_copy_name(Span package, unsigned uses, Arena *arena);

/* The class that encloses a class of a copy, or a holder of gates. */
Span runtime_copy_encloser(Span name);

bool runtime_copy_is_present(const RuntimeHome *home, Span runtime_class);
bool runtime_copy_install(const RuntimeHome *home, Span runtime_class, Codec *codec, Error *error);
void runtime_copy_install_holder(const RuntimeHome *home, Span name, size_t gates, Span runtime_class,
                                 Codec *codec);

typedef struct {
    const char *old;
    Span text;
} Replacement;

/* Installs the classes of any built-in JAR, with `prefix` in place of their packages, and with those texts
 * replaced in their constants. */
bool runtime_copy_add(Archive *archive, Span prefix, Span jar_bytes, const Replacement *replacements,
                      size_t count, Codec *codec, Error *error);

#endif
