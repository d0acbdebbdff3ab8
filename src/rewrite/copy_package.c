#include "rewrite/copy_package.h"

#include "archive/manifest.h"
#include "base/hash.h"
#include "resolve/probe.h"

/* A copy's names must fit in a constant and in a ZIP entry's name, with room to spare. */
enum { LONGEST_PACKAGE = 1000 };

/* How surely a loader looks for a package's classes in this very JAR. */
typedef enum {
    FIT_MAY_BE_JDKS, /* a package of one of the JDK's modules is never searched for on the class path */
    FIT_VERSIONED,
    FIT_UNNAMED,  /* a JAR index lists its classes one by one */
    FIT_IMPORTED, /* OSGi may take it from another bundle */
    FIT_ORDINARY,
} Fit;

typedef struct {
    Span package;
    bool is_unversioned;
    size_t probed_classes;
    UT_hash_handle hh;
} Candidate;

static bool may_be_jdks(Span package) {
    Span prefixes =
        span_of("java/ jdk/ sun/ com/sun/ netscape/ org/ietf/ org/jcp/ org/omg/ org/w3c/ org/xml/ "
                "javax/accessibility javax/annotation/processing javax/crypto javax/imageio "
                "javax/lang javax/management javax/naming javax/net javax/print javax/rmi "
                "javax/script javax/security javax/smartcardio javax/sound javax/sql javax/swing "
                "javax/tools javax/transaction/xa javax/xml");
    while (prefixes.size) {
        if (span_has_prefix(package, span_take_until(&prefixes, ' '))) {
            return true;
        }
    }
    return false;
}

/* Gives Import-Package's names with slashes, and with a comma before and after each. */
static bool read_imports(const Archive *archive, Codec *codec, Buffer *imports, Error *error) {
    Buffer header = {0};
    bool is_read = manifest_read_attribute(archive, "Import-Package", codec, &header, error);
    buffer_u8(imports, ',');
    for (size_t i = 0; i < header.size; i++) {
        uint8_t byte = header.data[i];
        if (byte != ' ' && byte != '"') {
            buffer_u8(imports, byte == '.' ? '/' : byte == ';' ? ',' : byte);
        }
    }
    buffer_u8(imports, ',');
    buffer_finish(&header);
    return is_read;
}

static Fit fit_of(const Candidate *candidate, Span imports, Arena *arena) {
    if (may_be_jdks(candidate->package)) {
        return FIT_MAY_BE_JDKS;
    }
    if (!candidate->is_unversioned) {
        return FIT_VERSIONED;
    }
    if (!candidate->package.size) {
        return FIT_UNNAMED;
    }
    const char *listed = arena_printf(arena, ",%.*s,", SPAN_ARG(candidate->package));
    return span_contains(imports, listed) ? FIT_IMPORTED : FIT_ORDINARY;
}

static Candidate *list_candidates(const RuntimeHome *home, Arena *arena) {
    Candidate *table = NULL;
    VEC_EACH(const Resident, resident, &home->residents) {
        Span package = resident->package;
        Candidate *candidate = NULL;
        if (package.size > LONGEST_PACKAGE) {
            continue;
        }
        HASH_FIND(hh, table, package.data, package.size, candidate);
        if (!candidate) {
            candidate = ARENA_NEW(arena, Candidate, 1);
            candidate->package = package;
            HASH_ADD_KEYPTR(hh, table, package.data, package.size, candidate);
        }
        candidate->is_unversioned |= !resident->is_versioned;
        candidate->probed_classes += resident->has_probes;
    }
    return table;
}

/* The package with the most probes is the least likely to be a bundled API that a parent loader claims. */
static bool is_preferred(const Candidate *candidate, const Candidate *other) {
    return candidate->probed_classes != other->probed_classes
               ? candidate->probed_classes > other->probed_classes
               : span_compare(candidate->package, other->package) < 0;
}

/* Leaves `package` as it is if there is no candidate. */
static void choose_resident(const RuntimeHome *home, Span imports, Arena *arena, Span *package) {
    Candidate *table = list_candidates(home, arena);
    const Candidate *best = NULL;
    Fit best_fit = FIT_MAY_BE_JDKS;
    for (const Candidate *candidate = table; candidate; candidate = candidate->hh.next) {
        Fit fit = fit_of(candidate, imports, arena);
        if (!best || fit > best_fit || (fit == best_fit && is_preferred(candidate, best))) {
            best = candidate;
            best_fit = fit;
            *package = best->package;
        }
    }
    HASH_CLEAR(hh, table);
}

/* It is named after the home's first package, because two modules cannot share a package. */
static Span own_package(const RuntimeHome *home, Arena *arena) {
    Span first = {0};
    VEC_EACH(const Resident, resident, &home->residents) {
        if (resident->package.size && (!first.size || span_compare(resident->package, first) < 0)) {
            first = resident->package;
        }
    }
    return span_of(arena_printf(arena, PROBE_RUNTIME_PACKAGE "/p%08x", span_hash(first)));
}

bool copy_package_choose(const RuntimeHome *home, Codec *codec, Arena *arena, Span *package, Error *error) {
    *package = own_package(home, arena);
    if (!home->is_module && (home->archive->kind != ARCHIVE_ZIP || home->root.size)) {
        return true;
    }
    Buffer imports = {0};
    bool is_read = read_imports(home->archive, codec, &imports, error);
    choose_resident(home, buffer_span(&imports), arena, package);
    buffer_finish(&imports);
    return is_read;
}
