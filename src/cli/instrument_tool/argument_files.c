#include "cli/instrument_tool/argument_files.h"

#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>

enum { FILE_LIMIT = 16 << 20 };

typedef VEC(char *) Words;

static bool read_text(const char *path, Arena *arena, Span *text, Error *error) {
    Buffer content = {0};
    bool read = file_read(path, FILE_LIMIT, &content, error);
    *text = arena_copy(arena, buffer_span(&content));
    buffer_finish(&content);
    *text = span_from(*text, span_starts_with(*text, "\xef\xbb\xbf") ? 3 : 0);
    return read && (span_find(*text, 0) == text->size ||
                    ERROR_SET(error, "%s is not UTF-8 text; is it UTF-16?", path));
}

/* Leaves `*position` after the word. False if a quote stays open. */
static bool take_word(Span text, size_t *position, Buffer *word) {
    uint8_t quote = 0;
    size_t i = *position;
    for (; i < text.size && (quote || !isspace(text.data[i])); i++) {
        uint8_t byte = text.data[i];
        if (quote ? byte == quote : byte == '"' || byte == '\'') {
            quote = quote ? 0 : byte;
        } else {
            i += quote && byte == '\\' && i + 1 < text.size;
            buffer_u8(word, text.data[i]);
        }
    }
    *position = i;
    return !quote;
}

static void add_word(Words *words, char *word, Arena *arena) {
    /* These are how `java` spells it; getopt would read them as -c with a value. */
    bool is_alias = strcmp(word, "-cp") == 0 || strcmp(word, "-classpath") == 0;
    ARENA_PUSH(arena, words, is_alias ? "--classpath" : word);
}

static bool add_words(const char *path, Words *words, Arena *arena, Error *error) {
    Span text;
    bool read = read_text(path, arena, &text, error);
    Buffer word = {0};
    for (size_t i = 0; read && i < text.size;) {
        if (text.data[i] == '#') {
            i += strcspn((const char *)text.data + i, "\r\n");
        } else if (isspace(text.data[i])) {
            i++;
        } else {
            word.size = 0;
            read = take_word(text, &i, &word) || ERROR_SET(error, "%s: a quote is not closed", path);
            add_word(words, (char *)arena_string(arena, buffer_span(&word)), arena);
        }
    }
    buffer_finish(&word);
    return read;
}

bool argument_files_expand(int *argc, char ***argv, Arena *arena, Error *error) {
    Words words = {0};
    ARENA_PUSH(arena, &words, "prfinstrument");
    for (int i = 1; i < *argc; i++) {
        char *word = (*argv)[i];
        if (word[0] != '@' || strcmp(words.items[words.count - 1], "--classpath") == 0) {
            add_word(&words, word, arena);
        } else if (!add_words(word + 1, &words, arena, error)) {
            return false;
        }
    }
    *argc = (int)words.count;
    ARENA_PUSH(arena, &words, NULL);
    *argv = words.items;
    return true;
}

bool argument_files_expand_path(const char **path, Arena *arena, Error *error) {
    Span text;
    if (!*path || **path != '@') {
        return true;
    }
    if (!read_text(*path + 1, arena, &text, error)) {
        return false;
    }
    Buffer joined = {0};
    while (text.size) {
        size_t size = strcspn((const char *)text.data, "\r\n");
        buffer_text(&joined, joined.size && size ? ":" : "");
        buffer_append(&joined, span_slice(text, 0, size));
        text = span_from(text, size + (size < text.size));
    }
    *path = arena_string(arena, buffer_span(&joined));
    buffer_finish(&joined);
    return true;
}
