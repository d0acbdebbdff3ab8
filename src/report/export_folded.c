#include "report/export.h"

#include "base/text.h"
#include "report/estimate.h"
#include "report/units.h"

#include <inttypes.h>

/* Each line repeats its whole path, so the size would otherwise grow with the square of the depth. */
enum { MOST_BYTES = 64 << 20, MOST_DIGITS = 20 };

typedef struct {
    uint64_t path_size;
    uint64_t rest; /* the time of the lines below it that are left out */
    bool written;
} Line;

static void append_frame(Buffer *path, const Method *method) {
    buffer_u8(path, ';');
    size_t start = path->size;
    text_append_printable(path, span_of(method->name));
    for (size_t i = start; i < path->size; i++) {
        path->data[i] = path->data[i] == ';' ? ':' : path->data[i];
    }
}

static void measure_paths(const CallTree *tree, Line *lines) {
    size_t *sizes = memory_zeroed(tree->view->trace->methods.count, sizeof *sizes);
    Buffer name = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const Node *node = &tree->nodes.items[i];
        if (!sizes[node->method->index]) {
            name.size = 0;
            append_frame(&name, node->method);
            sizes[node->method->index] = name.size;
        }
        lines[i].path_size = lines[node->parent].path_size + sizes[node->method->index];
    }
    buffer_finish(&name);
    free(sizes);
}

/* Lines under `least` go to the rest of their caller, so no frame's total is off by more than that for each
 * place where it occurs. Returns at least the size of the output. */
static uint64_t choose_lines(const CallTree *tree, Line *lines, uint64_t least) {
    const Method *rest = tree->view->trace->rest;
    uint64_t size = 0;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        lines[i].rest = 0;
    }
    for (size_t i = tree->nodes.count - 1; i > 0; i--) {
        const Node *node = &tree->nodes.items[i];
        uint64_t time = node->self + lines[i].rest;
        uint64_t line_size = lines[i].path_size + strlen(rest->name) + MOST_DIGITS + 2;
        lines[i].written = time > least && node->method != rest;
        lines[node->parent].rest += lines[i].written ? 0 : time;
        size += lines[i].written ? line_size * ((node->self != 0) + (lines[i].rest != 0)) : 0;
    }
    lines[0].written = true;
    return size;
}

static void write_line(FILE *stream, Buffer *path, uint64_t time) {
    if (time) {
        fprintf(stream, "%s %" PRIu64 "\n", buffer_string(path) + 1, time);
    }
}

static void write_lines(const CallTree *tree, const Line *lines, FILE *stream) {
    Buffer path = {0};
    uint32_t index = 0;
    do {
        const Node *node = &tree->nodes.items[index];
        if (index) {
            path.size = lines[node->parent].path_size;
            append_frame(&path, node->method);
        }
        if (lines[index].written) {
            write_line(stream, &path, node->self);
            append_frame(&path, tree->view->trace->rest);
            write_line(stream, &path, lines[index].rest);
        }
    } while ((index = call_tree_next(tree, index, lines[index].path_size < MOST_BYTES)));
    buffer_finish(&path);
}

void export_folded(View *view, FILE *stream) {
    CallTree tree;
    estimate_build(&tree, view, (TreeShape){.roots = view->selected, .all_frames = true});
    Line *lines = memory_zeroed(tree.nodes.count, sizeof *lines);
    measure_paths(&tree, lines);
    uint64_t least = 0;
    while (choose_lines(&tree, lines, least) > MOST_BYTES) {
        least = least < UINT64_MAX / 2 ? least + least / 2 + 1 : UINT64_MAX;
    }
    if (least) {
        view_note(view, "to stay within 64 MiB, lines of up to %s are summed in their callers' (rest)",
                  units_duration(least).text);
    }
    write_lines(&tree, lines, stream);
    view_conclude(view);
    free(lines);
    call_tree_finish(&tree);
}
