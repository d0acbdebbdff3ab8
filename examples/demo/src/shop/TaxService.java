package shop;

import java.util.concurrent.locks.LockSupport;

/** Stands for a remote service that takes a millisecond to answer. */
final class TaxService {
    int rateFor(String country) {
        LockSupport.parkNanos(1_000_000);
        return country.equals("US") ? 7 : 19;
    }
}
