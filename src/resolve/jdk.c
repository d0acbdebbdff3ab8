#include "resolve/jdk.h"

#include "base/file.h"
#include "base/memory.h"

#include <unistd.h>

static const char *home_of_launcher(const char *launcher, Arena *arena) {
    char *real = realpath(launcher, NULL);
    if (!real) {
        return NULL;
    }
    Span home = file_folder_of(file_folder_of(span_of(real)));
    /* Java 8's launcher may be that of the JRE inside the JDK. */
    const char *kept = arena_string(arena, span_ends_with(home, "/jre") ? file_folder_of(home) : home);
    free(real);
    return kept;
}

const char *jdk_default_home(Arena *arena) {
    const char *home = getenv("JAVA_HOME");
    if (home && *home) {
        return home;
    }
    const char *path = getenv("PATH");
    for (Span rest = span_of(path ? path : ""); rest.size;) {
        Span folder = span_take_until(&rest, ':');
        const char *launcher = arena_printf(arena, "%.*s/java", SPAN_ARG(folder));
        if (file_is_regular(launcher) && access(launcher, X_OK) == 0) {
            return home_of_launcher(launcher, arena);
        }
    }
    return NULL;
}

const char *jdk_class_library(const char *home, Arena *arena) {
    static const char *const places[] = {"lib/modules", "jre/lib/rt.jar", "lib/rt.jar"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = arena_printf(arena, "%s/%s", home, places[i]);
        if (file_is_regular(path)) {
            return path;
        }
    }
    return NULL;
}

bool jdk_may_contain(Span name) {
    static const char *const packages[] = {"java",    "javax",   "jdk",      "sun",     "com/sun",
                                           "org/w3c", "org/xml", "org/ietf", "org/omg", "netscape"};
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        if (name_is_within(name, span_of(packages[i])) || name_is_within(span_of(packages[i]), name)) {
            return true;
        }
    }
    return false;
}
