#include "rewrite/class_rewrite.h"

#include "resolve/probe.h"
#include "rewrite/method_probes.h"

void class_rewriter_finish(ClassRewriter *rewriter) {
    arena_finish(&rewriter->scratch);
    arena_finish(&rewriter->lasting);
    buffer_finish(&rewriter->code);
    buffer_finish(&rewriter->description);
    buffer_finish(&rewriter->class_bytes);
}

typedef struct {
    ClassRewriter *rewriter;
    const ClassInfo *info;
    ClassFile file;
    RuntimeCalls calls;
    ClassOutcome *outcome;
} Job;

static void remark(const Job *job, const MethodInfo *method, const char *reason) {
    Arena *arena = &job->rewriter->lasting;
    MethodRemark made = {method, reason ? arena_string(arena, span_of(reason)) : NULL};
    ARENA_PUSH(arena, &job->outcome->remarks, made);
}

static bool rewrite_method(Job *job, const Member *member, const MethodInfo *method, Error *error) {
    if (job->file.major_version > CLASS_VERSION_NEWEST) {
        return ERROR_SET(error, "class file version %u is newer than this tool (%d at most)",
                         job->file.major_version, CLASS_VERSION_NEWEST);
    }
    ClassRewriter *rewriter = job->rewriter;
    rewriter->description.size = rewriter->code.size = 0;
    probe_describe(&rewriter->description, job->info->name, method);
    if (rewriter->description.size > UINT16_MAX) {
        return ERROR_SET(error, "its name is too long for a string constant");
    }
    job->file.pool.overflowed = false;
    Code code;
    if (!code_decode(&code, &job->file, member, error)) {
        return false;
    }
    bool was_compilable = code.end->offset <= REWRITE_COMPILE_LIMIT;
    if (!method_probes_insert(&code, &job->calls, buffer_span(&rewriter->description), error) ||
        !code_encode(&code, &rewriter->code, error)) {
        return false;
    }
    if (was_compilable && code.end->offset > REWRITE_COMPILE_LIMIT) {
        if (!rule_names_method(method->rule)) {
            return ERROR_SET(error,
                             "probes would take it past 8,000 bytes, where HotSpot stops compiling a method; "
                             "name it in an earlier rule to trace it all the same");
        }
        remark(job, method, NULL);
    }
    code_attribute(&job->file, member)->body = arena_copy(&rewriter->scratch, buffer_span(&rewriter->code));
    return true;
}

bool class_rewrite(ClassRewriter *rewriter, Span bytes, const ClassInfo *info, Span runtime_class,
                   ClassOutcome *outcome, Error *error) {
    arena_reset(&rewriter->scratch);
    Job job = {.rewriter = rewriter, .info = info, .outcome = outcome};
    if (!class_file_read(&job.file, bytes, &rewriter->scratch, error) ||
        job.file.methods.count != info->methods.count) {
        return ERROR_SET(error, "the file changed while it was being read");
    }
    job.calls = (RuntimeCalls){.pool = &job.file.pool, .class_name = runtime_class};
    for (size_t i = 0; i < info->methods.count; i++) {
        const MethodInfo *method = &info->methods.items[i];
        if (!method->rule || (info->probes && info->probes[i].size)) {
            continue;
        }
        if (rewrite_method(&job, &job.file.methods.items[i], method, error)) {
            outcome->probed++;
        } else {
            remark(&job, method, error->text);
        }
    }
    rewriter->class_bytes.size = 0;
    if (outcome->probed) {
        class_file_write(&job.file, &rewriter->class_bytes);
    }
    return true;
}
