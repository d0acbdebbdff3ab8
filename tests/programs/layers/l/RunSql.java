package l;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Gives each argument to H2, whatever its dialect. A number stands for so many different statements. */
public final class RunSql {
    private RunSql() {}

    public static void main(String[] statements) throws SQLException {
        Statement statement = DriverManager.getConnection("jdbc:h2:mem:").createStatement();
        statement.close(); // So each fails at once, having been recorded.
        for (String sql : statements) {
            int count = sql.matches("\\d+") ? Integer.parseInt(sql) : 0;
            for (int i = 0; i < Math.max(count, 1); i++) {
                try {
                    statement.execute(count == 0 ? sql : "select * from table_" + i);
                } catch (SQLException closed) {
                    continue;
                }
            }
        }
    }
}
