/* Spaces count nowhere in a rule, so the parser works on a copy without them and maps positions back. */
#include "cfg/rule_line.h"

#include "base/java_name.h"
#include "base/text.h"

#include <ctype.h>

enum { LONGEST_CHARACTER = 6, LINE_BYTES = RULE_LINE_LIMIT * LONGEST_CHARACTER };

typedef struct {
    Arena *arena;
    Span original;
    uint8_t compact[LINE_BYTES];
    uint16_t origin[LINE_BYTES + 1]; /* where each byte of `compact` stood */
    size_t size;
    Buffer scratch;
    Rule rule;
    RuleProblem problem;
} Line;

static bool fail_at(Line *line, size_t position, const char *cause) {
    line->problem.position = position;
    line->problem.cause = cause;
    return false;
}

static bool fail(Line *line, const uint8_t *place, const char *cause) {
    return fail_at(line, line->origin[place - line->compact], cause);
}

/* Besides the manual's two, the invisible ones that come along when a rule is copied from a page. */
static bool is_space(int32_t character) {
    return character == ' ' || character == '\t' || character == 0xa0 || character == 0x200b ||
           character == 0x3000 || character == 0xfeff;
}

static const char *character_fault(int32_t character) {
    if (character == TEXT_INVALID) {
        return "this byte is not UTF-8; save the file as UTF-8";
    }
    if (character < ' ' || (character >= 0x7f && character < 0xa0)) {
        return "a control character";
    }
    if (character == '"' || character == 0x201c || character == 0x201d) {
        return "a rule has no quotation marks; remove them";
    }
    if (character == 0xff0c || character == 0x3001) {
        return "a full-width comma; fields are separated by ASCII commas";
    }
    if (character == 0xff01) {
        return "a full-width sign; write ! in ASCII";
    }
    if (character == 0xff08 || character == 0xff09 || character == 0xff0a || character == 0xff0e) {
        return "a full-width sign; write ( ) * and . in ASCII";
    }
    return NULL;
}

static bool compact(Line *line) {
    Span rest = line->original;
    for (size_t count = 0; rest.size; count++) {
        if (count == RULE_LINE_LIMIT) {
            return fail_at(line, line->original.size - rest.size, "the line is longer than 2,048 characters");
        }
        text_take_character(&rest);
    }
    Span code = span_slice(line->original, 0, span_find(line->original, '#'));
    size_t end = 0;
    for (rest = code; rest.size;) {
        size_t start = code.size - rest.size;
        int32_t character = text_take_character(&rest);
        if (is_space(character)) {
            continue;
        }
        if (character_fault(character)) {
            return fail_at(line, start, character_fault(character));
        }
        for (end = start; end < code.size - rest.size; end++) {
            line->origin[line->size] = (uint16_t)end;
            line->compact[line->size++] = code.data[end];
        }
    }
    line->origin[line->size] = (uint16_t)end;
    return true;
}

static const char *name_fault(uint8_t byte) {
    switch (byte) {
    case '<':
    case '>':
        return "name the raw type, without <...>";
    case '*':
        return "* stands only for a whole package, as in com.sample.*, or for all overloads, as in run(*)";
    case '/':
    case '\\':
        return "packages are separated by dots; a comment starts with #";
    case ';':
        return "fields are separated by commas, not semicolons";
    case ':':
        return "a method follows its class after a dot, as in com.sample.A.run(*)";
    case '[':
    case ']':
        return "brackets belong only after a parameter's type, as in int[]";
    case '(':
    case ')':
        return "this parenthesis has no partner";
    default:
        return NULL;
    }
}

/* Appends a dotted name in internal form. */
static bool qualified_name(Line *line, Span name) {
    for (size_t i = 0; i <= name.size; i++) {
        bool ends_part = i == name.size || name.data[i] == '.';
        if (ends_part && (i == 0 || name.data[i - 1] == '.')) {
            return fail(line, name.data + i, "a name is missing here");
        }
        if (!ends_part && name_fault(name.data[i])) {
            return fail(line, name.data + i, name_fault(name.data[i]));
        }
    }
    size_t start = line->scratch.size;
    text_append_modified_utf8(&line->scratch, name);
    for (size_t i = start; i < line->scratch.size; i++) {
        line->scratch.data[i] = line->scratch.data[i] == '.' ? '/' : line->scratch.data[i];
    }
    return true;
}

static Span keep_scratch(Line *line) {
    Span kept = arena_copy(line->arena, buffer_span(&line->scratch));
    line->scratch.size = 0;
    return kept;
}

