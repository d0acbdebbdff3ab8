package driver;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** A workload in which many threads share out a round's requests. */
abstract class Crowd implements Workload {
    private final int clients, requests;
    private final ExecutorService pool;

    Crowd(int clients, int requests) {
        this.clients = clients;
        this.requests = requests;
        pool = Executors.newFixedThreadPool(clients);
    }

    /** Returns a checksum of the answer to the request of that number. */
    abstract long answer(int number) throws Exception;

    final void run(String rounds) throws Exception {
        try {
            Rounds.run(this, rounds);
        } finally {
            pool.shutdown();
        }
    }

    @Override
    public final long round() throws InterruptedException, ExecutionException {
        return roundWith(clients);
    }

    @Override
    public final long gentleRound() throws InterruptedException, ExecutionException {
        return roundWith(1);
    }

    private long roundWith(int threads) throws InterruptedException, ExecutionException {
        AtomicInteger next = new AtomicInteger();
        Callable<Long> client = () -> answerAll(next);
        long checksum = 0;
        for (Future<Long> result : pool.invokeAll(Collections.nCopies(threads, client))) {
            checksum += result.get();
        }
        return checksum;
    }

    private long answerAll(AtomicInteger next) throws Exception {
        long checksum = 0;
        for (int number; (number = next.getAndIncrement()) < requests;) {
            checksum += answer(number);
        }
        return checksum;
    }
}
