/* The ZIP files here are written byte by byte, so that they can hold what a library would refuse to write.
 * libzip reads what the module saves. Each test runs in an empty folder of its own. */
#include "archive/folder_record.h"
#include "archive/manifest.h"
#include "base/file.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#define MIB(count) ((uint32_t)(count) << 20)
#define MANIFEST "META-INF/MANIFEST.MF"

typedef struct {
    const char *name;
    const char *text;
    Span bytes; /* in place of a text */
    bool is_deflated;
    uint32_t declared_size; /* in place of the true one */
    uint32_t dos_time;
    const char *comment;
    Span extra;
} Member;

static char folder[] = "/tmp/prf-test-XXXXXX";
static Arena arena;
static Codec codec;
static Error error;
static Buffer scratch;
static Archive *archive;

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_path(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status;
    (void)type;
    (void)position;
    return remove(path);
}

static void remove_tree(const char *path) {
    nftw(path, remove_path, 16, FTW_DEPTH | FTW_PHYS);
}

static void clean_up(void) {
    archive_close(archive);
    buffer_finish(&scratch);
    codec_finish(&codec);
    arena_finish(&arena);
    remove_tree(folder);
}

TestSuite(zip, .init = enter_folder, .fini = clean_up);
TestSuite(nested, .init = enter_folder, .fini = clean_up);
TestSuite(limits, .init = enter_folder, .fini = clean_up);
TestSuite(manifest, .init = enter_folder, .fini = clean_up);
TestSuite(folders, .init = enter_folder, .fini = clean_up);
TestSuite(written_files, .init = enter_folder, .fini = clean_up);

static void put_le(Buffer *out, uint64_t value, int size) {
    for (int i = 0; i < size; i++) {
        buffer_u8(out, (uint8_t)(value >> 8 * i));
    }
}

/* The fields that a local header and a directory record share (APPNOTE 4.3.7 and 4.3.12). */
static void put_description(Buffer *out, const Member *member, Span content, Span stored) {
    put_le(out, 20, 2);
    put_le(out, 0, 2);
    put_le(out, member->is_deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 2);
    put_le(out, member->dos_time, 4);
    put_le(out, codec_crc(content), 4);
    put_le(out, stored.size, 4);
    put_le(out, member->declared_size ? member->declared_size : content.size, 4);
    put_le(out, strlen(member->name), 2);
    put_le(out, member->extra.size, 2);
}

static void put_member(Buffer *file, Buffer *directory, const Member *member) {
    Span content = member->text ? span_of(member->text) : member->bytes;
    Span stored = member->is_deflated ? codec_deflate(&codec, content) : content;
    Span comment = span_of(member->comment ? member->comment : "");
    buffer_text(directory, "PK\1\2\24\3");
    put_description(directory, member, content, stored);
    put_le(directory, comment.size, 2);
    put_le(directory, 0, 8);
    put_le(directory, file->size, 4);
    buffer_text(directory, member->name);
    buffer_append(directory, member->extra);
    buffer_append(directory, comment);
    buffer_text(file, "PK\3\4");
    put_description(file, member, content, stored);
    buffer_text(file, member->name);
    buffer_append(file, member->extra);
    buffer_append(file, stored);
}

/* The offsets count `script`, as those of an executable Spring Boot JAR do. */
static Span make_zip(const char *script, const char *comment, const Member *members) {
    Buffer file = {0};
    Buffer directory = {0};
    buffer_text(&file, script);
    size_t count = 0;
    for (; members[count].name; count++) {
        put_member(&file, &directory, &members[count]);
    }
    size_t directory_offset = file.size;
    buffer_append(&file, buffer_span(&directory));
    buffer_text(&file, "PK\5\6");
    put_le(&file, 0, 4);
    put_le(&file, count, 2);
    put_le(&file, count, 2);
    put_le(&file, directory.size, 4);
    put_le(&file, directory_offset, 4);
    put_le(&file, strlen(comment), 2);
    buffer_text(&file, comment);
    Span bytes = arena_copy(&arena, buffer_span(&file));
    buffer_finish(&file);
    buffer_finish(&directory);
    return bytes;
}

