#include "rewrite/runtime_install.h"

#include "resolve/probe.h"
#include "rewrite/copy_package.h"
#include "rewrite/gates.h"
#include "rewrite/jar_index.h"
#include "rewrite/runtime_copy.h"

bool runtime_install_name(Placement *placement, const Input *input, bool embeds_runtime, Codec *codec,
                          Error *error) {
    bool is_indexed = jar_index_is_present(input);
    VEC_EACH(RuntimeHome *, each, &placement->homes) {
        RuntimeHome *home = *each;
        Span package;
        if (!home->uses || (!embeds_runtime && (!home->gates || home->takes_no_class))) {
            continue;
        }
        if (!copy_package_choose(home, is_indexed, codec, &placement->arena, &package, error)) {
            return false;
        }
        Span copy = runtime_copy_name(package, home->uses, &placement->arena);
        home->runtime_class = embeds_runtime ? copy : home->runtime_class;
        home->holders = gates_name_holders(runtime_copy_encloser(copy), home->gate_layout, &placement->arena);
    }
    return true;
}

static bool refuse_stray(const InputClass *class, Error *error) {
    error_format(
        error,
        "this is %.*s, so the folder is inside a package, where Java would not find the runtime; give "
        "the folder that the class path names",
        SPAN_ARG(class->info->name));
    return archive_error_at(class->archive, class->entry, error);
}

static void install_holders(const RuntimeHome *home, Codec *codec) {
    Arena arena = {0};
    for (size_t i = 0; home->holders.size && i < home->new_holders.count; i++) {
        Gate gate = {home->holders, home->new_holders.items[i] * GATES_PER_HOLDER};
        size_t left = home->gates - gate.number;
        runtime_copy_install_holder(home, gate_holder(gate, &arena),
                                    left < GATES_PER_HOLDER ? left : GATES_PER_HOLDER, home->runtime_class,
                                    codec);
    }
    arena_finish(&arena);
}

/* A build tool may have removed our classes from a folder, and left those that need them. */
static bool restore_for(const RuntimeHome *home, const ClassInfo *class, Codec *codec, Error *error) {
    VEC_EACH(const Span, holder, &class->gate_holders) {
        if (!runtime_copy_is_present(home, *holder)) {
            runtime_copy_install_holder(home, *holder, GATES_PER_HOLDER, class->runtime_class, codec);
        }
    }
    return !probe_is_copy_of_runtime(class->runtime_class) ||
           runtime_copy_is_present(home, class->runtime_class) ||
           runtime_copy_install(home, class->runtime_class, codec, error);
}

static bool install_in(const RuntimeHome *home, bool embeds_runtime, Codec *codec, Error *error) {
    if (home->is_changed) {
        if (embeds_runtime && !runtime_copy_install(home, home->runtime_class, codec, error)) {
            return false;
        }
        install_holders(home, codec);
    }
    VEC_EACH(const ClassInfo *, class, &home->marked) {
        if (home->archive->kind == ARCHIVE_FOLDER && !restore_for(home, *class, codec, error)) {
            return false;
        }
    }
    return true;
}

bool runtime_install(const Placement *placement, const Input *input, bool embeds_runtime, Codec *codec,
                     Error *error) {
    VEC_EACH(RuntimeHome *, home, &placement->homes) {
        if ((*home)->stray && embeds_runtime) {
            return refuse_stray((*home)->stray, error);
        }
    }
    VEC_EACH(RuntimeHome *, home, &placement->homes) {
        if (!install_in(*home, embeds_runtime, codec, error)) {
            return false;
        }
    }
    return jar_index_update(input, codec, error);
}
