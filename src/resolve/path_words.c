#include "resolve/path_words.h"

#include "base/text.h"
#include "classfile/annotations.h"

enum { LONGEST_SEGMENT = 200, LARGEST_DESCRIPTOR = 1 << 20 };

typedef bool ByteSet[UINT8_MAX + 1];

/* In the recipe of a string concatenation, \1 stands for a variable. */
static const ByteSet ENDS_SEGMENT = {['/'] = true, ['?'] = true, ['#'] = true, [';'] = true, ['\1'] = true};
static const ByteSet ENDS_XML_VALUE = {
    ['<'] = true,  ['>'] = true, ['['] = true,  [']'] = true,  ['"'] = true,
    ['\''] = true, [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};

static Span take_until_any(Span *rest, const ByteSet separators) {
    size_t end = 0;
    while (end < rest->size && !separators[rest->data[end]]) {
        end++;
    }
    Span taken = span_slice(*rest, 0, end);
    *rest = span_from(*rest, end < rest->size ? end + 1 : end);
    return taken;
}

/* A segment without a letter is an ID, even if some constant happens to be the same number. */
static bool has_letter(Span segment) {
    for (size_t i = 0; i < segment.size; i++) {
        uint8_t lower = segment.data[i] | ' ';
        if (lower >= 0x80 || (lower >= 'a' && lower <= 'z')) {
            return true;
        }
    }
    return false;
}

static void add_segment(PathWords *words, Span segment) {
    if (segment.size > LONGEST_SEGMENT || !has_letter(segment)) {
        return;
    }
    words->scratch.size = 0;
    text_append_utf8(&words->scratch, segment);
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < words->scratch.size; i++) {
        hash = (hash ^ words->scratch.data[i]) * 0x100000001b3U;
    }
    VEC_PUSH(&words->hashes, (int64_t)hash);
}

/* Most text with spaces is prose. */
static void add_text(void *context, Span text) {
    bool is_path = span_starts_with(text, "/");
    while (text.size) {
        Span segment = take_until_any(&text, ENDS_SEGMENT);
        if (is_path || span_find(segment, ' ') == segment.size) {
            add_segment(context, segment);
            /* What follows a variable, as in {id}.pdf, is a word with its brace. */
            add_segment(context, span_from(segment, span_find_last(segment, '}')));
        }
    }
}

static void add_members(PathWords *words, const Members *members, const Pool *pool) {
    VEC_EACH(const Member, member, members) {
        annotations_each_string(&member->attributes, pool, add_text, words);
    }
}

void path_words_add_class(PathWords *words, const ClassFile *file) {
    const Pool *pool = &file->pool;
    for (size_t i = 1; i < pool->constants.count; i++) {
        if (pool_tag(pool, i) == CONSTANT_STRING) {
            add_text(words, pool_text(pool, i, CONSTANT_STRING));
        }
    }
    annotations_each_string(&file->attributes, pool, add_text, words);
    add_members(words, &file->fields, pool);
    add_members(words, &file->methods, pool);
}

/* Pictures and documents are left out: in a folder, they may be users' uploads, named by a token. */
static void add_page(PathWords *words, Span name) {
    static const char *const extensions[] = {".jsp", ".jspx", ".xhtml", ".html",
                                             ".htm", ".js",   ".css",   ".ico"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (span_ends_with(name, extensions[i])) {
            add_text(words, name);
            /* A mapping such as *.jsf serves the page under another extension. */
            add_segment(words, span_after_last(span_slice(name, 0, name.size - strlen(extensions[i])), '/'));
        }
    }
}

static bool is_descriptor(Span name) {
    Span folder = span_slice(name, 0, name.size - span_after_last(name, '/').size);
    return span_ends_with(name, ".xml") &&
           (span_ends_with(folder, "WEB-INF/") || span_ends_with(folder, "META-INF/"));
}

/* Mappings and JNDI names have a slash. Passwords seldom do, and URLs, which may hold one, are left out. */
static void add_descriptor(PathWords *words, Span xml) {
    while (xml.size) {
        Span value = take_until_any(&xml, ENDS_XML_VALUE);
        if (span_find(value, '/') < value.size && !span_contains(value, "://")) {
            add_text(words, value);
        }
    }
}

/* A list counts as far as it ascends, so a damaged one takes no more memory than a sound one of its stored
 * size. */
static void add_stored(PathWords *words, Span list) {
    int64_t previous = INT64_MIN;
    for (Cursor cursor = cursor_over(list); cursor_remaining(&cursor) >= sizeof previous;) {
        uint64_t high = cursor_be32(&cursor);
        int64_t hash = (int64_t)(high << 32 | cursor_be32(&cursor));
        if (hash <= previous) {
            return;
        }
        VEC_PUSH(&words->hashes, hash);
        previous = hash;
    }
}

void path_words_add_resources(PathWords *words, const Archive *archive, Codec *codec) {
    Buffer storage = {0};
    VEC_EACH(const ArchiveEntry, entry, &archive->entries) {
        bool is_list = span_ends_with(entry->name, PATH_WORDS_RESOURCE);
        Span content;
        /* A damaged resource is copied as it is, like any other, and only its words are lost. */
        Error ignored;
        if (!is_list && !(is_descriptor(entry->name) && entry->size <= LARGEST_DESCRIPTOR)) {
            add_page(words, entry->name);
        } else if (archive_read(archive, entry, codec, &storage, &content, &ignored)) {
            (is_list ? add_stored : add_descriptor)(words, content);
        }
    }
    buffer_finish(&storage);
}

void path_words_add_all(PathWords *words, const PathWords *others) {
    VEC_EACH(const int64_t, hash, &others->hashes) {
        VEC_PUSH(&words->hashes, *hash);
    }
}

static int by_value(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void path_words_write(PathWords *words, Buffer *out) {
    VEC_SORT(&words->hashes, by_value);
    VEC_EACH(const int64_t, hash, &words->hashes) {
        if (hash == words->hashes.items || hash[0] != hash[-1]) {
            buffer_be32(out, (uint32_t)((uint64_t)*hash >> 32));
            buffer_be32(out, (uint32_t)*hash);
        }
    }
}

void path_words_finish(PathWords *words) {
    VEC_FINISH(&words->hashes);
    buffer_finish(&words->scratch);
}
