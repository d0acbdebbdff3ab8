#include "resolve/nearest.h"

#include <ctype.h>

enum { LONGEST_COMPARED = 256, MOST_EDITS = 12 };

Nearest nearest_to(Span wanted) {
    size_t tolerated = wanted.size / 2 + 1;
    return (Nearest){.wanted = wanted, .distance = (tolerated < MOST_EDITS ? tolerated : MOST_EDITS) + 1};
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance without regard to case, or `bound` if it is no less than that. */
static size_t edit_distance(Span a, Span b, size_t bound) {
    while (a.size && b.size && a.data[0] == b.data[0]) {
        a = span_from(a, 1);
        b = span_from(b, 1);
    }
    if (b.size > LONGEST_COMPARED || a.size >= b.size + bound || b.size >= a.size + bound) {
        return bound;
    }
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b.size; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < a.size; i++) {
        size_t diagonal = row[0];
        size_t smallest = ++row[0];
        for (size_t j = 1; j <= b.size; j++) {
            size_t replaced = diagonal + (tolower(a.data[i]) != tolower(b.data[j - 1]));
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
            smallest = least(smallest, row[j]);
        }
        if (smallest >= bound) {
            return bound;
        }
    }
    return least(row[b.size], bound);
}

bool nearest_offer(Nearest *nearest, Span candidate) {
    size_t distance = edit_distance(nearest->wanted, candidate, nearest->distance);
    bool is_better = candidate.size && distance < nearest->distance;
    if (is_better) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
    return is_better;
}
