/* The function layers: which methods of the standard APIs are trace points, and what the runtime does there.
 */
#ifndef RESOLVE_LAYER_TABLE_H
#define RESOLVE_LAYER_TABLE_H

#include "base/span.h"

typedef enum {
    LAYER_WEB,
    LAYER_JDBC,
    LAYER_JNDI,
    LAYER_JTA,
    LAYER_JPA,
    LAYER_JMS,
    LAYER_MAIL,
    LAYER_STDIO,
    LAYER_IO,
    LAYER_PROCESS,
    LAYER_TASK, /* comes with the layers that have requests */
    LAYER_COUNT,
} Layer;

/* A bit for each Layer. */
typedef unsigned LayerSet;

extern const char *const layer_names[LAYER_COUNT];

typedef enum {
    IN_BODY, /* in the application's implementations of the method */
    AT_CALL, /* where the application calls it */
} PointPlace;

/* The letters reach the runtime (Point.java) and the trace. */
typedef enum {
    ACTION_TIME = '-',
    ACTION_SERVE = 'w',     /* begins a request unless one is open; named by the receiver's class */
    ACTION_LISTEN = 'l',    /* named by the receiver's class */
    ACTION_CONSUME = 'm',   /* the same, and is a request of its own */
    ACTION_START = 'P',     /* only makes the runtime start */
    ACTION_RUN = 't',       /* continues the request that handed the receiver off */
    ACTION_HAND_OFF = 'h',  /* the argument will run on another thread */
    ACTION_FORK = 'H',      /* the receiver will */
    ACTION_UNLINKED = 'u',  /* work goes to other threads, and is not followed */
    ACTION_EXECUTE = 's',   /* named by its SQL: the argument, or what the receiver was prepared with */
    ACTION_PREPARE = 'p',   /* the result stands for the argument's SQL */
    ACTION_ADD_BATCH = 'a', /* adds the argument to the receiver's SQL; without one, clears it */
    ACTION_CLOSE = 'c',     /* the receiver's SQL is needed no more */
    ACTION_LOOK_UP = 'n',   /* named by the argument */
    ACTION_ENTITY = 'e',    /* named by the argument's class, or the class that it is */
    ACTION_PRINT = 'o',     /* only on System.out and System.err */
    ACTION_TRANSFER = 'i',  /* only on a file or a socket */
    ACTION_OPEN_FILE = 'F', /* the result leads to a file */
    ACTION_OPEN_SOCKET = 'S',
    ACTION_OPEN_URL = 'U', /* the result leads where the receiver's URL does */
    ACTION_WRAP = 'W',     /* the result leads where the argument does */
} PointAction;

typedef struct {
    Layer layer;
    PointPlace place;
    /* Alternatives are separated by spaces. "ee/" stands for javax/ and jakarta/. */
    const char *types;
    const char *signatures; /* name and descriptor, with * for any text */
    uint16_t event_id;      /* 0 for a point that leaves no event */
    char level;
    PointAction action;
    const char *label; /* instead of the method's name, or NULL */
} LayerPoint;

/* The first row that fits wins. */
extern const LayerPoint layer_points[];
extern const size_t layer_point_count;

uint16_t layer_exit_event_id(const LayerPoint *point);

/* "web,jdbc" or "all". On a failure, `unknown` is the name that is no layer. */
bool layer_set_parse(Span list, LayerSet *set, Span *unknown);

static inline bool layer_set_has(LayerSet set, Layer layer) {
    return set >> layer & 1;
}

#endif
