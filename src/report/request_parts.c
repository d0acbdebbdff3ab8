#include "report/request_parts.h"

#include "report/table.h"
#include "report/timed_tree.h"
#include "report/units.h"

#include <inttypes.h>

void request_parts_note(RequestParts *parts, View *view, const Thread *thread, const Call *call,
                        uint32_t node) {
    if (!call->owns_request) {
        return;
    }
    HandOff hand_off = {call->request->hand_off, call->method, call->site, node, NULL};
    if (call_is_task(call)) {
        hand_off.thread = arena_string(&view->arena, span_of(thread->name));
        VEC_PUSH(&parts->tasks, hand_off);
    } else if (hand_off.number) {
        VEC_PUSH(&parts->hand_offs, hand_off);
    } else if (node == ROOT_NODE) {
        free(parts->root);
        parts->root = request_copy(call->request);
        parts->status = call_status(call);
    }
}

const char *request_parts_thread(const RequestParts *parts, uint32_t node) {
    const char *thread = NULL;
    VEC_EACH(const HandOff, task, &parts->tasks) {
        if (task->node == node && thread && strcmp(thread, task->thread) != 0) {
            return "several threads";
        }
        thread = task->node == node ? task->thread : thread;
    }
    return thread;
}

static bool is_task_of_root(const Node *node) {
    return node->parent == ROOT_NODE && method_has(node->method, TRAIT_TASK);
}

/* The times at and under the root's tasks, in a tree that is not linked. */
static Node sum_tasks(const CallTree *tree) {
    Node sum = {0};
    bool *is_in_task = memory_zeroed(tree->nodes.count, sizeof *is_in_task);
    for (size_t i = ROOT_NODE + 1; i < tree->nodes.count; i++) {
        const Node *node = &tree->nodes.items[i];
        is_in_task[i] = is_in_task[node->parent] || is_task_of_root(node);
        if (is_in_task[i]) {
            sum.total += node->total;
            cpu_time_add(&sum.cpu, &node->cpu);
        }
    }
    free(is_in_task);
    return sum;
}

void request_parts_deduct_costs(CallTree *tree) {
    Node before = sum_tasks(tree);
    timed_tree_deduct_costs(tree);
    Node after = sum_tasks(tree);
    Node *root = &tree->nodes.items[ROOT_NODE];
    root->total += before.total - after.total;
    root->cpu.total += before.cpu.total - after.cpu.total;
    root->cpu.waiting += before.cpu.waiting - after.cpu.waiting;
}

void request_parts_link(CallTree *tree) {
    Node *nodes = tree->nodes.items;
    Node *root = &nodes[ROOT_NODE];
    Sampled own = root->sampled;
    call_tree_link(tree, ORDER_BY_FIRST_CALL);
    bool has_tasks = false;
    for (uint32_t child = root->first_child; child; child = nodes[child].next_sibling) {
        if (is_task_of_root(&nodes[child])) {
            has_tasks = true;
        } else {
            sampled_add(&own, &nodes[child].sampled);
        }
    }
    root->sampled = has_tasks ? own : root->sampled;
}

static void add_line(json_t *row, Buffer *line) {
    json_array_append_new(json_object_get(row, "heading"), json_string(buffer_string(line)));
    buffer_finish(line);
}

static void describe_identity(const RequestParts *parts, json_t *row) {
    const Request *root = parts->root;
    json_t *trace_id = json_sprintf("%016" PRIx64 "%016" PRIx64, root->trace_high, root->trace_low);
    Buffer line = {0};
    buffer_printf(&line, *root->path ? "    %s  " : "    ", root->path);
    if (parts->status) {
        buffer_printf(&line, "status %u  ", parts->status);
    }
    buffer_printf(&line, "trace %s", json_string_value(trace_id));
    add_line(row, &line);
    json_object_set_new(row, "trace_id", trace_id);
    row_set_text(row, "path", *root->path ? root->path : NULL);
    row_set_if_known(row, "status", parts->status != 0, parts->status);
}

/* A sampled frame's time is self time of the traced call that it hangs under. */
static const char *layer_of(const CallTree *tree, const Node *node) {
    const Trace *trace = tree->view->trace;
    while (node->method->is_frame || (node->method == trace->rest && !node->calls)) {
        node = &tree->nodes.items[node->parent];
    }
    const Method *method = node->method;
    return method == trace->hidden || method == trace->pause || method == trace->rest ? method->name
                                                                                      : method_layer(method);
}

static void describe_layers(const CallTree *tree, json_t *row) {
    json_t *layers = json_object();
    for (const Node *node = tree->nodes.items + 1; node < tree->nodes.items + tree->nodes.count; node++) {
        const char *layer = layer_of(tree, node);
        uint64_t sum = (uint64_t)json_integer_value(json_object_get(layers, layer)) + node->self;
        json_object_set_new(layers, layer, json_integer((json_int_t)sum));
    }
    Buffer line = {0};
    const char *layer = NULL;
    json_t *time = NULL;
    json_object_foreach(layers, layer, time) {
        buffer_printf(&line, "%s%s %s", line.size ? ", " : "    self time by layer: ", layer,
                      units_duration((uint64_t)json_integer_value(time)).text);
    }
    add_line(row, &line);
    json_object_set_new(row, "layers_ns", layers);
}

static int by_number(const void *left, const void *right) {
    const HandOff *a = left;
    const HandOff *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static void describe_unlinked(RequestParts *parts, json_t *row) {
    VEC_SORT(&parts->tasks, by_number);
    json_t *counts = json_object();
    Buffer text = {0};
    VEC_EACH(const HandOff, hand_off, &parts->hand_offs) {
        if (!parts->tasks.count ||
            !bsearch(hand_off, parts->tasks.items, parts->tasks.count, sizeof *hand_off, by_number)) {
            text.size = 0;
            buffer_printf(&text, "%s in %s", hand_off->method->name, hand_off->site ? hand_off->site : "?");
            const char *place = buffer_string(&text);
            json_object_set_new(counts, place,
                                json_integer(json_integer_value(json_object_get(counts, place)) + 1));
        }
    }
    buffer_finish(&text);
    const char *place = NULL;
    json_t *count = NULL;
    json_object_foreach(counts, place, count) {
        buffer_printf(&text, "    unlinked hand-off: %s", place);
        if (json_integer_value(count) > 1) {
            buffer_printf(&text, " x%s", units_count((uint64_t)json_integer_value(count)).text);
        }
        add_line(row, &text);
    }
    json_object_set_new(row, "unlinked", counts);
}

void request_parts_describe(RequestParts *parts, const CallTree *tree, json_t *row) {
    if (parts->root) {
        describe_identity(parts, row);
        describe_layers(tree, row);
        describe_unlinked(parts, row);
    }
}

void request_parts_finish(RequestParts *parts) {
    free(parts->root);
    VEC_FINISH(&parts->hand_offs);
    VEC_FINISH(&parts->tasks);
}
