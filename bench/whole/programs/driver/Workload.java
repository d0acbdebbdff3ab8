package driver;

/** A fixed piece of work that can be repeated. */
interface Workload {
    /** Does the work once, and returns a checksum of its results, which is the same every time. */
    long round() throws Exception;

    /** Does the same work, but leaves the JIT a core. */
    default long gentleRound() throws Exception {
        return round();
    }
}
