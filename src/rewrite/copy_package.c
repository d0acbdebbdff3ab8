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

/* The first folder that is no top-level domain, as in com/sample or shop. */
static Span vendor_of(Span package) {
    enum { LONGEST_DOMAIN = 3 };
    Span rest = package;
    size_t size = span_take_until(&rest, '/').size;
    return span_slice(package, 0,
                      size + (size <= LONGEST_DOMAIN && rest.size ? 1 + span_find(rest, '/') : 0));
}

typedef struct {
    const Candidate *best;
    Fit fit;
    bool bundles_libraries;
} Choice;

static Choice choose_resident(const RuntimeHome *home, Span imports, Arena *arena) {
    Candidate *table = list_candidates(home, arena);
    Choice choice = {0};
    Span vendor = {0};
    for (const Candidate *candidate = table; candidate; candidate = candidate->hh.next) {
        Fit fit = fit_of(candidate, imports, arena);
        if (!choice.best || fit > choice.fit || (fit == choice.fit && is_preferred(candidate, choice.best))) {
            choice.best = candidate;
            choice.fit = fit;
        }
        Span own_vendor = vendor_of(candidate->package);
        choice.bundles_libraries |= vendor.size && own_vendor.size && !span_equal(vendor, own_vendor);
        vendor = vendor.size ? vendor : own_vendor;
    }
    HASH_CLEAR(hh, table);
    return choice;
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

bool copy_package_choose(const RuntimeHome *home, bool is_indexed, Codec *codec, Arena *arena, Span *package,
                         Error *error) {
    *package = own_package(home, arena);
    if (!home->is_module && (home->archive->kind != ARCHIVE_ZIP || home->root.size)) {
        return true;
    }
    Buffer imports = {0};
    bool is_read = read_imports(home->archive, codec, &imports, error);
    Choice choice = choose_resident(home, buffer_span(&imports), arena);
    buffer_finish(&imports);
    bool may_be_taken =
        choice.bundles_libraries || choice.fit == FIT_MAY_BE_JDKS || choice.fit == FIT_IMPORTED;
    if (choice.best && (home->is_module || is_indexed || !may_be_taken)) {
        *package = choice.best->package;
    }
    return is_read;
}
