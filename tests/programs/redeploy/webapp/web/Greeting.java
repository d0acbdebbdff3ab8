package web;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

public final class Greeting extends HttpServlet {
    private static final long serialVersionUID = 1;

    /** A class of the application that the runtime gets to see. */
    private static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            refuse();
        } catch (Refusal expected) {
            response.getWriter().print("hello");
        }
    }

    private static void refuse() {
        throw new Refusal();
    }
}
