package com.sample;

public class Test<K, V> {
    public static class NestClass {
        public void nested() {}
    }

    public void method() {}

    public void method(String... words) {}

    public native void inNativeCode();
}
