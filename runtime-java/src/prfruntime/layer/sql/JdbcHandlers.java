package prfruntime.layer.sql;

import prfruntime.contract.Trait;
import prfruntime.layer.Handler;
import prfruntime.layer.LayerCall;
import prfruntime.layer.Layers;
import prfruntime.layer.Point;
import prfruntime.layer.TextBudget;

/** Follows a JDBC statement from where it gets its SQL to where it runs. */
final class JdbcHandlers {
    static final Statements STATEMENTS = new Statements();
    static final TextBudget SQL_TEXTS = new TextBudget(4000, "SQL statements");
    static final StatementCounter COUNTER = new StatementCounter(SQL_TEXTS);

    static {
        Handler.register("sql.prepare", new Prepare());
        Handler.register("sql.add-to-batch", new AddToBatch());
        Handler.register("sql.execute", new Execute());
        Handler.register("sql.close", new Close());
    }

    private JdbcHandlers() {}

    /** Notes that the result stands for the SQL in the argument. */
    static final class Prepare extends Handler {
        @Override
        protected boolean marksObjects() {
            return true;
        }

        @Override
        protected LayerCall newCall(Point point, LayerCall outer, Object connection, Object sql,
                                    Object second) {
            return new PrepareCall(point, outer, connection);
        }

        @Override
        protected String begin(Layers layers, LayerCall call, Object sql, Object second) {
            ((PrepareCall)call).masked = sql == null ? null : STATEMENTS.mask((String)sql, call.receiver);
            return null;
        }
    }

    static final class PrepareCall extends LayerCall {
        String masked;

        PrepareCall(Point point, LayerCall outer, Object connection) {
            super(point, outer, connection);
        }

        @Override
        protected void ended(Object statement, Throwable thrown) {
            if (masked != null) {
                STATEMENTS.prepared(statement, masked);
            }
        }
    }

    /** Adds the argument to the statement's batch. A call without an argument clears the batch. */
    static final class AddToBatch extends Handler {
        @Override
        protected String begin(Layers layers, LayerCall call, Object sql, Object second) {
            STATEMENTS.addToBatch(call.receiver, (String)sql);
            return null;
        }
    }

    /** Names a call by its SQL: the argument, the batch, or what the statement was prepared with. */
    static final class Execute extends Handler {
        @Override
        protected String begin(Layers layers, LayerCall call, Object sql, Object second) {
            return sql != null ? STATEMENTS.mask((String)sql, call.receiver)
                               : STATEMENTS.toExecute(call.receiver, call.point.has(Trait.BATCH));
        }

        @Override
        protected void entered(Layers layers, LayerCall call, String text) {
            try {
                COUNTER.count(layers.recorder.catalog, call, text);
            } catch (VirtualMachineError exhausted) {
                // The execution is then in the totals, but in no request's count.
            }
        }

        @Override
        protected TextBudget budget() {
            return SQL_TEXTS;
        }
    }

    /** Forgets the statement's SQL. */
    static final class Close extends Handler {
        @Override
        protected boolean marksObjects() {
            return true;
        }

        @Override
        protected LayerCall newCall(Point point, LayerCall outer, Object statement, Object first,
                                    Object second) {
            STATEMENTS.closed(statement);
            return null;
        }
    }
}
