import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.connector.Request;

/**
 * Inside a request, gets its tasks back in each way that the JDK offers, and prints what it can tell of
 * them.
 */
public final class Visible extends HttpServlet {
    private static final long serialVersionUID = 1;

    private interface Urgent {}

    /** Its static method has the name of one of the JDK's, but is the application's own code. */
    private abstract static class Inspector implements Executor {
        static void submit(Runnable task) {
            System.out.println("static: " +
                               (task.getClass().getClassLoader() == Visible.class.getClassLoader()));
        }
    }

    private static class OwnFuture extends CompletableFuture<Void> {
        public static CompletableFuture<Void> runAsync(Runnable task) {
            Inspector.submit(task);
            return null;
        }
    }

    private static final class Heir extends OwnFuture {}

    static void work() {}

    private static void handOff(Executor executor) {
        for (int i = 0; i < 2; i++) {
            executor.execute(() -> work());
        }
        executor.execute((Runnable & Serializable)() -> work());
        executor.execute((Runnable & Urgent)() -> work());
    }

    private static void describe(String way, List<Runnable> tasks) {
        System.out.println(way + ": " + new HashSet<>(tasks).size() + " different");
        tasks.stream()
            .map(task -> Arrays.toString(task.getClass().getInterfaces()))
            .sorted()
            .forEach(System.out::println);
        tasks.forEach(Runnable::run);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        List<Runnable> rejected = new ArrayList<>();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), (task, closed) -> rejected.add(task));
        Semaphore gate = new Semaphore(0);
        pool.execute(gate::acquireUninterruptibly);
        handOff(pool);
        describe("shutdownNow", pool.shutdownNow());
        gate.release();
        while (!pool.isTerminated()) {
            Thread.yield();
        }
        handOff(pool);
        describe("rejected", rejected);

        LinkedBlockingQueue<Runnable> delayed = new LinkedBlockingQueue<>();
        handOff(CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, delayed::add));
        while (delayed.size() < rejected.size()) {
            Thread.yield();
        }
        describe("delayed", new ArrayList<>(delayed));
        Inspector.submit(() -> work());
        Heir.runAsync(() -> work());
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] arguments) {
        Request request = new Request(null);
        request.setCoyoteRequest(new org.apache.coyote.Request());
        request.getCoyoteRequest().method().setString("GET");
        request.getCoyoteRequest().requestURI().setString("/tasks");
        new Visible().doGet(request, null);
    }
}
