#include "resolve/class_path.h"

#include "archive/manifest.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "resolve/jdk.h"

#include <ctype.h>
#include <dirent.h>
#include <sys/stat.h>

typedef struct SeenFile {
    uint64_t identity[2];
    UT_hash_handle hh;
} SeenFile;

void class_path_finish(ClassPath *path) {
    VEC_EACH(ClassPathEntry, entry, &path->entries) {
        archive_close(entry->archive);
    }
    VEC_FINISH(&path->entries);
    HASH_CLEAR(hh, path->seen);
    jimage_finish(&path->image);
    file_unmap(&path->image_bytes);
    buffer_finish(&path->storage);
    codec_finish(&path->codec);
    arena_finish(&path->arena);
}

static bool is_new(ClassPath *path, const struct stat *status) {
    SeenFile *file = ARENA_NEW(&path->arena, SeenFile, 1);
    file->identity[0] = (uint64_t)status->st_dev;
    file->identity[1] = (uint64_t)status->st_ino;
    SeenFile *known = NULL;
    HASH_FIND(hh, path->seen, file->identity, sizeof file->identity, known);
    if (!known) {
        HASH_ADD(hh, path->seen, identity, sizeof file->identity, file);
    }
    return !known;
}

/* Java skips what is not there, and build tools do list such folders. If it matters, a supertype goes
 * missing. */
static void add_path(ClassPath *path, const char *place) {
    struct stat status;
    if (stat(place, &status) != 0 || !is_new(path, &status)) {
        return;
    }
    Error error;
    ClassPathEntry entry = {0};
    if (S_ISDIR(status.st_mode)) {
        entry.folder = place;
    } else if (!(entry.archive = archive_open(place, NULL, &error))) {
        findings_add(path->findings, FINDING_CLASS_PATH, "left out of the class path: %s", error.text);
        return;
    }
    VEC_PUSH(&path->entries, entry);
}

static int is_jar(const struct dirent *child) {
    return span_ends_with(span_of(child->d_name), ".jar") || span_ends_with(span_of(child->d_name), ".JAR");
}

static void add_jars_in(ClassPath *path, const char *folder) {
    struct dirent **children = NULL;
    int count = scandir(folder, &children, is_jar, alphasort);
    for (int i = 0; i < count; i++) {
        add_path(path, arena_printf(&path->arena, "%s/%s", folder, children[i]->d_name));
        free(children[i]);
    }
    free(children);
}

static void add_url(ClassPath *path, const Archive *referrer, Span url) {
    Buffer place = {0};
    url = span_from(url, span_starts_with(url, "file:") ? strlen("file:") : 0);
    if (!span_starts_with(url, "/")) {
        buffer_printf(&place, "%.*s/", SPAN_ARG(file_folder_of(span_of(referrer->place))));
    }
    for (size_t i = 0; i < url.size; i++) {
        if (url.data[i] == '%' && i + 2 < url.size && isxdigit(url.data[i + 1]) &&
            isxdigit(url.data[i + 2])) {
            const char digits[] = {(char)url.data[i + 1], (char)url.data[i + 2], '\0'};
            buffer_u8(&place, (uint8_t)strtoul(digits, NULL, 16));
            i += 2;
        } else {
            buffer_u8(&place, url.data[i]);
        }
    }
    add_path(path, arena_string(&path->arena, buffer_span(&place)));
    buffer_finish(&place);
}

static bool follow_manifest(ClassPath *path, const Archive *archive, Error *error) {
    Buffer value = {0};
    bool read = manifest_read_attribute(archive, "Class-Path", &path->codec, &value, error);
    for (Span rest = buffer_span(&value); rest.size;) {
        Span url = span_take_until(&rest, ' ');
        if (url.size) {
            add_url(path, archive, url);
        }
    }
    buffer_finish(&value);
    return read;
}

static void add_element(ClassPath *path, Span element) {
    bool is_wildcard = span_is(element, "*") || span_ends_with(element, "/*");
    const char *place = arena_string(&path->arena, is_wildcard ? file_folder_of(element) : element);
    if (element.size && !file_is_folder(place) && !file_is_regular(place)) {
        findings_add(path->findings, FINDING_CLASS_PATH, "left out of the class path: %s does not exist",
                     place);
    } else if (is_wildcard) {
        add_jars_in(path, place);
    } else {
        add_path(path, element.size ? place : ".");
    }
}

