/* A ZIP file open in libzip, and the sources that connect libzip to our bytes. Private to this module.
 * The archive is edited rather than rebuilt: only so does libzip keep duplicates, comments and extra fields.
 */
#ifndef ARCHIVE_ZIP_FILE_H
#define ARCHIVE_ZIP_FILE_H

#include "archive/backend.h"
#include "archive/sink.h"
#include "archive/zip_layout.h"

#include <zip.h>

typedef struct ZipFile {
    zip_t *handle;
    ZipLayout layout;
    size_t prefix_size; /* of what precedes the first entry */
    Cursor input;
    Sink output;
    size_t output_origin;
    uint64_t output_position; /* counted from there */
    zip_error_t error;
} ZipFile;

/* Reads `input` and writes `output`. */
zip_source_t *zip_file_source(ZipFile *zip);
/* Gives an entry's replacement as it is, so that libzip does not compress it again. */
zip_source_t *zip_entry_source(Archive *archive, const ArchiveEntry *entry);

#endif
