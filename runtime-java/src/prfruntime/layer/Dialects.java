package prfruntime.layer;

import java.lang.ref.WeakReference;
import java.util.function.Supplier;

/** Learns a connection's dialect from its metadata, which pools and other wrappers pass on. */
final class Dialects {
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
                Object connection = Accessor.CONNECTION.of(connectionOrStatement);
                answer = of(connection != null ? connection : connectionOrStatement);
            }
            return answer;
        }
    }

    /** A pool makes a new wrapper for each loan, so slots are overwritten rather than kept in a weak map. */
    private final Known[] recent = new Known[64];

    Dialect of(Object connection) {
        int place = System.identityHashCode(connection) & (recent.length - 1);
        Known known = recent[place];
        if (known != null && connection != null && known.get() == connection) {
            return known.dialect;
        }
        String product = (String)Accessor.PRODUCT.of(Accessor.METADATA.of(connection));
        Dialect dialect = Dialect.of(product);
        if (product != null) {
            recent[place] = new Known(connection, dialect);
        }
        return dialect;
    }
}
