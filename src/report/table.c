#include "report/table.h"

#include "base/text.h"
#include "report/units.h"

#include <inttypes.h>

enum { JSON_FLAGS = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6), DEEPEST_INDENT = 40 };
/* A longer text table is written in parts, each with its own widths. */
enum { MOST_CELL_BYTES = 16 << 20 };

void row_set_number(json_t *row, const char *key, uint64_t value) {
    json_object_set_new_nocheck(row, key, json_integer((json_int_t)value));
}

void row_set_if_known(json_t *row, const char *key, bool known, uint64_t value) {
    json_object_set_new_nocheck(row, key, known ? json_integer((json_int_t)value) : json_null());
}

void row_set_text(json_t *row, const char *key, const char *text) {
    json_object_set_new_nocheck(row, key, text ? json_string(text) : json_null());
}

/* The bucket that it begins with, then the counts. */
void row_set_histogram(json_t *row, const char *key, const Histogram *histogram) {
    json_t *counts = json_array();
    json_array_append_new(counts, json_integer(histogram->first));
    for (unsigned i = 0; i < histogram->size; i++) {
        json_array_append_new(counts, json_integer((json_int_t)histogram->counts[i]));
    }
    json_object_set_new_nocheck(row, key, counts);
}

static const char *const MARK_KEYS[] = {"sampled", "lower_bounds"};

static bool is_marked(const json_t *row, Mark mark, const char *key) {
    size_t index = 0;
    const json_t *each = NULL;
    json_array_foreach(json_object_get(row, MARK_KEYS[mark]), index, each) {
        if (strcmp(json_string_value(each), key) == 0) {
            return true;
        }
    }
    return false;
}

static json_t *marks_of(json_t *row, Mark mark) {
    if (!json_object_get(row, MARK_KEYS[mark])) {
        json_object_set_new_nocheck(row, MARK_KEYS[mark], json_array());
    }
    return json_object_get(row, MARK_KEYS[mark]);
}

void row_mark(json_t *row, Mark mark, const char *key) {
    if (json_is_number(json_object_get(row, key)) && !is_marked(row, mark, key)) {
        json_array_append_new(marks_of(row, mark), json_string(key));
    }
}

void row_mark_figure(json_t *row, const char *key, Figure figure) {
    if (figure.kind == FIGURE_SAMPLED || figure.kind == FIGURE_LOWER_BOUND) {
        row_mark(row, figure.kind == FIGURE_SAMPLED ? MARK_SAMPLED : MARK_LOWER_BOUND, key);
    }
}

Evidence evidence_of(const View *view, const Method *method, bool estimated, uint64_t calls) {
    return method == view->trace->pause ? EVIDENCE_PAUSE
           : !estimated                 ? EVIDENCE_TIMED
           : calls                      ? EVIDENCE_MIXED
                                        : EVIDENCE_SAMPLED;
}

void row_set_evidence(json_t *row, Evidence evidence, const Sampled *sampled) {
    static const char *const names[] = {"timed", "mixed", "sampled", "pause"};
    row_set_text(row, "evidence", names[evidence]);
    row_set_number(row, "samples", sampled->samples.count);
    row_set_text(row, "state", sampled_state(sampled));
    marks_of(row, MARK_SAMPLED);
    marks_of(row, MARK_LOWER_BOUND);
    if (evidence == EVIDENCE_MIXED || evidence == EVIDENCE_SAMPLED) {
        row_mark(row, MARK_SAMPLED, "total_ns");
        row_mark(row, MARK_SAMPLED, "self_ns");
    }
}

