#include "cli/trace_tool/source.h"

#include "base/file.h"
#include "cli/message.h"
#include "report/units.h"
#include "report/wall_time.h"
#include "trace/paths.h"

#include <inttypes.h>

void run_choice_add_options(RunChoice *choice, CommandLine *line) {
    const Option options[] = {
        {"all", 0, OPTION_FLAG, &choice->all, NULL, "all runs in DIR, not only the newest", NULL},
        {"process", 0, OPTION_NUMBER, &choice->process, "PID", "only the runs of this process", NULL},
    };
    options_add(line, options, COUNT_OF(options));
}

bool run_choice_list(const RunChoice *choice, const char *path, TraceFolder *folder) {
    Error error;
    if (!trace_folder_list(folder, path, &error)) {
        message_error("%s", error.text);
        return false;
    }
    size_t kept = 0;
    VEC_EACH(const FoundRun, run, &folder->runs) {
        if ((!choice->process || run->process_id == choice->process) && (choice->all || !run->is_denied)) {
            kept = choice->all ? kept + 1 : 1;
            folder->runs.items[kept - 1] = *run;
        }
    }
    folder->runs.count = kept;
    if (kept == 0) {
        message_error("there is no run of process %zu in %s", choice->process, path);
    }
    return kept > 0;
}

void selection_add_options(Selection *selection, CommandLine *line) {
    const Option options[] = {
        {"method", 'm', OPTION_TEXT, &selection->method, "NAME",
         "only these: run, A.run(int), A, 'com.sample.*'", NULL},
        {"id", 0, OPTION_TEXT, &selection->id, "ID", "only the methods with this ID; * is a wildcard", NULL},
        {"thread", 0, OPTION_TEXT, &selection->thread, "NAME",
         "only this thread, by name or number, or 'http-*'", NULL},
        {"from", 0, OPTION_TEXT, &selection->from, "TIME", "from 2.5s in, 09:45:10 or '2026-01-31 09:45'",
         NULL},
        {"to", 0, OPTION_TEXT, &selection->to, "TIME", "up to that time", NULL},
        {"no-samples", 0, OPTION_FLAG, &selection->no_samples, NULL, "leave out what stack samples tell",
         NULL},
        {"walltime", 0, OPTION_TEXT, &selection->wall_time, "FILE",
         "methods to charge wall time, in YourKit's format", NULL},
    };
    if (!selection->takes_only_runs) {
        options_add(line, options,
                    COUNT_OF(options) - (selection->takes_wall_time ? 0
                                         : selection->takes_samples ? 1
                                                                    : 2));
    }
    run_choice_add_options(&selection->runs, line);
}

void selection_describe(const Selection *selection, Buffer *out) {
    const char *const given[][2] = {{"method", selection->method},
                                    {"id", selection->id},
                                    {"thread", selection->thread},
                                    {"from", selection->from},
                                    {"to", selection->to}};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        if (given[i][1]) {
            buffer_printf(out, "%s--%s %s", out->size ? " " : "", given[i][0], given[i][1]);
        }
    }
}

static bool load_runs(Trace *trace, const TraceFolder *folder) {
    VEC_EACH(const FoundRun, found, &folder->runs) {
        Error error;
        if (trace_add_run(trace, found->path, &error)) {
            const Run *run = trace->runs.items[trace->runs.count - 1];
            bool has_length = run->end > run->start; /* Only events tell it, and totals need none. */
            message_plain("Run %.*s: %s, pid %" PRIu64 ", %s%s%s%s",
                          SPAN_ARG(file_folder_of(span_of(run->path))), run->program, run->process_id,
                          units_moment(run->start).text, has_length ? ", " : "",
                          has_length ? units_duration(run->end - run->start).text : "",
                          run->live ? " and still running" : "");
        } else if (folder->runs.count > 1) {
            message_warning("skipped a run: %s", error.text);
        } else {
            message_error("%s", error.text);
            return false;
        }
    }
    if (trace->runs.count == 0) {
        message_error("none of the runs can be read");
    }
    return trace->runs.count > 0;
}

static bool parse_moment(const View *view, const char *option, const char *text, uint64_t *time) {
    if (text && !units_parse_moment(text, view_start(view), view_end(view), time)) {
        message_usage(
            "--%s takes a time since the start (2.5s), a time of day (09:45:10.5) or a date with a time "
            "('2026-01-31 09:45'), not '%s'",
            option, text);
        return false;
    }
    return true;
}

static bool apply_wall_time(View *view, const char *given) {
    const char *home = getenv("HOME");
    const char *path = given  ? given
                       : home ? arena_printf(&view->arena, "%s/.yjp/config/.walltime", home)
                              : "";
    if (!given && !(view->has_cpu && file_is_regular(path))) {
        if (view->has_cpu) {
            wall_time_apply_default(view);
        }
        return true;
    }
    if (!view->has_cpu) {
        message_error("--walltime needs CPU times or samples: run the program with -Dprf.cpu=true, or use "
                      "'prftrace set cpu=true'");
        return false;
    }
    WallTime list;
    Error error;
    bool read = wall_time_read(&list, path, &error);
    if (read) {
        view_note(
            view,
            "CHARGED is wall time for what %s lists; for the others, CPU time plus the waiting in those",
            path);
        wall_time_apply(view, &list);
    } else {
        message_error("%s", error.text);
    }
    wall_time_finish(&list);
    return read;
}

int source_open(Source *source, const char *path, const Selection *selection) {
    *source = (Source){0};
    trace_init(&source->trace);
    TraceFolder folder;
    bool loaded = run_choice_list(&selection->runs, path, &folder) && load_runs(&source->trace, &folder);
    source->runs_skipped = folder.runs.count - source->trace.runs.count;
    trace_folder_finish(&folder);
    if (!loaded) {
        return STATUS_FAILED;
    }
    paths_settle(&source->trace);
    View *view = &source->view;
    view_init(view, &source->trace, !selection->no_samples);
    if (source->runs_skipped) {
        view_warn(view, "%s of %s runs cannot be read, and are left out",
                  units_count(source->runs_skipped).text,
                  units_count(source->runs_skipped + source->trace.runs.count).text);
    }
    view->thread = selection->thread;
    if (!parse_moment(view, "from", selection->from, &view->from) ||
        !parse_moment(view, "to", selection->to, &view->to)) {
        return STATUS_USAGE;
    }
    if (selection->to && view->to < view->from) {
        return message_usage("--to %s is before --from %s", selection->to, selection->from);
    }
    if ((selection->method || selection->id) && !view_select(view, selection->method, selection->id)) {
        message_error("no method that was called matches%s%s%s%s; 'prftrace report' lists them",
                      selection->method ? " --method " : "", selection->method ? selection->method : "",
                      selection->id ? " --id " : "", selection->id ? selection->id : "");
        return STATUS_FAILED;
    }
    return !selection->takes_wall_time || apply_wall_time(view, selection->wall_time) ? STATUS_DONE
                                                                                      : STATUS_FAILED;
}

void source_print_notes(const Source *source) {
    VEC_EACH(const Note, note, &source->view.notes) {
        (note->warning ? message_warning : message_note)("%s", note->text);
    }
}

bool source_check_complete(const Source *source) {
    const EventFiles *files = source->trace.event_files; /* NULL if the source was never opened */
    const char *failure = files ? files->failure.text : "";
    if (*failure || source->runs_skipped) {
        message_error("the result is incomplete: %s", *failure ? failure : "not every run was read");
        return false;
    }
    return true;
}

void source_close(Source *source) {
    view_finish(&source->view);
    trace_finish(&source->trace);
}
