#include "cli/options.h"

#include "base/duration.h"
#include "base/text.h"
#include "cli/message.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>

enum { FIRST_CODE = 256, HELP_COLUMN = 24, SCREEN_COLUMNS = 80 };

void options_add(CommandLine *line, const Option *options, size_t count) {
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(&line->options, options[i]);
    }
}

int options_find_choice(const char *const *choices, const char *word) {
    for (int i = 0; choices[i]; i++) {
        if (text_is_ignoring_case(span_of(word), choices[i])) {
            return i;
        }
    }
    return -1;
}

static void append_choices(Buffer *out, const char *const *choices) {
    for (size_t i = 0; choices[i]; i++) {
        buffer_printf(out, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
}

static void print_wrapped(Span text, int indent) {
    size_t room = (size_t)(SCREEN_COLUMNS - indent);
    while (text.size) {
        size_t end = text.size <= room ? text.size : span_find_last(span_slice(text, 0, room + 1), ' ');
        printf("%*s%.*s\n", indent, "", SPAN_ARG(span_slice(text, 0, end)));
        text = span_from(text, end < text.size ? end + 1 : end);
    }
}

static void print_help(const CommandLine *line) {
    printf("Usage: %s %s\n\n%s\n\nOptions:\n", message_program(), line->usage, line->about);
    Buffer text = {0};
    VEC_EACH(const Option, option, &line->options) {
        text.size = 0;
        buffer_printf(&text, "%c%c%c --%s %s", option->letter ? '-' : ' ',
                      option->letter ? option->letter : ' ', option->letter ? ',' : ' ', option->name,
                      option->value ? option->value : "");
        printf("  %-*s%s\n", HELP_COLUMN, buffer_string(&text), option->help);
        if (option->choices) {
            text.size = 0;
            append_choices(&text, option->choices);
            print_wrapped(buffer_span(&text), HELP_COLUMN + 4);
        }
    }
    printf("\nExamples:\n%s", line->examples);
    buffer_finish(&text);
}

static bool store(const Option *option, const char *text) {
    char *end = NULL;
    errno = 0;
    switch (option->kind) {
    case OPTION_FLAG:
        return *(bool *)option->target = true;
    case OPTION_TEXT:
        *(const char **)option->target = text;
        return true;
    case OPTION_NUMBER:
        *(size_t *)option->target = strtoul(text, &end, 10);
        return *text >= '0' && *text <= '9' && !*end && errno == 0;
    case OPTION_PERCENT:
        *(double *)option->target = strtod(text, &end);
        return end > text && (size_t)(end - text) == strspn(text, "0123456789.") &&
               (!*end || strcmp(end, "%") == 0);
    case OPTION_DURATION:
        return duration_parse(text, option->target);
    case OPTION_CHOICE:
        return (*(int *)option->target = options_find_choice(option->choices, text)) >= 0;
    }
    return false;
}

static int reject_value(const Option *option, const char *text) {
    Buffer expected = {0};
    if (option->choices) {
        append_choices(&expected, option->choices);
    } else {
        buffer_text(&expected, option->kind == OPTION_NUMBER ? "a whole number"
                               : option->kind == OPTION_PERCENT
                                   ? "a percentage, such as 5%"
                                   : "a time with its unit, such as 500us or 2ms");
    }
    int status = message_usage("--%s takes %s, not '%s'", option->name, buffer_string(&expected), text);
    buffer_finish(&expected);
    return status;
}

static const Option *find_option(const CommandLine *line, int code) {
    for (size_t i = 0; i < line->options.count; i++) {
        if (code == FIRST_CODE + (int)i || code == line->options.items[i].letter) {
            return &line->options.items[i];
        }
    }
    return NULL;
}

static bool read_options(CommandLine *line, int argc, char **argv, const char *letters,
                         const struct option *names, unsigned *times_given, int *status) {
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        const Option *option = find_option(line, code);
        if (code == 'h') {
            print_help(line);
            *status = STATUS_DONE;
        } else if (code == ':') {
            *status = message_usage("%s needs a value", argv[optind - 1]);
        } else if (!option && optopt && optopt < FIRST_CODE) {
            *status = message_usage("%s has no option -%c", argv[0], optopt);
        } else if (!option) {
            *status = message_usage("%s has no option %s", argv[0], argv[optind - 1]);
        } else if (option->kind == OPTION_TEXT && times_given[option - line->options.items]++) {
            *status =
                message_usage("--%s is given twice, and takes only one %s", option->name, option->value);
        } else if (!store(option, optarg ? optarg : "")) {
            *status = reject_value(option, optarg);
        } else {
            continue;
        }
        return false;
    }
    line->operands = argv + optind;
    line->operand_count = (size_t)(argc - optind);
    if (line->operand_count > line->most_operands) {
        *status = message_usage("unexpected '%s'; the usage is: %s %.*s", line->operands[line->most_operands],
                                message_program(), (int)strcspn(line->usage, "\n"), line->usage);
    }
    return line->operand_count <= line->most_operands;
}

bool options_parse(CommandLine *line, int argc, char **argv, int *status) {
    struct option *names = memory_zeroed(line->options.count + 2, sizeof *names);
    Buffer letters = {0};
    buffer_text(&letters, ":h");
    for (size_t i = 0; i < line->options.count; i++) {
        const Option *option = &line->options.items[i];
        bool valued = option->kind != OPTION_FLAG;
        names[i] = (struct option){option->name, valued ? required_argument : no_argument, NULL,
                                   FIRST_CODE + (int)i};
        if (option->letter) {
            buffer_printf(&letters, "%c%s", option->letter, valued ? ":" : "");
        }
    }
    names[line->options.count] = (struct option){"help", no_argument, NULL, 'h'};
    unsigned *times_given = memory_zeroed(line->options.count + 1, sizeof *times_given);
    bool go_on = read_options(line, argc, argv, buffer_string(&letters), names, times_given, status);
    free(times_given);
    buffer_finish(&letters);
    free(names);
    VEC_FINISH(&line->options);
    return go_on;
}
