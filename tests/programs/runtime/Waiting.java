import java.util.concurrent.CountDownLatch;

final class Waiting {
    private Waiting() {}

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }
}
