#include "archive/manifest.h"
#include "base/output_file.h"
#include "cli/instrument_tool/configuration.h"
#include "cli/instrument_tool/run.h"
#include "cli/message.h"
#include "rewrite/runtime_copy.h"

#include <jansson.h>

static bool read_input(Run *run, Error *error) {
    const Settings *settings = run->settings;
    InputRequest request = {
        .path = settings->in,
        .excluded = settings->out,
        .needs = plan_needs(&run->request),
        .will_rewrite = settings->out != NULL,
    };
    return input_read(&run->input, &request, &run->workers, &run->findings, error);
}

static bool make_plan(Run *run, Error *error) {
    return plan_make(&run->plan, &run->input, &run->request, &run->findings, error) &&
           (run->plan.targets || run->plan.points.count ||
            ERROR_SET(error, "no method of %s is selected%s", run->settings->in,
                      run->plan.excluded ? ": ! lines exclude all that the rules name" : ""));
}

static bool rewrite(Run *run, Error *error) {
    const Archive *root = run->input.root;
    Codec codec = {0};
    Buffer main_class = {0};
    bool read =
        root->kind != ARCHIVE_ZIP || manifest_read_attribute(root, "Main-Class", &codec, &main_class, error);
    run->is_executable = main_class.size > 0;
    buffer_finish(&main_class);
    codec_finish(&codec);
    run->needs_standalone_runtime = run->settings->no_runtime || root->kind == ARCHIVE_CLASS;
    RewriteRequest request = {.embeds_runtime = !run->needs_standalone_runtime,
                              .lists_classes = run->settings->verbose};
    return read &&
           rewrite_input(&run->result, &run->input, &run->plan, &request, &run->workers, &run->findings,
                         error) &&
           (run->result.traced_classes || ERROR_SET(error, "none of the selected methods could be traced"));
}

static bool passes_strict(const Run *run, Error *error) {
    size_t misses = run->settings->strict ? run_count_misses(run) : 0;
    return misses == 0 || ERROR_SET(error, "--strict does not allow the %zu problem%s above", misses,
                                    misses == 1 ? "" : "s");
}

static bool write_bytes(OutputFile *file, Span bytes, Error *error) {
    fwrite(bytes.data, 1, bytes.size, file->stream);
    return output_file_commit(file, false, error);
}

static bool write_runtime_jar(const char *path, Error *error) {
    OutputFile file = {0};
    bool written =
        !path || (output_file_open(&file, path, 0666, error) && write_bytes(&file, runtime_jar(), error));
    output_file_finish(&file);
    return written;
}

/* An empty error means that the reason has been printed. */
static bool perform(Run *run, Error *error) {
    const Settings *settings = run->settings;
    if (settings->jdk_patch) {
        return run_write_jdk_patch(run, error);
    }
    if (!settings->in) {
        return write_runtime_jar(settings->runtime_jar, error);
    }
    if (settings->init) {
        return read_input(run, error) && run_print_starter(run, error);
    }
    if (!configuration_load(&run->rules, settings->config, settings->jdk,
                            settings->layers || settings->locks)) {
        error->text[0] = '\0';
        return false;
    }
    bool done = read_input(run, error) && make_plan(run, error) && (settings->list || rewrite(run, error));
    run_report_findings(run);
    if (done && settings->list) {
        run_print_targets(run);
    }
    done = done && passes_strict(run, error) &&
           (settings->list || (write_runtime_jar(settings->runtime_jar, error) &&
                               archive_save(run->input.root, settings->out, error)));
    if (done && !settings->list) {
        run_report_stale_files(run);
        run_report_summary(run);
    }
    return done;
}

static bool write_summary(const Run *run, OutputFile *file, const char *failure, Error *error) {
    Buffer json = {0};
    run_append_summary_json(run, failure, &json);
    bool written = file->stream ? write_bytes(file, buffer_span(&json), error)
                                : fputs(buffer_string(&json), stdout) >= 0;
    buffer_finish(&json);
    return written || !file->path;
}

static int run_with(const Settings *settings) {
    Run run = {.settings = settings, .workers = {(unsigned)settings->jobs, message_progress}};
    layer_index_init(&run.layers, settings->layers);
    run.request = (PlanRequest){&run.rules,      settings->class_path, settings->jdk,  settings->constructors,
                                settings->limit, &run.layers,          settings->locks};
    Error error;
    /* Opened first: once OUT is written, nothing may fail. */
    OutputFile summary = {0};
    bool has_summary = settings->summary && (strcmp(settings->summary, "-") == 0 ||
                                             output_file_open(&summary, settings->summary, 0666, &error));
    bool done = (has_summary || !settings->summary) && perform(&run, &error);
    if (!done && error.text[0]) {
        message_error("%s", error.text);
    }
    const char *failure = done            ? NULL
                          : error.text[0] ? error.text
                                          : "the configuration file is missing or has no valid rule";
    if (has_summary && !write_summary(&run, &summary, failure, &error)) {
        message_error("%s", error.text);
        done = false;
    }
    output_file_finish(&summary);
    rewrite_result_finish(&run.result);
    plan_finish(&run.plan);
    input_finish(&run.input);
    findings_finish(&run.findings);
    layer_index_finish(&run.layers);
    rules_finish(&run.rules);
    return done ? STATUS_DONE : STATUS_FAILED;
}

int main(int argc, char **argv) {
    message_init("prfinstrument");
    json_set_alloc_funcs(memory_alloc, free);
    /* The same zone as no TZ; but without one, the C library checks this file for every entry's time. */
    setenv("TZ", ":/etc/localtime", 0);
    Settings settings;
    int status = STATUS_DONE;
    if (settings_parse(&settings, argc, argv, &status)) {
        status = run_with(&settings);
    }
    settings_finish(&settings);
    return message_finish(status);
}
