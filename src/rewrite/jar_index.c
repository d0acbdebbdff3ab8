#include "rewrite/jar_index.h"

#include "base/file.h"

#define INDEX_LIST "META-INF/INDEX.LIST"
#define QUARKUS_INDEX "quarkus/quarkus-application.dat"

/* A JAR lies at most three steps below the application's folder, as lib/main/a.jar does. */
static bool is_inside_quarkus_application(const char *path) {
    Arena arena = {0};
    const char *resolved = file_resolve(path, &arena);
    Span folder = span_of(resolved ? resolved : "");
    bool is_inside = false;
    for (int step = 0; step < 3 && folder.size && !is_inside; step++) {
        folder.size = span_find_last(folder, '/');
        is_inside = file_is_regular(arena_printf(&arena, "%.*s/" QUARKUS_INDEX, SPAN_ARG(folder)));
    }
    arena_finish(&arena);
    return is_inside;
}

bool jar_index_is_present(const Input *input) {
    VEC_EACH(Archive *, archive, &input->archives) {
        if (archive_find(*archive, span_of(INDEX_LIST))) {
            return true;
        }
    }
    VEC_EACH(const ArchiveEntry, entry, &input->root->entries) {
        if (span_ends_with(entry->name, QUARKUS_INDEX)) {
            return true;
        }
    }
    return is_inside_quarkus_application(input->root->place);
}

static bool is_added_at_root(const ArchiveEntry *entry) {
    return entry->state == ENTRY_ADDED && span_find(entry->name, '/') == entry->name.size;
}

/* An index names a JAR by a relative path, which may lead out of the input and back; so its name must do. */
static void append_added_classes(const Input *input, Span listed_jar, Buffer *out) {
    VEC_EACH(Archive *, archive, &input->archives) {
        if (span_equal(span_after_last(span_of((*archive)->place), '/'), span_after_last(listed_jar, '/'))) {
            VEC_EACH(const ArchiveEntry, entry, &(*archive)->entries) {
                if (is_added_at_root(entry)) {
                    buffer_printf(out, "%.*s\n", SPAN_ARG(entry->name));
                }
            }
        }
    }
}

static void update(const Input *input, Span index, Buffer *out) {
    while (index.size) {
        Span line = span_take_until(&index, '\n');
        buffer_printf(out, "%.*s\n", SPAN_ARG(line));
        line.size -= span_ends_with(line, "\r");
        if (span_ends_with(line, ".jar")) {
            append_added_classes(input, line, out);
        }
    }
}

bool jar_index_update(const Input *input, Codec *codec, Error *error) {
    Buffer storage = {0};
    Buffer updated = {0};
    bool is_read = true;
    for (size_t i = 0; is_read && i < input->archives.count; i++) {
        Archive *archive = input->archives.items[i];
        ArchiveEntry *entry = archive_find(archive, span_of(INDEX_LIST));
        Span index;
        if (entry && (is_read = archive_read(archive, entry, codec, &storage, &index, error))) {
            updated.size = 0;
            update(input, index, &updated);
            if (updated.size > index.size + strlen("\n")) {
                archive_replace(entry, codec, buffer_span(&updated));
            }
        }
    }
    buffer_finish(&storage);
    buffer_finish(&updated);
    return is_read;
}
