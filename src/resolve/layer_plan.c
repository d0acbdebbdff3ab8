/* Finds the layers' points in the input. Where a supertype is missing, a method of the right signature gets a
 * probe all the same, and the runtime checks the receiver's class: so no class path is needed. */
#include "base/descriptor.h"
#include "base/java_name.h"
#include "resolve/jdk.h"
#include "resolve/layer_description.h"
#include "resolve/selection.h"

typedef struct {
    const LayerProbe *probe;
    bool is_known;
} KnownCallee;

typedef struct {
    Selection *selection;
    Plan *plan;
    const LayerIndex *index;
    ClassList ancestors;
    Buffer text;
    KnownCallee *known; /* by the number of the callee */
    LayerSet found;
} Search;

/* A method, as it is declared or called. */
typedef struct {
    ClassNode *class;
    MemberRef method;
    PointPlace place;
    bool has_receiver;
    LayerProbe probe;
    LayerSet settled; /* the layers that have a row which surely fits */
} Candidate;

static bool is_type(Span name, Span type) {
    if (!span_starts_with(type, "ee/")) {
        return span_equal(name, type);
    }
    Span root = span_take_until(&name, '/');
    return (span_is(root, "javax") || span_is(root, "jakarta")) && span_equal(name, span_from(type, 3));
}

/* The name under which the class is a `type`, or an empty span. */
static Span find_type(const Search *search, const ClassNode *class, Span type) {
    VEC_EACH(ClassNode *const, ancestor, &search->ancestors) {
        if (is_type((*ancestor)->name, type)) {
            return (*ancestor)->name;
        }
    }
    return is_type(class->name, type) ? class->name : (Span){0};
}

static bool is_fully_known(const Search *search, const ClassNode *class) {
    VEC_EACH(ClassNode *const, ancestor, &search->ancestors) {
        if ((*ancestor)->origin == ORIGIN_MISSING) {
            return false;
        }
    }
    return class->origin != ORIGIN_MISSING;
}

static bool is_standard(Span name) {
    return span_starts_with(name, "java/") || span_starts_with(name, "javax/") ||
           span_starts_with(name, "jakarta/");
}

static bool is_task(Span type) {
    return span_is(type, "Ljava/lang/Runnable;") || span_is(type, "Ljava/util/concurrent/Callable;") ||
           span_is(type, "Ljava/util/Collection;") || span_starts_with(type, "Ljava/util/function/");
}

static LayerProbe shape_of(const LayerPoint *point, MemberRef method) {
    LayerProbe probe = {.arguments = {NO_ARGUMENT, NO_ARGUMENT}, .takes_receiver = true};
    probe.shape = span_is(method.name, "<init>") ? SHAPE_CONSTRUCTED : SHAPE_AROUND;
    MethodDescriptor descriptor;
    descriptor_parse(&descriptor, method.descriptor);
    for (int position = 0; position < (int)descriptor.count; position++) {
        Span type = descriptor.parameters[position].type;
        if ((point->traits & TRAIT_HAND_OFF) && is_task(type)) {
            probe.shape = SHAPE_REPLACING;
            probe.arguments[0] = position;
            break;
        }
        if (type.data[0] == 'L' && position < (point->place == IN_BODY ? 2 : 1)) {
            probe.arguments[position] = position;
        }
    }
    return probe;
}

/* `checked` is the type that the runtime must check, if any. */
static void add_alternative(Search *search, Candidate *candidate, const LayerPoint *point, Span owner,
                            Span checked) {
    LayerProbe shape = shape_of(point, candidate->method);
    if (search->text.size && shape.shape != candidate->probe.shape) {
        return;
    }
    if (!search->text.size) {
        candidate->probe = shape;
        PlannedPoint planned = {candidate->method, layer_table[point->layer].name, point->event_id,
                                point->level};
        VEC_PUSH(&search->plan->points, planned);
    }
    candidate->probe.masks_paths |= point->masks_paths;
    MemberRef shown = {owner, candidate->method.name, candidate->method.descriptor};
    layer_description_append(&search->text, &(PointMatch){point, shown, checked, shape.arguments[0]});
    search->found |= 1U << point->layer;
}

static void add_guesses(Search *search, Candidate *candidate, const LayerPoint *point, Span type) {
    static const char *const roots[] = {"javax", "jakarta"};
    if (!span_starts_with(type, "ee/")) {
        add_alternative(search, candidate, point, type, type);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        Span name =
            span_of(arena_printf(&search->plan->arena, "%s%.*s", roots[i], SPAN_ARG(span_from(type, 2))));
        add_alternative(search, candidate, point, name, name);
    }
}

