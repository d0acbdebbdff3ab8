package prfruntime.layer.sql;

import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import prfruntime.layer.Accessor;

/** Learns a connection's dialect from its metadata, which pools and other wrappers pass on. */
final class Dialects {
    static final Accessor CONNECTION = new Accessor("java.sql.Statement", "getConnection");
    static final Accessor METADATA = new Accessor("java.sql.Connection", "getMetaData");
    static final Accessor PRODUCT = new Accessor("java.sql.DatabaseMetaData", "getDatabaseProductName");

    static final class Known extends WeakReference<Object> {
        final Dialect dialect;

        Known(Object connection, Dialect dialect) {
            super(connection);
            this.dialect = dialect;
        }
    }

    /** Calls the driver only once the answer is needed, which for most SQL is never. */
    final class Question implements Supplier<Dialect> {
        private final Object connectionOrStatement;
        Dialect answer;

        Question(Object connectionOrStatement) {
            this.connectionOrStatement = connectionOrStatement;
        }

        @Override
        public Dialect get() {
            if (answer == null) {
                Object connection = CONNECTION.of(connectionOrStatement);
                answer = of(connection != null ? connection : connectionOrStatement);
            }
            return answer;
        }
    }

    /** A pool makes a new wrapper for each loan, so slots are overwritten rather than kept in a weak map. */
    private final Known[] recent = new Known[64];

    Dialect of(Object connection) {
        int slot = System.identityHashCode(connection) & (recent.length - 1);
        Known known = recent[slot];
        if (known != null && connection != null && known.get() == connection) {
            return known.dialect;
        }
        String product = (String)PRODUCT.of(METADATA.of(connection));
        Dialect dialect = Dialect.of(product);
        if (product != null) {
            recent[slot] = new Known(connection, dialect);
        }
        return dialect;
    }
}
