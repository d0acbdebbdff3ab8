/* A command's options, declared as a table that both parses them and prints their help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/memory.h"

#include <stdbool.h>

typedef enum {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char * */
    OPTION_NUMBER,   /* size_t */
    OPTION_PERCENT,  /* double */
    OPTION_DURATION, /* uint64_t, in nanoseconds */
    OPTION_CHOICE,   /* int, the index among `choices` */
} OptionKind;

typedef struct {
    const char *name;
    char letter; /* or 0 */
    OptionKind kind;
    void *target;
    const char *value; /* what the help calls it */
    const char *help;
    const char *const *choices; /* ends with NULL */
} Option;

typedef struct {
    const char *usage; /* after the program's name */
    const char *about;
    const char *examples;
    size_t most_operands;
    VEC(Option) options;
    char **operands; /* after parsing */
    size_t operand_count;
} CommandLine;

void options_add(CommandLine *line, const Option *options, size_t count);
/* Parses and releases the table. False if the command is over: help was printed, or the usage is wrong. */
bool options_parse(CommandLine *line, int argc, char **argv, int *status);
/* The index of a word among `choices`, ignoring case; or -1. */
int options_find_choice(const char *const *choices, const char *word);

#endif
