#include "cli/instrument_tool/settings.h"

#include "base/file.h"
#include "base/workers.h"
#include "cli/instrument_tool/argument_files.h"
#include "cli/instrument_tool/outputs.h"
#include "cli/message.h"
#include "cli/options.h"
#include "resolve/jdk.h"

#include <stdio.h>

enum { MOST_JOBS = 256 };

/* Fills `names` with what --layers takes, but for "all". */
static void list_layers(const char **names) {
    for (Layer layer = 0; layer < layer_count; layer++) {
        if (!layer_table[layer].is_implied) {
            *names++ = layer_table[layer].name;
        }
    }
    *names = NULL;
}

static int refuse_layer(Span name, const char *const *layer_names) {
    Buffer known = {0};
    for (; *layer_names; layer_names++) {
        buffer_printf(&known, "%s, ", *layer_names);
    }
    int status =
        message_usage("'%.*s' is no layer; --layers takes %sor all", SPAN_ARG(name), buffer_string(&known));
    buffer_finish(&known);
    return status;
}

static bool read_command_line(Settings *settings, int argc, char **argv, bool *version, int *status) {
    const char *layers = NULL;
    const char *layer_names[MOST_LAYERS + 1];
    list_layers(layer_names);
    const Option options[] = {
        {"config", 'c', OPTION_TEXT, &settings->config, "FILE", "the rules (default ./userprf.cfg)", NULL},
        {"layers", 0, OPTION_TEXT, &layers, "LIST", "built-in trace points, with commas between; or all",
         layer_names},
        {"locks", 0, OPTION_FLAG, &settings->locks, NULL, "profile locks and monitors", NULL},
        {"jdk-patch", 0, OPTION_TEXT, &settings->jdk_patch, "JAR",
         "only write a patch for the JDK's own locks", NULL},
        {"classpath", 0, OPTION_TEXT, &settings->class_path, "PATH",
         "libraries to read supertypes from; or @FILE", NULL},
        {"jdk", 0, OPTION_TEXT, &settings->jdk, "HOME", "the JDK to read them from (default JAVA_HOME)",
         NULL},
        {"constructors", 0, OPTION_FLAG, &settings->constructors, NULL,
         "class and package rules cover constructors too", NULL},
        {"strict", 0, OPTION_FLAG, &settings->strict, NULL,
         "fail on a bad or idle rule or an untraced target", NULL},
        {"limit", 0, OPTION_NUMBER, &settings->limit, "N", "trace at most N methods", NULL},
        {"list", 0, OPTION_FLAG, &settings->list, NULL, "only print the methods that the rules select", NULL},
        {"init", 0, OPTION_FLAG, &settings->init, NULL, "only print a starter userprf.cfg for IN", NULL},
        {"no-runtime", 0, OPTION_FLAG, &settings->no_runtime, NULL, "leave the runtime out of OUT", NULL},
        {"runtime-jar", 0, OPTION_TEXT, &settings->runtime_jar, "FILE",
         "write the standalone runtime to FILE", NULL},
        {"summary", 0, OPTION_TEXT, &settings->summary, "FILE",
         "write the outcome as JSON; - is standard output", NULL},
        {"jobs", 'j', OPTION_NUMBER, &settings->jobs, "N", "threads to use (default: all cores)", NULL},
        {"quiet", 'q', OPTION_FLAG, &settings->quiet, NULL, "print only warnings and errors", NULL},
        {"verbose", 'v', OPTION_FLAG, &settings->verbose, NULL, "name every class and every remark", NULL},
        {"version", 0, OPTION_FLAG, version, NULL, "print the version", NULL},
    };
    CommandLine line = {
        .usage = "IN OUT [OPTION]... [@FILE]",
        .about = "Adds trace probes to a JAR, WAR, EAR, class file or folder. IN may be OUT.",
        .examples = "  prfinstrument --init app.jar > userprf.cfg\n"
                    "  prfinstrument --list app.jar --classpath 'lib/*'\n"
                    "  prfinstrument app.jar traced.jar && java -jar traced.jar && prftrace report\n",
        .most_operands = 2,
    };
    options_add(&line, options, COUNT_OF(options));
    if (!options_parse(&line, argc, argv, status)) {
        return false;
    }
    Span unknown;
    if (layers && !layer_set_parse(span_of(layers), &settings->layers, &unknown)) {
        *status = refuse_layer(unknown, layer_names);
        return false;
    }
    settings->in = line.operand_count > 0 ? line.operands[0] : NULL;
    settings->out = line.operand_count > 1 ? line.operands[1] : NULL;
    return true;
}

