#include "rewrite/class_rewrite.h"

#include "classfile/known_format.h"
#include "rewrite/method_rewrite.h"

void class_rewriter_finish(ClassRewriter *rewriter) {
    arena_finish(&rewriter->scratch);
    arena_finish(&rewriter->code_arena);
    arena_finish(&rewriter->lasting);
    buffer_finish(&rewriter->text);
    buffer_finish(&rewriter->class_bytes);
}

static void remark(ClassOutcome *outcome, size_t method, RemarkKind kind, const char *reason, Arena *arena) {
    ARENA_PUSH(arena, &outcome->remarks,
               (MethodRemark){(uint16_t)method, kind, arena_string(arena, span_of(reason))});
}

/* Gives whether any method changed. */
static bool rewrite_methods(MethodRewriter *methods, ClassOutcome *outcome, Arena *arena) {
    bool is_changed = false;
    for (size_t i = 0; i < methods->file->methods.count; i++) {
        MethodOutcome method;
        Error error;
        if (!method_rewrite(methods, i, &method, &error)) {
            remark(outcome, i, method.has_built_ins ? REMARK_WITHOUT_BUILT_INS : REMARK_UNTRACED, error.text,
                   arena);
            continue;
        }
        if (method.is_too_large_to_compile) {
            remark(outcome, i, REMARK_TOO_LARGE_TO_COMPILE, "", arena);
        }
        outcome->points += method.points;
        is_changed |= method.is_changed;
    }
    return is_changed;
}

/* The marker's name is the first new constant, so that probes cannot use up its room. */
static bool prepare(ClassFile *file, Attribute *marker, Error *error) {
    marker->name = pool_add_utf8(&file->pool, span_of(MARKER_ATTRIBUTE));
    if (!marker->name) {
        return ERROR_SET(error, "its class's constant pool is full");
    }
    if (file->attributes.count == UINT16_MAX) {
        return ERROR_SET(error, "its class would have more than 65,535 attributes");
    }
    return known_format_check(file, error);
}

static const uint16_t *count_namesakes(const ClassFile *file, Arena *arena) {
    uint16_t *counts = ARENA_NEW(arena, uint16_t, file->pool.constants.count);
    VEC_EACH(const Member, method, &file->methods) {
        counts[method->name < file->pool.constants.count ? method->name : 0]++;
    }
    return counts;
}

bool class_rewrite(ClassRewriter *rewriter, Span bytes, const ClassPlan *plan, Span runtime_class,
                   Gate first_gate, ClassOutcome *outcome, Error *error) {
    arena_reset(&rewriter->scratch);
    rewriter->class_bytes.size = 0;
    ClassFile file;
    if (!class_file_read(&file, bytes, &rewriter->scratch, error) ||
        file.methods.count != plan->info->methods.count) {
        return ERROR_SET(error, "the file changed while it was being read");
    }
    Attribute marker;
    Error obstacle;
    MethodRewriter methods = {
        .plan = plan,
        .file = &file,
        .calls = {.pool = &file.pool, .class_name = runtime_class},
        .gate = first_gate,
        .namesakes = count_namesakes(&file, &rewriter->scratch),
        .obstacle = prepare(&file, &marker, &obstacle) ? NULL : obstacle.text,
        .code_arena = &rewriter->code_arena,
        .scratch = &rewriter->text,
    };
    if (!rewrite_methods(&methods, outcome, &rewriter->lasting)) {
        return true;
    }
    rewriter->text.size = 0;
    marker_write(&(Marker){class_plan_digest(plan), plan->built_ins, *outcome}, &rewriter->text);
    marker.body = buffer_span(&rewriter->text);
    attributes_add(&file.attributes, marker, &rewriter->scratch);
    class_file_write(&file, &rewriter->class_bytes);
    return true;
}
