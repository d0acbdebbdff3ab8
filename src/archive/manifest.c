#include "archive/manifest.h"

#include "base/text.h"

static const char FOLDER[] = "META-INF/";

static ArchiveEntry *find_manifest(const Archive *archive) {
    return archive_find(archive, span_of("META-INF/MANIFEST.MF"));
}

static bool is_line_end(uint8_t byte) {
    return byte == '\r' || byte == '\n';
}

/* Takes a header as it is written: with its continuation lines and line ends. A blank line ends a section. */
static Span take_header(Span *rest) {
    size_t end = 0;
    do {
        while (end < rest->size && !is_line_end(rest->data[end])) {
            end++;
        }
        end += span_starts_with(span_from(*rest, end), "\r\n") ? 2 : end < rest->size;
    } while (!is_line_end(rest->data[0]) && end < rest->size && rest->data[end] == ' ');
    Span header = span_slice(*rest, 0, end);
    *rest = span_from(*rest, end);
    return header;
}

static bool is_blank(Span header) {
    return is_line_end(header.data[0]);
}

static void append_value(Span header, Buffer *value) {
    bool at_line_start = true;
    for (size_t i = span_find(header, ':') + 1; i < header.size; i++) {
        if (!is_line_end(header.data[i]) && !(at_line_start && header.data[i] == ' ')) {
            buffer_u8(value, header.data[i]);
        }
        at_line_start = is_line_end(header.data[i]);
    }
}

bool manifest_read_attribute(const Archive *archive, const char *name, Codec *codec, Buffer *value,
                             Error *error) {
    const ArchiveEntry *entry = find_manifest(archive);
    Buffer storage = {0};
    Span rest = {0};
    bool read = !entry || archive_read(archive, entry, codec, &storage, &rest, error);
    while (read && rest.size && !is_blank(rest)) {
        Span header = take_header(&rest);
        if (text_is_ignoring_case(span_slice(header, 0, span_find(header, ':')), name)) {
            append_value(header, value);
            break;
        }
    }
    buffer_finish(&storage);
    return read;
}

static bool has_suffix(Span name, const char *suffix) {
    size_t size = strlen(suffix);
    return name.size >= size && text_is_ignoring_case(span_from(name, name.size - size), suffix);
}

/* Copies one section for an entry without its digests; one that then says nothing is left out. */
static void copy_section(Span *rest, Buffer *out) {
    size_t start = out->size;
    bool says_something = false;
    for (bool ended = false; rest->size && !ended;) {
        Span header = take_header(rest);
        Span name = span_slice(header, 0, span_find(header, ':'));
        ended = is_blank(header);
        if (!has_suffix(name, "-Digest")) {
            buffer_append(out, header);
            says_something |= !ended && !text_is_ignoring_case(name, "Name");
        }
    }
    out->size = says_something ? out->size : start;
}

static bool remove_digests(Archive *archive, ArchiveEntry *manifest, Codec *codec, Error *error) {
    Buffer storage = {0};
    Buffer stripped = {0};
    Span rest = {0};
    bool read = archive_read(archive, manifest, codec, &storage, &rest, error);
    for (bool in_main_section = true; read && rest.size && in_main_section;) {
        in_main_section = !is_blank(rest);
        buffer_append(&stripped, take_header(&rest));
    }
    while (read && rest.size) {
        copy_section(&rest, &stripped);
    }
    if (read) {
        archive_replace(manifest, codec, buffer_span(&stripped));
    }
    buffer_finish(&storage);
    buffer_finish(&stripped);
    return read;
}

static bool is_beside_manifest(Span name) {
    size_t size = strlen(FOLDER);
    return name.size > size && text_is_ignoring_case(span_slice(name, 0, size), FOLDER) &&
           span_find_last(name, '/') < size;
}

static bool is_signature_block(Span name) {
    return is_beside_manifest(name) &&
           (has_suffix(name, ".RSA") || has_suffix(name, ".DSA") || has_suffix(name, ".EC"));
}

bool manifest_remove_signature(Archive *archive, Codec *codec, bool *was_signed, Error *error) {
    /* A .SF file without a block signs nothing, and Spring Boot relies on its empty one. */
    bool has_block = false;
    bool has_digests = false;
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        has_block |= is_signature_block(entry->name);
        has_digests |= is_beside_manifest(entry->name) && has_suffix(entry->name, ".SF");
    }
    *was_signed = has_block && has_digests;
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        if (*was_signed &&
            (is_signature_block(entry->name) ||
             (is_beside_manifest(entry->name) && has_suffix(entry->name, ".SF") && entry->size))) {
            entry->state = ENTRY_REMOVED;
        }
    }
    return !*was_signed || !find_manifest(archive) ||
           remove_digests(archive, find_manifest(archive), codec, error);
}
