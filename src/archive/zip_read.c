#include "archive/zip_file.h"

enum { FLAG_ENCRYPTED = 1 };

static bool list_entries(Archive *archive, Error *error) {
    ZipFile *zip = archive->zip;
    Cursor directory = cursor_over(zip->layout.directory);
    uint64_t first_offset = zip->layout.content.size;
    uint64_t room = zip->layout.content.size;
    zip_stat_t stat;
    for (zip_uint64_t index = 0; cursor_remaining(&directory); index++) {
        ZipRecord record = zip_layout_take_record(&directory);
        if (directory.failed || zip_stat_index(zip->handle, index, ZIP_FL_ENC_RAW, &stat) != 0 ||
            stat.crc != record.crc) {
            return ERROR_SET(error, "the archive is damaged: its central directory is inconsistent");
        }
        /* Entries that share their bytes would each be copied. */
        if (stat.comp_size > room) {
            return ERROR_SET(error, "the archive is damaged: its entries overlap");
        }
        room -= stat.comp_size;
        ArchiveEntry *entry = archive_append_entry(archive, record.name);
        entry->record = record.bytes;
        entry->size = stat.size;
        entry->stored_size = stat.comp_size;
        entry->crc = stat.crc;
        entry->time = stat.mtime;
        entry->is_deflated = record.method == ZIP_CM_DEFLATE;
        first_offset = record.header_offset < first_offset ? record.header_offset : first_offset;
    }
    zip->prefix_size = zip->layout.origin + (size_t)first_offset;
    return true;
}

bool zip_file_open(Archive *archive, Error *error) {
    ZipFile *zip = archive->zip = ARENA_NEW(&archive->arena, ZipFile, 1);
    if (!zip_layout_find(&zip->layout, archive->bytes, error)) {
        return false;
    }
    zip->input = cursor_over(zip->layout.content);
    zip_source_t *source = zip_file_source(zip);
    zip_error_t cause;
    zip_error_init(&cause);
    zip->handle = zip_open_from_source(source, 0, &cause);
    if (!zip->handle) {
        zip_source_free(source);
        error_format(error, "the archive is damaged: %s", zip_error_strerror(&cause));
    }
    zip_error_fini(&cause);
    return zip->handle && list_entries(archive, error);
}

void zip_file_close(Archive *archive) {
    if (archive->zip && archive->zip->handle) {
        zip_discard(archive->zip->handle);
    }
}

bool zip_file_read(const Archive *archive, const ArchiveEntry *entry, Codec *codec, Buffer *storage,
                   Span *content, Error *error) {
    Cursor directory = cursor_over(entry->record);
    ZipRecord record = zip_layout_take_record(&directory);
    if (record.flags & FLAG_ENCRYPTED) {
        return ERROR_SET(error, "it is encrypted, so Java cannot read it");
    }
    if (!entry->is_deflated && record.method != ZIP_CM_STORE) {
        return ERROR_SET(error, "it is compressed by method %u, which Java cannot read", record.method);
    }
    Cursor data = zip_layout_data(&archive->zip->layout, &record);
    *content = cursor_take(&data, entry->stored_size);
    if (data.failed) {
        return ERROR_SET(error, "the archive is damaged: the entry is not where it should be");
    }
    if (entry->is_deflated) {
        if (!codec_inflate(codec, *content, (size_t)entry->size, storage)) {
            return ERROR_SET(error, "the archive is damaged: the entry cannot be decompressed");
        }
        *content = buffer_span(storage);
    }
    return codec_crc(*content) == entry->crc || ERROR_SET(error, "the archive is damaged: the CRC is wrong");
}
