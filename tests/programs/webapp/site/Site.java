package site;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** The first segment of the path says what to do. */
@WebServlet(urlPatterns = "/", asyncSupported = true)
public final class Site extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
        super.service(request, response);
    }

    private static void completeLate(AsyncContext context) {
        LockSupport.parkNanos(20_000_000);
        context.complete();
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
        String[] segments = request.getServletPath().split("/");
        switch (segments[1]) {
        case "forward":
            request.getRequestDispatcher("/status/201").forward(request, response);
            break;
        case "status":
            response.setStatus(Integer.parseInt(segments[2]));
            break;
        case "throw":
            throw new IllegalStateException("secret-message");
        case "session":
            request.getSession().invalidate();
            break;
        case "later":
            request.startAsync().dispatch("/status/202");
            break;
        case "aside":
            AsyncContext aside = request.startAsync();
            aside.start(() -> completeLate(aside));
            break;
        case "hand":
            try {
                response.getWriter().print(HandOffs.run(segments[2]));
            } catch (Exception e) {
                throw new ServletException(e);
            }
            break;
        default:
            response.getWriter().print("ok");
        }
    }
}
