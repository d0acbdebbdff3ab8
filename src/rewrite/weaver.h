/* The means by which every probe gets into a method: locals of its own, spills, frames, handlers and calls of
 * the runtime. A probe has one of two forms. A SiteProbe goes around one instruction (see sites.h), and a
 * BodyProbe around the whole method (see body.h).
 *
 * Comments beside emitted instructions show the top of the operand stack after them. */
#ifndef REWRITE_WEAVER_H
#define REWRITE_WEAVER_H

#include "resolve/class_plan.h"
#include "rewrite/gates.h"
#include "rewrite/runtime_calls.h"

typedef struct {
    Code *code;
    const MethodInfo *method;
    const MethodPlan *plan;
    RuntimeCalls *calls;
    Buffer *text; /* for putting a description together */
    Gate gate;    /* for a rule's probe */
    bool is_overloaded;

    Emitter at;
    uint32_t free_slot; /* the first local that neither the method nor a probe in hand uses */
    Handlers handlers;  /* the probes' own, which the JVM must try before the method's */
    bool has_overlong_text;
} Weaver;

typedef struct {
    Type type;
    uint32_t slot;
} Local;

/* Operands that wait in locals. Operand `i` is in local `first_slot + i`. */
typedef struct {
    const Type *types; /* one a slot, as in a frame */
    size_t count;
    uint32_t first_slot;
} Spill;

typedef struct {
    Label *start, *end;
} Range;

/* Locals. They come after the method's own, whose numbers show in NullPointerException messages. */
Local weaver_new_local(Weaver *weaver, Type type);
Local weaver_new_object(Weaver *weaver);
void weaver_load(Weaver *weaver, Local local);
void weaver_store(Weaver *weaver, Local local);
/* Empties a local that holds a reference, which would keep its object from the collector. */
void weaver_clear(Weaver *weaver, Local local);

/* False if a subroutine's return address is on the stack, because no instruction can load one. */
bool weaver_can_spill(const Frame *frame);
/* Moves the top `count` slots of the stack to new locals. `frame` follows: it loses them from its stack. */
Spill weaver_spill(Weaver *weaver, Frame *frame, size_t count);
/* Pushes the operands again. They stay in their locals too. */
void weaver_reload(Weaver *weaver, Spill spill);
/* Clears and frees the locals, which must be the newest. */
void weaver_forget(Weaver *weaver, Spill spill);
/* Reloads, and then forgets. */
void weaver_restore(Weaver *weaver, Spill spill);

static inline Local spill_local(Spill spill, size_t position) {
    return (Local){spill.types[position], spill.first_slot + (uint32_t)position};
}

/* Frames. These give one in which those locals are in use. Where code has no frames, only stacks matter. */
Frame weaver_frame_with_spill(const Weaver *weaver, Frame frame, Spill spill);
Frame weaver_frame_with(const Weaver *weaver, Frame frame, Local local);

/* Emits a jump forwards. weaver_land emits its target, where the state is `frame`. */
Instruction *weaver_jump(Weaver *weaver, Opcode opcode);
void weaver_land(Weaver *weaver, Instruction *jump, Frame frame);

/* Emits the start of a handler with the locals of `frame`. The exception is then alone on the stack. */
Label *weaver_handler(Weaver *weaver, Frame frame);
/* Emits a handler for whatever `range` throws. */
void weaver_catch(Weaver *weaver, Range range, Frame frame);
/* Emits one that ends `call`, a local of `frame`, with the exception, and throws that again. */
void weaver_catch_failure(Weaver *weaver, Range range, Frame frame, Local call);
/* Puts the probes' handlers before the method's. */
void weaver_install_handlers(Weaver *weaver);

void weaver_call(Weaver *weaver, RuntimeCall call);
/* Gives `text`, emptied. weaver_push_text emits what it holds by then as a string constant. */
Buffer *weaver_new_text(Weaver *weaver);
void weaver_push_text(Weaver *weaver);
/* The same, and faster, for a text that no other probe of the class has. */
void weaver_push_unique_text(Weaver *weaver);
/* Pushes `head`, the method's name as a rule writes it, and the line unless that is 0, as one string. */
void weaver_push_place(Weaver *weaver, const char *head, uint16_t line);

typedef struct Site Site;

typedef struct {
    /* Emits code before the instruction, calls weaver_proceed once, and emits code after it. */
    void (*weave)(Weaver *weaver, const Site *site);
    bool adds_handler; /* and so needs the locals' types */
    bool spills_stack; /* all of it, not just the arguments */
} SiteProbe;

enum { MOST_SITE_PROBES = 2 };

struct Site {
    Instruction *instruction;
    const Instruction *predecessor; /* the only instruction that leads here, or NULL */
    SitePlan plan;
    const SiteProbe *probes[MOST_SITE_PROBES + 1]; /* those still to weave, outermost first; then NULL */
    MemberRef callee;                              /* of a call */
    size_t argument_slots;                         /* of a call, without its receiver */
    size_t result_slots;
    Frame before, after; /* they have locals only if a probe adds a handler */
    uint16_t line;
};

/* Weaves the probes inside the one in hand, and leaves the emitter after them and the instruction. `kept` is
 * a local that must keep its value meanwhile, or NULL. */
void weaver_proceed(Weaver *weaver, const Site *site, const Local *kept);

typedef struct {
    void (*begin)(Weaver *weaver); /* -> call */
    /* call -> ; for a return. `result` is the value, if there is one. */
    void (*end)(Weaver *weaver, Local result, uint16_t line);
    unsigned stack; /* the most slots that either adds, and at least the 2 of a failure */
} BodyProbe;

#endif
