/* Writes rows as text, CSV, JSON or a section of the page. A row is a JSON object, and the columns say which
 * members the other formats show. Null means unknown. In text, "heading" is a line above the row or an array
 * of them, and "estimated" marks all its times with a tilde. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "report/sampled.h"

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_PAGE } Format;

typedef struct {
    FILE *stream;
    Format format;
} Output;

/* How many of `count` items to show. A `limit` of 0 is none. */
static inline size_t count_within(size_t limit, size_t count) {
    return limit && limit < count ? limit : count;
}

static inline bool output_is_for_people(Output output) {
    return output.format == FORMAT_TEXT || output.format == FORMAT_PAGE;
}

/* Takes an object and writes its members, without the braces. */
void output_members(Output output, json_t *object);

typedef enum {
    CELL_TEXT,
    CELL_TREE, /* text, indented by the row's "depth" and followed by its "suffix" */
    CELL_COUNT,
    CELL_TIME,
    CELL_PERCENT,
    CELL_RATIO,
    CELL_HISTOGRAM, /* only on the page; see row_set_histogram */
} CellKind;

enum {
    COLUMN_OPTIONAL = 1, /* text leaves it out if it is zero or unknown in every row */
    COLUMN_SIGNED = 2,
    COLUMN_CPU = 4,     /* only for a trace with CPU time */
    COLUMN_CHARGED = 8, /* only with a .walltime list */
};

typedef struct {
    const char *key;
    const char *title; /* NULL if text leaves it out */
    CellKind kind;
    unsigned flags;
} Column;

/* The members that row_set_evidence sets. */
#define EVIDENCE_COLUMNS                                                                                     \
    {"evidence", NULL, CELL_TEXT, 0}, {"samples", NULL, CELL_COUNT, 0}, {"state", NULL, CELL_TEXT, 0},       \
        {"sampled", NULL, CELL_TEXT, 0}, {                                                                   \
        "lower_bounds", NULL, CELL_TEXT, 0                                                                   \
    }

typedef struct {
    Column column;
    size_t width;
    bool used;
} ColumnState;

typedef struct {
    View *view;
    Output output;
    VEC(ColumnState) columns;
    size_t rows;
    Buffer cells; /* text: for each row its heading and its cells, each with a terminator */
    Buffer scratch;
} Table;

/* `name` is the member of the JSON document that holds the rows. */
void table_begin(Table *table, View *view, Output output, const char *name, const Column *columns,
                 size_t count);
/* Takes the row. */
void table_add(Table *table, json_t *row);
/* Concludes the view, whose facts end a JSON document. The page does that itself. */
void table_end(Table *table);

void row_set_number(json_t *row, const char *key, uint64_t value);
void row_set_if_known(json_t *row, const char *key, bool known, uint64_t value);
/* NULL is unknown. */
void row_set_text(json_t *row, const char *key, const char *text);
void row_set_histogram(json_t *row, const char *key, const Histogram *histogram);

/* Lists a member of the row in its array "sampled" or "lower_bounds". Text puts ~ or >= before it. */
typedef enum { MARK_SAMPLED, MARK_LOWER_BOUND } Mark;
void row_mark(json_t *row, Mark mark, const char *key);
void row_mark_figure(json_t *row, const char *key, Figure figure);
/* Says what the row rests on. */
typedef enum { EVIDENCE_TIMED, EVIDENCE_MIXED, EVIDENCE_SAMPLED, EVIDENCE_PAUSE } Evidence;
Evidence evidence_of(const View *view, const Method *method, bool estimated, uint64_t calls);
void row_set_evidence(json_t *row, Evidence evidence, const Sampled *sampled);
/* The clocks that the view has. `measured` divides the self time, and may be NULL. */
void row_set_clocks(json_t *row, const View *view, const Clocks *clocks, const CpuTime *measured);

/* Appends a CSV field that is text to a spreadsheet and to a terminal. */
void csv_append_text(Buffer *out, Span text);

#endif
