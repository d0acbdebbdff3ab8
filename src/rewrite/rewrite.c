#include "rewrite/rewrite.h"

#include "archive/manifest.h"
#include "classfile/known_format.h"
#include "rewrite/class_rewrite.h"
#include "rewrite/earlier_probes.h"
#include "rewrite/runtime_install.h"
#include "rewrite/word_lists.h"

typedef struct {
    ClassRewriter rewriter;
    Codec codec;
    Buffer storage;
} Worker;

typedef struct {
    InputClass *class;
    const ClassPlan *plan;
    RuntimeHome *home;
    uint32_t first_gate;
    ClassOutcome outcome; /* of this run, or of the one that marked the class */
    bool is_changed;
} Task;

typedef struct {
    VEC(Task) tasks;
    Worker *workers;
} Batch;

static void list_tasks(Batch *batch, Input *input, const Plan *plan, Placement *placement) {
    for (size_t i = 0; i < input->classes.count; i++) {
        const ClassPlan *class = &plan->classes.items[i];
        if (class->uses) {
            RuntimeHome *home = placement->of_class[i];
            VEC_PUSH(&batch->tasks, (Task){&input->classes.items[i], class, home,
                                           .first_gate = placement_take_gates(placement, home, class)});
        }
    }
}

static bool run_task(void *context, size_t item, unsigned worker_index, Error *error) {
    Batch *batch = context;
    Task *task = &batch->tasks.items[item];
    Worker *worker = &batch->workers[worker_index];
    InputClass *class = task->class;
    if (class->info->marker) {
        task->outcome = class->info->marker->outcome;
        return true;
    }
    size_t kept_size = class->bytes ? (size_t) class->entry->size : 0;
    Span bytes = {class->bytes, kept_size};
    if (!bytes.size &&
        !archive_read(class->archive, class->entry, &worker->codec, &worker->storage, &bytes, error)) {
        return false;
    }
    Gate first_gate = {task->home->holders, task->first_gate};
    if (!class_rewrite(&worker->rewriter, bytes, task->plan, task->home->runtime_class, first_gate,
                       &task->outcome, error)) {
        return archive_error_at(class->archive, class->entry, error);
    }
    task->is_changed = worker->rewriter.class_bytes.size > 0;
    if (task->is_changed) {
        /* The old bytes have served, and their memory spares the new ones their page faults. */
        archive_replace_within(class->entry, &worker->codec, buffer_span(&worker->rewriter.class_bytes),
                               class->bytes, kept_size);
    }
    return true;
}

/* Gives the number of the rules' targets that were left as they were. */
static size_t report_remarks(RewriteResult *result, const Task *task, Findings *findings) {
    const ClassInfo *info = task->class->info;
    size_t untraced = 0;
    VEC_EACH(const MethodRemark, remark, &task->outcome.remarks) {
        const MethodPlan *plan = &task->plan->methods[remark->method];
        const char *name =
            class_info_method_name(info->name, &info->methods.items[remark->method], &result->arena);
        if (remark->kind == REMARK_TOO_LARGE_TO_COMPILE) {
            findings_add(findings, FINDING_TOO_LARGE_TO_COMPILE,
                         "%s is past 8,000 bytes with its probes, so HotSpot will not compile it and it will "
                         "run slower",
                         name);
            continue;
        }
        const char *loss = remark->kind == REMARK_UNTRACED ? "is not traced"
                           : plan->rule ? "is not traced, and is left without its built-in probes"
                                        : "is left without its built-in probes";
        findings_add(findings, FINDING_UNTRACED, "%s %s: %s", name, loss, remark->reason);
        untraced += plan->rule != NULL;
        result->untraced_methods++;
        result->untraced_and_over_limit += plan->omission == OMISSION_OVER_LIMIT;
    }
    return untraced;
}

