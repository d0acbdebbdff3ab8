#include "resolve/input.h"

#include "resolve/probe.h"

#include <stdatomic.h>

/* Keeping inflated classes saves inflating them again, but memory must not follow the input's size. */
enum { KEPT_BYTES_BUDGET = 32 << 20 };

typedef struct {
    Codec codec;
    Buffer storage;
    Arena scratch;
    PathWords words;
} Reader;

typedef struct {
    Input *input;
    const InputRequest *request;
    Reader *readers;
    atomic_size_t kept_bytes;
} Survey;

static Span web_folder(Span entry_name) {
    Span folder = span_slice(entry_name, 0, span_find_last(entry_name, '/'));
    size_t last = span_find_last(folder, '/') + 1;
    if (last > folder.size || folder.size == entry_name.size) {
        return (Span){0};
    }
    Span parent = span_slice(folder, 0, last);
    bool is_library =
        span_is(span_from(folder, last), "lib") || span_is(span_from(folder, last), "lib-provided");
    return is_library && (span_ends_with(parent, "BOOT-INF/") || span_ends_with(parent, "WEB-INF/"))
               ? parent
               : (Span){0};
}

Span input_web_folder(const Archive *archive) {
    return web_folder(archive->name_in_parent);
}

/* Any other nested archive is a resource, and a broken one may be there on purpose. */
static bool is_on_class_path(const Archive *archive, const ArchiveEntry *entry) {
    return archive->kind == ARCHIVE_FOLDER || web_folder(entry->name).size ||
           span_ends_with(span_of(archive->place), ".ear");
}

static bool collect(Input *input, Archive *archive, Codec *codec, Findings *findings, Error *error) {
    VEC_PUSH(&input->archives, archive);
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        if (entry->role == ENTRY_CLASS && !entry->is_shadowed) {
            VEC_PUSH(&input->classes, (InputClass){.archive = archive, .entry = entry});
        }
    }
    /* Afterwards, so that an application's own classes come before its libraries', as they do when it runs.
     */
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        if (entry->role != ENTRY_ARCHIVE || entry->is_shadowed) {
            continue;
        }
        NestedStatus status = archive_open_nested(archive, entry, codec, error);
        if (status == NESTED_FAILED || (status == NESTED_DAMAGED && is_on_class_path(archive, entry)) ||
            (status == NESTED_OPENED && !collect(input, entry->nested, codec, findings, error))) {
            return false;
        }
        if (status != NESTED_OPENED) {
            findings_add(findings, FINDING_UNREADABLE, "%s; copied as it is", error->text);
        }
    }
    return true;
}

/* Spring Boot's launcher loads the application and its runtime, so it stays out of the trace. */
static bool is_boot_launcher(const InputClass *class) {
    return !class->archive->parent &&
           span_starts_with(class->entry->name, "org/springframework/boot/loader/") &&
           (archive_find(class->archive, span_of("BOOT-INF/")) ||
            archive_find(class->archive, span_of("WEB-INF/")));
}

static bool collects_words(const InputRequest *request) {
    return request->will_rewrite && request->needs.path_words;
}

static bool summarize(void *context, size_t item, unsigned worker, Error *error) {
    Survey *survey = context;
    Reader *reader = &survey->readers[worker];
    Arena *arena = &survey->input->arenas.items[worker];
    InputClass *class = &survey->input->classes.items[item];
    size_t size = (size_t) class->entry->size;
    bool keeps = survey->request->will_rewrite && class->entry->is_deflated && size <= KEPT_BYTES_BUDGET &&
                 atomic_load(&survey->kept_bytes) < KEPT_BYTES_BUDGET;
    Span bytes;
    if (!archive_read(class->archive, class->entry, &reader->codec, &reader->storage, &bytes, error)) {
        return false;
    }
    if (keeps) {
        atomic_fetch_add(&survey->kept_bytes, size);
        class->bytes = memcpy(arena_alloc(arena, size, 1), bytes.data, size);
    }
    arena_reset(&reader->scratch);
    ClassFile file;
    if (!class_file_read(&file, bytes, &reader->scratch, error)) {
        class->fault = arena_string(arena, span_of(error->text));
        return class->archive->kind != ARCHIVE_CLASS || archive_error_at(class->archive, class->entry, error);
    }
    class->info = class_info_create(&file, &survey->request->needs, survey->input->callees, arena);
    class->is_off_limits = probe_is_runtime_class(class->info->name) || is_boot_launcher(class);
    /* A class with probes gave its words to the list of an earlier run, and has our own strings by now. */
    if (collects_words(survey->request) && !class->is_off_limits && !class->info->marker) {
        path_words_add_class(&reader->words, &file);
    }
    return true;
}

static void gather_words(Input *input, Reader *readers, unsigned count) {
    PathWords *all = &readers[0].words;
    for (unsigned i = 1; i < count; i++) {
        path_words_add_all(all, &readers[i].words);
    }
    VEC_EACH(Archive *, archive, &input->archives) {
        path_words_add_resources(all, *archive, &readers[0].codec);
    }
    path_words_write(all, &input->path_words);
}

bool input_read(Input *input, const InputRequest *request, const Workers *workers, Findings *findings,
                Error *error) {
    *input = (Input){.root = archive_open(request->path, request->excluded, error),
                     .callees = callee_table_create()};
    Survey survey = {
        .input = input, .request = request, .readers = memory_zeroed(workers->count, sizeof(Reader))};
    for (unsigned i = 0; i < workers->count; i++) {
        VEC_PUSH(&input->arenas, (Arena){0});
    }
    bool read = input->root && collect(input, input->root, &survey.readers[0].codec, findings, error) &&
                workers_run(workers, "Reading class", input->classes.count, summarize, &survey, error);
    if (read && collects_words(request)) {
        gather_words(input, survey.readers, workers->count);
    }
    for (unsigned i = 0; i < workers->count; i++) {
        codec_finish(&survey.readers[i].codec);
        buffer_finish(&survey.readers[i].storage);
        arena_finish(&survey.readers[i].scratch);
        path_words_finish(&survey.readers[i].words);
    }
    free(survey.readers);
    return read;
}

void input_finish(Input *input) {
    VEC_EACH(Arena, arena, &input->arenas) {
        arena_finish(arena);
    }
    callee_table_destroy(input->callees);
    input->callees = NULL;
    buffer_finish(&input->path_words);
    VEC_FINISH(&input->arenas);
    VEC_FINISH(&input->classes);
    VEC_FINISH(&input->archives);
    archive_close(input->root);
    input->root = NULL;
}
