import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Tellers book payments in a database at the same time, each on accounts of its own. Prints the sum of the
 * balances and the milliseconds that the tellers took. Usage: Bank URL TELLERS PAYMENTS_EACH
 */
public final class Bank {
    private static final int ACCOUNTS_EACH = 10;

    private Bank() {}

    public static void main(String[] arguments) throws Exception {
        String url = arguments[0];
        int tellers = Integer.parseInt(arguments[1]);
        int payments = Integer.parseInt(arguments[2]);
        try (Connection database = DriverManager.getConnection(url);
             Statement sql = database.createStatement()) {
            sql.execute("create table account(id int primary key, balance bigint)");
            sql.execute("create table payment(account int, amount int)");
            List<Callable<Void>> work = new ArrayList<>();
            for (int id = 0; id < tellers * ACCOUNTS_EACH; id += ACCOUNTS_EACH) {
                int first = id;
                for (int account = first; account < first + ACCOUNTS_EACH; account++) {
                    sql.execute("insert into account values (" + account + ", 0)");
                }
                work.add(() -> book(url, first, payments));
            }
            ExecutorService pool = Executors.newFixedThreadPool(tellers);
            long start = System.nanoTime();
            List<Future<Void>> results = pool.invokeAll(work);
            long millis = (System.nanoTime() - start) / 1_000_000;
            pool.shutdown();
            for (Future<Void> result : results) {
                result.get();
            }
            try (ResultSet sum = sql.executeQuery("select sum(balance) from account")) {
                sum.next();
                System.out.println(sum.getLong(1) + " " + millis);
            }
        }
    }

    private static Void book(String url, int firstAccount, int payments) throws SQLException {
        try (Connection database = DriverManager.getConnection(url);
             PreparedStatement insert = database.prepareStatement("insert into payment values (?, 1)");
             PreparedStatement update =
                 database.prepareStatement("update account set balance = balance + 1 where id = ?")) {
            database.setAutoCommit(false);
            for (int i = 0; i < payments; i++) {
                insert.setInt(1, firstAccount + i % ACCOUNTS_EACH);
                insert.executeUpdate();
                update.setInt(1, firstAccount + i % ACCOUNTS_EACH);
                update.executeUpdate();
                database.commit();
            }
        }
        return null;
    }
}
