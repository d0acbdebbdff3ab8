package example;

import java.util.List;
import org.apache.commons.collections4.IterableUtils;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.out.println(IterableUtils.toString(List.of("one", "two", "three"), word -> word + "!"));
    }
}
