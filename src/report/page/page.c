/* The page is a frame, its style, one JSON document for each section, and the script that shows them. Text
 * from the trace appears only in those documents. */
#include "report/page/page.h"

#include "report/errors.h"
#include "report/locks.h"
#include "report/methods.h"
#include "report/page/charts.h"
#include "report/slow.h"
#include "report/sql.h"
#include "report/units.h"

extern const unsigned char page_frame_bytes[], page_style_bytes[], page_script_bytes[];
extern const size_t page_frame_size, page_style_size, page_script_size;

/* With the charts' limits, this keeps the page to a few megabytes whatever the trace. */
enum { MOST_ROWS = 5000, MOST_STATEMENTS = 500, MOST_LOCKS = 500, SLOWEST_REQUESTS = 5 };

static void write_methods(View *view, Output output) {
    methods_write(view, &(MethodsOptions){.limit = MOST_ROWS}, output);
}

static void write_endpoints(View *view, Output output) {
    methods_write(view, &(MethodsOptions){.grouping = GROUP_ENDPOINT, .limit = MOST_ROWS}, output);
}

static void write_requests(View *view, Output output) {
    slow_write(view, SLOWEST_REQUESTS, (Pruning){.percent = 0.5}, output);
}

static void write_sql(View *view, Output output) {
    sql_write(view, MOST_STATEMENTS, output);
}

static void write_locks(View *view, Output output) {
    locks_write(view, &(LocksOptions){.limit = MOST_LOCKS}, output);
}

static void write_contention(View *view, Output output) {
    locks_write(view, &(LocksOptions){.grouping = LOCKS_BY_SITE, .limit = MOST_LOCKS}, output);
}

static void write_errors(View *view, Output output) {
    errors_write(view, MOST_ROWS, output);
}

typedef struct {
    const char *id, *title, *about;
    /* Writes one table, or one chart. A table without rows is left off the page. */
    void (*write)(View *view, Output output);
    bool needs_requests;
} Section;

static const Section SECTIONS[] = {
    {"endpoints", "Endpoints", "Requests by method and path.", write_endpoints, true},
    {"requests", "Slowest requests", "Each with its SQL and its work on other threads.", write_requests,
     true},
    {"sql", "SQL", "Statements with their literals masked. N+1 marks one that a request runs in a loop.",
     write_sql, false},
    {"locks", "Locks",
     "Contention is time blocked by another thread's hold. A wait is on a condition, a latch or a monitor.",
     write_locks, false},
    {"contention", "Contention", "Where threads were blocked, and where the holder had taken the lock.",
     write_contention, false},
    {"flame", "Flame graph",
     "Calls merged by path. Width is time, and callees hang below their caller. Pale frames are sampled.",
     charts_write_flame, false},
    {"methods", "Methods",
     "Total includes callees and counts a recursion once. Self leaves out traced callees.", write_methods,
     false},
    {"timeline", "Slowest calls", "Single calls on their threads, by time since the start of the run.",
     charts_write_timeline, false},
    {"errors", "Errors", "Exceptions that left a traced method: where each began, and what stopped it.",
     write_errors, false},
};

/* Notes belong beside their section. Warnings stay with the view, for the top of the page and the terminal.
 */
static json_t *take_notes(View *view, size_t first) {
    json_t *notes = json_array();
    size_t kept = first;
    for (size_t i = first; i < view->notes.count; i++) {
        Note note = view->notes.items[i];
        if (note.warning) {
            view->notes.items[kept++] = note;
        } else {
            json_array_append_new(notes, json_string(note.text));
        }
    }
    view->notes.count = kept;
    return notes;
}

static void write_section(View *view, const Section *section, Output output) {
    size_t first_note = view->notes.count;
    fputs("<script type=\"application/json\" class=\"section\">{", output.stream);
    section->write(view, output);
    fputc(',', output.stream);
    output_members(output, json_pack("{ss ss ss so}", "id", section->id, "title", section->title, "about",
                                     section->about, "notes", take_notes(view, first_note)));
    fputs("}</script>\n", output.stream);
    view_conclude(view);
}

static void write_facts(const View *view, const char *filters, Output output) {
    json_t *runs = json_array();
    VEC_EACH(Run *const, each, &view->trace->runs) {
        const Run *run = *each;
        json_array_append_new(runs, json_pack("{ss sI ss sI sb}", "program", run->program, "pid",
                                              (json_int_t)run->process_id, "start",
                                              units_moment(run->start).text, "duration_ns",
                                              (json_int_t)(run->end - run->start), "running", run->live));
    }
    json_t *notes = json_array();
    VEC_EACH(const Note, note, &view->notes) {
        json_array_append_new(notes, json_pack("{ss sb}", "text", note->text, "warning", note->warning));
    }
    Buffer valid = {0};
    trace_append_text(&valid, span_of(filters));
    fputs("<script type=\"application/json\" id=\"facts\">{", output.stream);
    output_members(output,
                   json_pack("{so so ss}", "runs", runs, "notes", notes, "filters", buffer_string(&valid)));
    fputs("}</script>\n", output.stream);
    buffer_finish(&valid);
}

static void write_element(const char *tag, const unsigned char *content, size_t size, FILE *stream) {
    fprintf(stream, "<%s>\n", tag);
    fwrite(content, 1, size, stream);
    fprintf(stream, "</%s>\n", tag);
}

void page_write(View *view, const char *filters, FILE *stream) {
    Output output = {stream, FORMAT_PAGE};
    fwrite(page_frame_bytes, 1, page_frame_size, stream);
    write_element("style", page_style_bytes, page_style_size, stream);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (view->has_requests || !SECTIONS[i].needs_requests) {
            write_section(view, &SECTIONS[i], output);
        }
    }
    write_facts(view, filters, output);
    write_element("script", page_script_bytes, page_script_size, stream);
}
