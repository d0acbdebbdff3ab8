/* What one request did besides its tree: the work that it handed off, and its time by layer. */
#ifndef REPORT_REQUEST_PARTS_H
#define REPORT_REQUEST_PARTS_H

#include "report/call_tree.h"

enum { ROOT_NODE = 1 };

typedef struct {
    uint32_t number;
    const Method *method;
    const char *site; /* of a hand-off */
    uint32_t node;    /* of a task, as is the rest */
    const char *thread;
} HandOff;

/* A zeroed one is empty. */
typedef struct {
    Request *root; /* NULL if the call is no request */
    uint16_t status;
    VEC(HandOff) hand_offs, tasks;
} RequestParts;

/* For each call in the request's tree, when it ends. */
void request_parts_note(RequestParts *parts, View *view, const Thread *thread, const Call *call,
                        uint32_t node);
/* A task hangs under the root, but its time is no part of the root's. These two do what
 * timed_tree_deduct_costs and call_tree_link do, and keep that so. */
void request_parts_deduct_costs(CallTree *tree);
void request_parts_link(CallTree *tree);
/* Adds to the root's row: members for JSON, and lines after those of its heading. */
void request_parts_describe(RequestParts *parts, const CallTree *tree, json_t *row);
/* The thread that a node's tasks ran on, or NULL if it has none. */
const char *request_parts_thread(const RequestParts *parts, uint32_t node);
void request_parts_finish(RequestParts *parts);

#endif
