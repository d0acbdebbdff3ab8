#include "resolve/hierarchy.h"

#include "base/hash.h"
#include "resolve/jdk.h"

static const ClassInfo NOTHING_KNOWN;

typedef struct NamedClass {
    ClassNode *first, *last;
    UT_hash_handle hh;
} NamedClass;

static NamedClass *find(const Hierarchy *hierarchy, Span name) {
    NamedClass *named = NULL;
    HASH_FIND(hh, hierarchy->by_name, name.data, name.size, named);
    return named;
}

static void add(Hierarchy *hierarchy, ClassNode *class) {
    NamedClass *named = find(hierarchy, class->name);
    if (named) {
        named->last = named->last->namesake = class;
        return;
    }
    named = ARENA_NEW(&hierarchy->arena, NamedClass, 1);
    named->first = named->last = class;
    HASH_ADD_KEYPTR(hh, hierarchy->by_name, class->name.data, class->name.size, named);
}

void hierarchy_init(Hierarchy *hierarchy, ClassPath *class_path) {
    *hierarchy = (Hierarchy){.class_path = class_path};
    hierarchy->input.items = ARENA_NEW(&hierarchy->arena, ClassNode, class_path->input->classes.count);
    VEC_EACH(const InputClass, class, &class_path->input->classes) {
        if (class->info) {
            ClassNode *node = &hierarchy->input.items[hierarchy->input.count++];
            *node =
                (ClassNode){class->info->name, ORIGIN_INPUT, class->info, class, .archive = class->archive};
            add(hierarchy, node);
        }
    }
}

void hierarchy_finish(Hierarchy *hierarchy) {
    HASH_CLEAR(hh, hierarchy->by_name);
    arena_finish(&hierarchy->arena);
    arena_finish(&hierarchy->scratch);
}

ClassNode *hierarchy_find_input(const Hierarchy *hierarchy, Span name) {
    const NamedClass *named = find(hierarchy, name);
    return named && named->first->origin == ORIGIN_INPUT ? named->first : NULL;
}

const MethodInfo *hierarchy_find_method(Hierarchy *hierarchy, ClassNode *class, Span name, Span descriptor) {
    return class_info_find_method(class->info, &class->method_index, name, descriptor, &hierarchy->arena);
}

Declaration hierarchy_find_referenced(Hierarchy *hierarchy, ClassNode *host, MemberRef target) {
    ClassNode *class =
        span_equal(target.owner, host->name) ? host : hierarchy_find_input(hierarchy, target.owner);
    return (Declaration){
        class, class ? hierarchy_find_method(hierarchy, class, target.name, target.descriptor) : NULL};
}

bool hierarchy_visit_input(Hierarchy *hierarchy, ClassVisitor *visitor, void *context, Error *error) {
    VEC_EACH(ClassNode, host, &hierarchy->input) {
        bool visited = visitor(context, host, host, error);
        VEC_EACH(const ClassInfo, info, &host->info->lambdas) {
            ClassNode lambda = hierarchy_lambda(host, info);
            visited = visited && visitor(context, host, &lambda, error);
        }
        if (!visited) {
            return archive_error_at(host->archive, host->source->entry, error);
        }
    }
    return true;
}

static ClassNode *load_from_outside(Hierarchy *hierarchy, Span name, Error *error) {
    ClassPath *class_path = hierarchy->class_path;
    bool is_unneeded = !class_path->jdk_is_open && name_is_within(name, span_of("java"));
    Span bytes = {0};
    if (!is_unneeded && !class_path_read(class_path, name, &bytes, error)) {
        return NULL;
    }
    arena_reset(&hierarchy->scratch);
    ClassFile file;
    Error ignored; /* an unreadable class is reported as a missing one, if it matters */
    ClassNode *class = ARENA_NEW(&hierarchy->arena, ClassNode, 1);
    class->name = name;
    if (class_file_read(&file, bytes, &hierarchy->scratch, &ignored) &&
        span_equal(class_file_name(&file), name)) {
        class->info = class_info_create(&file, &(ClassNeeds){.forwards = true}, NULL, &hierarchy->arena);
        class->origin = ORIGIN_ELSEWHERE;
    } else {
        class->info = &NOTHING_KNOWN;
        class->origin = !class_path->jdk_is_open && jdk_may_contain(name) ? ORIGIN_UNNEEDED : ORIGIN_MISSING;
    }
    add(hierarchy, class);
    return class;
}

ClassNode *hierarchy_load(Hierarchy *hierarchy, Span name, const Archive *archive, Error *error) {
    const NamedClass *named = find(hierarchy, name);
    if (!named) {
        return load_from_outside(hierarchy, name, error);
    }
    for (ClassNode *class = named->first; archive && class; class = class->namesake) {
        if (class->archive == archive) {
            return class;
        }
    }
    return named->first;
}

static bool too_deep(Hierarchy *hierarchy, const ClassNode *class, Error *error) {
    return ERROR_SET(error, "the class hierarchy around %s is deeper than the limit of %d",
                     class_info_name(class->name, &hierarchy->arena), HIERARCHY_DEPTH_LIMIT);
}

/* A class with supertypes but no depth yet is being linked. */
static bool link(Hierarchy *hierarchy, ClassNode *class, unsigned descent, Error *error) {
    if (class->supertypes) {
        return class->depth || ERROR_SET(error, "the class hierarchy is cyclic: %s is its own supertype",
                                         class_info_name(class->name, &hierarchy->arena));
    }
    if (descent > HIERARCHY_DEPTH_LIMIT) {
        return too_deep(hierarchy, class, error);
    }
    class->supertypes = ARENA_NEW(&hierarchy->arena, ClassNode *, class->info->supertype_names.count);
    unsigned depth = 0;
    for (size_t i = 0; i < class->info->supertype_names.count; i++) {
        if (class->info->supertype_names.items[i].size == 0) {
            continue;
        }
        ClassNode *supertype =
            hierarchy_load(hierarchy, class->info->supertype_names.items[i], class->archive, error);
        if (!supertype || !link(hierarchy, supertype, descent + 1, error)) {
            return false;
        }
        class->supertypes[i] = supertype;
        depth = supertype->depth > depth ? supertype->depth : depth;
    }
    class->depth = depth + 1;
    return class->depth <= HIERARCHY_DEPTH_LIMIT || too_deep(hierarchy, class, error);
}

static void visit_supertypes(Hierarchy *hierarchy, const ClassNode *class, ClassList *ancestors) {
    for (size_t i = 0; i < class->info->supertype_names.count; i++) {
        ClassNode *supertype = class->supertypes[i];
        if (supertype && supertype->visit != hierarchy->visit) {
            supertype->visit = hierarchy->visit;
            if (ancestors) {
                VEC_PUSH(ancestors, supertype);
            }
            visit_supertypes(hierarchy, supertype, ancestors);
        }
    }
}

bool hierarchy_ancestors(Hierarchy *hierarchy, ClassNode *class, ClassList *ancestors, Error *error) {
    ancestors->count = 0;
    if (!link(hierarchy, class, 0, error)) {
        return false;
    }
    hierarchy->visit++;
    visit_supertypes(hierarchy, class, ancestors);
    return true;
}

bool hierarchy_is_subtype(Hierarchy *hierarchy, ClassNode *class, const ClassNode *supertype) {
    hierarchy->visit++;
    visit_supertypes(hierarchy, class, NULL);
    return supertype->visit == hierarchy->visit;
}
