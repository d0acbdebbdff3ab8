package shop;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;

@QuarkusMain
public class Till implements QuarkusApplication {
    @Override
    public int run(String... arguments) {
        System.out.println("open");
        return 0;
    }
}
