/* The command line of prfinstrument. */
#ifndef CLI_INSTRUMENT_TOOL_SETTINGS_H
#define CLI_INSTRUMENT_TOOL_SETTINGS_H

#include "base/arena.h"
#include "resolve/layer_table.h"

typedef struct {
    const char *in, *out;
    const char *config, *class_path, *jdk;
    const char *summary, *runtime_jar, *jdk_patch;
    size_t limit, jobs;
    LayerSet layers;
    bool locks, list, init, constructors, strict, no_runtime, verbose, quiet;
    Arena arena;
} Settings;

/* False if the program is over, with `*status`. Call settings_finish either way. */
bool settings_parse(Settings *settings, int argc, char **argv, int *status);
void settings_finish(Settings *settings);

#endif
