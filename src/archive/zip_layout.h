/* Where things lie in a ZIP file (APPNOTE 4.3), which libzip keeps to itself. Knowing it lets many threads
 * read entries without a copy, keeps a launch script in front, and restores times that libzip would alter. */
#ifndef ARCHIVE_ZIP_LAYOUT_H
#define ARCHIVE_ZIP_LAYOUT_H

#include "base/cursor.h"
#include "base/error.h"

/* Where the four bytes of time and date stand in a local header and in a central directory record. */
enum { ZIP_LOCAL_TIME = 10, ZIP_RECORD_TIME = 12, ZIP_TIME_SIZE = 4 };

typedef struct {
    size_t origin; /* where offsets count from: past a launch script, unless they were adjusted for it */
    Span content;  /* from there to the end of the archive's comment */
    Span directory;
} ZipLayout;

typedef struct {
    Span bytes, name;
    uint64_t header_offset;
    uint32_t crc;
    uint16_t flags, method;
} ZipRecord;

bool zip_layout_find(ZipLayout *layout, Span file, Error *error);
/* Takes one record from the central directory. A malformed one shows in the cursor. */
ZipRecord zip_layout_take_record(Cursor *directory);
/* Positioned at the entry's stored bytes, or failed. */
Cursor zip_layout_data(const ZipLayout *layout, const ZipRecord *record);

#endif
