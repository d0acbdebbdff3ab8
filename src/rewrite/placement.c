#include "rewrite/placement.h"

#include "base/hash.h"
#include "base/java_name.h"
#include "base/text.h"
#include "resolve/probe.h"
#include "rewrite/gates.h"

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

/* Whether the entry's name ends in the class's own path, as a loader needs it; `folder` is what precedes. */
static bool find_folder(const InputClass *class, Buffer *scratch, Span *folder) {
    scratch->size = 0;
    buffer_u8(scratch, '/');
    text_append_utf8(scratch, class->info->name);
    buffer_text(scratch, ".class");
    Span name = class->entry->name;
    bool is_in_folder = span_has_suffix(name, buffer_span(scratch));
    *folder = span_slice(name, 0, is_in_folder ? name.size - scratch->size + 1 : 0);
    return is_in_folder || span_equal(name, span_from(buffer_span(scratch), 1));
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

static RuntimeHome *find_home(Placement *placement, KeyedHome **table, const InputClass *class, Span folder,
                              Buffer *key) {
    Span web_folder = input_web_folder(class->archive);
    Archive *archive = web_folder.size ? class->archive->parent : class->archive;
    Span root = web_folder.size ? web_folder : without_version_folder(folder);
    key->size = 0;
    buffer_append(key, (Span){(const uint8_t *)&archive, sizeof(Archive *)});
    buffer_append(key, root);
    buffer_text(key, web_folder.size ? "classes/" : "");
    KeyedHome *keyed = NULL;
    HASH_FIND(hh, *table, key->data, key->size, keyed);
    if (!keyed) {
        Span kept = arena_copy(&placement->arena, buffer_span(key));
        keyed = ARENA_NEW(&placement->arena, KeyedHome, 1);
        keyed->home = (RuntimeHome){.archive = archive,
                                    .root = span_from(kept, sizeof(Archive *)),
                                    .runtime_class = span_of(PROBE_STANDALONE_CLASS)};
        HASH_ADD_KEYPTR(hh, *table, kept.data, kept.size, keyed);
        ARENA_PUSH(&placement->arena, &placement->homes, &keyed->home);
    }
    return &keyed->home;
}

static RuntimeHome *take_in(Placement *placement, KeyedHome **table, const InputClass *class, unsigned uses,
                            Buffer *scratch) {
    const ClassInfo *info = class->info;
    Span folder;
    bool is_loadable = find_folder(class, scratch, &folder);
    RuntimeHome *home = find_home(placement, table, class, folder, scratch);
    home->uses |= uses;
    home->takes_no_class |= class->archive->kind == ARCHIVE_CLASS || placement_is_inside_package(class);
    if (info->marker) {
        ARENA_PUSH(&placement->arena, &home->marked, info);
    }
    if (class->archive == home->archive && info->access & ACC_MODULE) {
        home->is_module = true;
    } else if (is_loadable && !probe_is_runtime_class(info->name) && class->archive == home->archive) {
        Resident resident = {java_name_package(info->name), uses != 0, folder.size != home->root.size};
        ARENA_PUSH(&placement->arena, &home->residents, resident);
    }
    return home;
}

void placement_init(Placement *placement, const Input *input, const Plan *plan) {
    *placement = (Placement){0};
    placement->of_class = ARENA_NEW(&placement->arena, RuntimeHome *, input->classes.count);
    KeyedHome *table = NULL;
    Buffer scratch = {0};
    for (size_t i = 0; i < input->classes.count; i++) {
        const InputClass *class = &input->classes.items[i];
        if (class->info) {
            placement->of_class[i] = take_in(placement, &table, class, plan->classes.items[i].uses, &scratch);
        }
    }
    HASH_CLEAR(hh, table);
    buffer_finish(&scratch);
}

uint32_t placement_take_gates(Placement *placement, RuntimeHome *home, const ClassPlan *class) {
    uint32_t first = home->gates;
    if (!class->targets) {
        return first;
    }
    const uint32_t digest = class_plan_digest(class);
    const uint8_t rules[] = {(uint8_t)(digest >> 24), (uint8_t)(digest >> 16), (uint8_t)(digest >> 8),
                             (uint8_t)digest};
    home->gate_layout =
        span_hash_on(span_hash_on(home->gate_layout, class->info->name), (Span){rules, sizeof rules});
    home->gates += (uint32_t) class->targets;
    for (uint32_t holder = first / GATES_PER_HOLDER;
         !class->info->marker && holder * GATES_PER_HOLDER < home->gates; holder++) {
        if (!home->new_holders.count || home->new_holders.items[home->new_holders.count - 1] != holder) {
            ARENA_PUSH(&placement->arena, &home->new_holders, holder);
        }
    }
    return first;
}

void placement_finish(Placement *placement) {
    arena_finish(&placement->arena);
}
