#include "archive/backend.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/output_file.h"
#include "base/text.h"

#include <assert.h>
#include <sys/stat.h>

typedef struct EntryName {
    size_t index;
    UT_hash_handle hh;
} EntryName;

static EntryRole role_of(Span name) {
    static const char *const archive_suffixes[] = {".jar", ".war", ".ear", ".rar"};
    if (span_ends_with(name, "/")) {
        return ENTRY_FOLDER;
    }
    if (span_ends_with(name, ".class")) {
        return ENTRY_CLASS;
    }
    for (size_t i = 0; name.size > 4 && i < COUNT_OF(archive_suffixes); i++) {
        if (text_is_ignoring_case(span_from(name, name.size - 4), archive_suffixes[i])) {
            return ENTRY_ARCHIVE;
        }
    }
    return ENTRY_OTHER;
}

ArchiveEntry *archive_append_entry(Archive *archive, Span name) {
    unsigned hash = 0;
    HASH_VALUE(name.data, name.size, hash);
    EntryName *known = NULL;
    HASH_FIND_BYHASHVALUE(hh, archive->names, name.data, name.size, hash, known);
    if (known) {
        assert(archive->entries.items); /* a name comes with its entry */
        archive->entries.items[known->index].is_shadowed = true;
    } else {
        known = ARENA_NEW(&archive->arena, EntryName, 1);
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, archive->names, name.data, name.size, hash, known);
    }
    known->index = archive->entries.count;
    VEC_PUSH(&archive->entries, (ArchiveEntry){.name = name, .role = role_of(name)});
    return &archive->entries.items[known->index];
}

ArchiveEntry *archive_find(const Archive *archive, Span name) {
    EntryName *known = NULL;
    HASH_FIND(hh, archive->names, name.data, name.size, known);
    return known ? &archive->entries.items[known->index] : NULL;
}

static Archive *create(ArchiveKind kind, Span place) {
    Archive *archive = memory_zeroed(1, sizeof *archive);
    archive->kind = kind;
    archive->place = arena_string(&archive->arena, place);
    return archive;
}

static void drop_replacement(const ArchiveEntry *entry) {
    if (!entry->borrows_replacement) {
        free(entry->replacement);
    }
}

void archive_close(Archive *archive) {
    if (!archive) {
        return;
    }
    zip_file_close(archive);
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        archive_close(entry->nested);
        drop_replacement(entry);
    }
    HASH_CLEAR(hh, archive->names);
    VEC_FINISH(&archive->entries);
    if (archive->is_mapped) {
        file_unmap(&archive->bytes);
    }
    buffer_finish(&archive->inflated);
    arena_finish(&archive->arena);
    free(archive);
}

static Archive *keep_if(bool opened, Archive *archive) {
    if (!opened) {
        archive_close(archive);
    }
    return opened ? archive : NULL;
}

static bool is_inside_zip(const Archive *archive) {
    return archive->parent && archive->parent->kind == ARCHIVE_ZIP;
}

/* Sizes are declared up front and inflating never exceeds them, so a bomb is refused before it is read. */
static bool check_expansion(Archive *archive, Error *error) {
    Archive *outermost = archive;
    while (is_inside_zip(outermost)) {
        outermost = outermost->parent;
    }
    if (outermost == archive) {
        archive->expansion_left = (uint64_t)archive->bytes.size * ARCHIVE_EXPANSION_LIMIT +
                                  ((uint64_t)ARCHIVE_EXPANSION_ALLOWANCE_MIB << 20);
    }
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        uint64_t size = entry->role == ENTRY_CLASS || entry->role == ENTRY_ARCHIVE ? entry->size : 0;
        if (size > outermost->expansion_left) {
            return ERROR_SET(
                error, "%s: its classes and archives expand past the limit of %d times its size plus %d MiB",
                outermost->place, ARCHIVE_EXPANSION_LIMIT, ARCHIVE_EXPANSION_ALLOWANCE_MIB);
        }
        outermost->expansion_left -= size;
    }
    return true;
}

static bool open_zip(Archive *archive, Error *error) {
    return zip_file_open(archive, error) || ERROR_AT(error, "%s", archive->place);
}

static bool map(Archive *archive, Error *error) {
    archive->is_mapped = true;
    return file_map(archive->place, &archive->bytes, error);
}

