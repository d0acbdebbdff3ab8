#include "rewrite/word_lists.h"

/* An equal list is left alone, so that input which was rewritten before passes unchanged. */
static void install(RuntimeHome *home, Span list, Codec *codec) {
    if (home->has_word_list || home->archive->kind == ARCHIVE_CLASS) {
        return;
    }
    home->has_word_list = true;
    Buffer name = {0};
    Buffer storage = {0};
    buffer_printf(&name, "%.*s" PATH_WORDS_RESOURCE, SPAN_ARG(home->root));
    const ArchiveEntry *entry = archive_find(home->archive, buffer_span(&name));
    Span earlier;
    Error damaged;
    if (!entry || !archive_read(home->archive, entry, codec, &storage, &earlier, &damaged) ||
        !span_equal(earlier, list)) {
        archive_add_folders(home->archive, buffer_span(&name));
        archive_add(home->archive, buffer_span(&name), codec, list);
    }
    buffer_finish(&name);
    buffer_finish(&storage);
}

void word_lists_install(const Input *input, const Plan *plan, const Placement *placement, Codec *codec) {
    Span list = buffer_span(&input->path_words);
    bool is_placed = !list.size;
    for (size_t i = 0; list.size && i < input->classes.count; i++) {
        if (plan->classes.items[i].uses & USES_PATH_WORDS) {
            install(placement->of_class[i], list, codec);
            is_placed = true;
        }
    }
    /* The servlet may be in a JAR that is rewritten apart, and then finds this list on the class path. */
    VEC_EACH(RuntimeHome *, home, &placement->homes) {
        if (!is_placed && (*home)->is_needed) {
            install(*home, list, codec);
            is_placed = true;
        }
    }
}
