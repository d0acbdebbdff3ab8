package lib;

public abstract class Greeter {
    protected abstract String name();

    public String greet() {
        return "hello " + name();
    }
}
