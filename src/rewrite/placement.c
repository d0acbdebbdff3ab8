#include "rewrite/placement.h"

#include "base/hash.h"
#include "base/java_name.h"
#include "base/text.h"
#include "resolve/probe.h"

typedef struct {
    RuntimeHome home;
    UT_hash_handle hh;
} KeyedHome;

static Span without_version_folder(Span root) {
    static const char versions[] = "META-INF/versions/";
    Span parent =
        span_slice(root, 0, root.size ? java_name_package(span_slice(root, 0, root.size - 1)).size + 1 : 0);
    return span_ends_with(parent, versions) ? span_slice(parent, 0, parent.size - strlen(versions)) : root;
}

/* What precedes the class's own path in the entry's name. */
static Span root_of(const InputClass *class, Buffer *scratch) {
    scratch->size = 0;
    buffer_u8(scratch, '/');
    text_append_utf8(scratch, class->info->name);
    buffer_text(scratch, ".class");
    Span name = class->entry->name;
    bool has_root = span_has_suffix(name, buffer_span(scratch));
    return without_version_folder(span_slice(name, 0, has_root ? name.size - scratch->size + 1 : 0));
}

bool placement_is_inside_package(const InputClass *class) {
    Span path = class->entry->name;
    if (class->archive->kind != ARCHIVE_FOLDER || !span_ends_with(path, ".class")) {
        return false;
    }
    path.size -= strlen(".class");
    Span name = class->info->name;
    return name.size > path.size && span_has_suffix(name, path) &&
           name.data[name.size - path.size - 1] == '/';
}

static RuntimeHome *find_home(Placement *placement, KeyedHome **table, const InputClass *class, Buffer *key) {
    Span web_folder = input_web_folder(class->archive);
    Archive *archive = web_folder.size ? class->archive->parent : class->archive;
    Span root = web_folder.size ? web_folder : root_of(class, key);
    key->size = 0;
    buffer_append(key, (Span){(const uint8_t *)&archive, sizeof(Archive *)});
    buffer_append(key, root);
    buffer_text(key, web_folder.size ? "classes/" : "");
    KeyedHome *keyed = NULL;
    HASH_FIND(hh, *table, key->data, key->size, keyed);
    if (!keyed) {
        Span kept = arena_copy(&placement->arena, buffer_span(key));
        keyed = ARENA_NEW(&placement->arena, KeyedHome, 1);
        keyed->home = (RuntimeHome){.archive = archive, .root = span_from(kept, sizeof(Archive *))};
        HASH_ADD_KEYPTR(hh, *table, kept.data, kept.size, keyed);
        ARENA_PUSH(&placement->arena, &placement->homes, &keyed->home);
    }
    return &keyed->home;
}

static void take_in(Placement *placement, RuntimeHome *home, const InputClass *class) {
    const ClassInfo *info = class->info;
    Span package = java_name_package(info->name);
    if (info->access & ACC_MODULE) {
        if (class->archive == home->archive) {
            ARENA_PUSH(&placement->arena, &home->modules, class);
        }
    } else if (package.size && !probe_is_runtime_class(info->name) &&
               (!home->least_package.size || span_compare(package, home->least_package) < 0)) {
        home->least_package = package;
    }
    /* Classes compiled since an earlier run join the copy that is there. */
    if (info->marker && !home->package.size &&
        span_starts_with(info->marker->runtime_class, PROBE_RUNTIME_PACKAGE "/p")) {
        home->package = java_name_package(info->marker->runtime_class);
    }
}

void placement_init(Placement *placement, const Input *input, bool embeds) {
    *placement = (Placement){0};
    Arena *arena = &placement->arena;
    placement->of_class = ARENA_NEW(arena, RuntimeHome *, input->classes.count);
    KeyedHome *table = NULL;
    Buffer key = {0};
    for (size_t i = 0; i < input->classes.count; i++) {
        const InputClass *class = &input->classes.items[i];
        if (class->info) {
            placement->of_class[i] = find_home(placement, &table, class, &key);
            take_in(placement, placement->of_class[i], class);
        }
    }
    HASH_CLEAR(hh, table);
    buffer_finish(&key);
    VEC_EACH(RuntimeHome *, each, &placement->homes) {
        RuntimeHome *home = *each;
        if (!embeds) {
            home->package = span_of(PROBE_RUNTIME_PACKAGE);
        } else if (!home->package.size) {
            home->package =
                span_of(arena_printf(arena, PROBE_RUNTIME_PACKAGE "/p%08x", span_hash(home->least_package)));
        }
        home->runtime_class =
            span_of(arena_printf(arena, "%.*s" PROBE_RUNTIME_CLASS, SPAN_ARG(home->package)));
    }
}

void placement_finish(Placement *placement) {
    arena_finish(&placement->arena);
}
