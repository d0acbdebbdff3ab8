#define _GNU_SOURCE /* O_TMPFILE, where there is one */
#include "base/output_file.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_unnamed(const OutputFile *file, mode_t mode) {
    int descriptor = -1;
#ifdef O_TMPFILE
    /* Giving it a name later goes through /proc. */
    if (file_is_folder("/proc/self/fd")) {
        Buffer folder = {0};
        buffer_append(&folder, file_folder_of(span_of(file->path)));
        descriptor = open(buffer_string(&folder), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
        buffer_finish(&folder);
    }
#else
    (void)file;
    (void)mode;
#endif
    return descriptor;
}

/* Creates the file under a free temporary name or, given its descriptor, links it there. */
static int take_temporary_name(OutputFile *file, int unnamed, mode_t mode) {
    char source[64];
    snprintf(source, sizeof source, "/proc/self/fd/%d", unnamed);
    Buffer name = {0};
    int result = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; result < 0 && errno == EEXIST; attempt++) {
        name.size = 0;
        buffer_printf(&name, "%.*s/.prf-partial-%ld-%u", SPAN_ARG(file_folder_of(span_of(file->path))),
                      (long)getpid(), attempt);
        const char *path = buffer_string(&name);
        result = unnamed < 0 ? open(path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode)
                             : linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
    }
    if (result >= 0) {
        file->temporary = memory_copy_string(buffer_string(&name));
    }
    buffer_finish(&name);
    return result;
}

static bool cannot_write(const OutputFile *file, Error *error) {
    return ERROR_ERRNO(error, "cannot write %s", file->path);
}

bool output_file_open(OutputFile *file, const char *path, mode_t mode, Error *error) {
    *file = (OutputFile){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return ERROR_SET(error, "cannot write %s: it is %s", path,
                         S_ISDIR(old.st_mode) ? "a folder" : "not a regular file");
    }
    file->path = exists ? realpath(path, NULL) : memory_copy_string(path);
    if (!file->path || (exists && access(path, W_OK) != 0)) {
        return ERROR_ERRNO(error, "cannot write %s", path);
    }
    int descriptor = open_unnamed(file, mode);
    if (descriptor < 0) {
        descriptor = take_temporary_name(file, -1, mode);
    }
    if (descriptor < 0) {
        return cannot_write(file, error);
    }
    file->stream = fdopen(descriptor, "w+b");
    if (!file->stream) {
        memory_exhausted();
    }
    /* Only root may give a file away; for anyone else it stays their own. */
    if (exists && geteuid() == 0 && fchown(descriptor, old.st_uid, old.st_gid) != 0 && errno != EPERM) {
        return cannot_write(file, error);
    }
    return !exists || fchmod(descriptor, old.st_mode & 0777) == 0 || cannot_write(file, error);
}

bool output_file_commit(OutputFile *file, bool durable, Error *error) {
    int descriptor = fileno(file->stream);
    if (fflush(file->stream) != 0 || ferror(file->stream) || (durable && fsync(descriptor) != 0) ||
        (!file->temporary && take_temporary_name(file, descriptor, 0) < 0)) {
        return cannot_write(file, error);
    }
    FILE *stream = file->stream;
    file->stream = NULL;
    if (fclose(stream) != 0 || rename(file->temporary, file->path) != 0) {
        return cannot_write(file, error);
    }
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

void output_file_finish(OutputFile *file) {
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->temporary) {
        unlink(file->temporary);
    }
    free(file->temporary);
    free(file->path);
    *file = (OutputFile){0};
}
