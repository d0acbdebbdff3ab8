/* The traces here are written from docs/trace-format.md, without the reader's constants. */
#include "trace/replay.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <unistd.h>

enum { BLOCK = 512, SALT = 0x5a17, START_MS = 1000, CLOCK_START = 5000 };
enum { OUTER = 2, INNER = 3 };
#define INNER_PROBE "B,ae02,ID,p/A.inner.(I)V"

static struct {
    uint8_t bytes[16 * BLOCK];
    size_t block, at;
} file;

static Trace trace;
static Error error;
static Buffer seen;

static void put_at(size_t offset, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++) {
        file.bytes[offset + i] = (uint8_t)(value >> 8 * i);
    }
}

static void put(size_t size, uint64_t value) {
    put_at(file.at, size, value);
    file.at += size;
}

static void put_text(const char *text) {
    for (; *text; text++) {
        put(1, (uint8_t)*text);
    }
}

static void begin_block(uint64_t kind) {
    file.at = file.block += BLOCK;
    uint64_t shape = (uint64_t)(BLOCK / 256) << 48 | kind << 32;
    put(8, shape | ((shape | file.block) ^ SALT) * 0x9e3779b97f4a7c15U >> 32);
    file.at = file.block + 64;
    put_at(128, 8, file.block + BLOCK);
    put_at(168, 8, file.block / BLOCK);
}

static void put_key(uint32_t id, unsigned kind, const char *text) {
    size_t start = file.at;
    size_t words = 3 + (strlen(text) + 7) / 8;
    put(8, 1 | words << 16 | (uint64_t)id << 32);
    put(4, 0);
    put(4, kind | strlen(text) << 16);
    put(8, UINT64_MAX);
    put_text(text);
    put_at(start + 8, 4, libdeflate_crc32(0, file.bytes + start + 12, file.at - start - 12) ^ id);
    file.at = start + 8 * words;
}

static void put_table_record(unsigned kind, uint32_t id, size_t words, uint64_t first, uint64_t second) {
    put(8, kind | words << 16 | (uint64_t)id << 32);
    put(8, first);
    put(8, second);
    file.at += 8 * (words - 3);
}

static void put_long(unsigned kind, uint32_t small, uint64_t first, uint64_t second) {
    put(8, 3 | kind << 2 | 24 << 16 | (uint64_t)small << 32);
    put(8, first);
    put(8, second);
}

static void put_entry(uint64_t key, uint64_t delay) {
    put(6, 1 | key << 2 | delay << 22);
}

static void put_exit(uint64_t line, uint64_t delay) {
    put(6, 2 | line << 2 | delay << 18);
}

/* A block of lane 1, inside an `outer` that began at time 0 if `nested`. */
static void begin_events(uint32_t number, uint64_t time, bool nested) {
    begin_block(1);
    put_at(file.block + 40, 8, 1 | (uint64_t)number << 32);
    put_at(file.block + 48, 8, CLOCK_START + time);
    put_at(file.block + 56, 8, nested ? 1 | UINT64_C(1) << 32 : 0);
    put(8, 3 | 4 << 2 | 22 << 16);
    put(8, 1);
    put(2, 0);
    put_text("main");
    if (nested) {
        put_long(5, OUTER, CLOCK_START, 0);
    }
}

static void close_events(uint64_t time) {
    put_at(file.block + 16, 4, 1);
    put_at(file.block + 24, 4, file.at - file.block);
    put_at(file.block + 32, 8, CLOCK_START + time);
    put_at(file.block + 20, 4, libdeflate_crc32(0, file.bytes + file.block + 24, file.at - file.block - 24));
}

/* The header, and a table block that is left open for more. */
static void begin_file(void) {
    put_text("PRFTRACE");
    const uint64_t words[] = {1, 'A', SALT, START_MS, CLOCK_START};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        put(8, words[i]);
    }
    begin_block(2);
    put_key(OUTER, 1, "A,ae00,ID,p/A.outer.()V");
    put_key(INNER, 1, INNER_PROBE);
    trace_init(&trace);
}

static void finish(void) {
    trace_finish(&trace);
    buffer_finish(&seen);
}

TestSuite(trace, .init = begin_file, .fini = finish);

