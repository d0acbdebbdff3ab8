package prfruntime.v1;

/** Remembers which SQL a JDBC statement stands for. Only masked text is kept. */
final class Statements {
    private static final int LONGEST_BATCH = 2000;

    /** Programs prepare the same string again and again. Slots are overwritten, so this stays small. */
    private final String[][] recent = new String[256][];
    private final PreparedTexts prepared = new PreparedTexts();
    private final WeakIdentityMap<String> batches = new WeakIdentityMap<>();

    String mask(String sql) {
        if (sql.length() > LONGEST_BATCH) {
            return SqlMask.mask(sql);
        }
        int place = sql.hashCode() & (recent.length - 1);
        String[] pair = recent[place];
        // Another thread's pair may be seen half written.
        String masked = pair != null && sql.equals(pair[0]) ? pair[1] : null;
        if (masked == null) {
            masked = SqlMask.mask(sql);
            recent[place] = new String[] {sql, masked};
        }
        return masked;
    }

    void prepared(Object statement, String masked) {
        if (statement != null) {
            prepared.put(statement, masked);
        }
    }

    void closed(Object statement) {
        if (statement != null) {
            prepared.remove(statement);
        }
    }

    /** Null clears the batch. */
    void addToBatch(Object statement, String sql) {
        if (sql == null) {
            batches.remove(statement);
            return;
        }
        String masked = mask(sql);
        String batch = batches.get(statement);
        if (batch == null) {
            batches.put(statement, masked);
        } else if (batch.length() < LONGEST_BATCH && !batch.equals(masked) &&
                   !("; " + batch + "; ").contains("; " + masked + "; ")) {
            batches.put(statement, batch + "; " + masked);
        }
    }

    /** What an execution without SQL of its own runs. */
    String toExecute(Object statement, boolean isBatch) {
        String batch = isBatch ? batches.remove(statement) : null;
        return batch != null ? batch : statement != null ? prepared.get(statement) : PreparedTexts.UNKNOWN;
    }
}
