package prfruntime.layer.sql;

import static prfruntime.file.Mapping.WORDS;

import prfruntime.file.Catalog;
import prfruntime.file.Mapping;

/**
 * How the requests of a whole run use one statement, as a record of the trace; see docs/trace-format.md. It
 * is kept up to date at each execution, because a request has no certain end: its tasks may outlive it, and
 * the JVM may be killed.
 */
final class StatementUse {
    private static final int KIND = 11;

    // The record's words.
    private static final int REQUESTS = 1;
    private static final int CALLS = 2;
    private static final int MOST_IN_REQUEST = 3;
    private static final int REPEATING_REQUESTS = 4;
    private static final int MOST_AT_PLACE = 5;
    private static final int PLACE = 6;
    private static final int ENDPOINT = 7;
    private static final int LENGTH = 8;

    /** It is 0 if the tables had no room. */
    private final int record;

    StatementUse(Catalog catalog, int key) {
        record = catalog.addRecord(KIND, LENGTH, key);
    }

    /** Counts an execution. The other arguments already include it. */
    synchronized void add(RequestUse inRequest, RequestUse.Place place, boolean beginsRepeating,
                          int endpoint) {
        if (record == 0) {
            return;
        }
        Mapping.increase(record + CALLS, 1);
        if (inRequest.calls == 1) {
            Mapping.increase(record + REQUESTS, 1);
        }
        if (beginsRepeating) {
            Mapping.increase(record + REPEATING_REQUESTS, 1);
        }
        if (inRequest.calls > WORDS.get(record + MOST_IN_REQUEST)) {
            WORDS.put(record + MOST_IN_REQUEST, inRequest.calls);
        }
        if (place.calls > WORDS.get(record + MOST_AT_PLACE)) {
            WORDS.put(record + PLACE, (long)place.caller << 32 | place.siteKey);
            WORDS.put(record + ENDPOINT, endpoint);
            WORDS.put(record + MOST_AT_PLACE, place.calls);
        }
    }
}
