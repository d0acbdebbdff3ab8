#include "archive/zip_file.h"

#include <errno.h>
#include <sys/mman.h>

enum { UNIX_FILE = 0100644, UNIX_FOLDER = 040755 };

/* 1980-02-01 00:00, which is a valid DOS time in every zone. */
static const uint8_t ADDED_TIME[ZIP_TIME_SIZE] = {0x00, 0x00, 0x41, 0x00};

static bool climbs_out(Span name) {
    for (long depth = 0; name.size;) {
        Span step = span_take_until(&name, '/');
        depth += span_is(step, "..") ? -1 : step.size && !span_is(step, ".");
        if (depth < 0) {
            return true;
        }
    }
    return false;
}

typedef struct {
    zip_flags_t header;
    zip_uint16_t id;
    Span data;
} ExtraField;

typedef VEC(ExtraField) ExtraFields;

static void save_extra_fields(Archive *archive, zip_uint64_t index, zip_flags_t header, ExtraFields *saved) {
    zip_t *handle = archive->zip->handle;
    for (int i = 0, count = zip_file_extra_fields_count(handle, index, header); i < count; i++) {
        ExtraField field = {.header = header};
        zip_uint16_t size = 0;
        const uint8_t *data =
            zip_file_extra_field_get(handle, index, (zip_uint16_t)i, &field.id, &size, header);
        field.data = arena_copy(&archive->arena, (Span){data, size});
        VEC_PUSH(saved, field);
    }
}

/* From libzip 1.11 on, replacing an entry drops its extra fields. */
static bool restore_extra_fields(zip_t *handle, zip_uint64_t index, const ExtraFields *saved) {
    if (saved->count == 0 || zip_file_extra_fields_count(handle, index, ZIP_FL_LOCAL | ZIP_FL_CENTRAL) > 0) {
        return true;
    }
    VEC_EACH(ExtraField, field, saved) {
        if (zip_file_extra_field_set(handle, index, field->id, ZIP_EXTRA_FIELD_NEW, field->data.data,
                                     (zip_uint16_t)field->data.size, field->header) != 0) {
            return false;
        }
    }
    return true;
}

static bool keep_method(zip_t *handle, zip_uint64_t index, const ArchiveEntry *entry) {
    return entry->is_deflated || zip_set_file_compression(handle, index, ZIP_CM_STORE, 0) == 0;
}

static bool replace_entry(Archive *archive, zip_uint64_t index, const ArchiveEntry *entry) {
    zip_t *handle = archive->zip->handle;
    ExtraFields saved = {0};
    save_extra_fields(archive, index, ZIP_FL_LOCAL, &saved);
    save_extra_fields(archive, index, ZIP_FL_CENTRAL, &saved);
    zip_source_t *source = zip_entry_source(archive, entry);
    bool replaced = zip_file_replace(handle, index, source, 0) == 0;
    if (!replaced) {
        zip_source_free(source);
    }
    replaced = replaced && restore_extra_fields(handle, index, &saved) && keep_method(handle, index, entry);
    VEC_FINISH(&saved);
    return replaced;
}

static bool add_entry(Archive *archive, const ArchiveEntry *entry) {
    zip_t *handle = archive->zip->handle;
    zip_source_t *source = zip_entry_source(archive, entry);
    zip_int64_t index = zip_file_add(handle, arena_string(&archive->arena, entry->name), source, 0);
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    zip_uint32_t mode = entry->role == ENTRY_FOLDER ? UNIX_FOLDER : UNIX_FILE;
    return keep_method(handle, (zip_uint64_t)index, entry) &&
           zip_file_set_external_attributes(handle, (zip_uint64_t)index, 0, ZIP_OPSYS_UNIX, mode << 16) == 0;
}

static bool apply_change(Archive *archive, size_t index) {
    const ArchiveEntry *entry = &archive->entries.items[index];
    switch (entry->state) {
    case ENTRY_REPLACED:
        return replace_entry(archive, index, entry);
    case ENTRY_ADDED:
        return add_entry(archive, entry);
    case ENTRY_REMOVED:
        return zip_delete(archive->zip->handle, index) == 0;
    default:
        return true;
    }
}

