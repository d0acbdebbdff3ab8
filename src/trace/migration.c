#include "trace/migration.h"

#include "base/memory.h"
#include "runtime_contract.h"

/* A point has the traits of every row that it fits, and a column that is left out fits any point. Those
 * traces no longer change, so a new layer needs no row. */
static const struct {
    unsigned traits;
    uint16_t event_id;
    uint8_t letter;
    const char *layer;
} ROWS[] = {
    {TRAIT_ROOT | TRAIT_SERVER | TRAIT_HTTP, .letter = ROLE_REQUEST},
    {TRAIT_ROOT | TRAIT_CONSUMER, .letter = ROLE_MESSAGE},
    {TRAIT_TASK, .letter = ROLE_TASK},
    {TRAIT_SQL | TRAIT_CLIENT, .letter = ROLE_STATEMENT},
    {TRAIT_PRINT, .letter = ROLE_PRINT},
    {TRAIT_ASYNC_MARK, .letter = ROLE_ASYNC_MARK},
    {TRAIT_HAND_OFF, .letter = 'h'},
    {TRAIT_HAND_OFF, .letter = 'H'},
    {TRAIT_TRANSFER | TRAIT_WALL_TIME, .layer = "io"},
    {TRAIT_DRIVER | TRAIT_WALL_TIME, .layer = "jdbc"},
    {TRAIT_DRIVER, .letter = ROLE_PLAIN, .layer = "jms"},
    {TRAIT_DRIVER, .layer = "mail"},
    {TRAIT_GENERATES_SQL, .layer = "jpa"},
    {TRAIT_BATCH, .event_id = 0x8c86},
    {TRAIT_BATCH, .event_id = 0x8cc6},
    {TRAIT_BATCH, .event_id = 0x8d06},
    {TRAIT_BLOCKED, .event_id = 0x9f00},
};

unsigned migration_traits(Span letter, const char *layer, uint16_t event_id) {
    unsigned traits = 0;
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        if ((!ROWS[i].letter || (letter.size && letter.data[0] == ROWS[i].letter)) &&
            (!ROWS[i].layer || strcmp(layer, ROWS[i].layer) == 0) &&
            (!ROWS[i].event_id || event_id == ROWS[i].event_id)) {
            traits |= ROWS[i].traits;
        }
    }
    return traits;
}
