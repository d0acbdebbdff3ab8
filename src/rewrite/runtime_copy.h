/* The runtime that is built into this program, and its copies in the output. */
#ifndef REWRITE_RUNTIME_COPY_H
#define REWRITE_RUNTIME_COPY_H

#include "rewrite/placement.h"

/* The standalone JAR. */
Span runtime_jar(void);

/* Makes the home's modules export the copy's package. Must precede every install, which moves entries. */
bool runtime_copy_declare(const RuntimeHome *home, Codec *codec, Error *error);
bool runtime_copy_is_present(const RuntimeHome *home);
bool runtime_copy_install(const RuntimeHome *home, Codec *codec, Error *error);

typedef struct {
    const char *old;
    Span text;
} Replacement;

/* Installs the classes of any built-in JAR, with those texts replaced in their constants. */
bool runtime_copy_add(const RuntimeHome *home, Span jar_bytes, const Replacement *replacements, size_t count,
                      Codec *codec, Error *error);

#endif