static bool looks_like_archive(const char *path) {
    Span name = span_of(path);
    return span_ends_with(name, ".jar") || span_ends_with(name, ".war") || span_ends_with(name, ".ear");
}

static const char *patch_usage_fault(const Settings *settings) {
    bool asks_for_more = settings->in || settings->config || settings->class_path || settings->summary ||
                         settings->runtime_jar || settings->layers || settings->list || settings->init ||
                         settings->constructors || settings->no_runtime || settings->limit != SIZE_MAX;
    return asks_for_more           ? "--jdk-patch is a command of its own, which takes only --jdk and --quiet"
           : !*settings->jdk_patch ? "the patch's name is an empty string"
                                   : NULL;
}

static const char *usage_fault(const Settings *settings) {
    if (settings->jdk_patch) {
        return patch_usage_fault(settings);
    }
    bool only_reads = settings->list || settings->init;
    if (settings->list && settings->init) {
        return "give --list or --init, not both";
    }
    if (!settings->in) {
        return settings->runtime_jar && !only_reads ? NULL
               : only_reads                         ? "IN is missing"
                                                    : "IN and OUT are missing";
    }
    if (only_reads == (settings->out != NULL)) {
        return only_reads ? "--list and --init write nothing, so they take no OUT" : "OUT is missing";
    }
    if (!*settings->in || (settings->out && !*settings->out)) {
        return "IN or OUT is an empty string";
    }
    if (strcmp(settings->in, "-") == 0 || (settings->out && strcmp(settings->out, "-") == 0)) {
        return "IN and OUT are files; standard input and output cannot stand for them";
    }
    if (only_reads && (settings->summary || settings->runtime_jar)) {
        return "--list and --init write nothing, so they take no --summary or --runtime-jar";
    }
    if (settings->out && file_is_folder(settings->in) && !file_is_folder(settings->out) &&
        (file_is_regular(settings->out) || looks_like_archive(settings->out))) {
        return "IN is a folder, so OUT must be a folder too";
    }
    return settings->jobs == 0 ? "--jobs takes at least 1" : NULL;
}

static bool check_paths(Settings *settings, Error *error) {
    if (settings->jdk && !jdk_class_library(settings->jdk, &settings->arena)) {
        return ERROR_SET(error, "%s is not a JDK: it has neither lib/modules nor jre/lib/rt.jar",
                         settings->jdk);
    }
    return outputs_check(settings, &settings->arena, error);
}

bool settings_parse(Settings *settings, int argc, char **argv, int *status) {
    *settings = (Settings){.limit = SIZE_MAX, .jobs = workers_available()};
    Error error;
    bool version = false;
    bool expanded = argument_files_expand(&argc, &argv, &settings->arena, &error);
    if (expanded && !read_command_line(settings, argc, argv, &version, status)) {
        return false;
    }
    if (version) {
        puts("prfinstrument " PRF_VERSION);
        *status = STATUS_DONE;
        return false;
    }
    if (expanded && usage_fault(settings)) {
        *status = message_usage("%s", usage_fault(settings));
        return false;
    }
    if (!expanded || !argument_files_expand_path(&settings->class_path, &settings->arena, &error) ||
        !check_paths(settings, &error)) {
        message_error("%s", error.text);
        *status = STATUS_FAILED;
        return false;
    }
    settings->jobs = settings->jobs < MOST_JOBS ? settings->jobs : MOST_JOBS;
    message_set_quiet(settings->quiet);
    return true;
}

void settings_finish(Settings *settings) {
    arena_finish(&settings->arena);
}
