#include "base/duration.h"

#include "base/memory.h"
#include "base/text.h"

bool duration_parse(const char *text, uint64_t *nanoseconds) {
    static const struct {
        const char *name;
        double scale;
    } units[] = {{"ns", 1},  {"us", 1e3},   {"\xc2\xb5s", 1e3}, {"ms", 1e6},
                 {"s", 1e9}, {"min", 6e10}, {"h", 36e11}};
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || (size_t)(end - text) != strspn(text, "0123456789.")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        bool named = text_is_ignoring_case(span_of(end + strspn(end, " ")), units[i].name);
        if ((named || (number == 0 && !*end)) && number * units[i].scale < 1e18) {
            *nanoseconds = (uint64_t)(number * units[i].scale + 0.5);
            return true;
        }
    }
    return false;
}
