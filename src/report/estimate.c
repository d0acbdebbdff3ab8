/* A sample explains self time of the timed node that its timed frames name. It also tells by which untimed
 * frames each of those nodes was reached, so a timed node may get several places in the estimate. */
#include "report/estimate.h"

#include "report/timed_tree.h"
#include "report/view_samples.h"

enum { MOST_SAMPLED_NODES = 1 << 17 };

typedef struct {
    uint64_t count, time;
} Weight;

typedef struct {
    uint32_t path;   /* the timed node that its timed frames name, whether or not that has calls */
    uint32_t anchor; /* the timed node whose self time its samples explain, or 0 */
    uint32_t node;   /* of its innermost timed frame, in the estimate */
    uint32_t next;   /* the next stack frame that is a call of the same timed node */
    bool has_timed, has_muted;
    Weight through; /* the samples at and under it */
} Frame;

typedef struct {
    uint64_t total;
    Weight own, through;
    uint64_t explained;
    uint32_t first_frame;
    /* Where no sample tells the route, time hangs under one of the parent's places. */
    uint64_t unrouted, children_unrouted, children_placed;
    uint32_t place, last_place;
    uint32_t precedent; /* the same call from the same node, through methods that were not muted yet */
} Timed;

typedef struct {
    uint32_t node;
    uint64_t until; /* the weight of this place and those before it */
} Place;

typedef struct {
    CallTree *source, *result;
    const StackFrame *stack_frames;
    const Samples *samples; /* by stack frame */
    size_t frame_count;
    bool joins_recorders; /* the source has each recorder's calls under the others' */
    Frame *frames;
    Timed *timed;
    VEC(Place) places;
} Estimator;

static void weight_add(Weight *sum, Weight more) {
    *sum = (Weight){sum->count + more.count, sum->time + more.time};
}

static Weight weight_of(const Estimator *estimator, size_t frame) {
    return (Weight){estimator->samples[frame].count, samples_time(&estimator->samples[frame])};
}

static bool was_called(const Node *node) {
    return node->calls || node->self;
}

/* A path that has no calls may have found no room. Then its time is in the rest of a path further up. */
static uint32_t anchor_of(const CallTree *source, uint32_t path) {
    const Node *nodes = source->nodes.items;
    uint32_t known = path;
    while (known && !was_called(&nodes[known])) {
        known = nodes[known].parent;
    }
    return known == path ? path : call_tree_find(source, known, source->view->trace->rest);
}

static void find_anchors(Estimator *estimator) {
    for (size_t i = 1; i < estimator->frame_count; i++) {
        const StackFrame *stack_frame = &estimator->stack_frames[i];
        Frame *frame = &estimator->frames[i];
        *frame = estimator->frames[stack_frame->parent];
        frame->has_timed |= stack_frame->timed;
        frame->has_muted |= !stack_frame->timed && stack_frame->method->muted;
        if (stack_frame->timed) {
            frame->path = call_tree_child(estimator->source, frame->path, stack_frame->method);
            frame->anchor = anchor_of(estimator->source, frame->path);
        } else if (stack_frame->method == estimator->source->view->trace->rest ||
                   (stack_frame->method->is_foreign && estimator->joins_recorders)) {
            frame->anchor = 0; /* The time may be that of a timed call further down. */
        }
    }
}

static void weigh(Estimator *estimator) {
    const Node *nodes = estimator->source->nodes.items;
    for (uint32_t i = (uint32_t)estimator->frame_count - 1; i > 0; i--) {
        const StackFrame *stack_frame = &estimator->stack_frames[i];
        Frame *frame = &estimator->frames[i];
        Frame *outer = &estimator->frames[stack_frame->parent];
        Timed *timed = &estimator->timed[frame->anchor];
        weight_add(&frame->through, weight_of(estimator, i));
        weight_add(&outer->through, frame->through);
        weight_add(&timed->own, weight_of(estimator, i));
        const Node *node = &nodes[frame->anchor];
        if (stack_frame->timed && frame->through.time && node->method == stack_frame->method &&
            node->parent == outer->path) {
            weight_add(&timed->through, frame->through);
            frame->next = timed->first_frame;
            timed->first_frame = i;
        }
    }
    for (size_t i = estimator->source->nodes.count - 1; i > 0; i--) {
        Timed *timed = &estimator->timed[i];
        Timed *parent = &estimator->timed[nodes[i].parent];
        timed->total += nodes[i].total;
        timed->unrouted =
            timed->total - sampled_reach(timed->through.count, timed->through.time, timed->total);
        parent->total += timed->total;
        parent->children_unrouted += timed->unrouted;
    }
}

