package store;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The database behind its connection pool, and the threads for work on the side. */
public final class Backend implements ServletContextListener {
    static final HikariDataSource DATABASE = new HikariDataSource();
    static final ExecutorService WORKERS = Executors.newFixedThreadPool(2);

    @Override
    public void contextInitialized(ServletContextEvent event) {
        DATABASE.setDriverClassName("org.h2.Driver");
        DATABASE.setJdbcUrl("jdbc:h2:" + System.getProperty("database", "mem:store") +
                            ";OPTIMIZE_REUSE_RESULTS=0");
        DATABASE.setPassword("correct-horse");
        try (Connection connection = DATABASE.getConnection(); Statement sql = connection.createStatement()) {
            sql.execute("create table customer(id int primary key, name varchar(40))");
            sql.execute(
                "create table purchase(id int primary key, customer int references customer, cents int)");
            sql.execute("insert into customer select x, 'Customer ' || x from system_range(1, 50)");
            sql.execute("insert into purchase select x, mod(x, 50) + 1, x * 7 from system_range(1, 1000)");
            // One customer has far more purchases than the others.
            sql.execute("insert into purchase select x, 13, mod(x * 37, 9000) from system_range(1001, 3000)");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        WORKERS.shutdown();
        DATABASE.close();
    }
}
