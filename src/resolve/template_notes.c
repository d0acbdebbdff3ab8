/* Says which templates would otherwise have been traced. Libraries have dozens, so there is one note for each
 * kind, or one for each outermost class of a rare kind. */
#include "resolve/selection.h"
#include "resolve/templates.h"

typedef struct {
    const ClassInfo *class;
    const MethodInfo *method;
    size_t count;
} Note;

typedef VEC(Note) Notes;

static void add_to_note(Notes *notes, const ClassInfo *class, const MethodInfo *method) {
    const TemplateKind *kind = method->template_kind;
    VEC_EACH(Note, note, notes) {
        if (note->method->template_kind == kind &&
            (!kind->is_rare || span_equal(template_outermost_class(note->class->name),
                                          template_outermost_class(class->name)))) {
            note->count++;
            return;
        }
    }
    VEC_PUSH(notes, (Note){class, method, 1});
}

static void report(Selection *selection, const Note *note) {
    Arena *arena = &selection->hierarchy.arena;
    const TemplateKind *kind = note->method->template_kind;
    Span class = note->class->name;
    const char *name = note->class->is_template
                           ? class_info_name(kind->is_rare ? template_outermost_class(class) : class, arena)
                           : class_info_method_name(class, note->method, arena);
    findings_add(selection->findings, FINDING_TEMPLATE, "%s %s, so it is never traced%s", name, kind->reason,
                 note->count > 1 ? arena_printf(arena, " (%zu such methods)", note->count) : "");
}

/* AspectJ's compiler keeps a class's original bytes inside it, and its load-time weaver starts from those. */
static void report_woven(Selection *selection) {
    const ClassInfo *first = NULL;
    size_t count = 0;
    VEC_EACH(const ClassPlan, class, &selection->plan->classes) {
        if (class->info && class->info->is_woven && class->uses) {
            first = first ? first : class->info;
            count++;
        }
    }
    if (first) {
        Arena *arena = &selection->hierarchy.arena;
        findings_add(selection->findings, FINDING_TEMPLATE,
                     "%s was woven by AspectJ, and loses its probes if it is woven again at load time%s",
                     class_info_name(first->name, arena),
                     count > 1 ? arena_printf(arena, " (%zu such classes)", count) : "");
    }
}

void selection_report_templates(Selection *selection) {
    bool has_built_ins = selection->request->locks || selection->request->layers->layers;
    Notes notes = {0};
    VEC_EACH(const ClassPlan, plan, &selection->plan->classes) {
        const ClassInfo *class = plan->info;
        for (size_t i = 0; class && i < class->methods.count; i++) {
            const MethodInfo *method = &class->methods.items[i];
            bool may_lose_built_ins = has_built_ins && (class->is_template || plan->uses & USES_BUILT_INS) &&
                                      method->template_kind && method->template_kind->also_runs_in_place;
            if (plan->methods[i].omission == OMISSION_TEMPLATE || may_lose_built_ins) {
                add_to_note(&notes, class, method);
            }
        }
    }
    VEC_EACH(const Note, note, &notes) {
        report(selection, note);
    }
    VEC_FINISH(&notes);
    report_woven(selection);
}