static void find_precedents(Estimator *estimator) {
    const Node *nodes = estimator->source->nodes.items;
    const Method *rest = estimator->source->view->trace->rest;
    for (uint32_t i = 1; i < estimator->source->nodes.count; i++) {
        for (uint32_t route = nodes[i].parent;
             route && nodes[route].method->muted && nodes[i].calls && nodes[i].method != rest;
             route = nodes[route].parent) {
            Timed *later =
                &estimator->timed[call_tree_find(estimator->source, nodes[route].parent, nodes[i].method)];
            if (nodes[i].calls > (later->precedent ? nodes[later->precedent].calls : 0)) {
                later->precedent = i;
            }
        }
    }
}

/* The time that a frame's samples stand for in the estimate. */
static uint64_t explain(Estimator *estimator, size_t index) {
    const Frame *frame = &estimator->frames[index];
    uint64_t sampled = weight_of(estimator, index).time;
    if (!frame->anchor) {
        return frame->has_muted && !frame->has_timed ? sampled : 0;
    }
    Timed *timed = &estimator->timed[frame->anchor];
    uint64_t reach =
        sampled_reach(timed->own.count, timed->own.time, estimator->source->nodes.items[frame->anchor].self);
    uint64_t time = sampled ? time_share(reach, sampled, timed->own.time) : 0;
    time = time_min(time, reach - timed->explained);
    timed->explained += time;
    return time;
}

static void hang_samples(Estimator *estimator) {
    CallTree *result = estimator->result;
    const Method *rest = result->view->trace->rest;
    for (uint32_t i = 1; i < estimator->frame_count; i++) {
        const StackFrame *stack_frame = &estimator->stack_frames[i];
        Frame *frame = &estimator->frames[i];
        frame->node = estimator->frames[stack_frame->parent].node;
        if (stack_frame->timed && frame->through.time) {
            frame->node =
                call_tree_child(result, call_tree_hang_route(result, frame->node, i), stack_frame->method);
            result->nodes.items[frame->node].estimated |=
                estimator->source->nodes.items[frame->anchor].method == rest;
        }
        if (weight_of(estimator, i).time && (frame->has_timed || frame->has_muted)) {
            uint64_t time = explain(estimator, i);
            result->nodes.items[frame->node].self += time;
            result->nodes.items[frame->node].total += time;
            call_tree_add_samples(result, frame->node, stack_frame->method == rest ? stack_frame->parent : i,
                                  &estimator->samples[i], time);
        }
    }
}

/* Walks along the parent's places, so that each gets its share of the unrouted time. */
static uint32_t next_place(Estimator *estimator, Timed *parent, uint64_t time) {
    const Place *places = estimator->places.items;
    uint64_t position = time_share(places[parent->last_place].until, parent->children_placed + time / 2,
                                   parent->children_unrouted);
    parent->children_placed += time;
    while (parent->place < parent->last_place && places[parent->place].until < position) {
        parent->place++;
    }
    return places[parent->place].node;
}

static uint32_t follow_precedent(Estimator *estimator, uint32_t place, size_t index) {
    const Node *nodes = estimator->source->nodes.items;
    const Method *route[DEEPEST_PATH + 1];
    size_t count = 0;
    uint32_t precedent = nodes[index].calls ? estimator->timed[index].precedent : 0;
    for (uint32_t step = precedent ? precedent : (uint32_t)index; step != nodes[index].parent;
         step = nodes[step].parent) {
        route[count++] = nodes[step].method;
    }
    while (count) {
        place = call_tree_child(estimator->result, place, route[--count]);
        estimator->result->nodes.items[place].estimated |= precedent != 0;
    }
    return place;
}

