package views.store;

import views.Watch;

public final class Store {
    private Store() {}

    public static void fetch(long milliseconds) {
        Watch inside = new Watch();
        Watch.sleep(milliseconds);
        inside.stop("fetch-inside");
    }

    public static void nap() {
        Watch inside = new Watch();
        Watch.sleep(4);
        inside.stop("nap-inside");
    }
}
