/* The input as a whole: every archive in it, however deep, and a summary of every class. */
#ifndef RESOLVE_INPUT_H
#define RESOLVE_INPUT_H

#include "archive/archive.h"
#include "base/workers.h"
#include "resolve/class_info.h"
#include "resolve/findings.h"
#include "resolve/path_words.h"

typedef struct {
    Archive *archive;
    ArchiveEntry *entry;
    const ClassInfo *info; /* NULL if it cannot be read as a class */
    const char *fault;     /* why not */
    uint8_t *bytes;     /* all `entry->size` of them, kept for rewriting while they fit a budget; or NULL */
    bool is_off_limits; /* it is part of a runtime, or loads one */
} InputClass;

typedef struct {
    Archive *root;
    VEC(Archive *) archives; /* the root first */
    VEC(InputClass) classes;
    CalleeTable *callees;
    VEC(Arena) arenas;
    Buffer path_words; /* as they are stored; empty unless the request needs them */
} Input;

typedef struct {
    const char *path;
    const char *excluded; /* the output, which may lie inside an input folder; or NULL */
    ClassNeeds needs;
    bool will_rewrite;
} InputRequest;

/* Call input_finish whatever the result. */
bool input_read(Input *input, const InputRequest *request, const Workers *workers, Findings *findings,
                Error *error);
void input_finish(Input *input);

/* For a library in BOOT-INF/lib or WEB-INF/lib: its entry's name up to "lib". Otherwise empty. */
Span input_web_folder(const Archive *archive);

#endif
