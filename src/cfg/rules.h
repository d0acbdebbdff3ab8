/* userprf.cfg: one rule a line, `target,ID,subclass_flag[,[event_ID][,[level]]]` or `!target`. */
#ifndef CFG_RULES_H
#define CFG_RULES_H

#include "base/arena.h"
#include "base/memory.h"

enum { RULE_DEFAULT_EVENT_ID = 0xae00, RULE_LINE_LIMIT = 2048 };

typedef enum {
    RULE_METHOD,    /* p.C.m(int) */
    RULE_OVERLOADS, /* p.C.m(*) */
    RULE_CLASS,     /* p.C */
    RULE_PACKAGE,   /* p.* */
} RuleForm;

/* Names are in the form a class file has them: slashes, descriptors and modified UTF-8. */
typedef struct {
    RuleForm form;
    Span owner; /* the class, or the package; empty for `*` */
    Span method;
    Span parameters;    /* a method descriptor's part between the parentheses */
    const char *target; /* as written, less spaces */
    bool excludes;      /* it is a ! line, which has a target and a line but no other field */
    const char *id;
    bool subclasses;
    uint16_t event_id;
    char level;
    unsigned line;
} Rule;

/* A line that was skipped. */
typedef struct {
    unsigned line;
    Span text; /* empty when the fault is the whole file's */
    size_t position;
    const char *cause;
    const char *event_id; /* set when the only fault is an event ID out of range */
} RuleProblem;

/* Owns everything it points to. Both lists are in the order of the file. */
typedef struct {
    Arena arena;
    VEC(Rule) rules;
    VEC(RuleProblem) problems;
} RuleSet;

void rules_parse(RuleSet *set, Span file);
void rules_finish(RuleSet *set);

/* Whether a method rule's name also stands for constructors. That of p.C$D goes by C$D and by D. */
bool rule_names_constructor(const Rule *rule);

static inline bool rule_names_method(const Rule *rule) {
    return rule->form == RULE_METHOD || rule->form == RULE_OVERLOADS;
}

#endif
