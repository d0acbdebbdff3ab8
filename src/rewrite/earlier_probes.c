#include "rewrite/earlier_probes.h"

#include "resolve/probe.h"

static bool refuse(const InputClass *class, const char *what, const char *why, const char *advice,
                   Error *error) {
    Arena names = {0};
    error_format(error, "already instrumented %s (%s %s); start from the original%s", what,
                 class_info_name(class->info->name, &names), why, advice);
    arena_finish(&names);
    return ERROR_AT(error, "%s", class->archive->place);
}

static bool differs(const InputClass *class, const char *how, Error *error) {
    return refuse(class, "with a different plan", how, "", error);
}

static bool is_standalone(Span runtime_class) {
    return span_ends_with(runtime_class, PROBE_STANDALONE_CLASS);
}

static bool marker_matches(const InputClass *class, const ClassPlan *plan, bool embeds_runtime,
                           Error *error) {
    const Marker *marker = class->info->marker;
    if (is_standalone(class->info->runtime_class) == embeds_runtime &&
        class->archive->kind != ARCHIVE_CLASS) {
        return differs(class, embeds_runtime ? "calls the standalone runtime" : "calls a runtime of its own",
                       error);
    }
    if (!span_equal(marker->built_ins, plan->built_ins)) {
        return differs(class, "was rewritten with other --layers or --locks", error);
    }
    return marker->rules == class_plan_digest(plan) ||
           differs(class, "got its probes from other rules", error);
}

/* Code that calls the standalone runtime may be written by hand. It does no harm while it gets no probe. */
static bool may_stay_unmarked(const InputClass *class, const ClassPlan *plan, Error *error) {
    Span runtime = class->info->runtime_class;
    if (class->info->has_unknown_marker) {
        return refuse(class, "by another version", "has a marker that this one cannot read", "", error);
    }
    return !runtime.size || (is_standalone(runtime) && !plan->uses) ||
           refuse(class, "by an earlier version, or changed since", "calls the runtime but has no marker",
                  is_standalone(runtime) ? ", or select none of its methods if it calls the runtime by hand"
                                         : "",
                  error);
}

bool earlier_probes_match_plan(const Input *input, const Plan *plan, bool embeds_runtime, Error *error) {
    for (size_t i = 0; i < input->classes.count; i++) {
        const InputClass *class = &input->classes.items[i];
        const ClassPlan *planned = &plan->classes.items[i];
        if (planned->info && !(planned->info->marker ? marker_matches(class, planned, embeds_runtime, error)
                                                     : may_stay_unmarked(class, planned, error))) {
            return false;
        }
    }
    return true;
}

bool earlier_probes_were_complete(const Input *input, Error *error) {
    /* An archive's classes are next to each other. */
    const InputClass *marked = NULL;
    const InputClass *changed = NULL;
    VEC_EACH(const InputClass, class, &input->classes) {
        marked = class->info && class->info->marker ? class : marked;
        changed = class->info && class->entry->state == ENTRY_REPLACED ? class : changed;
        if (marked && changed && marked->archive == changed->archive &&
            marked->archive->kind == ARCHIVE_ZIP) {
            return differs(changed, "lacks probes that this one adds", error);
        }
    }
    return true;
}