static bool open_entries(ClassPath *path, Error *error) {
    path->is_open = true;
    for (Span rest = span_of(path->path ? path->path : ""); rest.size;) {
        add_element(path, span_take_until(&rest, ':'));
    }
    VEC_EACH(Archive *, archive, &path->input->archives) {
        const Archive *parent = (*archive)->parent;
        bool is_jar_file = (*archive)->kind == ARCHIVE_ZIP && (!parent || parent->kind == ARCHIVE_FOLDER);
        if (is_jar_file && !follow_manifest(path, *archive, error)) {
            return false;
        }
    }
    /* The list grows on the way. */
    for (size_t i = 0; i < path->entries.count; i++) {
        if (path->entries.items[i].archive && !follow_manifest(path, path->entries.items[i].archive, error)) {
            return false;
        }
    }
    return true;
}

bool class_path_open_jdk(ClassPath *path, bool is_needed, Error *error) {
    if (path->jdk_is_open) {
        return true;
    }
    path->jdk_is_open = true;
    if (!path->is_open && !open_entries(path, error)) {
        return false;
    }
    const char *home = path->jdk_home ? path->jdk_home : jdk_default_home(&path->arena);
    const char *library = home ? jdk_class_library(home, &path->arena) : NULL;
    if (!library && is_needed) {
        findings_add(path->findings, FINDING_CLASS_PATH,
                     "there is no JDK %s%s, so its types are unknown; name one with --jdk",
                     home ? "in " : "in JAVA_HOME or on PATH", home ? home : "");
    }
    if (!library) {
        return true;
    }
    if (span_ends_with(span_of(library), ".jar")) {
        Span folder = file_folder_of(span_of(library));
        add_path(path, library);
        add_path(path, arena_printf(&path->arena, "%.*s/jce.jar", SPAN_ARG(folder)));
        add_path(path, arena_printf(&path->arena, "%.*s/jsse.jar", SPAN_ARG(folder)));
        return true;
    }
    return file_map(library, &path->image_bytes, error) &&
           (jimage_init(&path->image, path->image_bytes, error) || ERROR_AT(error, "%s", library));
}

static bool read_from(ClassPath *path, const ClassPathEntry *entry, Span file, Span *bytes, Error *error) {
    if (entry->archive) {
        const ArchiveEntry *found = archive_find(entry->archive, file);
        return !found || archive_read(entry->archive, found, &path->codec, &path->storage, bytes, error);
    }
    Buffer place = {0};
    buffer_printf(&place, "%s/%.*s", entry->folder, SPAN_ARG(file));
    path->storage.size = 0;
    bool read =
        !file_is_regular(buffer_string(&place)) ||
        file_read(buffer_string(&place), (size_t)ARCHIVE_ENTRY_LIMIT_MIB << 20, &path->storage, error);
    *bytes = buffer_span(&path->storage);
    buffer_finish(&place);
    return read;
}

bool class_path_read(ClassPath *path, Span name, Span *bytes, Error *error) {
    *bytes = (Span){0};
    /* No class has a dot in its name, and ".." would lead out of a folder. */
    if (span_contains(name, ".")) {
        return true;
    }
    bool read = (path->is_open || open_entries(path, error)) &&
                jimage_read_class(&path->image, name, &path->codec, &path->storage, bytes, error);
    Buffer file = {0};
    text_append_utf8(&file, name);
    buffer_text(&file, ".class");
    for (size_t i = 0; read && !bytes->size && i < path->entries.count; i++) {
        read = read_from(path, &path->entries.items[i], buffer_span(&file), bytes, error);
    }
    buffer_finish(&file);
    return read;
}

bool class_path_require(ClassPath *path, Span name, Span *bytes, ClassFile *file, Arena *arena,
                        Error *error) {
    if (!class_path_read(path, name, bytes, error)) {
        return false;
    }
    *bytes = arena_copy(arena, *bytes);
    return (bytes->size ? class_file_read(file, *bytes, arena, error) : ERROR_SET(error, "no such class")) ||
           ERROR_AT(error, "%s", class_info_name(name, arena));
}
