/* Classes outside the input: those of --classpath, of the manifests' Class-Path, and of the JDK. Nothing is
 * opened before the first class is asked for. */
#ifndef RESOLVE_CLASS_PATH_H
#define RESOLVE_CLASS_PATH_H

#include "archive/jimage.h"
#include "resolve/input.h"

typedef struct {
    const char *folder; /* or */
    Archive *archive;
} ClassPathEntry;

typedef struct {
    const char *path;     /* in Java's syntax, or NULL */
    const char *jdk_home; /* or NULL for the default */
    const Input *input;
    Findings *findings;

    Arena arena;
    Codec codec;
    Buffer storage;
    VEC(ClassPathEntry) entries;
    struct SeenFile *seen;
    bool is_open, jdk_is_open;
    Span image_bytes;
    Jimage image;
} ClassPath;

void class_path_finish(ClassPath *path);

/* `bytes` is empty if there is no such class, and lasts until the next call. The JDK is searched once it is
 * open. */
bool class_path_read(ClassPath *path, Span name, Span *bytes, Error *error);
/* Parses a class that must be there. `bytes` and `file` lie in `arena`. */
bool class_path_require(ClassPath *path, Span name, Span *bytes, ClassFile *file, Arena *arena, Error *error);
/* Having no JDK is no error, but a finding if it `is_needed`. */
bool class_path_open_jdk(ClassPath *path, bool is_needed, Error *error);

#endif
