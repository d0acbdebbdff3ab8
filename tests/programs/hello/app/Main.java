package app;

import lib.Greeter;

public final class Main extends Greeter {
    @Override
    protected String name() {
        return "world";
    }

    public static void main(String[] arguments) {
        System.out.println(new Main().greet());
    }
}
