/* Each method that the input calls, kept once and numbered, so that planning decides once for each. Threads
 * may add to it at the same time, so a number can differ from run to run and must not reach the output. */
#ifndef RESOLVE_CALLEE_TABLE_H
#define RESOLVE_CALLEE_TABLE_H

#include "classfile/pool.h"

typedef struct CalleeTable CalleeTable;

/* A class's method constant that a built-in probe may concern. */
typedef struct {
    const MemberRef *target; /* lies in the table */
    uint32_t number;         /* below callee_table_count, and the same for equal targets */
    uint16_t constant;
} Callee;

CalleeTable *callee_table_create(void);
/* Accepts NULL. */
void callee_table_destroy(CalleeTable *table);

Callee callee_table_add(CalleeTable *table, const Pool *pool, uint16_t constant);
size_t callee_table_count(const CalleeTable *table);

#endif