void row_set_clocks(json_t *row, const View *view, const Clocks *clocks, const CpuTime *measured) {
    bool is_measured = measured && measured->calls && !clocks->cpu_sampled;
    if (view->has_cpu) {
        row_set_number(row, "cpu_calls", measured ? measured->calls : 0);
        row_set_if_known(row, "cpu_ns", clocks->has_cpu, clocks->cpu);
        row_set_if_known(row, "waiting_ns", clocks->has_cpu, clocks->waiting);
        row_set_if_known(row, "self_cpu_ns", is_measured, is_measured ? measured->self : 0);
        row_set_if_known(row, "self_waiting_ns", is_measured, is_measured ? measured->waiting_self : 0);
    }
    if (view->wall_timed) {
        row_set_if_known(row, "charged_ns", clocks->has_charged, clocks->charged);
    }
    if (clocks->cpu_sampled) {
        row_mark(row, MARK_SAMPLED, "cpu_ns");
        row_mark(row, MARK_SAMPLED, "waiting_ns");
    }
    if (clocks->charged_sampled || is_marked(row, MARK_SAMPLED, "total_ns")) {
        row_mark(row, MARK_SAMPLED, "charged_ns");
    }
}

void csv_append_text(Buffer *out, Span text) {
    Buffer safe = {0};
    size_t first = 0;
    while (first < text.size && text.data[first] == ' ') {
        first++;
    }
    if (first < text.size && text.data[first] && strchr("=+-@", text.data[first])) {
        buffer_u8(&safe, '\'');
    }
    text_append_printable(&safe, text);
    /* Some spreadsheets split at semicolons. */
    bool quoted = strpbrk(buffer_string(&safe), ",;\"") != NULL;
    buffer_text(out, quoted ? "\"" : "");
    for (size_t i = 0; i < safe.size; i++) {
        buffer_text(out, safe.data[i] == '"' ? "\"" : "");
        buffer_u8(out, safe.data[i]);
    }
    buffer_text(out, quoted ? "\"" : "");
    buffer_finish(&safe);
}

static void write_scratch(Table *table) {
    fputs(buffer_string(&table->scratch), table->output.stream);
    table->scratch.size = 0;
}

static int append_json_piece(const char *piece, size_t size, void *out) {
    buffer_append(out, (Span){(const uint8_t *)piece, size});
    return 0;
}

/* Within a script element, only a '<' can end the data, and JSON has one only inside a string. */
static int write_page_piece(const char *piece, size_t size, void *stream) {
    for (Span rest = {(const uint8_t *)piece, size}; rest.size;) {
        bool found = span_find(rest, '<') < rest.size;
        Span plain = span_take_until(&rest, '<');
        fwrite(plain.data, 1, plain.size, stream);
        fputs(found ? "\\u003c" : "", stream);
    }
    return 0;
}

static void write_json(Output output, const json_t *value, size_t flags) {
    if (output.format == FORMAT_PAGE) {
        json_dump_callback(value, write_page_piece, output.stream, JSON_FLAGS | JSON_COMPACT | flags);
    } else {
        json_dumpf(value, output.stream, JSON_FLAGS | flags);
    }
}

void output_members(Output output, json_t *object) {
    write_json(output, object, JSON_EMBED);
    json_decref(object);
}

static json_t *describe_columns(const Table *table) {
    static const char *const kinds[] = {
        [CELL_TEXT] = "text",          [CELL_TREE] = "tree",       [CELL_COUNT] = "count",
        [CELL_TIME] = "time",          [CELL_PERCENT] = "percent", [CELL_RATIO] = "ratio",
        [CELL_HISTOGRAM] = "histogram"};
    json_t *columns = json_array();
    VEC_EACH(const ColumnState, state, &table->columns) {
        const Column *column = &state->column;
        json_array_append_new(columns, json_pack("{ss ss ss sb}", "key", column->key, "title", column->title,
                                                 "kind", kinds[column->kind], "optional",
                                                 (column->flags & COLUMN_OPTIONAL) != 0));
    }
    return columns;
}

