package s;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.atomic.AtomicBoolean;

/** Takes commands such as "nap 50" from its input, and answers each with "done". No rule traces it. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; System.out.println("done")) {
            String[] words = line.split(" ");
            perform(words[0], Integer.parseInt(words[1]));
        }
    }

    private static void perform(String command, int amount) throws InterruptedException, IOException {
        switch (command) {
        case "nap":
            Jobs.nap(amount);
            break;
        case "long":
            Jobs.ticks(amount);
            break;
        case "mixed":
            Jobs.mixed(amount);
            break;
        case "collect":
            Jobs.collect(amount);
            break;
        case "stalls":
            Jobs.stalls(amount);
            break;
        default:
            for (int i = 0; i < amount; i++) {
                Jobs.tick();
            }
        }
    }

    static void spin(int millis) {
        AtomicBoolean isOver = new AtomicBoolean();
        Phase.closeAfter(millis, () -> isOver.set(true));
        while (!isOver.get()) {
        }
    }

    static void sleep(int millis) {
        Phase.closeAfter(millis, Thread.currentThread()::interrupt);
        try {
            Thread.sleep(Integer.MAX_VALUE);
        } catch (InterruptedException expected) {
            // The phase is over.
        }
    }
}
