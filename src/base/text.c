#include "base/text.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, AFTER_SURROGATES = 0xe000, REPLACEMENT = 0xfffd };

/* Decodes one sequence, surrogates included. Returns its length, or 0. */
static size_t decode_sequence(Span text, int32_t *code) {
    static const int32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = text.size ? text.data[0] : 0xff;
    size_t length = lead < 0x80   ? 1
                    : lead < 0xc0 ? 0
                    : lead < 0xe0 ? 2
                    : lead < 0xf0 ? 3
                    : lead < 0xf8 ? 4
                                  : 0;
    if (length == 0 || length > text.size) {
        return 0;
    }
    *code = length == 1 ? lead : lead & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.data[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (text.data[i] & 0x3f);
    }
    bool modified_nul = length == 2 && *code == 0;
    return modified_nul || (*code >= smallest[length] && *code <= 0x10ffff) ? length : 0;
}

int32_t text_take_character(Span *rest) {
    int32_t code = 0;
    size_t length = decode_sequence(*rest, &code);
    if (length && code >= HIGH_SURROGATE && code < AFTER_SURROGATES) {
        int32_t low = 0;
        bool paired = code < LOW_SURROGATE && decode_sequence(span_from(*rest, length), &low) == 3 &&
                      low >= LOW_SURROGATE && low < AFTER_SURROGATES;
        code = 0x10000 + (code - HIGH_SURROGATE) * 0x400 + (low - LOW_SURROGATE);
        length = paired ? 6 : 0;
    }
    *rest = span_from(*rest, length ? length : 1);
    return length ? code : TEXT_INVALID;
}

size_t text_count_characters(Span text) {
    size_t count = 0;
    for (; text.size; count++) {
        text_take_character(&text);
    }
    return count;
}

static void encode(Buffer *out, int32_t code) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    code = code == TEXT_INVALID ? REPLACEMENT : code;
    int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer_u8(out, (uint8_t)(leads[following] | code >> 6 * following));
    while (following-- > 0) {
        buffer_u8(out, (uint8_t)(0x80 | (code >> 6 * following & 0x3f)));
    }
}

void text_append_utf8(Buffer *out, Span text) {
    size_t ascii = 0;
    while (ascii < text.size && text.data[ascii] < 0x80) {
        ascii++;
    }
    buffer_append(out, span_slice(text, 0, ascii));
    text = span_from(text, ascii);
    while (text.size) {
        encode(out, text_take_character(&text));
    }
}

void text_append_modified_utf8(Buffer *out, Span text) {
    while (text.size) {
        int32_t code = text_take_character(&text);
        if (code == 0) {
            buffer_be16(out, 0xc080);
        } else if (code >= 0x10000) {
            encode(out, HIGH_SURROGATE + ((code - 0x10000) >> 10));
            encode(out, LOW_SURROGATE + (code & 0x3ff));
        } else {
            encode(out, code);
        }
    }
}

static bool steers_display(int32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void text_append_printable(Buffer *out, Span text) {
    while (text.size) {
        uint8_t first = text.data[0];
        int32_t code = text_take_character(&text);
        if (code == TEXT_INVALID) {
            buffer_printf(out, "\\x%02x", first);
        } else if (steers_display(code)) {
            buffer_printf(out, "\\u%04x", (unsigned)code);
        } else {
            encode(out, code);
        }
    }
}

bool text_matches(Span text, Span pattern) {
    size_t at = 0;
    size_t next = 0;
    size_t after_star = 0; /* where to go on in the pattern once the last '*' has taken one more byte */
    size_t star_end = 0;
    while (at < text.size) {
        if (next < pattern.size && pattern.data[next] == '*') {
            after_star = ++next;
            star_end = at;
        } else if (next < pattern.size && pattern.data[next] == text.data[at]) {
            next++;
            at++;
        } else if (after_star) {
            next = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    while (next < pattern.size && pattern.data[next] == '*') {
        next++;
    }
    return next == pattern.size;
}

static int lower(int letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool text_is_ignoring_case(Span text, const char *word) {
    if (text.size != strlen(word)) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (lower(text.data[i]) != lower((uint8_t)word[i])) {
            return false;
        }
    }
    return true;
}
