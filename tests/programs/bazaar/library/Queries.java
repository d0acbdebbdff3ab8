package library;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Stands between an application and JDBC, so that its lines are the sites of all statements. */
public final class Queries {
    private static final Connection DATABASE = connect();

    private Queries() {}

    private static Connection connect() {
        try {
            return DriverManager.getConnection("jdbc:h2:mem:bazaar");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static void run(String sql, int times, int timesElsewhere, int batches) {
        try (PreparedStatement statement = DATABASE.prepareStatement(sql)) {
            for (int i = 0; i < times; i++) {
                statement.execute();
            }
            for (int i = 0; i < timesElsewhere; i++) {
                statement.executeQuery();
            }
            for (int i = 0; i < batches; i++) {
                statement.addBatch();
                statement.executeBatch();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
