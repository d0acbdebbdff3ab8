package store;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Lists twenty orders, and asks the database for each one's customer. */
public final class Orders extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
        try (Connection connection = Backend.DATABASE.getConnection();
             Statement sql = connection.createStatement();
             ResultSet orders = sql.executeQuery("select id, customer from purchase order by id limit 20")) {
            while (orders.next()) {
                response.getWriter().println(orders.getInt(1) + " " + nameOf(connection, orders.getInt(2)));
            }
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }

    private static String nameOf(Connection connection, int customer) throws SQLException {
        try (PreparedStatement query =
                 connection.prepareStatement("select name from customer where id = ?")) {
            query.setInt(1, customer);
            ResultSet row = query.executeQuery();
            return row.next() ? row.getString(1) : "nobody";
        }
    }
}