#define MEMBERS(...) ((const Member[]){__VA_ARGS__, {0}})
#define ZIP(...) make_zip("", "", MEMBERS(__VA_ARGS__))
#define TEXT(entry_name, content)                                                                            \
    { .name = (entry_name), .text = (content) }
#define DEFLATED(entry_name, content)                                                                        \
    { .name = (entry_name), .text = (content), .is_deflated = true }
#define DECLARED(entry_name, size)                                                                           \
    { .name = (entry_name), .text = "x", .is_deflated = true, .declared_size = (size) }

/* Makes the folders that lead to the file too. */
static void write_bytes(const char *path, Span content) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(arena_printf(&arena, "%.*s", (int)(slash - path), path), 0777);
    }
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(content.data, 1, content.size, file) == content.size && fclose(file) == 0);
}

static void write_text(const char *path, const char *text) {
    write_bytes(path, span_of(text));
}

static Span bytes_of(const char *path) {
    scratch.size = 0;
    cr_assert(file_read(path, MIB(1), &scratch, &error), "%s", error.text);
    return arena_copy(&arena, buffer_span(&scratch));
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static void expect_text(Span actual, const char *expected) {
    cr_expect(span_is(actual, expected), "\"%.*s\" is not \"%s\"", SPAN_ARG(actual), expected);
}

static void expect_refusal(bool succeeded, const char *message) {
    cr_expect(!succeeded && strstr(error.text, message), "\"%s\" lacks \"%s\"", error.text, message);
    error = (Error){0};
}

static bool try_open(const char *path) {
    archive_close(archive);
    archive = archive_open(path, NULL, &error);
    return archive != NULL;
}

static void open_path(const char *path) {
    cr_assert(try_open(path), "%s", error.text);
}

static bool try_open_zip(Span bytes) {
    write_bytes("in.jar", bytes);
    return try_open("in.jar");
}

static void open_zip(Span bytes) {
    cr_assert(try_open_zip(bytes), "%s", error.text);
}

static ArchiveEntry *entry_of(const Archive *holder, const char *name) {
    ArchiveEntry *entry = archive_find(holder, span_of(name));
    cr_assert(entry, "there is no %s", name);
    return entry;
}

static bool try_read(const Archive *holder, const char *name, Span *content) {
    return archive_read(holder, entry_of(holder, name), &codec, &scratch, content, &error);
}

static Span content_of(const char *name) {
    Span content = {0};
    cr_assert(try_read(archive, name, &content), "%s", error.text);
    return content;
}

static void expect_unreadable(const Archive *holder, const char *name, const char *message) {
    Span content;
    expect_refusal(try_read(holder, name, &content), message);
}

static void replace(const Archive *holder, const char *name, const char *text) {
    archive_replace(entry_of(holder, name), &codec, span_of(text));
}

static void add(const char *name, const char *text) {
    archive_add_folders(archive, span_of(name));
    archive_add(archive, span_of(name), &codec, span_of(text));
}

static NestedStatus open_inside(Archive *holder, const char *name) {
    return archive_open_nested(holder, entry_of(holder, name), &codec, &error);
}

static Archive *inside(Archive *holder, const char *name) {
    cr_assert_eq(open_inside(holder, name), NESTED_OPENED, "%s", error.text);
    return entry_of(holder, name)->nested;
}

static void save(const char *path) {
    cr_assert(archive_save(archive, path, &error), "%s", error.text);
}

static Span saved_zip(void) {
    save("out.jar");
    return bytes_of("out.jar");
}

static zip_t *open_with_libzip(Span bytes) {
    zip_t *zip = zip_open_from_source(zip_source_buffer_create(bytes.data, bytes.size, 0, NULL), 0, NULL);
    cr_assert(zip, "libzip cannot open the archive");
    return zip;
}

static Span read_with_libzip(Span bytes, zip_uint64_t index) {
    enum { ROOM = 4096 };
    uint8_t *content = ARENA_NEW(&arena, uint8_t, ROOM);
    zip_t *zip = open_with_libzip(bytes);
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    cr_assert(file);
    zip_int64_t size = zip_fread(file, content, ROOM);
    cr_assert(size >= 0 && size < ROOM && zip_fclose(file) == 0);
    zip_discard(zip);
    return (Span){content, (size_t)size};
}

/* `expected` has "name=content " for each stored entry, and "name~content " for each deflated one. */
static void expect_entries(Span bytes, const char *expected) {
    Buffer list = {0};
    zip_t *zip = open_with_libzip(bytes);
    zip_stat_t stat;
    for (zip_uint64_t i = 0; zip_stat_index(zip, i, 0, &stat) == 0; i++) {
        buffer_printf(&list, "%s%c", stat.name, stat.comp_method == ZIP_CM_DEFLATE ? '~' : '=');
        buffer_append(&list, read_with_libzip(bytes, i));
        buffer_u8(&list, ' ');
    }
    expect_text(buffer_span(&list), expected);
    zip_discard(zip);
    buffer_finish(&list);
}

static size_t occurrences(Span bytes, Span part) {
    size_t count = 0;
    for (size_t i = 0; i + part.size <= bytes.size; i++) {
        count += span_equal(span_slice(bytes, i, i + part.size), part);
    }
    return count;
}

Test(zip, stored_and_deflated_entries_are_read) {
    open_zip(ZIP(TEXT("a", "stored"), DEFLATED("b", "deflated")));
    expect_text(content_of("a"), "stored");
    expect_text(content_of("b"), "deflated");
    cr_expect_null(archive_find(archive, span_of("A")));
}

Test(zip, a_name_gives_the_role) {
    open_zip(ZIP(TEXT("a.jar/", ""), TEXT("A.class", ""), TEXT("a.WAR", ""), TEXT("a.zip", "")));
    cr_expect_eq(entry_of(archive, "a.jar/")->role, ENTRY_FOLDER);
    cr_expect_eq(entry_of(archive, "A.class")->role, ENTRY_CLASS);
    cr_expect_eq(entry_of(archive, "a.WAR")->role, ENTRY_ARCHIVE);
    cr_expect_eq(entry_of(archive, "a.zip")->role, ENTRY_OTHER);
}

Test(zip, an_unchanged_archive_keeps_its_bytes) {
    Span bytes = ZIP(DEFLATED("a", "1"));
    open_zip(bytes);
    cr_expect_not(archive_is_changed(archive));
    cr_expect(span_equal(saved_zip(), bytes));
}

/* libzip would store a text that deflating does not shrink in any case. */
#define COMPRESSIBLE "again and again and again and again and again and again"

Test(zip, a_replaced_entry_keeps_its_place_and_its_compression) {
    open_zip(ZIP(TEXT("z", "1"), DEFLATED("m", "2"), TEXT("k", "3"), TEXT("a", "4")));
    replace(archive, "z", COMPRESSIBLE);
    replace(archive, "m", "two");
    replace(archive, "a", "");
    expect_entries(saved_zip(), "z=" COMPRESSIBLE " m~two k=3 a= ");
}

Test(zip, an_added_entry_comes_last_after_its_missing_folders) {
    open_zip(ZIP(TEXT("p/", ""), TEXT("z", "1")));
    add("p/q/r/a", "first");
    add("p/q/r/a", "second");
    add("z", "one");
    expect_entries(saved_zip(), "p/= z=one p/q/= p/q/r/= p/q/r/a~second ");
}

Test(zip, the_last_of_duplicates_is_found_and_all_are_kept) {
    open_zip(ZIP(TEXT("a", "first"), TEXT("b", "1"), TEXT("a", "last")));
    cr_expect(archive->entries.items[0].is_shadowed && !entry_of(archive, "a")->is_shadowed);
    expect_text(content_of("a"), "last");
    replace(archive, "a", "new");
    expect_entries(saved_zip(), "a=first b=1 a=new ");
}

Test(zip, times_are_kept_even_if_no_calendar_has_them) {
    open_zip(ZIP({.name = "a", .dos_time = 0xffffffff}, {.name = "b", .dos_time = 0xfffefdfc}));
    replace(archive, "a", "new");
    Span saved = saved_zip();
    /* Each stands in the local header and in the directory. */
    cr_expect_eq(occurrences(saved, span_of("\xff\xff\xff\xff")), 2);
    cr_expect_eq(occurrences(saved, span_of("\xfc\xfd\xfe\xff")), 2);
}

Test(zip, an_added_entry_has_a_fixed_time) {
    open_zip(ZIP(TEXT("a", "1")));
    add("b", "2");
    zip_t *zip = open_with_libzip(saved_zip());
    zip_stat_t stat;
    cr_assert_eq(zip_stat(zip, "b", 0, &stat), 0);
    cr_expect_eq(stat.mtime, mktime(&(struct tm){.tm_year = 80, .tm_mon = 1, .tm_mday = 1, .tm_isdst = -1}));
    zip_discard(zip);
}

Test(zip, comments_and_extra_fields_outlast_a_replacement) {
    Span extra = {(const uint8_t *)"\x34\x12\x04\0mine", 8};
    open_zip(make_zip("", "of the archive", MEMBERS({.name = "a", .comment = "of a", .extra = extra})));
    replace(archive, "a", "new");
    Span saved = saved_zip();
    zip_t *zip = open_with_libzip(saved);
    cr_expect_str_eq(zip_get_archive_comment(zip, NULL, 0), "of the archive");
    cr_expect_str_eq(zip_file_get_comment(zip, 0, NULL, 0), "of a");
    cr_expect_eq(occurrences(saved, extra), 2);
    zip_discard(zip);
}

#define SCRIPT "#!/bin/sh\nexec java -jar \"$0\"\n"

Test(zip, a_launch_script_stays_first_and_executable) {
    write_bytes("in.jar", make_zip(SCRIPT, "", MEMBERS(TEXT("a", "1"))));
    cr_assert_eq(chmod("in.jar", 0700), 0);
    open_path("in.jar");
    replace(archive, "a", "new");
    Span saved = saved_zip();
    cr_expect(span_starts_with(saved, SCRIPT "PK\3\4"));
    cr_expect_eq(access("out.jar", X_OK), 0);
    expect_entries(saved, "a=new ");
}

Test(zip, offsets_that_leave_out_the_launch_script_still_do) {
    buffer_text(&scratch, SCRIPT);
    buffer_append(&scratch, ZIP(TEXT("a", "1"), TEXT("b", "2")));
    open_zip(buffer_span(&scratch));
    expect_text(content_of("b"), "2");
    replace(archive, "a", "new");
    Span saved = saved_zip();
    cr_assert(span_starts_with(saved, SCRIPT));
    expect_entries(span_from(saved, strlen(SCRIPT)), "a=new b=2 ");
}

Test(zip, damaged_content_is_refused_with_its_place) {
    buffer_append(&scratch, ZIP(TEXT("a", "content"), DECLARED("b", 2)));
    scratch.data[30 + strlen("a")] ^= 1; /* The content follows the local header. */
    open_zip(buffer_span(&scratch));
    expect_unreadable(archive, "a", "in.jar!/a: the archive is damaged: the CRC is wrong");
    expect_unreadable(archive, "b", "in.jar!/b: the archive is damaged: the entry cannot be decompressed");
}

Test(zip, an_archive_that_is_cut_anywhere_is_refused) {
    /* The end record of the stored archive must not pass for that of the outer one. */
    Span bytes = ZIP({.name = "lib.jar", .bytes = ZIP(TEXT("a", "1"))}, TEXT("b", "2"));
    for (size_t size = 4; size < bytes.size; size++) {
        archive = archive_open_bytes(span_slice(bytes, 0, size), "in.jar", &error);
        expect_refusal(archive, "in.jar: the archive is truncated");
    }
}

Test(zip, a_name_that_climbs_out_fails_the_save_and_leaves_the_old_output) {
    open_zip(ZIP(TEXT("p/../a", "1")));
    add("b", "2");
    Span before = saved_zip();
    open_zip(ZIP(TEXT("p/./../../a", "1")));
    add("b", "2");
    expect_refusal(archive_save(archive, "out.jar", &error), "in.jar!/p/./../../a: this name climbs out");
    cr_expect(span_equal(bytes_of("out.jar"), before));
}

Test(zip, a_class_file_is_an_archive_of_one_entry) {
    open_zip(span_of("\xca\xfe\xba\xbe old"));
    cr_assert(archive->kind == ARCHIVE_CLASS && archive->entries.count == 1);
    expect_text(content_of("in.jar"), "\xca\xfe\xba\xbe old");
    replace(archive, "in.jar", "new");
    expect_text(saved_zip(), "new");
}

Test(nested, a_change_deep_inside_is_saved_and_other_archives_keep_their_bytes) {
    Span jar = ZIP(TEXT("a", "1"), TEXT("b", "2"));
    Span war = ZIP({.name = "lib.jar", .bytes = jar});
    open_zip(ZIP({.name = "web.war", .bytes = war, .is_deflated = true}, {.name = "same.jar", .bytes = jar}));
    inside(archive, "same.jar");
    Archive *library = inside(inside(archive, "web.war"), "lib.jar");
    cr_expect_str_eq(library->place, "in.jar!/web.war!/lib.jar");
    cr_expect_not(archive_is_changed(archive));
    replace(library, "a", "new");
    cr_expect(archive_is_changed(archive));
    Span saved = saved_zip();
    expect_entries(read_with_libzip(read_with_libzip(saved, 0), 0), "a=new b=2 ");
    cr_expect(span_equal(read_with_libzip(saved, 1), jar));
}

Test(nested, a_file_that_is_no_archive_is_told_from_a_damaged_one) {
    open_zip(ZIP(TEXT("text.jar", "words"), TEXT("cut.jar", "PK\3\4"), DECLARED("unreadable.jar", 2)));
    cr_expect_eq(open_inside(archive, "text.jar"), NESTED_NOT_AN_ARCHIVE);
    cr_expect_eq(open_inside(archive, "cut.jar"), NESTED_DAMAGED);
    cr_expect_eq(open_inside(archive, "unreadable.jar"), NESTED_FAILED);
    cr_expect_null(entry_of(archive, "cut.jar")->nested);
}

Test(limits, archives_nest_to_the_depth_limit_and_no_deeper) {
    Span bytes = ZIP(TEXT("a", "1"));
    for (int i = 0; i <= ARCHIVE_DEPTH_LIMIT; i++) {
        bytes = ZIP({.name = "in.jar", .bytes = bytes});
    }
    open_zip(bytes);
    Archive *deepest = archive;
    for (int i = 0; i < ARCHIVE_DEPTH_LIMIT; i++) {
        deepest = inside(deepest, "in.jar");
    }
    expect_refusal(open_inside(deepest, "in.jar") != NESTED_FAILED, "nested deeper than the limit of 8");
}

Test(limits, an_entry_may_reach_the_size_limit_but_not_pass_it) {
    uint32_t limit = MIB(ARCHIVE_ENTRY_LIMIT_MIB);
    open_zip(
        ZIP(DECLARED("At.class", limit), DECLARED("Over.class", limit + 1), DECLARED("a.jar", limit + 1)));
    /* An entry within its limit gets as far as inflating, which finds that the size is false. */
    expect_unreadable(archive, "At.class", "cannot be decompressed");
    expect_unreadable(archive, "Over.class", "in.jar!/Over.class: it is larger than the limit of 64 MiB");
    expect_unreadable(archive, "a.jar", "cannot be decompressed");
}

static uint32_t expansion_limit(Span bytes) {
    return (uint32_t)bytes.size * ARCHIVE_EXPANSION_LIMIT + MIB(ARCHIVE_EXPANSION_ALLOWANCE_MIB);
}

static Span zip_that_expands_to(uint32_t size) {
    return ZIP(DECLARED("A.class", size - 1), DECLARED("a.jar", 1), DECLARED("never inflated", MIB(1000)));
}

Test(limits, classes_and_archives_may_expand_to_the_limit_but_not_past_it) {
    uint32_t limit = expansion_limit(zip_that_expands_to(2));
    open_zip(zip_that_expands_to(limit));
    expect_refusal(try_open_zip(zip_that_expands_to(limit + 1)), "in.jar: its classes and archives expand");
}

Test(limits, nested_archives_share_the_expansion_limit_of_the_outermost) {
    Span jar = ZIP(DECLARED("A.class", MIB(ARCHIVE_EXPANSION_ALLOWANCE_MIB)));
    open_zip(ZIP({.name = "a.jar", .bytes = jar}, {.name = "b.jar", .bytes = jar}));
    inside(archive, "a.jar");
    expect_refusal(open_inside(archive, "b.jar") != NESTED_FAILED, "in.jar: its classes and archives expand");
}

static void expect_attribute(const char *name, const char *expected) {
    scratch.size = 0;
    cr_assert(manifest_read_attribute(archive, name, &codec, &scratch, &error), "%s", error.text);
    cr_expect_str_eq(buffer_string(&scratch), expected);
}

Test(manifest, an_attribute_ignores_case_and_joins_its_lines_however_they_end) {
    open_zip(ZIP(DEFLATED(MANIFEST, "Class-Path: a.j\r\n ar\n  b.\r jar\rMain-Class: p.Main")));
    expect_attribute("class-path", "a.jar b.jar");
    expect_attribute("Main-Class", "p.Main");
    expect_attribute("Class", "");
}

Test(manifest, only_the_main_section_has_attributes) {
    open_zip(ZIP(TEXT(MANIFEST, "A: 1\r\n\r\nName: p/\r\nSealed: true\r\n")));
    expect_attribute("Sealed", "");
    open_zip(ZIP(TEXT("p/" MANIFEST, "A: 1\r\n")));
    expect_attribute("A", "");
}

static bool remove_signature(void) {
    bool was_signed = false;
    cr_assert(manifest_remove_signature(archive, &codec, &was_signed, &error), "%s", error.text);
    return was_signed;
}

Test(manifest, a_signature_goes_with_its_digests_and_nothing_else) {
    open_zip(ZIP(TEXT(MANIFEST, "Own-Digest: 1\n\n"
                                "Name: A.class\nSHA-256-Digest: ab\n cd\n\n"
                                "Name: p/\nSHA1-Digest: ef\nSealed: true\n\n"),
                 TEXT("META-INF/A.SF", "1"), TEXT("META-INF/A.RSA", "2"), TEXT("meta-inf/b.dsa", "3"),
                 TEXT("META-INF/C.EC", "4"), TEXT("META-INF/keys/A.RSA", "5"), TEXT("META-INF/BOOT.SF", "")));
    cr_expect(remove_signature());
    expect_entries(saved_zip(), MANIFEST "=Own-Digest: 1\n\nName: p/\nSealed: true\n\n "
                                         "META-INF/keys/A.RSA=5 META-INF/BOOT.SF= ");
}

Test(manifest, half_a_signature_signs_nothing_and_stays) {
    const char *const halves[] = {"META-INF/A.SF", "META-INF/A.RSA"};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        open_zip(ZIP(TEXT(MANIFEST, "A: 1\n\nName: a\nSHA1-Digest: ab\n\n"), TEXT(halves[i], "1")));
        cr_expect_not(remove_signature() || archive_is_changed(archive), "%s", halves[i]);
    }
}

