package javax.sample;

public class Product {
    public void run() {}
}
