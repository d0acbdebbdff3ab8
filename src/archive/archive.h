/* A ZIP file, a folder or a single class file as a list of entries that can be read, changed and saved.
 * Reading and replacing different entries is safe from several threads; nothing else is. */
#ifndef ARCHIVE_ARCHIVE_H
#define ARCHIVE_ARCHIVE_H

#include "archive/codec.h"
#include "base/arena.h"
#include "base/memory.h"

enum {
    ARCHIVE_ENTRY_LIMIT_MIB = 64,    /* for a class or a manifest */
    ARCHIVE_NESTED_LIMIT_MIB = 2048, /* for a compressed archive inside another */
    ARCHIVE_DEPTH_LIMIT = 8,
    /* The classes and archives inside a file may expand to this many times its size, plus the allowance. */
    ARCHIVE_EXPANSION_LIMIT = 100,
    ARCHIVE_EXPANSION_ALLOWANCE_MIB = 256,
};

typedef enum { ARCHIVE_ZIP, ARCHIVE_FOLDER, ARCHIVE_CLASS } ArchiveKind;

/* What an entry's name says it is. */
typedef enum { ENTRY_OTHER, ENTRY_FOLDER, ENTRY_CLASS, ENTRY_ARCHIVE } EntryRole;
typedef enum { ENTRY_KEPT, ENTRY_REPLACED, ENTRY_ADDED, ENTRY_REMOVED } EntryState;

typedef struct Archive Archive;

typedef struct {
    Span name; /* with slashes; a folder's ends in one */
    uint64_t size;
    EntryRole role;
    EntryState state;
    bool is_shadowed; /* a later entry has the same name, and that is the one Java loads */
    Archive *nested;

    /* For the backends. */
    bool is_deflated;
    uint32_t crc;
    uint64_t stored_size;
    int64_t time;
    uint8_t *replacement; /* as it will be stored */
    bool borrows_replacement;
    Span record; /* in a ZIP file's central directory */
} ArchiveEntry;

/* A file that an earlier run wrote to the output folder, and that stays although it may be outdated. */
typedef struct {
    const char *path;
    const char
        *lost_input; /* the folder that it came from, which is gone; NULL if the file was changed since */
} Leftover;

struct Archive {
    ArchiveKind kind;
    const char *place; /* the path; for a nested one, as in app.war!/WEB-INF/lib/a.jar */
    Archive *parent;
    Span name_in_parent;
    VEC(ArchiveEntry) entries;

    /* After a folder was saved. */
    size_t stale_files_removed;
    size_t files_of_other_inputs; /* which still exist, so those files are no leftovers */
    VEC(Leftover) leftovers;      /* in the arena */

    /* For the backends. */
    Arena arena;
    Span bytes;
    bool is_mapped;
    Buffer inflated;
    uint64_t expansion_left; /* kept by the outermost ZIP file */
    struct ZipFile *zip;
    struct EntryName *names;
};

/* A folder is scanned at once, leaving out `excluded` (which may be NULL). */
Archive *archive_open(const char *path, const char *excluded, Error *error);
/* `bytes` must outlive the archive. */
Archive *archive_open_bytes(Span bytes, const char *place, Error *error);
/* Closes the nested archives too. Accepts NULL. */
void archive_close(Archive *archive);

typedef enum { NESTED_OPENED, NESTED_NOT_AN_ARCHIVE, NESTED_DAMAGED, NESTED_FAILED } NestedStatus;

/* Sets `entry->nested`, or `error`. FAILED is a fault of the outer archive, or a limit that was passed. */
NestedStatus archive_open_nested(Archive *archive, ArchiveEntry *entry, Codec *codec, Error *error);

/* The entry that Java would load. Like every pointer to an entry, it lasts until the next archive_add. */
ArchiveEntry *archive_find(const Archive *archive, Span name);
void archive_append_place(const Archive *archive, const ArchiveEntry *entry, Buffer *out);
/* Like ERROR_AT, with the entry as the place. */
bool archive_error_at(const Archive *archive, const ArchiveEntry *entry, Error *error);

/* `content` lies in `storage` or in the archive. It is checked against the entry's CRC. */
bool archive_read(const Archive *archive, const ArchiveEntry *entry, Codec *codec, Buffer *storage,
                  Span *content, Error *error);

/* These copy `content`. A replaced entry keeps its compression method and all that describes it. */
void archive_replace(ArchiveEntry *entry, Codec *codec, Span content);
/* The same, but the entry uses `room` if that is enough. It must then last until the archive is saved. */
void archive_replace_within(ArchiveEntry *entry, Codec *codec, Span content, uint8_t *room, size_t room_size);
/* Replaces the entry of that name, or adds it at the end. */
void archive_add(Archive *archive, Span name, Codec *codec, Span content);
/* Adds the missing entries of the folders that lead to a name. A ZIP file can do without them. */
void archive_add_folders(Archive *archive, Span name);

/* Changes inside nested archives count. */
bool archive_is_changed(const Archive *archive);
/* Writes a file or a folder whole or not at all. A folder loses the files that an earlier save of the same
 * input wrote and this one does not. No entry may be used afterwards. */
bool archive_save(Archive *archive, const char *path, Error *error);

#endif
