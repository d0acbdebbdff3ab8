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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Shows how many of a customer's purchases look like duplicates. A worker thread finds that out. */
public final class Customers extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final String DUPLICATES =
        "select count(*) from purchase a join purchase b on a.customer = b.customer where a.customer = ? and abs(a.cents - b.cents) < 5";

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
        int customer = Integer.parseInt(request.getPathInfo().substring(1));
        Future<Integer> duplicates = Backend.WORKERS.submit(() -> countDuplicates(customer));
        try {
            response.getWriter().println(duplicates.get());
        } catch (InterruptedException | ExecutionException e) {
            throw new ServletException(e);
        }
    }

    private static int countDuplicates(int customer) throws SQLException {
        try (Connection connection = Backend.DATABASE.getConnection();
             PreparedStatement query = connection.prepareStatement(DUPLICATES)) {
            query.setInt(1, customer);
            ResultSet row = query.executeQuery();
            return row.next() ? row.getInt(1) : 0;
        }
    }
}
