package JP.co.Hitachi;

public class Product {
    public void run() {}
}