static void try_row(Search *search, Candidate *candidate, const LayerPoint *point) {
    const ClassNode *class = candidate->class;
    bool is_for_jdk = layer_table[point->layer].only_jdk_types;
    if ((is_for_jdk && !span_starts_with(class->name, "java")) ||
        layer_set_has(candidate->settled, point->layer)) {
        return;
    }
    for (Span types = span_of(point->types); types.size;) {
        Span name = find_type(search, class, span_take_until(&types, ' '));
        if (name.size || (point->fits_unknown_types && !is_fully_known(search, class))) {
            bool names_owner = candidate->place == AT_CALL && is_standard(class->name);
            add_alternative(search, candidate, point, names_owner || !name.size ? class->name : name,
                            (Span){0});
            candidate->settled |= 1U << point->layer;
            return;
        }
    }
    for (Span types = span_of(point->types);
         types.size && candidate->has_receiver && !is_for_jdk && !is_fully_known(search, class);) {
        add_guesses(search, candidate, point, span_take_until(&types, ' '));
    }
}

static bool declares_own_static(Search *search, ClassNode *class, MemberRef method) {
    const MethodInfo *declared =
        is_standard(class->name) || !class->info
            ? NULL
            : hierarchy_find_method(&search->selection->hierarchy, class, method.name, method.descriptor);
    return declared && declared->access & ACC_STATIC;
}

/* A static method overrides nothing, so the application's own is no call of an API, whatever its name. */
static bool calls_own_static(Search *search, const Candidate *candidate) {
    bool is_own = declares_own_static(search, candidate->class, candidate->method);
    VEC_EACH(ClassNode *const, ancestor, &search->ancestors) {
        is_own = is_own || declares_own_static(search, *ancestor, candidate->method);
    }
    return is_own && candidate->place == AT_CALL;
}

/* `*probe` stays NULL if no row fits. */
static bool find_probe(Search *search, Candidate *candidate, const LayerProbe **probe, Error *error) {
    if (!hierarchy_ancestors(&search->selection->hierarchy, candidate->class, &search->ancestors, error)) {
        return false;
    }
    if (calls_own_static(search, candidate)) {
        return true;
    }
    search->text.size = 0;
    MemberRef method = candidate->method;
    for (const LayerPoint *point = NULL; (point = layer_index_next(search->index, candidate->place,
                                                                   method.name, method.descriptor, point));) {
        try_row(search, candidate, point);
    }
    if (search->text.size) {
        Arena *arena = &search->plan->arena;
        candidate->probe.description = arena_string(arena, buffer_span(&search->text));
        candidate->probe.takes_receiver = candidate->has_receiver;
        *probe = memcpy(ARENA_NEW(arena, LayerProbe, 1), &candidate->probe, sizeof(LayerProbe));
    }
    return true;
}

static bool plan_call(Search *search, ClassNode *caller, const Callee *callee, const LayerProbe **probe,
                      Error *error) {
    Hierarchy *hierarchy = &search->selection->hierarchy;
    KnownCallee *known = &search->known[callee->number];
    if (known->is_known && !known->probe) {
        return true;
    }
    MemberRef target = *callee->target;
    if (!known->is_known && !layer_index_next(search->index, AT_CALL, target.name, target.descriptor, NULL)) {
        known->is_known = true;
        return true;
    }
    /* A driver that calls its own commit() is not being called. */
    if (span_equal(target.owner, caller->name) &&
        hierarchy_find_method(hierarchy, caller, target.name, target.descriptor)) {
        return true;
    }
    if (!known->is_known) {
        known->is_known = true;
        ClassNode *owner = hierarchy_load(hierarchy, target.owner, caller->archive, error);
        Candidate candidate = {.class = owner, .method = target, .place = AT_CALL, .has_receiver = true};
        if (!owner || !find_probe(search, &candidate, &known->probe, error)) {
            return false;
        }
    }
    *probe = known->probe;
    return true;
}

static bool may_be_body(const Search *search, const MethodInfo *method) {
    return method->kind == METHOD_TRACEABLE &&
           layer_index_next(search->index, IN_BODY, method->name, method->descriptor, NULL);
}

static bool plan_body(Search *search, ClassNode *class, const MethodInfo *method, Error *error) {
    Candidate candidate = {.class = class,
                           .method = {class->name, method->name, method->descriptor},
                           .place = IN_BODY,
                           .has_receiver = !(method->access & ACC_STATIC)};
    bool is_called_from_outside = method_is_virtual(method) || span_is(method->name, "main");
    return !is_called_from_outside || !may_be_body(search, method) ||
           find_probe(search, &candidate, &class_plan_method(class->plan, method)->layer, error);
}