static bool owner(Line *line, Span name) {
    bool valid = qualified_name(line, name);
    line->rule.owner = keep_scratch(line);
    return valid;
}

static bool parameter(Line *line, Span type) {
    if (span_contains(type, "...")) {
        return fail(line, type.data + span_find_text(type, "..."),
                    "write variable arguments as an array, as in java.lang.String[]");
    }
    for (; span_ends_with(type, "[]"); type.size -= 2) {
        buffer_u8(&line->scratch, '[');
    }
    char primitive = java_name_primitive_letter(type);
    if (primitive) {
        buffer_u8(&line->scratch, (uint8_t)primitive);
        return true;
    }
    buffer_u8(&line->scratch, 'L');
    bool valid = qualified_name(line, type);
    buffer_u8(&line->scratch, ';');
    return valid;
}

static bool parameters(Line *line, Span list) {
    line->rule.form = span_is(list, "*") ? RULE_OVERLOADS : RULE_METHOD;
    if (span_is(list, "..")) {
        return fail(line, list.data, "write (*) for all overloads");
    }
    for (Span rest = list; line->rule.form == RULE_METHOD && rest.size;) {
        if (!parameter(line, span_take_until(&rest, ','))) {
            return false;
        }
    }
    line->rule.parameters = keep_scratch(line);
    return !span_ends_with(list, ",") || fail(line, list.data + list.size, "a type is missing here");
}

static bool method_target(Line *line, Span name, Span list) {
    size_t dot = span_find_last(name, '.');
    if (dot == name.size) {
        return fail(line, name.data, "the method's class is missing, as in com.sample.A.run(*)");
    }
    if (!owner(line, span_slice(name, 0, dot))) {
        return false;
    }
    Span method = span_from(name, dot + 1);
    if (span_is(method, "<init>") || span_is(method, "<clinit>")) {
        buffer_append(&line->scratch, method);
    } else if (!qualified_name(line, method)) {
        return false;
    }
    line->rule.method = keep_scratch(line);
    return parameters(line, list);
}

static bool type_target(Line *line, Span name) {
    if (span_ends_with(name, ".")) {
        return fail(line, name.data + name.size, "a name is missing here; a package is written com.sample.*");
    }
    if (span_ends_with(name, ".<init>") || span_ends_with(name, ".<clinit>")) {
        return fail(line, name.data + name.size, "the parameters are missing; write (*) for all overloads");
    }
    bool package = span_is(name, "*") || span_ends_with(name, ".*");
    line->rule.form = package ? RULE_PACKAGE : RULE_CLASS;
    return span_is(name, "*") || owner(line, span_slice(name, 0, name.size - (package ? 2 : 0)));
}

/* Leaves in `rest` what follows the target. */
static bool target(Line *line, Span *rest) {
    size_t open = span_find(*rest, '(');
    size_t end = span_find(*rest, ',');
    bool is_method = open < end;
    if (is_method) {
        end = open + span_find(span_from(*rest, open), ')') + 1;
        if (end > rest->size) {
            return fail(line, rest->data + open, name_fault('('));
        }
    }
    Span text = span_slice(*rest, 0, end);
    *rest = span_from(*rest, end);
    line->rule.target = arena_printf(line->arena, "%s%.*s", line->rule.excludes ? "!" : "", SPAN_ARG(text));
    return is_method ? method_target(line, span_slice(text, 0, open), span_slice(text, open + 1, end - 1))
                     : type_target(line, text);
}

static bool missing_field(Line *line, Span rest, const char *cause) {
    size_t end = line->origin[rest.data - line->compact];
    if (!rest.size && end < line->original.size && line->original.data[end] == '#') {
        cause = "# starts a comment, which leaves the rule incomplete";
    } else if (span_starts_with(rest, ";")) {
        cause = name_fault(';');
    } else if (span_contains(line->original, "\t") && !span_contains(rest, ",")) {
        cause = "a field is missing; fields are separated by commas, not tabs";
    }
    return fail(line, rest.data, cause);
}

/* Takes a comma and the field after it; an absent field is empty. */
static Span take_field(Span *rest) {
    Span after = span_from(*rest, rest->size > 0);
    Span field = span_slice(after, 0, span_find(after, ','));
    *rest = span_from(after, field.size);
    return field;
}

