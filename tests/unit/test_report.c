#include "report/longest.h"
#include "report/table.h"
#include "report/units.h"

#include <criterion/criterion.h>
#include <time.h>

#define SECOND UINT64_C(1000000000)

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 16;
}

static int compare_ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

Test(percentiles, are_within_seven_percent_at_every_scale) {
    uint64_t state = 6;
    for (unsigned round = 0; round < 2000; round++) {
        uint64_t durations[300];
        size_t count = 1 + next_random(&state) % COUNT_OF(durations);
        Totals totals = {.timed = count};
        for (size_t i = 0; i < count; i++) {
            durations[i] = next_random(&state) >> (round % 40 + next_random(&state) % 8);
            totals.durations += durations[i];
            totals.max = time_max(totals.max, durations[i]);
            histogram_add(&totals.histogram, histogram_bucket(durations[i]), 1);
        }
        qsort(durations, count, sizeof *durations, compare_ascending);
        for (unsigned percent = 1; percent <= 100; percent++) {
            uint64_t truth = durations[(count * percent + 99) / 100 - 1];
            uint64_t found = 0;
            if (!totals_percentile(&totals, percent, &found) ||
                100 * (time_less(found, truth) + time_less(truth, found)) > 7 * truth) {
                cr_assert_fail("round %u, p%u", round, percent);
            }
        }
        totals_finish(&totals);
    }
}

Test(longest, keeps_the_longest_in_bounded_memory) {
    uint64_t state = 6;
    uint64_t durations[5000];
    Longest longest = {.limit = 7};
    for (size_t i = 0; i < COUNT_OF(durations); i++) {
        durations[i] = i + next_random(&state) % 1000;
        longest_offer(&longest, &(Thread){.name = "main"}, &(Call){.start = i, .end = i + durations[i]});
    }
    cr_expect_leq(longest.calls.capacity, 32);
    longest_sort(&longest);
    qsort(durations, COUNT_OF(durations), sizeof *durations, compare_ascending);
    cr_assert_eq(longest.calls.count, 7);
    for (size_t i = 0; i < 7; i++) {
        cr_expect_eq(longest.calls.items[i].duration, durations[COUNT_OF(durations) - 1 - i]);
    }
    longest_finish(&longest);
}

Test(units, a_duration_has_three_digits_also_where_it_rounds_up) {
    const struct {
        uint64_t nanoseconds;
        const char *text;
    } cases[] = {{0, "0 ns"},       {999, "999 ns"},    {1000, "1.00 us"},   {9996, "10.0 us"},
                 {99960, "100 us"}, {999499, "999 us"}, {999500, "1.00 ms"}, {7200 * SECOND, "7200 s"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Phrase phrase = units_duration(cases[i].nanoseconds);
        cr_expect_str_eq(phrase.text, cases[i].text);
    }
}

Test(units, a_time_of_day_falls_on_the_day_of_the_run) {
    setenv("TZ", "JST-9", 1);
    tzset();
    const uint64_t midnight = 1769871600 * SECOND; /* 2026-02-01 00:00 there */
    const uint64_t start = midnight - 600 * SECOND;
    const struct {
        const char *text;
        uint64_t time;
    } cases[] = {{"23:55", midnight - 300 * SECOND},
                 {"23:00", midnight - 3600 * SECOND},
                 {"00:05:01.5", midnight + 301 * SECOND + SECOND / 2},
                 {"2026-02-01 00:00", midnight},
                 {"2026-01-31T15:00:00.000000007Z", midnight + 7},
                 {"10min", midnight}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t time = 0;
        cr_expect(units_parse_moment(cases[i].text, start, midnight + 600 * SECOND, &time), "%s",
                  cases[i].text);
        cr_expect_eq(time, cases[i].time, "%s", cases[i].text);
    }
    const char *const wrong[] = {
        "", "5", "25:00", "10:00:61", "10:00 pm", "2026-02-30 10:00", "2026-01-31T15:00+01:00"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        cr_expect_not(units_parse_moment(wrong[i], start, midnight, &(uint64_t){0}), "%s", wrong[i]);
    }
}

Test(csv, text_is_never_a_formula_or_a_second_field) {
    const char *const cases[][2] = {{"a.B.c(int)", "a.B.c(int)"},
                                    {"a,\"b\"", "\"a,\"\"b\"\"\""},
                                    {"=1", "'=1"},
                                    {"  @a", "'  @a"},
                                    {"\t=1", "\\u0009=1"},
                                    {"a;b", "\"a;b\""},
                                    {"", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer out = {0};
        csv_append_text(&out, span_of(cases[i][0]));
        cr_expect_str_eq(buffer_string(&out), cases[i][1]);
        buffer_finish(&out);
    }
}
