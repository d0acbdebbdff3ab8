#include "archive/zip_file.h"

static zip_int64_t read_some(Cursor *cursor, void *data, zip_uint64_t length) {
    Span part = cursor_take(cursor, length < cursor_remaining(cursor) ? length : cursor_remaining(cursor));
    if (part.size) {
        memcpy(data, part.data, part.size);
    }
    return (zip_int64_t)part.size;
}

static zip_int64_t write_some(ZipFile *zip, const void *data, zip_uint64_t length) {
    sink_write(&zip->output, zip->output_origin + zip->output_position, (Span){data, (size_t)length});
    zip->output_position += length;
    if (zip->output.failure) {
        zip_error_set(&zip->error, ZIP_ER_WRITE, zip->output.failure);
        return -1;
    }
    return (zip_int64_t)length;
}

static zip_int64_t serve_file(void *state, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    ZipFile *zip = state;
    zip_int64_t position = 0;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        zip_stat_init(data);
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        ((zip_stat_t *)data)->size = zip->input.bytes.size;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ:
        return read_some(&zip->input, data, length);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)zip->input.position;
    case ZIP_SOURCE_SEEK:
        position = zip_source_seek_compute_offset(zip->input.position, zip->input.bytes.size, data, length,
                                                  &zip->error);
        zip->input.position = position < 0 ? zip->input.position : (size_t)position;
        return position < 0 ? -1 : 0;
    case ZIP_SOURCE_WRITE:
        return write_some(zip, data, length);
    case ZIP_SOURCE_TELL_WRITE:
        return (zip_int64_t)zip->output_position;
    case ZIP_SOURCE_SEEK_WRITE:
        position = zip_source_seek_compute_offset(
            zip->output_position, sink_size(&zip->output) - zip->output_origin, data, length, &zip->error);
        zip->output_position = position < 0 ? zip->output_position : (uint64_t)position;
        return position < 0 ? -1 : 0;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&zip->error, data, length);
    default:
        return 0;
    }
}

static zip_source_t *create_source(zip_source_callback serve, void *state) {
    zip_source_t *source = zip_source_function_create(serve, state, NULL);
    if (!source) {
        memory_exhausted();
    }
    return source;
}

zip_source_t *zip_file_source(ZipFile *zip) {
    return create_source(serve_file, zip);
}

typedef struct {
    const ArchiveEntry *entry;
    Cursor stored;
} Replacement;

static void describe(const ArchiveEntry *entry, zip_stat_t *stat) {
    zip_stat_init(stat);
    stat->valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_COMP_METHOD | ZIP_STAT_CRC | ZIP_STAT_MTIME;
    stat->size = entry->size;
    stat->comp_size = entry->stored_size;
    stat->comp_method = entry->is_deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
    stat->crc = entry->crc;
    stat->mtime = (time_t)entry->time;
}

static zip_int64_t serve_entry(void *state, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    Replacement *replacement = state;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT:
        describe(replacement->entry, data);
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ:
        return read_some(&replacement->stored, data, length);
    default:
        return 0;
    }
}

zip_source_t *zip_entry_source(Archive *archive, const ArchiveEntry *entry) {
    Replacement *replacement = ARENA_NEW(&archive->arena, Replacement, 1);
    *replacement = (Replacement){entry, cursor_over((Span){entry->replacement, (size_t)entry->stored_size})};
    return create_source(serve_entry, replacement);
}
