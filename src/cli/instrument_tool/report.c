#include "cli/instrument_tool/configuration.h"
#include "cli/instrument_tool/run.h"
#include "cli/message.h"

#include <ctype.h>

enum { MOST_SHOWN = 10 };

static const struct {
    bool is_note;
    bool is_miss;
    const char *others; /* what to call those past the first few; NULL shows all */
} kinds[FINDING_KIND_COUNT] = {
    [FINDING_UNMATCHED_RULE] = {.is_miss = true},
    [FINDING_UNMATCHED_EXCLUSION] = {.is_miss = true, .others = "! lines match nothing"},
    [FINDING_OVERRULED] = {.others = "lines have no effect"},
    [FINDING_UNTRACED] = {.is_miss = true},
    [FINDING_HIDDEN_TARGET] = {.is_miss = true},
    [FINDING_UNREADABLE] = {.others = "entries were copied as they are"},
    [FINDING_OVER_LIMIT] = {.is_miss = true, .others = "methods are past the limit"},
    [FINDING_CLASS_PATH] = {.is_note = true, .others = "notes are about the class path"},
    [FINDING_MISSING_SUPERTYPE] = {.is_miss = true, .others = "supertypes were not found"},
    [FINDING_METHOD_REFERENCE] = {.is_note = true, .others = "method references were met"},
    [FINDING_TEMPLATE] = {.is_note = true, .others = "notes are about copied code"},
    [FINDING_UNTESTED_VERSION] = {.is_note = true},
};

size_t run_count_misses(const Run *run) {
    size_t count = run->rules.problems.count;
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        count += kinds[kind].is_miss ? run->findings.of_kind[kind].count : 0;
    }
    return count;
}

void run_report_findings(const Run *run) {
    VEC_EACH(const RewrittenClass, class, &run->result.classes) {
        configuration_log(true, "BCI process %s.<class=%s>",
                          class->has_failures ? "failed" : "finished successfully", class->name);
    }
    if (run->plan.over_limit) {
        configuration_log(true, "BCI count exceeded a limit.");
    }
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        void (*print)(const char *, ...) = kinds[kind].is_note ? message_note : message_warning;
        size_t count = run->findings.of_kind[kind].count;
        size_t shown =
            kinds[kind].others && !run->settings->verbose && count > MOST_SHOWN + 1 ? MOST_SHOWN : count;
        for (size_t i = 0; i < shown; i++) {
            print("%s", run->findings.of_kind[kind].items[i]);
        }
        if (shown < count) {
            print("%zu more %s; --verbose names them", count - shown, kinds[kind].others);
        }
    }
}

static void add_part(Buffer *list, size_t count, const char *one, const char *many) {
    if (count) {
        buffer_printf(list, "%s%zu %s", list->size ? ", " : "", count, count == 1 ? one : many);
    }
}

static void report_left_out(const Run *run) {
    const Findings *findings = &run->findings;
    Buffer list = {0};
    add_part(&list, run->result.untraced_methods, "method that cannot take probes",
             "methods that cannot take probes");
    add_part(&list, run->plan.over_limit, "method past --limit", "methods past --limit");
    add_part(&list,
             findings->of_kind[FINDING_HIDDEN_TARGET].count + findings->of_kind[FINDING_UNREADABLE].count,
             "unreadable entry", "unreadable entries");
    add_part(&list, run->rules.problems.count, "bad line", "bad lines");
    add_part(&list, findings->of_kind[FINDING_UNMATCHED_RULE].count, "rule that selects nothing",
             "rules that select nothing");
    add_part(&list, findings->of_kind[FINDING_UNMATCHED_EXCLUSION].count, "! line that matches nothing",
             "! lines that match nothing");
    if (list.size) {
        message_plain("Left out, as said above: %s.", buffer_string(&list));
    }
    buffer_finish(&list);
}

void run_append_shell_word(Buffer *out, const char *word) {
    bool is_plain = true;
    for (const char *at = word; *at; at++) {
        is_plain &= isalnum((unsigned char)*at) || (unsigned char)*at >= 0x80 || strchr("/._-+,=:@%", *at);
    }
    buffer_text(out, is_plain ? "" : "'");
    for (; *word; word++) {
        buffer_printf(out, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    buffer_text(out, is_plain ? "" : "'");
}

static void report_next_step(const Run *run) {
    const Settings *settings = run->settings;
    const char *view =
        settings->locks && !run->result.traced_methods && !settings->layers ? "locks" : "report";
    if (run->needs_standalone_runtime) {
        message_plain("Next: run your program with %s on its class path, then: prftrace %s",
                      settings->runtime_jar ? settings->runtime_jar : "prf-runtime.jar (see --runtime-jar)",
                      view);
    } else if (run->is_executable) {
        Buffer out = {0};
        run_append_shell_word(&out, settings->out);
        message_plain("Next: java -jar %s && prftrace %s", buffer_string(&out), view);
        buffer_finish(&out);
    } else {
        message_plain("Next: run your program with %s, then: prftrace %s", settings->out, view);
    }
}

void run_report_stale_files(const Run *run) {
    enum { MOST_NAMED = 20 };
    const Archive *root = run->input.root;
    size_t count = root->leftovers.count;
    size_t named = run->settings->verbose || count < MOST_NAMED ? count : MOST_NAMED;
    for (size_t i = 0; i < named; i++) {
        const Leftover *leftover = &root->leftovers.items[i];
        if (leftover->lost_input) {
            message_warning("%s came from %s, which is gone; delete it if it is outdated", leftover->path,
                            leftover->lost_input);
        } else {
            message_warning(
                "%s is no longer in the input, but stays because it was changed; delete it if it is outdated",
                leftover->path);
        }
    }
    if (named < count) {
        message_detail("... and %zu more such files, which --verbose names", count - named);
    }
    if (root->files_of_other_inputs) {
        message_note("%s also holds %zu file%s from another input", run->settings->out,
                     root->files_of_other_inputs, root->files_of_other_inputs == 1 ? "" : "s");
    }
    if (root->stale_files_removed) {
        message_plain("Removed %zu outdated file%s from %s.", root->stale_files_removed,
                      root->stale_files_removed == 1 ? "" : "s", run->settings->out);
    }
}

void run_report_summary(const Run *run) {
    const RewriteResult *result = &run->result;
    Buffer earlier = {0};
    if (result->already_traced_methods) {
        buffer_printf(&earlier, " (%zu already had probes)", result->already_traced_methods);
    }
    Buffer traced = {0};
    add_part(&traced, result->traced_methods, "method", "methods");
    add_part(&traced, result->points, "built-in point", "built-in points");
    message_plain("Traced %s in %zu class%s%s.", buffer_string(&traced), result->traced_classes,
                  result->traced_classes == 1 ? "" : "es", buffer_string(&earlier));
    buffer_finish(&traced);
    buffer_finish(&earlier);
    if (run->plan.excluded) {
        message_plain("Excluded %zu method%s by ! lines.", run->plan.excluded,
                      run->plan.excluded == 1 ? "" : "s");
    }
    report_left_out(run);
    report_next_step(run);
}
