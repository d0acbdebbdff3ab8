/** Prints whether each named class is anonymous. */
public final class Kinds {
    public static void main(String[] names) throws ClassNotFoundException {
        for (String name : names) {
            System.out.println(Class.forName(name).isAnonymousClass());
        }
    }
}
