#include "rewrite/runtime_install.h"

#include "rewrite/copy_package.h"
#include "rewrite/jar_index.h"
#include "rewrite/runtime_copy.h"

bool runtime_install_name_copies(Placement *placement, const Input *input, Codec *codec, Error *error) {
    bool is_indexed = jar_index_is_present(input);
    VEC_EACH(RuntimeHome *, each, &placement->homes) {
        RuntimeHome *home = *each;
        Span package;
        if (!home->uses) {
            continue;
        }
        if (!copy_package_choose(home, is_indexed, codec, &placement->arena, &package, error)) {
            return false;
        }
        home->runtime_class = runtime_copy_name(package, home->uses, &placement->arena);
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

/* A build tool may have removed a copy from a folder, and left the classes that call it. */
static bool restore_earlier_copies(const RuntimeHome *home, Codec *codec, Error *error) {
    VEC_EACH(const Span, earlier, &home->earlier_runtime_classes) {
        if (home->archive->kind == ARCHIVE_FOLDER && !runtime_copy_is_present(home, *earlier) &&
            !runtime_copy_install(home, *earlier, codec, error)) {
            return false;
        }
    }
    return true;
}

bool runtime_install_copies(const Placement *placement, const Input *input, Codec *codec, Error *error) {
    VEC_EACH(RuntimeHome *, home, &placement->homes) {
        if ((*home)->stray) {
            return refuse_stray((*home)->stray, error);
        }
    }
    VEC_EACH(RuntimeHome *, home, &placement->homes) {
        if (((*home)->is_changed && !runtime_copy_install(*home, (*home)->runtime_class, codec, error)) ||
            !restore_earlier_copies(*home, codec, error)) {
            return false;
        }
    }
    return jar_index_update(input, codec, error);
}
