#define _DEFAULT_SOURCE /* timegm */
#include "report/units.h"

#include "base/duration.h"
#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#define SECOND UINT64_C(1000000000)

Phrase units_duration(uint64_t nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = (double)nanoseconds;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++) {
        value /= 1000;
    }
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s", decimals, value, units[unit]);
    return phrase;
}

Phrase units_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Phrase phrase = {{0}};
    for (int i = 0, next = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) {
            phrase.text[next++] = ',';
        }
        phrase.text[next++] = digits[i];
    }
    return phrase;
}

Phrase units_moment(uint64_t time) {
    time_t seconds = (time_t)(time / SECOND);
    struct tm parts;
    Phrase phrase;
    size_t length =
        strftime(phrase.text, sizeof phrase.text, "%Y-%m-%d %H:%M:%S", localtime_r(&seconds, &parts));
    snprintf(phrase.text + length, sizeof phrase.text - length, ".%03" PRIu64, time % SECOND / 1000000);
    return phrase;
}

Phrase units_utc(uint64_t time) {
    time_t seconds = (time_t)(time / SECOND);
    struct tm parts;
    Phrase phrase;
    size_t length =
        strftime(phrase.text, sizeof phrase.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    snprintf(phrase.text + length, sizeof phrase.text - length, ".%09" PRIu64 "Z", time % SECOND);
    return phrase;
}

/* What follows the minutes: nothing, or seconds with up to nine decimals. */
static bool parse_seconds(const char *text, uint64_t *nanoseconds) {
    char duration[24];
    *nanoseconds = 0;
    return !*text || (*text == ':' && strlen(text) <= strlen(":59.999999999") &&
                      snprintf(duration, sizeof duration, "%ss", text + 1) > 0 &&
                      strspn(duration, "0123456789.") + 1 == strlen(duration) &&
                      duration_parse(duration, nanoseconds) && *nanoseconds < 61 * SECOND);
}

static uint64_t local_time(struct tm parts, int days_later) {
    parts.tm_mday += days_later;
    parts.tm_sec = 0;
    parts.tm_isdst = -1;
    time_t seconds = mktime(&parts);
    return seconds < 0 ? 0 : (uint64_t)seconds * SECOND;
}

/* strptime takes February 30, which would become a day in March. */
static bool is_real_day(struct tm parts) {
    int day = parts.tm_mday;
    timegm(&parts);
    return parts.tm_mday == day;
}

/* As units_utc writes it. */
static bool parse_utc(const char *text, uint64_t *time) {
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M", &parts);
    char seconds[24];
    if (!rest || !is_real_day(parts) || !span_ends_with(span_of(rest), "Z") ||
        strlen(rest) > sizeof seconds) {
        return false;
    }
    snprintf(seconds, sizeof seconds, "%.*s", (int)strlen(rest) - 1, rest);
    time_t minute = timegm(&parts);
    if (minute < 0 || !parse_seconds(seconds, time)) {
        return false;
    }
    *time += (uint64_t)minute * SECOND;
    return true;
}

bool units_parse_moment(const char *text, uint64_t start, uint64_t end, uint64_t *time) {
    static const char *const layouts[] = {"%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M", "%Y/%m/%d %H:%M"};
    if (duration_parse(text, time)) {
        *time += start;
        return true;
    }
    if (parse_utc(text, time)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        time_t seconds = (time_t)(start / SECOND);
        struct tm parts;
        const char *rest = strptime(text, layouts[i], localtime_r(&seconds, &parts));
        uint64_t more = 0;
        if (rest && is_real_day(parts) && parse_seconds(rest, &more)) {
            uint64_t same_day = local_time(parts, 0) + more;
            uint64_t next_day = local_time(parts, 1) + more;
            bool nearer = same_day < start && (next_day <= end || next_day - end < start - same_day);
            *time = i == 0 && nearer ? next_day : same_day;
            return true;
        }
    }
    return false;
}
