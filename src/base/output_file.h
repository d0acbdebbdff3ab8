/* A file that appears whole or not at all. It is written beside its destination, without a name where the
 * system allows that, so that even a killed process leaves nothing behind. */
#ifndef BASE_OUTPUT_FILE_H
#define BASE_OUTPUT_FILE_H

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    FILE *stream; /* open for reading and writing */
    char *path;
    char *temporary; /* NULL while the file has no name */
} OutputFile;

/* A symbolic link is followed. An existing file keeps its mode; a new one gets `mode` less the umask. */
bool output_file_open(OutputFile *file, const char *path, mode_t mode, Error *error);
/* Puts the file in place. `durable` waits for the disk first, for a file that replaces its only source. */
bool output_file_commit(OutputFile *file, bool durable, Error *error);
/* Discards whatever was not committed. */
void output_file_finish(OutputFile *file);

#endif
