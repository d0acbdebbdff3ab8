package prfruntime.layer.sql;

import java.util.LinkedHashSet;
import java.util.Set;
import prfruntime.util.WeakIdentityMap;

/** Remembers which SQL a JDBC statement stands for. Only masked text is kept. */
final class Statements {
    private static final int LONGEST_REMEMBERED = 2000;
    /** So many different statements of a batch are shown. */
    private static final int LONGEST_BATCH = 100;

    static final class Masked {
        final String sql;
        /** It is null if every dialect gives this text. */
        final Dialect dialect;
        final String text;

        Masked(String sql, Dialect dialect, String text) {
            this.sql = sql;
            this.dialect = dialect;
            this.text = text;
        }
    }

    /** Programs prepare the same string again and again. Slots are overwritten, so this stays small. */
    private final Masked[] recent = new Masked[256];
    private final Dialects dialects = new Dialects();
    private final PreparedTexts prepared = new PreparedTexts();
    private final WeakIdentityMap<Set<String>> batches = new WeakIdentityMap<>();

    /** {@code receiver} is the connection or statement that gets the SQL. */
    String mask(String sql, Object receiver) {
        Dialects.Question dialect = dialects.new Question(receiver);
        if (sql.length() > LONGEST_REMEMBERED) {
            return SqlMask.mask(sql, dialect);
        }
        int slot = sql.hashCode() & (recent.length - 1);
        Masked known = recent[slot];
        if (known == null || !sql.equals(known.sql) ||
            (known.dialect != null && known.dialect != dialect.get())) {
            String text = SqlMask.mask(sql, dialect);
            recent[slot] = known = new Masked(sql, dialect.answer, text);
        }
        return known.text;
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

    /** Clears the batch if {@code sql} is null. */
    void addToBatch(Object statement, String sql) {
        if (sql == null) {
            batches.remove(statement);
            return;
        }
        Set<String> batch = batches.get(statement);
        if (batch == null) {
            batch = new LinkedHashSet<>();
            batches.put(statement, batch);
        }
        String masked = mask(sql, statement);
        synchronized (batch) {
            batch.add(batch.size() < LONGEST_BATCH || batch.contains(masked) ? masked : "...");
        }
    }

    /** Gives the text of an execution that has no SQL among its arguments. */
    String toExecute(Object statement, boolean isBatch) {
        Set<String> batch = isBatch ? batches.remove(statement) : null;
        if (batch == null) {
            return statement != null ? prepared.get(statement) : PreparedTexts.UNKNOWN;
        }
        synchronized (batch) {
            return SqlText.shorten(String.join("; ", batch));
        }
    }
}
