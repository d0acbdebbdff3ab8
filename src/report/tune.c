#include "report/tune.h"

#include "base/text.h"
#include "cfg/rules.h"
#include "report/overhead.h"
#include "report/units.h"
#include "trace/paths.h"

/* A method is tiny if, over so many calls or more, timing cost one part in so many of them. */
enum { FEWEST_CALLS = 32, ONE_PART_IN = 50, LONG_NANOS = 125000 };

/* Runs may know one method under several IDs, and then the last of these that applies decides. */
typedef enum { UNKNOWN, TINY, NEEDED, MUTED, NAMED } Verdict;

typedef struct {
    VEC(const Method *) sorted; /* the methods of rules */
    Verdict *verdicts;          /* by method */
} Choice;

static bool goes(Verdict verdict) {
    return verdict == TINY || verdict == MUTED;
}

static Verdict verdict_of(const Method *method, uint64_t longest_tiny) {
    const Totals *totals = &method->totals;
    if (method->is_named || method->muted) {
        return method->is_named ? NAMED : MUTED;
    }
    if (totals->timed && totals->durations / totals->timed >= longest_tiny) {
        return NEEDED;
    }
    return totals->timed >= FEWEST_CALLS ? TINY : UNKNOWN;
}

/* The budget mutes only what is hot once the free calls are over, but a probe that runs before that, or
 * seldom, is cold and costs ten times as much. */
static Verdict *judge(const Trace *trace) {
    bool was_over_budget = false;
    VEC_EACH(Method *const, method, &trace->methods) {
        was_over_budget |= (*method)->muted;
    }
    /* An outermost call is all that shows of its thread, and only its path tells that it is one. */
    bool judges_size = was_over_budget && trace->paths.count && !trace->paths.items[0].rest_calls;
    uint64_t longest_tiny = judges_size ? time_min(overhead_costs(trace).call * ONE_PART_IN, LONG_NANOS) : 0;
    Verdict *verdicts = memory_zeroed(trace->methods.count, sizeof *verdicts);
    VEC_EACH(Method *const, method, &trace->methods) {
        verdicts[(*method)->index] = verdict_of(*method, longest_tiny);
    }
    VEC_EACH(const Path, path, &trace->paths) {
        if (path->method && !path->parent && verdicts[path->method->index] < NEEDED) {
            verdicts[path->method->index] = NEEDED;
        }
    }
    return verdicts;
}

static int by_name(const void *left, const void *right) {
    return strcmp((*(const Method *const *)left)->name, (*(const Method *const *)right)->name);
}

static int by_name_and_result(const void *left, const void *right) {
    int order = by_name(left, right);
    return order ? order
                 : strcmp((*(const Method *const *)left)->descriptor,
                          (*(const Method *const *)right)->descriptor);
}

/* Gives every ID of a method the verdict that decides. */
static void join_verdicts(Choice *choice) {
    const Method **methods = choice->sorted.items;
    for (size_t first = 0, end = 0; first < choice->sorted.count; first = end) {
        Verdict joined = UNKNOWN;
        for (; end < choice->sorted.count && by_name_and_result(methods + first, methods + end) == 0; end++) {
            Verdict verdict = choice->verdicts[methods[end]->index];
            joined = verdict > joined ? verdict : joined;
        }
        for (size_t i = first; i < end; i++) {
            choice->verdicts[methods[i]->index] = joined;
        }
    }
}

/* Whether any of the methods with this name is to stay. */
static bool has_staying(const Choice *choice, const char *name) {
    const Method *wanted = &(Method){.name = name};
    const Method **first = choice->sorted.items;
    const Method **end = first + choice->sorted.count;
    const Method **at = bsearch(&wanted, first, choice->sorted.count, sizeof wanted, by_name);
    while (at && at > first && by_name(at - 1, &wanted) == 0) {
        at--;
    }
    for (; at && at < end && by_name(at, &wanted) == 0; at++) {
        if (!goes(choice->verdicts[(*at)->index])) {
            return true;
        }
    }
    return false;
}

static bool is_same_text(Span of_rule, Span of_trace) {
    Buffer utf8 = {0};
    text_append_utf8(&utf8, of_rule);
    bool same = span_equal(buffer_span(&utf8), of_trace);
    buffer_finish(&utf8);
    return same;
}

/* The parser drops spaces and comments, and reads * and int as it must, so the line may mean something else.
 */
static bool names_exactly(const Rule *rule, const Method *method) {
    Span descriptor = span_of(method->descriptor);
    return rule->form == RULE_METHOD && strcmp(rule->target + 1, method->name) == 0 &&
           is_same_text(rule->method, span_of(method->method_name)) && span_starts_with(descriptor, "(") &&
           is_same_text(rule->parameters, span_slice(descriptor, 1, span_find(descriptor, ')')));
}

/* NULL if the line takes exactly the chosen methods of this name. */
static const char *find_obstacle(const Choice *choice, const Method *method, Span line) {
    RuleSet set;
    rules_parse(&set, line);
    const Rule *rule = set.rules.count == 1 ? set.rules.items : NULL;
    const char *obstacle = NULL;
    /* A trace has U+FFFD for what is no character. */
    if (!rule || !names_exactly(rule, method) || strstr(method->name, "\xef\xbf\xbd")) {
        obstacle = "no rule can spell this name";
    } else if (has_staying(choice, method->name)) {
        obstacle = "it differs only in its result type from a method that stays";
    } else if (rule_names_constructor(rule)) {
        const char *parameters = method->name + strlen(method->class_name) + 1 + strlen(method->method_name);
        const char *constructor = arena_printf(&set.arena, "%s.<init>%s", method->class_name, parameters);
        obstacle = has_staying(choice, constructor) ? "its line would also match a constructor" : NULL;
    }
    rules_finish(&set);
    return obstacle;
}

void tune_write(View *view, FILE *stream) {
    Choice choice = {.verdicts = judge(view->trace)};
    VEC_EACH(Method *const, method, &view->trace->methods) {
        if (*(*method)->descriptor) { /* Only a rule's method has one. */
            VEC_PUSH(&choice.sorted, *method);
        }
    }
    VEC_SORT(&choice.sorted, by_name_and_result);
    join_verdicts(&choice);
    Buffer line = {0};
    const Method *last = NULL;
    size_t left_out = 0;
    VEC_EACH(const Method *, method, &choice.sorted) {
        if (!goes(choice.verdicts[(*method)->index]) || (last && by_name(&last, method) == 0)) {
            continue;
        }
        last = *method;
        line.size = 0;
        buffer_u8(&line, '!');
        text_append_printable(&line, span_of(last->name));
        const char *obstacle = find_obstacle(&choice, last, buffer_span(&line));
        if (obstacle) {
            /* The limit on a line's length holds for a comment too. */
            Span name = span_from(buffer_span(&line), 1);
            Span rest = name;
            for (size_t i = 0; i < RULE_LINE_LIMIT / 2 && rest.size; i++) {
                text_take_character(&rest);
            }
            name.size -= rest.size;
            fprintf(stream, "# %.*s%s keeps its probe: %s\n", SPAN_ARG(name), rest.size ? "..." : "",
                    obstacle);
            left_out++;
        } else {
            fprintf(stream, "%s\n", buffer_string(&line));
        }
    }
    if (!last) {
        view_note(view, "no method was muted, so there is nothing to take out");
    } else if (left_out) {
        view_note(view, "no ! line fits %s of the methods; comments name them", units_count(left_out).text);
    }
    view_conclude(view);
    buffer_finish(&line);
    VEC_FINISH(&choice.sorted);
    free(choice.verdicts);
}