static bool identifier(Line *line, Span *rest) {
    if (!span_starts_with(*rest, ",")) {
        return missing_field(line, *rest, "expected a comma and an ID: a rule is target,ID,true or false");
    }
    Span id = take_field(rest);
    for (size_t i = 0; i < id.size; i++) {
        if (id.data[i] > '~') {
            return fail(line, id.data + i, "an ID has only ASCII characters");
        }
    }
    line->rule.id = arena_string(line->arena, id);
    return id.size || fail(line, id.data, "the ID is empty");
}

static bool subclass_flag(Line *line, Span *rest) {
    if (!rest->size) {
        return missing_field(line, *rest, "expected a comma and the subclass flag, true or false");
    }
    Span flag = take_field(rest);
    line->rule.subclasses = text_is_ignoring_case(flag, "true");
    if (line->rule.subclasses || text_is_ignoring_case(flag, "false")) {
        return true;
    }
    bool heading = line->rule.form == RULE_CLASS && !strchr(line->rule.target, '.');
    return fail(line, flag.data,
                heading ? "the subclass flag must be true or false; if this is a heading, start it with #"
                        : "the subclass flag must be true or false");
}

static bool event_id(Line *line, Span field) {
    line->rule.event_id = RULE_DEFAULT_EVENT_ID;
    if (!field.size) {
        return true;
    }
    const char *text = arena_string(line->arena, field);
    if (field.size < 3 || text[0] != '0' || tolower(field.data[1]) != 'x' ||
        strspn(text + 2, "0123456789abcdefABCDEF") != field.size - 2) {
        return fail(line, field.data, "an event ID is hexadecimal, as in 0xae02; a level comes after it");
    }
    unsigned long value = strtoul(text, NULL, 16);
    line->rule.event_id = (uint16_t)value;
    if ((value >= 0xae02 && value <= 0xae7e) || (value >= 0xc000 && value <= 0xcffe)) {
        return true;
    }
    line->problem.event_id = text;
    return fail(line, field.data,
                "an event ID lies in 0xae02-0xae7e or 0xc000-0xcffe; leave it out for 0xae00");
}

static bool level(Line *line, Span field) {
    line->rule.level = (char)(field.size ? toupper(field.data[0]) : 'A');
    return (field.size <= 1 && line->rule.level >= 'A' && line->rule.level <= 'C') ||
           fail(line, field.data, "the level must be A, B or C");
}

/* Spreadsheets pad short rows with commas. */
static Span skip_commas(Span text) {
    while (span_starts_with(text, ",")) {
        text = span_from(text, 1);
    }
    return text;
}

/* `rest` is what follows the exclamation mark. */
static bool exclusion(Line *line, Span rest) {
    line->rule.excludes = true;
    if (span_starts_with(rest, "!")) {
        return fail(line, rest.data, "write one ! before the target; a comment starts with #");
    }
    if (!target(line, &rest)) {
        return false;
    }
    /* Without this, !p.C#m() would be read as the whole class and a comment. */
    size_t end = line->origin[line->size];
    if (!rest.size && line->rule.form == RULE_CLASS && end + 1 < line->original.size &&
        line->original.data[end] == '#' && line->original.data[end + 1] > ' ') {
        return fail_at(line, end, "a method follows its class after a dot; put a space before a comment");
    }
    rest = skip_commas(rest);
    return !rest.size ||
           fail(line, rest.data, "a ! line has only a target: no ID, no subclass flag, and no second target");
}

static bool rule(Line *line, Span rest) {
    if (span_starts_with(rest, "!")) {
        return exclusion(line, span_from(rest, 1));
    }
    if (!target(line, &rest) || !identifier(line, &rest) || !subclass_flag(line, &rest) ||
        !event_id(line, take_field(&rest)) || !level(line, take_field(&rest))) {
        return false;
    }
    rest = skip_commas(rest);
    return !rest.size || fail(line, rest.data, "a rule ends with the level; a comment starts with #");
}

void rule_line_parse(RuleSet *set, Span text, unsigned number) {
    Line *line = memory_alloc(sizeof *line);
    line->arena = &set->arena;
    line->original = text;
    line->size = 0;
    line->scratch = (Buffer){0};
    line->rule = (Rule){.line = number};
    line->problem = (RuleProblem){.line = number};
    if (compact(line)) {
        Span content = {line->compact, line->size};
        if (skip_commas(content).size && rule(line, content)) {
            VEC_PUSH(&set->rules, line->rule);
        }
    }
    if (line->problem.cause) {
        line->problem.text = arena_copy(&set->arena, text);
        VEC_PUSH(&set->problems, line->problem);
    }
    buffer_finish(&line->scratch);
    free(line);
}