static void tally(RewriteResult *result, const Task *task, const RewriteRequest *request,
                  Findings *findings) {
    size_t untraced = report_remarks(result, task, findings);
    size_t traced = task->plan->targets - untraced;
    result->traced_methods += traced;
    result->already_traced_methods += task->class->info->marker ? traced : 0;
    result->points += task->outcome.points;
    result->traced_classes += traced + task->outcome.points > 0;
    task->home->is_needed |= traced + task->outcome.points > 0;
    if (task->is_changed && placement_is_inside_package(task->class)) {
        task->home->stray = task->class;
    }
    task->home->is_changed |= task->is_changed;
    if (request->lists_classes) {
        RewrittenClass class = {class_info_name(task->class->info->name, &result->arena), untraced > 0};
        ARENA_PUSH(&result->arena, &result->classes, class);
    }
}

static void report_newest_version(const Batch *batch, Findings *findings) {
    unsigned newest = 0;
    VEC_EACH(const Task, task, &batch->tasks) {
        unsigned version = task->class->info->version;
        newest = task->is_changed && version > newest ? version : newest;
    }
    if (newest > CLASS_VERSION_TESTED) {
        findings_add(
            findings, FINDING_UNTESTED_VERSION,
            "classes for Java %d were rewritten, since nothing in their code is unknown; this tool is "
            "tested up to Java %d",
            known_format_release(newest), known_format_release(CLASS_VERSION_TESTED));
    }
}

static void report_modules(const Placement *placement, Findings *findings) {
    VEC_EACH(RuntimeHome *, home, &placement->homes) {
        if ((*home)->is_needed && (*home)->is_module) {
            findings_add(findings, FINDING_MODULE_WITHOUT_RUNTIME,
                         "%s is a module; on the module path, it reaches the runtime only with "
                         "--add-reads ITS_NAME=ALL-UNNAMED",
                         (*home)->archive->place);
        }
    }
}

static bool remove_signatures(const Input *input, Codec *codec, Findings *findings, Error *error) {
    VEC_EACH(Archive *, archive, &input->archives) {
        bool was_signed = false;
        if (archive_is_changed(*archive) && !manifest_remove_signature(*archive, codec, &was_signed, error)) {
            return false;
        }
        if (was_signed) {
            findings_add(
                findings, FINDING_SIGNATURE_REMOVED,
                "%s loses its signature, since its classes changed; sign the output again if it needs one",
                (*archive)->place);
        }
    }
    return true;
}

bool rewrite_input(RewriteResult *result, Input *input, const Plan *plan, const RewriteRequest *request,
                   const Workers *workers, Findings *findings, Error *error) {
    *result = (RewriteResult){0};
    Placement placement;
    placement_init(&placement, input, plan);
    Batch batch = {.workers = memory_zeroed(workers->count, sizeof(Worker))};
    list_tasks(&batch, input, plan, &placement);
    Codec *codec = &batch.workers[0].codec;
    bool done = earlier_probes_match_plan(input, plan, request->embeds_runtime, error) &&
                runtime_install_name(&placement, input, request->embeds_runtime, codec, error) &&
                workers_run(workers, "Rewriting class", batch.tasks.count, run_task, &batch, error) &&
                earlier_probes_were_complete(input, error);
    for (size_t i = 0; done && i < batch.tasks.count; i++) {
        tally(result, &batch.tasks.items[i], request, findings);
    }
    if (done) {
        report_newest_version(&batch, findings);
    }
    if (done && !request->embeds_runtime) {
        report_modules(&placement, findings);
    }
    done = done && runtime_install(&placement, input, request->embeds_runtime, codec, error);
    if (done) {
        word_lists_install(input, plan, &placement, codec);
    }
    done = done && remove_signatures(input, codec, findings, error);
    for (unsigned i = 0; i < workers->count; i++) {
        class_rewriter_finish(&batch.workers[i].rewriter);
        codec_finish(&batch.workers[i].codec);
        buffer_finish(&batch.workers[i].storage);
    }
    free(batch.workers);
    VEC_FINISH(&batch.tasks);
    placement_finish(&placement);
    return done;
}

void rewrite_result_finish(RewriteResult *result) {
    arena_finish(&result->arena);
    *result = (RewriteResult){0};
}
