/* Opens a ZIP file, reads and replaces its entries, and writes it again. */
#include "archive/backend.h"
#include "archive/manifest.h"
#include "fuzz.h"

enum { LARGEST_READ = 1 << 20 };

static void edit(Archive *archive, Codec *codec) {
    Error error;
    Buffer storage = {0};
    bool was_signed = false;
    manifest_read_attribute(archive, "Class-Path", codec, &storage, &error);
    manifest_remove_signature(archive, codec, &was_signed, &error);
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        Span content;
        if (entry->role == ENTRY_CLASS && entry->size < LARGEST_READ &&
            archive_read(archive, entry, codec, &storage, &content, &error)) {
            archive_replace(entry, codec, content);
        }
    }
    archive_add(archive, span_of("added/file"), codec, span_of("content"));
    buffer_finish(&storage);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    Archive *archive = archive_open_bytes((Span){data, size}, "input", &error);
    if (archive) {
        Codec codec = {0};
        Buffer written = {0};
        edit(archive, &codec);
        zip_file_write(archive, NULL, &written, &error);
        buffer_finish(&written);
        codec_finish(&codec);
    }
    archive_close(archive);
    return 0;
}