void table_begin(Table *table, View *view, Output output, const char *name, const Column *columns,
                 size_t count) {
    *table = (Table){.view = view, .output = output};
    bool has_charged = view->wall_timed && (view->shows_charged || !output_is_for_people(output));
    unsigned absent = (view->has_cpu ? 0 : COLUMN_CPU) | (has_charged ? 0 : COLUMN_CHARGED);
    for (const Column *column = columns; column < columns + count; column++) {
        bool fits = column->kind == CELL_HISTOGRAM ? output.format == FORMAT_PAGE
                                                   : column->title || !output_is_for_people(output);
        if (fits && !(column->flags & absent)) {
            size_t width = column->title ? strlen(column->title) : 0;
            Column kept = *column;
            /* Samples may be too few to fill it. */
            kept.flags |=
                column->flags & (COLUMN_CPU | COLUMN_CHARGED) && !view->measures_cpu ? COLUMN_OPTIONAL : 0;
            VEC_PUSH(&table->columns, (ColumnState){kept, width, !(kept.flags & COLUMN_OPTIONAL)});
        }
    }
    if (output.format == FORMAT_JSON) {
        fprintf(output.stream, "{\"%s\": [", name);
    } else if (output.format == FORMAT_PAGE) {
        output_members(output, json_pack("{ss so}", "kind", "table", "columns", describe_columns(table)));
        fputs(",\"rows\":[", output.stream);
    } else if (output.format == FORMAT_CSV) {
        for (size_t i = 0; i < table->columns.count; i++) {
            fprintf(output.stream, "%s%c", table->columns.items[i].column.key,
                    i + 1 < table->columns.count ? ',' : '\n');
        }
    }
}

static void append_csv_row(Table *table, const json_t *row) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const json_t *value = json_object_get(row, table->columns.items[i].column.key);
        if (json_is_string(value)) {
            csv_append_text(&table->scratch, span_of(json_string_value(value)));
        } else if (json_is_array(value)) { /* of keys */
            for (size_t each = 0; each < json_array_size(value); each++) {
                buffer_printf(&table->scratch, "%s%s", each ? " " : "",
                              json_string_value(json_array_get(value, each)));
            }
        } else if (value && !json_is_null(value)) {
            json_dump_callback(value, append_json_piece, &table->scratch, JSON_FLAGS | JSON_ENCODE_ANY);
        }
        buffer_u8(&table->scratch, i + 1 < table->columns.count ? ',' : '\n');
    }
}

static void append_member(Buffer *out, const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    text_append_printable(out, span_of(text ? text : ""));
}

static void append_number(Buffer *out, const Column *column, const json_t *row) {
    const json_t *value = json_object_get(row, column->key);
    bool estimated = column->kind == CELL_TIME && json_is_true(json_object_get(row, "estimated"));
    double real = json_number_value(value);
    uint64_t bits = (uint64_t)json_integer_value(value);
    uint64_t magnitude = real < 0 ? 0 - bits : bits;
    buffer_text(out, is_marked(row, MARK_LOWER_BOUND, column->key)            ? ">="
                     : estimated || is_marked(row, MARK_SAMPLED, column->key) ? "~"
                                                                              : "");
    buffer_text(out, real < 0 ? "-" : real > 0 && column->flags & COLUMN_SIGNED ? "+" : "");
    if (column->kind == CELL_PERCENT || column->kind == CELL_RATIO) {
        buffer_printf(out, column->kind == CELL_PERCENT ? "%.1f%%" : "%.1f", real < 0 ? -real : real);
    } else {
        buffer_text(out,
                    column->kind == CELL_TIME ? units_duration(magnitude).text : units_count(magnitude).text);
    }
}

