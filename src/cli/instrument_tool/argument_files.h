/* @FILE, for command lines that are too long for the system or a build tool. */
#ifndef CLI_INSTRUMENT_TOOL_ARGUMENT_FILES_H
#define CLI_INSTRUMENT_TOOL_ARGUMENT_FILES_H

#include "base/arena.h"
#include "base/error.h"

/* Replaces each @FILE by the words in it, which are written as for `java`: quoted if they hold spaces, with #
 * for comments. The value of --classpath is left for the function below. */
bool argument_files_expand(int *argc, char ***argv, Arena *arena, Error *error);

/* If `*path` is @FILE, replaces it by the class path in that file, in which a new line also separates
 * entries. */
bool argument_files_expand_path(const char **path, Arena *arena, Error *error);

#endif
