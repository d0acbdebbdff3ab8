package site;

import jakarta.servlet.Filter;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.http.HttpSessionEvent;
import jakarta.servlet.http.HttpSessionListener;
import java.util.concurrent.atomic.AtomicLong;

@WebListener
public final class Hooks implements ServletContextListener, ServletRequestListener, HttpSessionListener {
    private final AtomicLong seen = new AtomicLong();

    @Override
    public void contextInitialized(ServletContextEvent event) {
        long step = 1;
        Filter counter = (request, response, chain) -> {
            seen.addAndGet(step);
            chain.doFilter(request, response);
        };
        jakarta.servlet.FilterRegistration.Dynamic filter =
            event.getServletContext().addFilter("counter", counter);
        filter.setAsyncSupported(true);
        filter.addMappingForUrlPatterns(null, false, "/*");
    }

    @Override
    public void requestInitialized(ServletRequestEvent event) {
        seen.incrementAndGet();
    }

    @Override
    public void sessionCreated(HttpSessionEvent event) {
        seen.incrementAndGet();
    }
}