static void append_text_cell(Buffer *out, const Column *column, const json_t *row) {
    const json_t *value = json_object_get(row, column->key);
    if (column->kind == CELL_TREE) {
        int depth = (int)json_integer_value(json_object_get(row, "depth"));
        buffer_printf(out, "%*s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
        if (depth > DEEPEST_INDENT) {
            buffer_printf(out, "[%d] ", depth);
        }
        append_member(out, row, column->key);
        append_member(out, row, "suffix");
    } else if (json_is_string(value)) {
        append_member(out, row, column->key);
    } else if (json_is_number(value)) {
        append_number(out, column, row);
    } else {
        buffer_text(out, value ? "-" : "");
    }
}

static void keep_text_row(Table *table, const json_t *row) {
    append_member(&table->cells, row, "heading");
    size_t index = 0;
    const json_t *line = NULL;
    json_array_foreach(json_object_get(row, "heading"), index, line) {
        buffer_text(&table->cells, index ? "\n" : "");
        text_append_printable(&table->cells, span_of(json_string_value(line)));
    }
    buffer_u8(&table->cells, 0);
    VEC_EACH(ColumnState, state, &table->columns) {
        size_t start = table->cells.size;
        append_text_cell(&table->cells, &state->column, row);
        size_t width = text_count_characters(span_from(buffer_span(&table->cells), start));
        buffer_u8(&table->cells, 0);
        const json_t *value = json_object_get(row, state->column.key);
        state->width = width > state->width ? width : state->width;
        state->used = state->used || json_string_length(value) || json_number_value(value) != 0;
    }
}

static void write_text(Table *table);

void table_add(Table *table, json_t *row) {
    if (table->output.format == FORMAT_TEXT) {
        if (table->cells.size > MOST_CELL_BYTES) {
            write_text(table);
        }
        keep_text_row(table, row);
    } else if (table->output.format == FORMAT_CSV) {
        append_csv_row(table, row);
    } else {
        if (table->output.format == FORMAT_JSON) {
            json_object_del(row, "heading");
            json_object_del(row, "suffix");
        }
        fputs(table->rows ? ",\n  " : "\n  ", table->output.stream);
        write_json(table->output, row, 0);
    }
    write_scratch(table);
    table->rows++;
    json_decref(row);
}

/* Takes a row's cells from `cells`; without any, writes the titles. */
static void write_text_line(Table *table, Span *cells) {
    Buffer *line = &table->scratch;
    VEC_EACH(const ColumnState, state, &table->columns) {
        Span text = cells ? span_take_until(cells, 0) : span_of(state->column.title);
        int padding = (int)(state->width - text_count_characters(text));
        bool left = state->column.kind == CELL_TEXT || state->column.kind == CELL_TREE;
        bool last = state + 1 == table->columns.items + table->columns.count;
        if (state->used) {
            buffer_printf(line, "%*s%.*s%*s", left ? 0 : padding, "", SPAN_ARG(text),
                          left && !last ? padding + 2 : 2, "");
        }
    }
    while (line->size && line->data[line->size - 1] == ' ') {
        line->size--;
    }
    buffer_u8(line, '\n');
    write_scratch(table);
}

static void write_text(Table *table) {
    Span cells = buffer_span(&table->cells);
    for (size_t i = 0; cells.size; i++) {
        Span heading = span_take_until(&cells, 0);
        if (heading.size) {
            fprintf(table->output.stream, "%s%.*s\n", i ? "\n" : "", SPAN_ARG(heading));
        }
        if (heading.size || i == 0) {
            write_text_line(table, NULL);
        }
        write_text_line(table, &cells);
    }
    table->cells.size = 0;
}

void table_end(Table *table) {
    if (table->output.format == FORMAT_PAGE) {
        fputc(']', table->output.stream);
    } else {
        view_conclude(table->view);
    }
    if (table->output.format == FORMAT_TEXT) {
        write_text(table);
    } else if (table->output.format == FORMAT_JSON) {
        fputs("\n],\n", table->output.stream);
        output_members(table->output, view_facts(table->view));
        fputs("}\n", table->output.stream);
    }
    VEC_FINISH(&table->columns);
    buffer_finish(&table->cells);
    buffer_finish(&table->scratch);
}
