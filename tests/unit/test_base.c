#include "base/cursor.h"
#include "base/descriptor.h"
#include "base/java_name.h"
#include "base/text.h"
#include "base/workers.h"

#include <criterion/criterion.h>

static void expect_converted(void (*convert)(Buffer *, Span), const char *text, const char *expected) {
    Buffer out = {0};
    convert(&out, span_of(text));
    cr_expect_str_eq(buffer_string(&out), expected);
    buffer_finish(&out);
}

Test(text, supplementary_characters_convert_between_the_two_encodings) {
    expect_converted(text_append_modified_utf8, "a\xf0\x9d\x92\xb3", "a\xed\xa0\xb5\xed\xb2\xb3");
    expect_converted(text_append_utf8, "a\xed\xa0\xb5\xed\xb2\xb3", "a\xf0\x9d\x92\xb3");
}

Test(text, printable_text_cannot_steer_a_terminal) {
    expect_converted(text_append_printable, "\033[2J\n\xc2\x9b\xff\xc3\xa9",
                     "\\u001b[2J\\u000a\\u009b\\xff\xc3\xa9");
    expect_converted(text_append_printable, "\xc0\x9b", "\\xc0\\x9b");
}

Test(java_name, a_method_is_written_as_a_rule_names_it) {
    Buffer out = {0};
    java_name_append_method(&out, span_of("p/A$B"), span_of("run"),
                            span_of("([Ljava/lang/String;I[[JLp/C);)V"));
    cr_expect_str_eq(buffer_string(&out), "p.A$B.run(java.lang.String[],int,long[][],p.C))");
    buffer_finish(&out);
}

Test(descriptor, malformed_descriptors_are_refused) {
    static const char *const malformed[] = {"", "(", "()", "(V)V", "(La)V", "([)V", "()II", "I"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        MethodDescriptor method;
        cr_expect_not(descriptor_parse(&method, span_of(malformed[i])), "%s", malformed[i]);
        cr_expect_eq(method.count, 0);
    }
}

Test(descriptor, parameters_know_their_slots) {
    MethodDescriptor method;
    cr_assert(descriptor_parse(&method, span_of("(J[DLa)b;I)[Lc;")));
    cr_assert_eq(method.count, 4);
    cr_expect(span_is(method.parameters[2].type, "La)b;") && span_is(method.result, "[Lc;"));
    cr_expect(method.parameters[1].slot == 2 && method.parameters[3].slot == 4 && method.slots == 5);
}

Test(descriptor, parameters_take_up_to_255_slots) {
    static const char *const last[] = {"I", "J", "II"};
    for (size_t i = 0; i < sizeof last / sizeof *last; i++) {
        Buffer text = {0};
        buffer_u8(&text, '(');
        memset(buffer_extend(&text, 254), 'I', 254);
        buffer_printf(&text, "%s)V", last[i]);
        MethodDescriptor method;
        cr_expect_eq(descriptor_parse(&method, buffer_span(&text)), i == 0, "%s", last[i]);
        buffer_finish(&text);
    }
}

Test(cursor, a_read_past_the_end_fails_for_good) {
    Cursor cursor = cursor_over(span_of("\x01\x02\x03"));
    cr_expect_eq(cursor_be16(&cursor), 0x0102);
    cr_expect_eq(cursor_be16(&cursor), 0);
    cr_expect_eq(cursor_u8(&cursor), 0);
    cr_expect(cursor.failed);
}

static bool fail_from_500(void *context, size_t item, unsigned worker, Error *error) {
    (void)context;
    (void)worker;
    return item < 500 || ERROR_SET(error, "item %zu", item);
}

Test(workers, the_lowest_failing_item_is_reported) {
    for (unsigned count = 1; count <= 8; count++) {
        Error error;
        cr_assert_not(workers_run(&(Workers){.count = count}, "", 1000, fail_from_500, NULL, &error));
        cr_expect_str_eq(error.text, "item 500");
    }
}