static VEC(const char *) walked;

static int note_path(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status;
    if (position->level > 0 && strcmp(path + position->base, FOLDER_RECORD_NAME) != 0) {
        const char *content = type == FTW_F ? arena_string(&arena, bytes_of(path)) : "";
        VEC_PUSH(&walked,
                 arena_printf(&arena, "%s%c%s ", strchr(path, '/') + 1, type == FTW_D ? '/' : '=', content));
    }
    return 0;
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* `expected` has "name=content " for each file but the list of written files, and "name/ " for each folder.
 */
static void expect_tree(const char *path, const char *expected) {
    walked.count = 0;
    cr_assert_eq(nftw(path, note_path, 16, FTW_PHYS), 0);
    VEC_SORT(&walked, by_text);
    scratch.size = 0;
    for (size_t i = 0; i < walked.count; i++) {
        buffer_text(&scratch, walked.items[i]);
    }
    expect_text(buffer_span(&scratch), expected);
}

static void copy(const char *in, const char *out) {
    open_path(in);
    save(out);
}

Test(folders, entries_are_sorted_and_leave_out_the_output_and_the_list_of_written_files) {
    const char *const paths[] = {"in/b", "in/a/z", "in/C", "in/out/x", ("in/" FOLDER_RECORD_NAME)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        write_text(paths[i], paths[i]);
    }
    archive = archive_open("in/", "in/out", &error);
    cr_assert(archive, "%s", error.text);
    VEC_EACH(ArchiveEntry, entry, &archive->entries) {
        buffer_printf(&scratch, "%.*s ", SPAN_ARG(entry->name));
    }
    expect_text(buffer_span(&scratch), "C a/ a/z b ");
    expect_text(content_of("a/z"), "in/a/z");
}

Test(folders, a_link_back_to_a_parent_is_refused) {
    write_text("in/p/a", "1");
    cr_assert_eq(symlink("..", "in/p/up"), 0);
    expect_refusal(try_open("in"), "in/p/up: it links back");
}

Test(folders, a_merge_brings_the_changes_and_leaves_other_files_and_the_input_alone) {
    write_text("in/a", "1");
    write_text("in/b", "2");
    write_text("out/a", "old");
    write_text("out/mine", "3");
    open_path("in");
    replace(archive, "a", "new");
    add("p/c", "4");
    save("out");
    expect_tree("out", "a=new b=2 mine=3 p/ p/c=4 ");
    expect_tree("in", "a=1 b=2 ");
}

Test(folders, a_save_in_place_touches_only_what_changed) {
    write_text("in/a", "1");
    write_text("in/b", "2");
    cr_assert_eq(link("in/b", "b"), 0);
    open_path("in");
    replace(archive, "a", "new");
    save("in");
    expect_tree("in", "a=new b=2 ");
    cr_expect(file_is_same("in/b", "b") && !exists("in/" FOLDER_RECORD_NAME));
}

Test(folders, a_merge_that_fails_at_its_last_file_is_taken_back_whole) {
    write_text("in/a", "old");
    write_text("in/b/stale", "1");
    copy("in", "out");
    Span record = bytes_of("out/" FOLDER_RECORD_NAME);
    remove_tree("in/b");
    write_text("in/a", "new");
    write_text("in/b", "now a file");
    write_text("in/p/c", "2");
    write_text("in/z", "3");
    write_text("out/z/mine", "4");
    open_path("in");
    expect_refusal(archive_save(archive, "out", &error), "cannot write out/z: it is a folder");
    expect_tree("out", "a=old b/ b/stale=1 z/ z/mine=4 ");
    cr_expect(span_equal(bytes_of("out/" FOLDER_RECORD_NAME), record));
}

Test(folders, nothing_is_written_through_a_link_in_the_output) {
    write_text("in/p/a", "new");
    write_text("elsewhere/a", "old");
    cr_assert(mkdir("out", 0777) == 0 && symlink("../elsewhere", "out/p") == 0);
    open_path("in");
    expect_refusal(archive_save(archive, "out", &error), "cannot write into out/p: it is a link");
    expect_tree("elsewhere", "a=old ");
}

Test(written_files, what_the_input_lost_is_removed_unless_it_was_changed_since) {
    write_text("in/a", "1");
    write_text("in/edited", "2");
    write_text("in/p/gone", "3");
    copy("in", "out");
    remove_tree("in/edited");
    remove_tree("in/p");
    write_text("out/edited", "9");
    copy("in", "out");
    expect_tree("out", "a=1 edited=9 ");
    cr_expect_eq(archive->stale_files_removed, 1);
    cr_assert_eq(archive->leftovers.count, 1);
    cr_expect_str_eq(archive->leftovers.items[0].path, "out/edited");
    cr_expect_null(archive->leftovers.items[0].lost_input);
}

Test(written_files, those_of_another_input_stay_and_are_named_once_it_is_gone) {
    write_text("one/a", "1");
    write_text("two/b", "2");
    copy("one", "out");
    copy("two", "out");
    cr_expect(archive->files_of_other_inputs == 1 && archive->leftovers.count == 0);
    remove_tree("one");
    copy("two", "out");
    expect_tree("out", "a=1 b=2 ");
    cr_assert_eq(archive->leftovers.count, 1);
    cr_expect_str_eq(archive->leftovers.items[0].lost_input, "out/../one");
}

Test(written_files, a_file_of_two_inputs_stays_until_both_have_lost_it) {
    const char *const inputs[] = {"one", "two"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        write_text(arena_printf(&arena, "%s/shared", inputs[i]), "1");
        copy(inputs[i], "out");
    }
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        cr_expect(exists("out/shared"));
        remove_tree(arena_printf(&arena, "%s/shared", inputs[i]));
        copy(inputs[i], "out");
    }
    cr_expect_not(exists("out/shared"));
}