static bool may_need_zip64(const Archive *archive) {
    uint64_t most_bytes = archive->bytes.size;
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        most_bytes += entry->replacement ? entry->stored_size : 0;
    }
    return archive->entries.count >= UINT16_MAX || most_bytes >= UINT32_MAX;
}

static bool write_with_libzip(Archive *archive, Error *error) {
    ZipFile *zip = archive->zip;
    for (size_t i = 0; i < archive->entries.count; i++) {
        const ArchiveEntry *entry = &archive->entries.items[i];
        if (climbs_out(entry->name)) {
            error_format(error, "this name climbs out of the archive; remove the entry");
            return archive_error_at(archive, entry, error);
        }
        if (!apply_change(archive, i)) {
            error_format(error, "%s", zip_strerror(zip->handle));
            return archive_error_at(archive, entry, error);
        }
    }
    sink_write(&zip->output, 0, span_slice(archive->bytes, 0, zip->prefix_size));
    /* Java reads Zip64 only if its offsets count from the start of the file. */
    zip->output_origin = may_need_zip64(archive) ? 0 : zip->layout.origin;
    zip->output_position = zip->prefix_size - zip->output_origin;
    if (zip_close(zip->handle) != 0) {
        return ERROR_SET(error, "%s is damaged: %s", archive->place, zip_strerror(zip->handle));
    }
    zip->handle = NULL;
    return true;
}

typedef struct {
    uint8_t *bytes;
    ZipLayout layout;
} Written;

static void put_time(const Written *written, const uint8_t *place, const uint8_t *time) {
    uint8_t *target = written->bytes + written->layout.origin + (place - written->layout.content.data);
    memcpy(target, time, ZIP_TIME_SIZE);
}

/* libzip passes times through the local zone and the calendar, which changes some and depends on the machine.
 */
static bool restore_times(const Archive *archive, uint8_t *bytes, size_t size, Error *error) {
    Written written;
    written.bytes = bytes;
    if (!zip_layout_find(&written.layout, (Span){bytes, size}, error)) {
        return false;
    }
    Cursor directory = cursor_over(written.layout.directory);
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        if (entry->state == ENTRY_REMOVED) {
            continue;
        }
        ZipRecord record = zip_layout_take_record(&directory);
        const uint8_t *time = entry->state == ENTRY_ADDED ? ADDED_TIME : entry->record.data + ZIP_RECORD_TIME;
        bool is_ours = !directory.failed && record.crc == entry->crc;
        if (is_ours && memcmp(record.bytes.data + ZIP_RECORD_TIME, time, ZIP_TIME_SIZE) == 0) {
            continue;
        }
        if (!is_ours || zip_layout_data(&written.layout, &record).failed) {
            return ERROR_SET(error, "libzip wrote other entries than those of %s", archive->place);
        }
        put_time(&written, record.bytes.data + ZIP_RECORD_TIME, time);
        put_time(&written, written.layout.content.data + record.header_offset + ZIP_LOCAL_TIME, time);
    }
    return true;
}

static bool restore_times_in_file(const Archive *archive, const Sink *output, Error *error) {
    size_t size = (size_t)sink_size(output);
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, output->descriptor, 0);
    if (bytes == MAP_FAILED) {
        return ERROR_SET(error, "%s", strerror(errno));
    }
    bool restored = restore_times(archive, bytes, size, error);
    munmap(bytes, size);
    return restored;
}

bool zip_file_write(Archive *archive, FILE *file, Buffer *memory, Error *error) {
    Sink *output = &archive->zip->output;
    output->descriptor = file ? fileno(file) : -1;
    bool written = write_with_libzip(archive, error);
    sink_flush(output);
    if (output->failure) {
        written = ERROR_SET(error, "%s", strerror(output->failure));
    }
    if (file) {
        buffer_finish(&output->recent);
        return written && restore_times_in_file(archive, output, error);
    }
    *memory = output->recent;
    return written && restore_times(archive, memory->data, memory->size, error);
}
