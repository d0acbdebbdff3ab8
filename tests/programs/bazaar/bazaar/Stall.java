package bazaar;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import library.Queries;
import library.Samples;

/** The path says what to do, and the parameter n how much of it. */
@WebServlet("/")
public final class Stall extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final ExecutorService POOL = Executors.newFixedThreadPool(4);
    private static final Semaphore MAY_GO_ON = new Semaphore(0);
    private static CompletableFuture<Void> late;

    @Override
    public void init() {
        try {
            Class.forName("org.h2.Driver");
        } catch (ClassNotFoundException absent) {
            throw new IllegalStateException(absent);
        }
        Queries.run("create table goods(id int)", 1, 0, 0);
    }

    private static void list(int times) {
        for (int i = 0; i < times; i++) {
            Queries.run("select id as listed from goods", 1, 0, 0);
        }
    }

    private static void left(int times) {
        Queries.run("select id as shared from goods", times, 0, 0);
    }

    private static void right(int times) {
        Queries.run("select id as shared from goods", times, 0, 0);
    }

    private static void part() {
        Queries.run("select id as part from goods", 1, 0, 0);
    }

    private static void parts(int count) {
        CompletableFuture<?>[] tasks = new CompletableFuture<?>[ count ];
        for (int i = 0; i < count; i++) {
            tasks[i] = CompletableFuture.runAsync(() -> part(), POOL);
        }
        CompletableFuture.allOf(tasks).join();
    }

    /** Also lasts for some samples, since the sampler backs off on a busy machine. */
    private static void nap(int millis) {
        try {
            long goal = Samples.taken() + 24;
            Thread.sleep(millis);
            for (int polls = 0; polls < 1000 && Samples.taken() < goal; polls++) {
                Thread.sleep(50);
            }
        } catch (InterruptedException | IOException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    private static void tick() {}

    private static void flood(int calls) {
        for (int i = 0; i < calls; i++) {
            tick();
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        int n = Integer.parseInt(request.getParameter("n"));
        switch (request.getRequestURI()) {
        case "/list":
            list(n);
            break;
        case "/lines":
            Queries.run("select id as twice from goods", n, n, 0);
            break;
        case "/callers":
            left(n);
            right(n);
            break;
        case "/batches":
            Queries.run("delete from goods", 0, 0, n);
            break;
        case "/parts":
            parts(n);
            break;
        case "/nap":
            CompletableFuture.runAsync(() -> nap(n), POOL).join();
            break;
        case "/leave":
            late = CompletableFuture.runAsync(() -> {
                MAY_GO_ON.acquireUninterruptibly();
                Queries.run("select id as late from goods", n, 0, 0);
            }, POOL);
            nap(n);
            break;
        case "/release":
            MAY_GO_ON.release();
            late.join();
            break;
        default:
            // The pool's threads must fill their blocks too, or those would stay as they are.
            CompletableFuture<?>[] tasks = new CompletableFuture<?>[ 8 ];
            for (int i = 0; i < tasks.length; i++) {
                tasks[i] = CompletableFuture.runAsync(() -> flood(n), POOL);
            }
            flood(n);
            CompletableFuture.allOf(tasks).join();
        }
    }
}
