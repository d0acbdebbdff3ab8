package l;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.tools.Server;

/** A database over a socket. Its server's threads read and write outside any JDBC call. */
public final class RemoteJdbc {
    private RemoteJdbc() {}

    public static void main(String[] arguments) throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        Server server = Server.createTcpServer("-tcpPort", "0", "-ifNotExists", "-tcpDaemon").start();
        String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:remote";
        try (Connection connection = DriverManager.getConnection(url);
             Statement sql = connection.createStatement()) {
            sql.execute("create table t(a int)");
        }
    }
}
