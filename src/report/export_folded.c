#include "report/export.h"

#include "base/text.h"
#include "report/call_tree.h"

#include <inttypes.h>

void export_folded(View *view, FILE *stream) {
    CallTree tree;
    call_tree_build(&tree, view);
    Buffer path = {0};
    VEC(size_t) ends = {0}; /* of the path, by depth */
    VEC_PUSH(&ends, 0);
    for (uint32_t index = 0; (index = call_tree_next(&tree, index, true));) {
        const Node *node = &tree.nodes.items[index];
        ends.count = node->depth;
        path.size = ends.items[node->depth - 1];
        buffer_text(&path, node->parent ? ";" : "");
        size_t start = path.size;
        text_append_printable(&path, span_of(node->method->name));
        for (size_t i = start; i < path.size; i++) {
            path.data[i] = path.data[i] == ';' ? ':' : path.data[i];
        }
        VEC_PUSH(&ends, path.size);
        if (node->self) {
            fprintf(stream, "%s %" PRIu64 "\n", buffer_string(&path), node->self);
        }
    }
    view_conclude(view);
    VEC_FINISH(&ends);
    buffer_finish(&path);
    call_tree_finish(&tree);
}
