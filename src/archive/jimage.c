#include "archive/jimage.h"

#include "archive/archive.h"
#include "base/cursor.h"
#include "base/hash.h"
#include "base/java_name.h"

static const uint32_t IMAGE_MAGIC = 0xcafedada;
static const uint32_t COMPRESSED_MAGIC = 0xcafefafa;

enum { SUPPORTED_MAJOR_VERSION = 1, LONGEST_NAME = 1024, POSSIBLE_KINDS = 32 };

/* The attributes of a location. The first four are offsets of strings. */
enum { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, ATTRIBUTE_COUNT };

typedef struct {
    uint32_t base, location; /* offsets */
} ImageClass;

/* A run reads few of the image's classes, so only their packages are hashed. */
typedef struct ImagePackage {
    VEC(ImageClass) classes;
    UT_hash_handle hh;
} ImagePackage;

static uint32_t read_u32(const Jimage *image, Cursor *cursor) {
    return image->is_big_endian ? cursor_be32(cursor) : cursor_le32(cursor);
}

static uint64_t read_u64(const Jimage *image, Cursor *cursor) {
    uint64_t first = read_u32(image, cursor);
    uint64_t second = read_u32(image, cursor);
    return image->is_big_endian ? first << 32 | second : second << 32 | first;
}

static Span string_at(const Jimage *image, uint64_t offset) {
    Cursor cursor = cursor_at(image->strings, offset);
    size_t room = cursor_remaining(&cursor);
    Span text = cursor_take(&cursor, room < LONGEST_NAME ? room : LONGEST_NAME);
    return span_slice(text, 0, span_find(text, 0));
}

/* Each attribute is a byte with its kind and size, then a big-endian value. Newer JDKs add kinds, such as
 * JDK 28's flags for preview classes, and those are passed over. */
static bool read_location(Cursor cursor, uint64_t values[ATTRIBUTE_COUNT]) {
    for (size_t i = 0; i < POSSIBLE_KINDS; i++) {
        uint8_t head = cursor_u8(&cursor);
        size_t kind = head >> 3;
        if (kind == END) {
            return !cursor.failed;
        }
        uint64_t value = 0;
        for (int size = (head & 7) + 1; size > 0; size--) {
            value = value << 8 | cursor_u8(&cursor);
        }
        if (kind < ATTRIBUTE_COUNT) {
            values[kind] = value;
        }
    }
    return false;
}

static bool is_string_at(const Jimage *image, uint64_t offset, Span text) {
    Cursor cursor = cursor_at(image->strings, offset);
    return span_equal(cursor_take(&cursor, text.size), text) && cursor_u8(&cursor) == 0 && !cursor.failed;
}

static ImagePackage *find_package(const Jimage *image, Span name) {
    ImagePackage *package = NULL;
    HASH_FIND(hh, image->packages, name.data, name.size, package);
    return package;
}

static void add_class(Jimage *image, uint32_t location, const uint64_t values[ATTRIBUTE_COUNT]) {
    Span name = string_at(image, values[PARENT]);
    /* The modules "modules" and "packages" hold the folders of the jrt: file system. */
    if (!is_string_at(image, values[EXTENSION], span_of("class")) || !name.size ||
        is_string_at(image, values[MODULE], span_of("modules"))) {
        return;
    }
    ImagePackage *package = find_package(image, name);
    if (!package) {
        package = ARENA_NEW(&image->arena, ImagePackage, 1);
        HASH_ADD_KEYPTR(hh, image->packages, name.data, name.size, package);
    }
    ARENA_PUSH(&image->arena, &package->classes, (ImageClass){(uint32_t)values[BASE], location});
}

static bool find_class(const Jimage *image, Span name, uint64_t values[ATTRIBUTE_COUNT]) {
    const ImagePackage *package = find_package(image, java_name_package(name));
    Span base = java_name_simple(name);
    for (size_t i = 0; package && i < package->classes.count; i++) {
        if (is_string_at(image, package->classes.items[i].base, base)) {
            return read_location(cursor_at(image->locations, package->classes.items[i].location), values);
        }
    }
    return false;
}

bool jimage_init(Jimage *image, Span bytes, Error *error) {
    *image = (Jimage){.is_big_endian = span_starts_with(bytes, "\xca\xfe")};
    Cursor cursor = cursor_over(bytes);
    if (read_u32(image, &cursor) != IMAGE_MAGIC) {
        return ERROR_SET(error, "not a JDK image");
    }
    uint32_t major_version = read_u32(image, &cursor) >> 16;
    if (major_version != SUPPORTED_MAJOR_VERSION) {
        return ERROR_SET(error, "version %u of the JDK image is not supported", major_version);
    }
    cursor_take(&cursor, 8); /* flags and the number of resources */
    uint64_t table_size = read_u32(image, &cursor) * (uint64_t)4;
    uint32_t locations_size = read_u32(image, &cursor);
    uint32_t strings_size = read_u32(image, &cursor);
    cursor_take(&cursor, table_size);
    Cursor offsets = cursor_over(cursor_take(&cursor, table_size));
    image->locations = cursor_take(&cursor, locations_size);
    image->strings = cursor_take(&cursor, strings_size);
    image->resources = span_from(bytes, cursor.position);
    if (cursor.failed) {
        return ERROR_SET(error, "the JDK image is cut short");
    }
    while (cursor_remaining(&offsets)) {
        uint64_t values[ATTRIBUTE_COUNT] = {0};
        uint32_t location = read_u32(image, &offsets);
        if (!read_location(cursor_at(image->locations, location), values)) {
            return ERROR_SET(error, "the JDK image's index is damaged");
        }
        add_class(image, location, values);
    }
    return true;
}

void jimage_finish(Jimage *image) {
    HASH_CLEAR(hh, image->packages);
    arena_finish(&image->arena);
}

/* For images made with `jlink --compress`. */
static bool decompress(const Jimage *image, Codec *codec, Buffer *storage, Span *content, Error *error) {
    Cursor cursor = cursor_over(*content);
    bool has_header = read_u32(image, &cursor) == COMPRESSED_MAGIC;
    uint64_t compressed_size = read_u64(image, &cursor);
    uint64_t size = read_u64(image, &cursor);
    Span method = string_at(image, read_u32(image, &cursor));
    cursor_take(&cursor, 5); /* the method's configuration, and whether this is the last layer */
    Span data = cursor_take(&cursor, compressed_size);
    if (has_header && !cursor.failed && !span_is(method, "zip")) {
        return ERROR_SET(error, "the JDK image is compressed by '%.*s'; give a full JDK with --jdk",
                         SPAN_ARG(method));
    }
    if (!has_header || cursor.failed || size > (uint64_t)ARCHIVE_ENTRY_LIMIT_MIB << 20 ||
        !codec_inflate_zlib(codec, data, (size_t)size, storage)) {
        return ERROR_SET(error, "a class in the JDK image cannot be decompressed");
    }
    *content = buffer_span(storage);
    return true;
}

bool jimage_read_class(const Jimage *image, Span name, Codec *codec, Buffer *storage, Span *content,
                       Error *error) {
    *content = (Span){0};
    uint64_t values[ATTRIBUTE_COUNT] = {0};
    if (!find_class(image, name, values)) {
        return true;
    }
    Cursor cursor = cursor_at(image->resources, values[OFFSET]);
    *content = cursor_take(&cursor, values[COMPRESSED_SIZE] ? values[COMPRESSED_SIZE] : values[SIZE]);
    if (cursor.failed) {
        return ERROR_SET(error, "the JDK image is cut short");
    }
    return !values[COMPRESSED_SIZE] || decompress(image, codec, storage, content, error);
}
