import com.sample.Services;
import com.sample.Test;
import com.sample.Twin;
import com.sample.sub.deeper.Leaf;

/** Calls once each method that the manual's notes speak of. */
public class MyMain {
    public static void main(String[] arguments) {
        new MyMain();
        new Twin().Twin();
        new Test<String, Object>().method();
        new Test<String, Object>().method("a", "b");
        new Test.NestClass().nested();
        new Leaf().leaf();
        new Services.Direct().serve();
        new Services.Direct().unrelated();
        new Services.Subclass().serve();
        new Services.ViaSubinterface().serve();
        new Services.Heir().inherited();
    }
}
