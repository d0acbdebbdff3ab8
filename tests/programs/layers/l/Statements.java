package l;

import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Statements that live long, change threads, are never closed, or were prepared out of sight. */
public final class Statements {
    private Statements() {}

    private static void onAnotherThread(List<PreparedStatement> statements) throws InterruptedException {
        Thread other = new Thread(() -> {
            try {
                for (PreparedStatement each : statements) {
                    each.execute();
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        other.start();
        other.join();
    }

    public static void main(String[] arguments) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
            List<PreparedStatement> open = new ArrayList<>();
            for (char name = 'a'; name <= 't'; name++) {
                open.add(connection.prepareStatement("select 1 as " + name));
            }
            onAnotherThread(open);
            for (PreparedStatement each : open) {
                try (PreparedStatement brief = connection.prepareStatement("select 1 as brief")) {
                    brief.execute();
                }
                each.execute();
            }
            Object unseen =
                Connection.class.getMethod("prepareStatement", String.class).invoke(connection, "select 1");
            ((PreparedStatement)unseen).execute();
            ((PreparedStatement)unseen).execute();
            WeakReference<Object> dropped = new WeakReference<>(connection.prepareStatement("select 1"));
            System.gc();
            System.out.println(dropped.get() == null ? "collected" : "kept alive");
        }
    }
}
