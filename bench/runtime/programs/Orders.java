import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Random;

/**
 * Places orders in an in-memory H2 database: an insert, an update, a join and a commit each. Prints a
 * checksum of the answers, and the median nanoseconds for an order once the JVM is warm.
 */
public final class Orders {
    private static final int CUSTOMERS = 1_000;
    private static final int ORDERS_IN_A_ROUND = 2_000;
    private static final int MEASURED_ROUNDS = 9;
    private static final long WARM_UP_NANOS = 15_000_000_000L;

    private Orders() {}

    public static void main(String[] arguments) throws SQLException {
        long[] times = new long[MEASURED_ROUNDS];
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS;) {
            round(times, 0);
        }
        long checksum = 0;
        for (int i = 0; i < times.length; i++) {
            checksum += round(times, i);
        }
        Arrays.sort(times);
        System.out.println(checksum + " " + times[times.length / 2] / ORDERS_IN_A_ROUND);
    }

    private static long round(long[] times, int index) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:");
             Statement setup = database.createStatement()) {
            setup.execute("create table customer(id int primary key, name varchar, balance bigint) as "
                          + "select x, concat('customer ', x), 0 from system_range(1, " + CUSTOMERS + ")");
            setup.execute(
                "create table purchase(id int primary key, customer int references customer, price int)");
            database.setAutoCommit(false);
            long start = System.nanoTime();
            long checksum = placeOrders(database);
            times[index] = System.nanoTime() - start;
            return checksum;
        }
    }

    private static long placeOrders(Connection database) throws SQLException {
        PreparedStatement insert = database.prepareStatement("insert into purchase values(?, ?, ?)");
        PreparedStatement charge =
            database.prepareStatement("update customer set balance = balance + ? where id = ?");
        PreparedStatement history = database.prepareStatement(
            "select c.balance, sum(p.price) from customer c join purchase p on p.customer = c.id "
            + "where c.id = ? group by c.balance");
        Random random = new Random(1);
        long checksum = 0;
        for (int order = 0; order < ORDERS_IN_A_ROUND; order++) {
            int customer = 1 + random.nextInt(CUSTOMERS);
            int price = random.nextInt(100);
            bind(insert, order, customer, price).executeUpdate();
            bind(charge, price, customer).executeUpdate();
            try (ResultSet rows = bind(history, customer).executeQuery()) {
                rows.next();
                checksum += rows.getLong(1) + rows.getLong(2);
            }
            database.commit();
        }
        return checksum;
    }

    private static PreparedStatement bind(PreparedStatement statement, int... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setInt(i + 1, values[i]);
        }
        return statement;
    }
}
