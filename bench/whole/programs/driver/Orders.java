package driver;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** Places orders in a new in-memory H2 database: an insert, an update, a join and a commit each. */
public final class Orders implements Workload {
    private static final int CUSTOMERS = 1_000;
    private static final int ORDERS_IN_A_ROUND = 2_000;

    private Orders() {}

    public static void main(String[] arguments) throws Exception {
        Rounds.run(new Orders(), arguments[0]);
    }

    @Override
    public long round() throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:");
             Statement setup = database.createStatement()) {
            setup.execute("create table customer(id int primary key, name varchar, balance bigint) as "
                          + "select x, concat('customer ', x), 0 from system_range(1, " + CUSTOMERS + ")");
            setup.execute(
                "create table purchase(id int primary key, customer int references customer, price int)");
            database.setAutoCommit(false);
            return placeOrders(database);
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