static bool load(size_t size) {
    char path[] = "/tmp/prf-test-XXXXXX";
    int descriptor = mkstemp(path);
    cr_assert_eq(write(descriptor, file.bytes, size), (ssize_t)size);
    close(descriptor);
    bool loaded = trace_add_run(&trace, path, &error);
    unlink(path);
    return loaded;
}

static void note_call(void *context, const Thread *thread, Call *call) {
    static const char *const outcomes[] = {"returned", "failed", "abandoned", "unfinished", "piece"};
    (void)context;
    (void)thread;
    buffer_printf(&seen, "%s %" PRIu32 " %s %" PRIu64 "/%" PRIu64 "; ", call->method->method_name,
                  call->depth, outcomes[call->outcome], call->self, call->total);
}

/* Each call is "name depth outcome self/total; ". */
static ReplaySummary expect_calls(Scope scope, const char *expected) {
    cr_assert(trace.runs.count || load(file.block + BLOCK), "%s", error.text);
    seen.size = 0;
    ReplaySummary summary = replay(&trace, &scope, &(Consumer){.leave = note_call});
    cr_expect_str_eq(buffer_string(&seen), expected);
    return summary;
}

/* `outer` from 0 to 400, with an `inner` of 10 in each of three blocks. */
static void put_three_blocks(void) {
    for (uint32_t number = 0; number < 3; number++) {
        begin_events(number, UINT64_C(100) * number, number > 0);
        if (number == 0) {
            put_entry(OUTER, 0);
        }
        put_entry(INNER, 90);
        put_exit(7, 10);
        if (number == 2) {
            put_exit(9, 100);
        }
        close_events(number == 2 ? 400 : 100 * (number + 1));
    }
}

#define INNER_CALL "inner 2 returned 10/10; "

Test(trace, a_call_spans_blocks) {
    put_three_blocks();
    ReplaySummary summary =
        expect_calls((Scope){0}, INNER_CALL INNER_CALL INNER_CALL "outer 1 returned 370/400; ");
    cr_expect_eq(summary.events, 8);
    cr_expect_eq(trace.runs.items[0]->end, START_MS * UINT64_C(1000000) + 400);
}

Test(trace, a_period_cuts_times) {
    put_three_blocks();
    uint64_t start = START_MS * UINT64_C(1000000);
    expect_calls((Scope){.from = start + 195, .to = start + 250},
                 "inner 2 piece 0/0; inner 2 returned 5/5; inner 2 piece 0/0; outer 1 returned 50/55; ");
}

Test(trace, a_block_that_fails_its_checksum_is_skipped_and_counted) {
    put_three_blocks();
    file.bytes[3 * BLOCK + 112] ^= 1;
    ReplaySummary summary =
        expect_calls((Scope){0}, INNER_CALL "outer 1 piece 90/100; " INNER_CALL "outer 1 returned 190/200; ");
    cr_expect_eq(summary.blocks_damaged, 1);
}

Test(trace, a_block_without_its_header_is_counted) {
    put_three_blocks();
    file.bytes[2 * (size_t)BLOCK] ^= 1;
    expect_calls((Scope){0}, INNER_CALL INNER_CALL "outer 1 returned 280/300; ");
    cr_expect_eq(trace.runs.items[0]->blocks_damaged, 1);
}

Test(trace, a_file_that_is_cut_off_is_read_as_far_as_it_goes) {
    put_three_blocks();
    cr_assert(load(file.block));
    expect_calls((Scope){0}, INNER_CALL INNER_CALL "outer 1 piece 180/200; ");
    cr_expect_eq(trace.runs.items[0]->bytes_missing, BLOCK);
}

Test(trace, open_calls_are_unfinished_unless_the_end_mark_abandons_them) {
    begin_events(0, 0, false);
    put_entry(OUTER, 0);
    put_long(1, INNER, CLOCK_START + UINT64_C(5000000000), 0);
    put(2, 1 << 2);
    expect_calls((Scope){0}, "inner 2 abandoned 0/0; outer 1 unfinished 5000000000/5000000000; ");
}

Test(trace, callees_without_events_leave_the_self_time) {
    begin_events(0, 0, false);
    put_entry(OUTER, 0);
    put_entry(INNER, 0);
    put_exit(1, 10);
    put_long(6, 0, CLOCK_START + 50, 35);
    put_exit(1, 50);
    cr_expect(expect_calls((Scope){0}, INNER_CALL "outer 1 returned 65/100; ").hidden_time);
}

