package prfruntime.layer.sql;

import prfruntime.contract.Repetition;

/** How one request has used one statement so far. The request's root guards it. */
final class RequestUse {
    /** A line that issues the statement, under one method of the application's. */
    static final class Place {
        final String site;
        /** A key that has that site. */
        final int siteKey;
        final int caller;
        final Place next;
        long calls;

        Place(String site, int siteKey, int caller, Place next) {
            this.site = site;
            this.siteKey = siteKey;
            this.caller = caller;
            this.next = next;
        }
    }

    private final StatementUse inRun;
    long calls;
    /** They are as few as the places in the code that have this SQL. */
    private Place places;
    private boolean repeats;

    RequestUse(StatementUse inRun) {
        this.inRun = inRun;
    }

    void add(String site, int siteKey, int caller, int endpoint) {
        Place place = places;
        while (place != null && !(place.caller == caller && place.site.equals(site))) {
            place = place.next;
        }
        if (place == null) {
            place = places = new Place(site, siteKey, caller, places);
        }
        calls++;
        boolean beginsRepeating = ++place.calls >= Repetition.N_PLUS_ONE && !repeats;
        repeats |= beginsRepeating;
        inRun.add(this, place, beginsRepeating, endpoint);
    }
}