static bool open_file(Archive *archive, Error *error) {
    if (!map(archive, error)) {
        return false;
    }
    if (!span_starts_with(archive->bytes, "\xca\xfe\xba\xbe")) {
        return open_zip(archive, error) && check_expansion(archive, error);
    }
    archive->kind = ARCHIVE_CLASS;
    ArchiveEntry *entry = archive_append_entry(archive, span_of(archive->place));
    entry->role = ENTRY_CLASS;
    entry->size = archive->bytes.size;
    return true;
}

Archive *archive_open(const char *path, const char *excluded, Error *error) {
    Span place = span_of(path);
    bool is_folder = file_is_folder(path);
    while (is_folder && place.size > 1 && span_ends_with(place, "/")) {
        place.size--;
    }
    Archive *archive = create(is_folder ? ARCHIVE_FOLDER : ARCHIVE_ZIP, place);
    return keep_if(is_folder ? folder_scan(archive, excluded, error) : open_file(archive, error), archive);
}

Archive *archive_open_bytes(Span bytes, const char *place, Error *error) {
    Archive *archive = create(ARCHIVE_ZIP, span_of(place));
    archive->bytes = bytes;
    return keep_if(open_zip(archive, error) && check_expansion(archive, error), archive);
}

static NestedStatus open_nested(Archive *nested, const ArchiveEntry *entry, Codec *codec, Error *error) {
    size_t depth = 0;
    for (const Archive *inner = nested; is_inside_zip(inner); inner = inner->parent) {
        depth++;
    }
    if (depth > ARCHIVE_DEPTH_LIMIT) {
        error_format(error, "%s: archives are nested deeper than the limit of %d", nested->place,
                     ARCHIVE_DEPTH_LIMIT);
        return NESTED_FAILED;
    }
    if (depth ? !archive_read(nested->parent, entry, codec, &nested->inflated, &nested->bytes, error)
              : !map(nested, error)) {
        return NESTED_FAILED;
    }
    if (!open_zip(nested, error)) {
        return span_starts_with(nested->bytes, "PK") ? NESTED_DAMAGED : NESTED_NOT_AN_ARCHIVE;
    }
    return check_expansion(nested, error) ? NESTED_OPENED : NESTED_FAILED;
}

NestedStatus archive_open_nested(Archive *archive, ArchiveEntry *entry, Codec *codec, Error *error) {
    Buffer place = {0};
    archive_append_place(archive, entry, &place);
    Archive *nested = create(ARCHIVE_ZIP, buffer_span(&place));
    buffer_finish(&place);
    nested->parent = archive;
    nested->name_in_parent = entry->name;
    NestedStatus status = open_nested(nested, entry, codec, error);
    entry->nested = keep_if(status == NESTED_OPENED, nested);
    return status;
}

void archive_append_place(const Archive *archive, const ArchiveEntry *entry, Buffer *out) {
    if (archive->kind != ARCHIVE_CLASS) {
        buffer_printf(out, "%s%s/", archive->place, archive->kind == ARCHIVE_ZIP ? "!" : "");
    }
    buffer_append(out, entry->name);
}

bool archive_error_at(const Archive *archive, const ArchiveEntry *entry, Error *error) {
    Buffer place = {0};
    archive_append_place(archive, entry, &place);
    error_format_place(error, "%s", buffer_string(&place));
    buffer_finish(&place);
    return false;
}

static bool read_loose_file(const Archive *archive, const ArchiveEntry *entry, Buffer *storage, Span *content,
                            Error *error) {
    Buffer path = {0};
    archive_append_place(archive, entry, &path);
    storage->size = 0;
    bool read = file_read(buffer_string(&path), (size_t)ARCHIVE_ENTRY_LIMIT_MIB << 20, storage, error);
    buffer_finish(&path);
    *content = buffer_span(storage);
    return read;
}

bool archive_read(const Archive *archive, const ArchiveEntry *entry, Codec *codec, Buffer *storage,
                  Span *content, Error *error) {
    bool is_archive = entry->role == ENTRY_ARCHIVE;
    int limit = is_archive ? ARCHIVE_NESTED_LIMIT_MIB : ARCHIVE_ENTRY_LIMIT_MIB;
    if (entry->size > (uint64_t)limit << 20 && (entry->is_deflated || !is_archive)) {
        error_format(error, "it is larger than the limit of %d MiB", limit);
        return archive_error_at(archive, entry, error);
    }
    if (archive->kind == ARCHIVE_FOLDER) {
        return read_loose_file(archive, entry, storage, content, error);
    }
    *content = archive->bytes;
    return archive->kind == ARCHIVE_CLASS || zip_file_read(archive, entry, codec, storage, content, error) ||
           archive_error_at(archive, entry, error);
}

