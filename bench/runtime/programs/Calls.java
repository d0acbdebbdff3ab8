import work.Work;

/** Makes so many traced calls. */
public final class Calls {
    private Calls() {}

    public static void main(String[] arguments) {
        int value = 0;
        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
            value = Work.traced(value);
        }
        System.out.println(value);
    }
}