Test(trace, rows_and_pages_of_one_key_add_up) {
    put_table_record(2, INNER, 14, 100, 20);
    put_table_record(3, INNER, 10, 16, 3);
    begin_block(2);
    put_table_record(2, INNER, 14, 5, 0);
    put_table_record(3, INNER, 10, 16, 1);
    cr_assert(load(file.block + BLOCK));
    const Method *inner = trace_method(&trace, span_of(INNER_PROBE)).method;
    cr_expect_str_eq(inner->name, "p.A.inner(int)");
    cr_expect(inner->totals.calls == 4 && inner->totals.total == 105 && inner->totals.durations == 125);
}

Test(trace, a_damaged_key_leaves_its_totals_under_unknown) {
    put_table_record(3, OUTER, 10, 16, 3);
    file.bytes[BLOCK + 64 + 30] ^= 1;
    cr_assert(load(file.block + BLOCK));
    cr_expect_eq(trace.unknown->totals.calls, 3);
    cr_expect_eq(trace.runs.items[0]->blocks_damaged, 1);
}

Test(trace, kinds_that_a_later_runtime_adds_are_passed_over) {
    put_key(4, 99, "select ?");
    put_table_record(2, 4, 14, 100, 0);
    put_table_record(99, INNER, 3, 1, 2);
    put_table_record(2, INNER, 16, 7, 0); /* a longer row */
    begin_block(63);
    put(8, UINT64_MAX);
    begin_events(0, 0, false);
    put_entry(OUTER, 0);
    put_long(99, 4, UINT64_MAX, UINT64_MAX);
    put_exit(1, 100);

    cr_expect_eq(expect_calls((Scope){0}, "outer 1 returned 100/100; ").blocks_damaged, 0);
    const Run *run = trace.runs.items[0];
    cr_expect(run->blocks_damaged == 0 && trace.unknown->totals.total == 0);
    cr_expect_eq(trace_method(&trace, span_of(INNER_PROBE)).method->totals.total, 7);
}

Test(trace, a_newer_format_is_refused_by_name) {
    put_at(8, 8, 3);
    cr_expect_not(load(16));
    cr_expect(strstr(error.text, "is in trace format 3, and this prftrace reads up to format 2"), "%s",
              error.text);
}

Test(trace, what_is_no_trace_is_refused) {
    cr_expect(!load(0) && strstr(error.text, "is empty"));
    cr_expect(!load(100) && strstr(error.text, "cut off within its header"));
    file.bytes[0] = 'p';
    cr_expect(!load(BLOCK) && strstr(error.text, "is not a trace file"));
}

Test(histogram, a_bucket_holds_the_durations_from_its_floor_to_the_next) {
    for (unsigned bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        cr_assert_eq(histogram_bucket(histogram_floor(bucket)), bucket);
        cr_assert(bucket == 0 || histogram_bucket(histogram_floor(bucket) - 1) == bucket - 1);
    }
    cr_expect_eq(histogram_bucket(UINT64_MAX), HISTOGRAM_BUCKETS - 1);
}

Test(histogram, percentiles_are_within_a_sixteenth) {
    Totals totals = {.timed = 10000, .max = 100000000};
    for (uint64_t rank = totals.timed; rank; rank--) {
        histogram_add(&totals.histogram, histogram_bucket(rank * rank), 1);
    }
    for (uint64_t percent = 1; percent <= 100; percent++) {
        uint64_t truth = percent * percent * 10000;
        uint64_t found = 0;
        cr_assert(totals_percentile(&totals, (unsigned)percent, &found));
        cr_expect(found >= truth - truth / 16 && found <= truth + truth / 16, "p%" PRIu64, percent);
    }
    totals_finish(&totals);
}

Test(trace, a_run_that_is_gone_before_its_replay_is_reported) {
    begin_events(0, 0, false);
    put_entry(OUTER, 1);
    cr_assert(load(file.block + BLOCK) && load(file.block + BLOCK));
    replay(&trace, &(Scope){0}, &(Consumer){0});
    cr_expect(strstr(trace.event_files->failure.text, "No such file"));
}