static int count_parameters(const MethodInfo *method) {
    MethodDescriptor descriptor;
    descriptor_parse(&descriptor, method->descriptor);
    return (int)descriptor.count;
}

/* A lambda's body never sees the lambda, so it cannot tell which task it is. */
static bool is_task_body(const MethodInfo *method) {
    return span_starts_with(method->descriptor, "()");
}

static void report_reference(const Search *search, const ClassNode *host, MemberRef target) {
    Arena *arena = &search->selection->hierarchy.arena;
    MethodInfo method = {.name = target.name, .descriptor = target.descriptor};
    findings_add(search->selection->findings, FINDING_METHOD_REFERENCE,
                 "%s has a method reference to %s, which no layer can see; a lambda would be traced",
                 class_info_name(host->name, arena), class_info_method_name(target.owner, &method, arena));
}

static bool plan_lambda(Search *search, ClassNode *host, const ClassInfo *info, Error *error) {
    const MethodInfo *method = &info->methods.items[0];
    MemberRef target = method->forward->target;
    for (size_t i = 0; i < host->info->callees.count; i++) {
        if (host->plan->calls[i].layer && member_ref_equal(*host->info->callees.items[i].target, target)) {
            report_reference(search, host, target);
        }
    }
    if (is_task_body(method) || !may_be_body(search, method)) {
        return true;
    }
    const LayerProbe *probe = NULL;
    ClassNode lambda = hierarchy_lambda(host, info);
    Candidate candidate = {
        .class = &lambda, .method = {host->name, method->name, method->descriptor}, .place = IN_BODY};
    if (!find_probe(search, &candidate, &probe, error)) {
        return false;
    }
    const MethodInfo *body =
        probe && span_equal(target.owner, host->name)
            ? hierarchy_find_method(&search->selection->hierarchy, host, target.name, target.descriptor)
            : NULL;
    /* What the lambda captures comes first. */
    int captured = body && body->is_lambda_body ? count_parameters(body) - count_parameters(method) : -1;
    if (captured >= 0) {
        LayerProbe *shifted = memcpy(ARENA_NEW(&search->plan->arena, LayerProbe, 1), probe, sizeof *probe);
        for (size_t i = 0; i < COUNT_OF(shifted->arguments); i++) {
            shifted->arguments[i] += shifted->arguments[i] == NO_ARGUMENT ? 0 : captured;
        }
        class_plan_method(host->plan, body)->layer = shifted;
    } else if (probe) {
        report_reference(search, host, target);
    }
    return true;
}

static bool plan_class(Search *search, ClassNode *class, Error *error) {
    bool planned = true;
    for (size_t i = 0; planned && i < class->info->callees.count; i++) {
        planned =
            plan_call(search, class, &class->info->callees.items[i], &class->plan->calls[i].layer, error);
    }
    VEC_EACH(const ClassInfo, lambda, &class->info->lambdas) {
        planned = planned && plan_lambda(search, class, lambda, error);
    }
    VEC_EACH(const MethodInfo, method, &class->info->methods) {
        planned = planned && plan_body(search, class, method, error);
    }
    return planned;
}

static void report_idle_layers(const Search *search) {
    bool are_all = search->index->layers == layer_set_of_all();
    for (Layer layer = 0; layer < layer_count && !are_all; layer++) {
        if (!layer_table[layer].is_implied && layer_set_has(search->index->layers & ~search->found, layer)) {
            findings_add(search->selection->findings, FINDING_UNMATCHED_RULE,
                         "the layer %s has no trace point in the input", layer_table[layer].name);
        }
    }
}

bool selection_add_layers(Selection *selection, Error *error) {
    Search search = {.selection = selection, .plan = selection->plan, .index = selection->request->layers};
    search.known = memory_zeroed(callee_table_count(selection->input->callees) + 1, sizeof *search.known);
    bool planned = true;
    VEC_EACH(ClassNode, class, &selection->hierarchy.input) {
        if (planned && search.index->layers && class->plan) {
            planned = plan_class(&search, class, error) ||
                      archive_error_at(class->archive, class->source->entry, error);
        }
    }
    if (planned) {
        report_idle_layers(&search);
    }
    free(search.known);
    VEC_FINISH(&search.ancestors);
    buffer_finish(&search.text);
    return planned;
}
