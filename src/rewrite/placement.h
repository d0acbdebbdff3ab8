/* Where each class finds the runtime. Every root of classes gets a copy, because any JAR may be used alone.
 * The libraries of a web or Spring Boot application use the copy among its classes, since one loader serves
 * them all. */
#ifndef REWRITE_PLACEMENT_H
#define REWRITE_PLACEMENT_H

#include "resolve/plan.h"

/* A class that its home's loader can find, as far as choosing the copy's package goes. */
typedef struct {
    Span package;
    bool has_probes;
    bool is_versioned; /* it lies under META-INF/versions */
} Resident;

typedef struct {
    Archive *archive;
    Span root;                     /* empty, or a folder such as WEB-INF/classes/ */
    unsigned uses;                 /* the RuntimeUse bits of its classes */
    Span runtime_class;            /* that new probes call */
    Span holders;                  /* of their gates, as in Gate; empty if there can be none */
    uint32_t gates, gate_layout;   /* how many there are, and a digest of who has them */
    VEC(uint32_t) new_holders;     /* the numbers of those that this run's probes use */
    VEC(const ClassInfo *) marked; /* its classes that got their probes from earlier runs */
    VEC(Resident) residents;
    bool is_module;
    bool takes_no_class;     /* it is a class file, or a folder inside a package */
    bool is_needed;          /* a class here has probes */
    bool is_changed;         /* by this run */
    bool has_word_list;      /* this run has seen to it */
    const InputClass *stray; /* a changed class of a package that the folder is inside of */
} RuntimeHome;

typedef struct {
    Arena arena;
    VEC(RuntimeHome *) homes;
    RuntimeHome **of_class; /* by the index in the input; NULL for an unreadable class */
} Placement;

/* Every home begins with the standalone runtime as its runtime_class. */
void placement_init(Placement *placement, const Input *input, const Plan *plan);
/* Whether the class comes from a folder such as classes/com, rather than classes. */
bool placement_is_inside_package(const InputClass *class);
/* Gives the number of the first of the class's gates. One that has its probes counts too, so that a folder of
 * which a part was compiled again comes out as a whole one would. */
uint32_t placement_take_gates(Placement *placement, RuntimeHome *home, const ClassPlan *class);
void placement_finish(Placement *placement);

#endif
