package l;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

public final class Jdbc {
    private static Connection absent;

    private Jdbc() {}

    private static void use(Connection connection) throws SQLException {
        connection.createStatement().execute("create table t(a varchar, b varchar)");
        connection.setAutoCommit(false);
        try (Statement plain = connection.createStatement();
             PreparedStatement insert =
                 connection.prepareStatement("insert into t values (?, 'secret-literal')");
             CallableStatement call = connection.prepareCall("call abs(?)")) {
            for (int i = 0; i < 7; i++) {
                insert.setString(1, "secret-bound");
                insert.executeUpdate();
            }
            insert.addBatch();
            insert.executeBatch();
            connection.commit();
            for (int i = 0; i < 3; i++) {
                plain.addBatch("update t set b = 'secret-" + i + "'");
            }
            plain.addBatch("delete from t where a = 'x'");
            plain.addBatch("delete from t");
            System.out.println(plain.executeBatch().length);
            connection.rollback();
            call.setInt(1, -1);
            call.executeQuery();
            plain.executeQuery("select nothing from t where a = 'secret-failing'");
        } catch (SQLException e) {
            System.out.println(e.getErrorCode());
        }
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection first = DriverManager.getConnection("jdbc:h2:mem:t;PASSWORD=secret-url;USER=u");
             HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(first.getMetaData().getURL());
            pool.setUsername("u");
            pool.setPassword("secret-url");
            pool.setMaximumPoolSize(1);
            try (Connection pooled = pool.getConnection()) {
                use(pooled);
            }
            try {
                absent.prepareStatement("select 1").close();
            } catch (NullPointerException e) {
                e.printStackTrace(System.out);
            }
        }
    }
}
