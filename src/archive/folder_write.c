/* The files are first written to a staging folder. That becomes the output if there is none yet; otherwise
 * they move into the existing folder, whose other files stay. */
#include "archive/backend.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Archive *archive;
    const char *out;
    bool merges, in_place;
    Buffer staging;
    Buffer source, staged, final; /* the paths of the entry in hand */
} Writer;

static void join(Buffer *path, const char *folder, Span name) {
    path->size = 0;
    buffer_printf(path, "%s/%.*s", folder, SPAN_ARG(name));
    path->size -= span_ends_with(name, "/");
    buffer_string(path);
}

static const char *text(const Buffer *path) {
    return (const char *)path->data;
}

/* False for an entry that needs no writing. */
static bool take(Writer *writer, const ArchiveEntry *entry) {
    join(&writer->source, writer->archive->place, entry->name);
    join(&writer->staged, text(&writer->staging), entry->name);
    join(&writer->final, writer->out, entry->name);
    return entry->state != ENTRY_REMOVED &&
           (!writer->in_place || entry->state != ENTRY_KEPT || entry->role == ENTRY_FOLDER);
}

static bool cannot_write(const Writer *writer, Error *error) {
    return ERROR_ERRNO(error, "cannot write %s", text(&writer->final));
}

static bool write_content(const Writer *writer, Span content, const struct stat *original, Error *error) {
    int descriptor = open(text(&writer->staged), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool written = descriptor >= 0;
    while (written && content.size) {
        ssize_t count = write(descriptor, content.data, content.size);
        written = count >= 0;
        content = span_from(content, written ? (size_t)count : 0);
    }
    if (written && original) {
        const struct timespec times[] = {original->st_atim, original->st_mtim};
        written = fchmod(descriptor, original->st_mode & 0777) == 0 && futimens(descriptor, times) == 0;
    }
    written = written && (!writer->in_place || fsync(descriptor) == 0);
    if (!written) {
        cannot_write(writer, error);
    }
    return descriptor >= 0 && (close(descriptor) == 0 || cannot_write(writer, error)) && written;
}

static bool copy_link(const Writer *writer, Error *error) {
    char target[PATH_MAX] = {0};
    if (readlink(text(&writer->source), target, sizeof target - 1) < 0) {
        return ERROR_ERRNO(error, "cannot read %s", text(&writer->source));
    }
    return symlink(target, text(&writer->staged)) == 0 || cannot_write(writer, error);
}

static bool stage(const Writer *writer, const ArchiveEntry *entry, Error *error) {
    struct stat original;
    bool exists = stat(text(&writer->source), &original) == 0;
    if (entry->role == ENTRY_FOLDER) {
        mode_t mode = exists ? (original.st_mode & 0777) | S_IRWXU : 0777;
        return mkdir(text(&writer->staged), mode) == 0 || cannot_write(writer, error);
    }
    if (entry->state != ENTRY_KEPT) {
        Span content = {entry->replacement, (size_t)entry->stored_size};
        return write_content(writer, content, exists ? &original : NULL, error);
    }
    if (!exists) {
        return copy_link(writer, error);
    }
    Span content;
    bool copied =
        file_map(text(&writer->source), &content, error) && write_content(writer, content, &original, error);
    file_unmap(&content);
    return copied;
}

/* Finds what would make the move fail halfway, or lead it out of the output through a link. */
static bool check_destination(Writer *writer, const ArchiveEntry *entry, Error *error) {
    struct stat status;
    if (entry->role == ENTRY_FOLDER) {
        bool blocked = lstat(text(&writer->final), &status) == 0 && !file_is_folder(text(&writer->final));
        return !blocked || ERROR_SET(error, "cannot write %s: it is not a folder", text(&writer->final));
    }
    if (lstat(text(&writer->final), &status) == 0 && S_ISDIR(status.st_mode)) {
        return ERROR_SET(error, "cannot write %s: it is a folder", text(&writer->final));
    }
    bool usable = true;
    char *path = (char *)writer->final.data;
    for (char *slash = strchr(path + strlen(writer->out) + 1, '/'); usable && slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)) {
            usable = ERROR_SET(error, "cannot write into %s: it is a link, which may lead out of the output",
                               path);
        } else if (access(path, W_OK) != 0 && errno != ENOENT && !strchr(slash + 1, '/')) {
            usable = ERROR_ERRNO(error, "cannot write into %s", path);
        }
        *slash = '/';
    }
    return usable;
}

