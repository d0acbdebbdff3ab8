#include "report/estimate.h"

void estimate_build(CallTree *tree, View *view, TreeShape shape) {
    call_tree_init(tree, view);
    tree->roots = shape.roots;
    view_replay(view, &(Consumer){.enter = call_tree_enter, .leave = call_tree_leave, .context = tree});
    call_tree_link(tree, ORDER_BY_TOTAL);
    call_tree_explain_rest(tree, view);
}
