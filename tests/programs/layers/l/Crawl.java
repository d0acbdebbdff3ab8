package l;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.catalina.connector.Request;

/** Serves a million different paths with Tomcat's request class, but without the network, for speed. */
public final class Crawl extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}

    @SuppressWarnings("deprecation")
    public static void main(String[] arguments) throws IOException, ServletException {
        Request request = new Request(null);
        request.setCoyoteRequest(new org.apache.coyote.Request());
        request.getCoyoteRequest().method().setString("GET");
        Crawl servlet = new Crawl();
        for (int i = 0; i < 1_000_000; i++) {
            StringBuilder path = new StringBuilder("/");
            Integer.toString(i).chars().forEach(digit -> path.append((char)(digit - '0' + 'a')));
            request.getCoyoteRequest().requestURI().setString(path.toString());
            servlet.doGet(request, null);
        }
    }
}