static void find_places(Estimator *estimator, size_t index) {
    const Node *node = &estimator->source->nodes.items[index];
    Timed *timed = &estimator->timed[index];
    timed->place = (uint32_t)estimator->places.count;
    uint64_t until = 0;
    for (uint32_t frame = timed->first_frame; frame; frame = estimator->frames[frame].next) {
        until += time_share(timed->total - timed->unrouted, estimator->frames[frame].through.time,
                            timed->through.time);
        VEC_PUSH(&estimator->places, (Place){estimator->frames[frame].node, until});
    }
    if (timed->unrouted || !timed->first_frame) {
        uint32_t parent = next_place(estimator, &estimator->timed[node->parent], timed->unrouted);
        VEC_PUSH(&estimator->places,
                 (Place){follow_precedent(estimator, parent, index), until + timed->unrouted});
    }
    timed->last_place = (uint32_t)estimator->places.count - 1;
}

/* Rounds so that the shares of all places add up to the amount. */
static uint64_t share_at(const Place *place, const Place *first, const Place *last, uint64_t amount) {
    return time_share(amount, place->until, last->until) -
           (place == first ? 0 : time_share(amount, place[-1].until, last->until));
}

static void share_out(Estimator *estimator, size_t index) {
    const Node *node = &estimator->source->nodes.items[index];
    const Timed *timed = &estimator->timed[index];
    const Place *first = &estimator->places.items[timed->place];
    const Place *last = &estimator->places.items[timed->last_place];
    Node *results = estimator->result->nodes.items;
    bool is_split = false;
    for (const Place *place = first; place <= last; place++) {
        is_split = is_split || place->node != first->node;
    }
    cpu_time_add(&results[first->node].cpu, &node->cpu);
    for (const Place *place = first; place <= last; place++) {
        Node *result = &results[place->node];
        uint64_t self = share_at(place, first, last, node->self - timed->explained);
        result->estimated |= is_split;
        result->self += self;
        result->total += self + share_at(place, first, last, node->total - node->self);
        result->calls += share_at(place, first, last, node->calls);
        result->errors += share_at(place, first, last, node->errors);
        result->unfinished += share_at(place, first, last, node->unfinished);
    }
}

static void explain_by_samples(CallTree *result, TimedTree *timed, const Samples *samples) {
    CallTree *source = &timed->tree;
    const Trace *trace = source->view->trace;
    Estimator estimator = {.source = source,
                           .result = result,
                           .stack_frames = trace->stack_frames.items,
                           .samples = samples,
                           .joins_recorders = timed->from_events,
                           .frame_count = trace->stack_frames.count,
                           .frames = memory_zeroed(trace->stack_frames.count, sizeof(Frame))};
    find_anchors(&estimator);
    estimator.timed = memory_zeroed(source->nodes.count, sizeof(Timed));
    result->room = MOST_SAMPLED_NODES;
    weigh(&estimator);
    find_precedents(&estimator);
    hang_samples(&estimator);
    result->room += source->nodes.count;
    VEC_PUSH(&estimator.places, (Place){0}); /* the root's */
    for (size_t i = 1; i < source->nodes.count; i++) {
        find_places(&estimator, i);
        share_out(&estimator, i);
    }
    VEC_FINISH(&estimator.places);
    free(estimator.frames);
    free(estimator.timed);
}

/* Only samples tell which timed calls ran under such a root. */
static bool has_sampled_roots(const View *view, const bool *roots) {
    VEC_EACH(Method *const, method, &view->trace->methods) {
        if (roots && roots[(*method)->index] && ((*method)->muted || (*method)->is_frame)) {
            return view->has_samples;
        }
    }
    return false;
}

void estimate_build(CallTree *tree, View *view, TreeShape shape) {
    TimedTree timed;
    timed_tree_build(&timed, view, has_sampled_roots(view, shape.roots) ? NULL : shape.roots, NULL);
    view->reads_events |= view_is_narrowed(view) || !view_has_paths(view) || !timed.is_complete;
    if (view->has_samples) {
        call_tree_init(tree, view);
        tree->roots = shape.roots;
        tree->all_frames = shape.all_frames;
        Samples *samples = view_samples(view);
        explain_by_samples(tree, &timed, samples);
        free(samples);
    } else {
        *tree = timed.tree;
        timed.tree = (CallTree){0};
    }
    timed_tree_finish(&timed);
    call_tree_link(tree, ORDER_BY_TOTAL);
    call_tree_explain_rest(tree, view);
    view_explain_muting(view);
    if (!timed.from_events) {
        view_explain_recorders(view);
    }
}
