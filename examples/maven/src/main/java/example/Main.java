package example;

import java.util.List;
import org.apache.commons.collections4.CollectionUtils;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.out.println(CollectionUtils.collect(List.of("step", "on", "no", "pets"), new Reverse()));
    }
}