void archive_replace_within(ArchiveEntry *entry, Codec *codec, Span content, uint8_t *room,
                            size_t room_size) {
    Span stored = entry->is_deflated ? codec_deflate(codec, content) : content;
    drop_replacement(entry);
    entry->borrows_replacement = stored.size < room_size;
    entry->replacement = entry->borrows_replacement ? room : memory_alloc(stored.size + 1);
    if (stored.size) {
        memcpy(entry->replacement, stored.data, stored.size);
    }
    entry->stored_size = stored.size;
    entry->size = content.size;
    entry->crc = codec_crc(content);
    entry->state = entry->state == ENTRY_ADDED ? ENTRY_ADDED : ENTRY_REPLACED;
}

void archive_replace(ArchiveEntry *entry, Codec *codec, Span content) {
    archive_replace_within(entry, codec, content, NULL, 0);
}

static ArchiveEntry *find_or_append(Archive *archive, Span name) {
    ArchiveEntry *entry = archive_find(archive, name);
    if (!entry) {
        entry = archive_append_entry(archive, arena_copy(&archive->arena, name));
        entry->state = ENTRY_ADDED;
        entry->is_deflated = archive->kind == ARCHIVE_ZIP && entry->role != ENTRY_FOLDER;
    }
    return entry;
}

void archive_add_folders(Archive *archive, Span name) {
    for (size_t end = 1; end <= name.size; end++) {
        if (name.data[end - 1] == '/') {
            find_or_append(archive, span_slice(name, 0, end));
        }
    }
}

void archive_add(Archive *archive, Span name, Codec *codec, Span content) {
    archive_replace(find_or_append(archive, name), codec, content);
}

bool archive_is_changed(const Archive *archive) {
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        if (entry->state != ENTRY_KEPT || (entry->nested && archive_is_changed(entry->nested))) {
            return true;
        }
    }
    return false;
}

/* Turns each changed nested archive into a replaced entry. */
static bool fold_nested(Archive *archive, Codec *codec, Error *error) {
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        if (!entry->nested || !archive_is_changed(entry->nested)) {
            continue;
        }
        Buffer written = {0};
        bool folded =
            fold_nested(entry->nested, codec, error) && zip_file_write(entry->nested, NULL, &written, error);
        if (folded) {
            archive_close(entry->nested);
            entry->nested = NULL;
            archive_replace(entry, codec, buffer_span(&written));
        }
        buffer_finish(&written);
        if (!folded) {
            return false;
        }
    }
    return true;
}

static bool write_file(Archive *archive, OutputFile *file, Error *error) {
    Span bytes = archive->bytes;
    if (archive_is_changed(archive) && archive->kind == ARCHIVE_ZIP) {
        return zip_file_write(archive, file->stream, NULL, error) ||
               ERROR_AT(error, "cannot write %s", file->path);
    }
    if (archive_is_changed(archive)) {
        bytes = (Span){archive->entries.items[0].replacement, archive->entries.items[0].stored_size};
    }
    return fwrite(bytes.data, 1, bytes.size, file->stream) == bytes.size ||
           ERROR_ERRNO(error, "cannot write %s", file->path);
}

static bool save_file(Archive *archive, const char *path, Error *error) {
    bool in_place = file_is_same(archive->place, path);
    if (in_place && !archive_is_changed(archive)) {
        return true;
    }
    /* A JAR with a launch script must stay executable. */
    struct stat input;
    mode_t mode = stat(archive->place, &input) == 0 ? (input.st_mode & 0777) | S_IWUSR : 0666;
    OutputFile file;
    bool saved = output_file_open(&file, path, mode, error) && write_file(archive, &file, error) &&
                 output_file_commit(&file, in_place, error);
    output_file_finish(&file);
    return saved;
}

bool archive_save(Archive *archive, const char *path, Error *error) {
    Codec codec = {0};
    bool folded = fold_nested(archive, &codec, error);
    codec_finish(&codec);
    return folded && (archive->kind == ARCHIVE_FOLDER ? folder_write(archive, path, error)
                                                      : save_file(archive, path, error));
}