static bool stage_all(Writer *writer, Error *error) {
    VEC_EACH(ArchiveEntry, entry, &writer->archive->entries) {
        if (take(writer, entry) &&
            (!stage(writer, entry, error) || (writer->merges && !check_destination(writer, entry, error)))) {
            return false;
        }
    }
    return true;
}

static bool move(Writer *writer, const ArchiveEntry *entry) {
    if (!take(writer, entry)) {
        return entry->state != ENTRY_REMOVED || unlink(text(&writer->final)) == 0 || errno == ENOENT;
    }
    if (entry->role == ENTRY_FOLDER) {
        return mkdir(text(&writer->final), 0777) == 0 || errno == EEXIST;
    }
    return rename(text(&writer->staged), text(&writer->final)) == 0;
}

/* Folders and added files go first: even halfway, no class then calls a runtime that is not there. */
static bool move_all(Writer *writer, Error *error) {
    for (int round = 0; round < 2; round++) {
        VEC_EACH(ArchiveEntry, entry, &writer->archive->entries) {
            bool is_early = entry->role == ENTRY_FOLDER || entry->state == ENTRY_ADDED;
            if (is_early == (round == 0) && !move(writer, entry)) {
                return cannot_write(writer, error);
            }
        }
    }
    return true;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status;
    (void)type;
    (void)position;
    return remove(path);
}

static bool write_through_staging(Writer *writer, Error *error) {
    Span parent = writer->merges ? span_of(writer->out) : file_folder_of(span_of(writer->out));
    buffer_printf(&writer->staging, "%.*s/" FOLDER_STAGING_PREFIX "XXXXXX", SPAN_ARG(parent));
    buffer_string(&writer->staging);
    if (!mkdtemp((char *)writer->staging.data)) {
        return ERROR_ERRNO(error, "cannot write %s", writer->out);
    }
    /* mkdtemp's folder is private, so the output is made inside it, with the usual mode. */
    char *temporary = memory_copy_string(text(&writer->staging));
    buffer_text(&writer->staging, "/out");
    bool written = mkdir(buffer_string(&writer->staging), 0777) == 0
                       ? stage_all(writer, error)
                       : ERROR_ERRNO(error, "cannot write %s", writer->out);
    if (written && writer->merges) {
        written = move_all(writer, error);
    } else if (written && rename(text(&writer->staging), writer->out) != 0) {
        written = ERROR_ERRNO(error, "cannot write %s", writer->out);
    }
    nftw(temporary, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    free(temporary);
    return written;
}

bool folder_write(const Archive *archive, const char *path, Error *error) {
    char *out = memory_copy_string(path);
    for (size_t size = strlen(out); size > 1 && out[size - 1] == '/';) {
        out[--size] = '\0';
    }
    Writer writer = {.archive = archive, .out = out, .merges = file_is_folder(out)};
    writer.in_place = file_is_same(archive->place, out);
    /* An interrupt waits until the staging folder is gone. */
    sigset_t interrupts;
    sigset_t previous;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGHUP);
    sigprocmask(SIG_BLOCK, &interrupts, &previous);
    bool written = (writer.in_place && !archive_is_changed(archive)) || write_through_staging(&writer, error);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    buffer_finish(&writer.staging);
    buffer_finish(&writer.source);
    buffer_finish(&writer.staged);
    buffer_finish(&writer.final);
    free(out);
    return written;
}
