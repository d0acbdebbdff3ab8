/* --init: a userprf.cfg with a rule for each family of packages in the input. The application's own is
 * switched on; libraries' rules are there to be uncommented. */
#include "archive/manifest.h"
#include "base/hash.h"
#include "base/java_name.h"
#include "base/text.h"
#include "cli/instrument_tool/run.h"
#include "resolve/rule_match.h"

#include <stdio.h>

enum { MOST_LIBRARIES = 40 };

/* The classes whose packages begin alike, as com.acme.shop and com.acme.billing do. */
typedef struct {
    Span key;
    Span target; /* the package they have in common, or a class of the unnamed package */
    bool is_package, is_nested, has_main;
    size_t classes, methods;
    UT_hash_handle hh;
} Family;

typedef struct {
    Arena arena;
    Family *families;
    Buffer main_class;
} Starter;

/* Two names where the first is a top-level domain, as in org.h2; otherwise one, as in scala. */
static Span family_key(Span package) {
    size_t first = span_find(package, '/');
    bool is_domain = first <= 3 && first < package.size;
    return span_slice(package, 0,
                      is_domain ? first + 1 + span_find(span_from(package, first + 1), '/') : first);
}

static Span common_package(Span known, Span package) {
    while (!(span_has_prefix(package, known) &&
             (package.size == known.size || package.data[known.size] == '/'))) {
        known = java_name_package(known);
    }
    return known;
}

static size_t count_methods(const ClassInfo *class) {
    size_t count = 0;
    VEC_EACH(const MethodInfo, method, &class->methods) {
        count += method->kind == METHOD_TRACEABLE && !method_is_initializer(method);
    }
    return count;
}

static bool can_be_written(Span name) {
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] <= ' ' || strchr("!\"#,()*:<>[];\\\x7f", name.data[i])) {
            return false;
        }
    }
    return true;
}

static void add_class(Starter *starter, const InputClass *class) {
    const ClassInfo *info = class->info;
    Span package = java_name_package(info->name);
    Span key = package.size ? family_key(package) : info->name;
    bool is_nested = input_web_folder(class->archive).size > 0;
    /* A library is a family apart, even if it shares the application's packages. */
    key = span_of(arena_printf(&starter->arena, "%d%.*s", is_nested, SPAN_ARG(key)));
    Family *family = NULL;
    HASH_FIND(hh, starter->families, key.data, key.size, family);
    if (!family) {
        family = ARENA_NEW(&starter->arena, Family, 1);
        *family = (Family){.key = key,
                           .target = package.size ? package : info->name,
                           .is_package = package.size > 0,
                           .is_nested = is_nested};
        HASH_ADD_KEYPTR(hh, starter->families, key.data, key.size, family);
    }
    family->target =
        family->is_package && package.size ? common_package(family->target, package) : family->target;
    family->classes++;
    family->methods += count_methods(info);
    family->has_main |= span_equal(info->name, buffer_span(&starter->main_class));
}

static bool read_main_class(Starter *starter, const Archive *archive, Error *error) {
    Codec codec = {0};
    Buffer *name = &starter->main_class;
    bool read = manifest_read_attribute(archive, "Start-Class", &codec, name, error) &&
                (name->size || manifest_read_attribute(archive, "Main-Class", &codec, name, error));
    for (size_t i = 0; i < name->size; i++) {
        name->data[i] = name->data[i] == '.' ? '/' : name->data[i];
    }
    codec_finish(&codec);
    return read;
}

static int by_importance(const Family *a, const Family *b) {
    if (a->has_main != b->has_main || a->is_nested != b->is_nested) {
        return a->has_main != b->has_main ? b->has_main - a->has_main : a->is_nested - b->is_nested;
    }
    return a->methods != b->methods ? (a->methods < b->methods) - (a->methods > b->methods)
                                    : span_compare(a->key, b->key);
}

static void append_rule(Buffer *out, const Family *family, bool is_on) {
    Buffer rule = {0};
    java_name_append_class(&rule, family->target);
    buffer_text(&rule, family->is_package ? ".*," : ",");
    Span id = java_name_simple(family->target);
    for (size_t i = 0; i < id.size; i++) {
        buffer_u8(&rule, id.data[i] < 0x80 ? id.data[i] : '_');
    }
    buffer_text(&rule, ",false");
    buffer_text(out, is_on ? "" : "#");
    text_append_printable(out, buffer_span(&rule));
    int padding = 48 - (int)rule.size - !is_on;
    buffer_printf(out, "%*s # %zu method%s in %zu class%s\n", padding > 0 ? padding : 0, "", family->methods,
                  family->methods == 1 ? "" : "s", family->classes, family->classes == 1 ? "" : "es");
    buffer_finish(&rule);
}

static const char HEADING[] =
    "# userprf.cfg: the methods to trace. See what it selects with: prfinstrument --list IN\n"
    "#\n"
    "#   target,ID,subclass_flag[,[event_ID][,[level]]]\n"
    "#\n"
    "#   com.acme.*,acme,false                     a package and its subpackages\n"
    "#   com.acme.Cart,cart,false                  a class\n"
    "#   com.acme.Cart.add(*),add,false            all overloads of a method\n"
    "#   com.acme.Cart.add(int),add,false,,B       one overload, only at level B or C\n"
    "#   com.acme.Repository,db,true               all implementations of an interface\n"
    "#   !com.acme.Cart.size()                     no probe for this target\n"
    "#\n"
    "# The first line that matches a method wins, so put narrow rules and ! lines above wide ones.\n\n";

static void print_families(const Starter *starter) {
    Buffer out = {0};
    buffer_text(&out, HEADING);
    const Family *first = starter->families;
    size_t libraries = 0;
    for (const Family *family = first; family; family = family->hh.next) {
        /* Beside a known main class, other packages in the same JAR are most likely shaded libraries. */
        bool is_on = family == first || (!family->is_nested &&
                                         (!first->has_main || (!first->is_package && !family->is_package)));
        buffer_text(&out, !is_on && libraries == 0
                              ? "\n# Libraries. Remove the # before a rule to trace one too.\n"
                              : "");
        if (is_on || libraries++ < MOST_LIBRARIES) {
            append_rule(&out, family, is_on);
        }
    }
    if (libraries > MOST_LIBRARIES) {
        buffer_printf(&out, "# ... and %zu smaller ones.\n", libraries - MOST_LIBRARIES);
    }
    fwrite(out.data, 1, out.size, stdout);
    buffer_finish(&out);
}

bool run_print_starter(const Run *run, Error *error) {
    Starter starter = {0};
    bool printed = read_main_class(&starter, run->input.root, error);
    VEC_EACH(const InputClass, class, &run->input.classes) {
        const ClassInfo *info = class->info;
        if (info && !class->is_off_limits && !rule_is_forbidden(info->name) && count_methods(info) &&
            can_be_written(info->name)) {
            add_class(&starter, class);
        }
    }
    printed = printed && (starter.families ||
                          ERROR_SET(error, "%s has no method that can be traced", run->settings->in));
    if (printed) {
        HASH_SORT(starter.families, by_importance);
        print_families(&starter);
    }
    HASH_CLEAR(hh, starter.families);
    buffer_finish(&starter.main_class);
    arena_finish(&starter.arena);
    return printed;
}