Test(written_files, the_list_outlasts_a_move_of_the_project_and_any_name) {
    write_text("old/in/line\nbreak\\n", "1");
    copy("old/in", "old/out");
    cr_assert_eq(rename("old", "new"), 0);
    remove_tree("new/in/line\nbreak\\n");
    copy("new/in", "new/out");
    expect_tree("new", "in/ out/ ");
}

Test(written_files, a_web_application_keeps_the_list_where_no_server_hands_it_out) {
    write_text("in/WEB-INF/web.xml", "1");
    copy("in", "out");
    cr_expect(exists("out/WEB-INF/" FOLDER_RECORD_NAME) && !exists("out/" FOLDER_RECORD_NAME));
}

Test(written_files, a_damaged_list_stops_the_save) {
    write_text("in/a", "old");
    copy("in", "out");
    const char *sound = arena_string(&arena, bytes_of("out/" FOLDER_RECORD_NAME));
    write_text("in/a", "new");
    const char *const last_lines[] = {"0 1 ../outside\n", "0 1 /absolute\n", "words\n", "0 1 cut"};
    for (size_t i = 0; i < COUNT_OF(last_lines); i++) {
        write_text("out/" FOLDER_RECORD_NAME, arena_printf(&arena, "%s%s", sound, last_lines[i]));
        open_path("in");
        expect_refusal(archive_save(archive, "out", &error), FOLDER_RECORD_NAME " is damaged");
        expect_tree("out", "a=old ");
    }
}

Test(zip, a_replacement_uses_the_room_that_it_is_lent_if_it_fits) {
    static const uint8_t EMPTY_ZIP[22] = {'P', 'K', 5, 6};
    archive = archive_open_bytes((Span){EMPTY_ZIP, sizeof EMPTY_ZIP}, "empty", &error);
    archive_add(archive, span_of("a"), &codec, span_of("first"));
    ArchiveEntry *entry = archive_find(archive, span_of("a"));
    static uint8_t room[64];
    archive_replace_within(entry, &codec, span_of("second"), room, sizeof room);
    cr_expect_eq(entry->replacement, room);
    archive_replace_within(entry, &codec, span_of("third"), room, 2);
    cr_expect_neq(entry->replacement, room);
    cr_assert(codec_inflate(&codec, (Span){entry->replacement, entry->stored_size}, entry->size, &scratch));
    cr_expect(span_is(buffer_span(&scratch), "third"));
}
