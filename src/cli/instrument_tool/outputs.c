#include "cli/instrument_tool/outputs.h"

#include "archive/archive.h"
#include "base/file.h"
#include "resolve/probe.h"

#define PATCH_PACKAGE PROBE_RUNTIME_PACKAGE "/jdk"

typedef struct {
    const char *option, *path;
    bool (*is_own)(Span content);
} ExtraOutput;

/* Whether the content is a JAR with the entry `mark`, and with no file that `belongs` does not take. */
static bool is_jar_of(Span content, const char *mark, bool (*belongs)(Span name)) {
    Error ignored;
    Archive *jar = archive_open_bytes(content, "", &ignored);
    bool is_own = jar && archive_find(jar, span_of(mark));
    for (size_t i = 0; is_own && i < jar->entries.count; i++) {
        is_own = jar->entries.items[i].role == ENTRY_FOLDER || belongs(jar->entries.items[i].name);
    }
    archive_close(jar);
    return is_own;
}

static bool belongs_to_runtime(Span name) {
    return span_starts_with(name, "prfruntime/") || span_is(name, "META-INF/MANIFEST.MF");
}

static bool belongs_to_patch(Span name) {
    return span_starts_with(name, PATCH_PACKAGE "/") || span_starts_with(name, "java/") ||
           span_starts_with(name, "sun/");
}

static bool is_runtime_jar(Span content) {
    return is_jar_of(content, PROBE_STANDALONE_CLASS ".class", belongs_to_runtime);
}

static bool is_jdk_patch(Span content) {
    return is_jar_of(content, PATCH_PACKAGE "/JdkProbes.class", belongs_to_patch);
}

static bool is_summary(Span content) {
    return span_starts_with(content, "{\n  \"status\": ") &&
           span_contains(content, "\n  \"traced_methods\": ");
}

static bool check_content(const ExtraOutput *output, Error *error) {
    if (!file_is_regular(output->path)) {
        return true; /* Opening it says what is wrong, if anything is. */
    }
    Span content;
    bool may_replace =
        file_map(output->path, &content, error) &&
        (content.size == 0 || output->is_own(content) ||
         ERROR_SET(error, "cannot write %s: %s replaces only a file that it made; choose another name",
                   output->path, output->option));
    file_unmap(&content);
    return may_replace;
}

/* Also for files that do not exist yet. */
static bool is_same_place(const char *path, const char *other, Arena *arena) {
    const char *first = file_resolve(path, arena);
    const char *second = file_resolve(other, arena);
    return file_is_same(path, other) || (first && second && strcmp(first, second) == 0);
}

static bool check_apart(const char *path, const char *other, const char *role, Arena *arena, Error *error) {
    return !path || !other || !is_same_place(path, other, arena) ||
           ERROR_SET(error, "cannot write %s: it is also %s", path, role);
}

/* Where a file of the folder IN would come from, to be written to `path`; or NULL. */
static const char *source_in_folder(const Settings *settings, const char *path, Arena *arena) {
    const char *out = settings->out && !file_is_same(settings->in, settings->out)
                          ? file_resolve(settings->out, arena)
                          : NULL;
    const char *file = file_resolve(path, arena);
    bool is_inside = out && file && span_starts_with(span_of(file), out) && file[strlen(out)] == '/';
    return is_inside ? arena_printf(arena, "%s%s", settings->in, file + strlen(out)) : NULL;
}

static bool check_extra(const Settings *settings, const ExtraOutput *output, const char *config, Arena *arena,
                        Error *error) {
    const char *source = source_in_folder(settings, output->path, arena);
    if (source && file_is_regular(source)) {
        return ERROR_SET(error, "cannot write %s: it is also the copy of %s", output->path, source);
    }
    return check_apart(output->path, config, "the configuration file", arena, error) &&
           check_apart(output->path, settings->in, "IN", arena, error) &&
           check_apart(output->path, settings->out, "OUT", arena, error) && check_content(output, error);
}

bool outputs_check(const Settings *settings, Arena *arena, Error *error) {
    const char *config = settings->config ? settings->config : "userprf.cfg";
    const char *summary = settings->summary && strcmp(settings->summary, "-") != 0 ? settings->summary : NULL;
    const ExtraOutput extras[] = {{"--summary", summary, is_summary},
                                  {"--runtime-jar", settings->runtime_jar, is_runtime_jar},
                                  {"--jdk-patch", settings->jdk_patch, is_jdk_patch}};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (extras[i].path && !check_extra(settings, &extras[i], config, arena, error)) {
            return false;
        }
    }
    return check_apart(summary, settings->runtime_jar, "the runtime JAR", arena, error) &&
           check_apart(settings->out, config, "the configuration file", arena, error);
}
