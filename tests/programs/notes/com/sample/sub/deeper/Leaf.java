package com.sample.sub.deeper;

public class Leaf {
    public void leaf() {}
}
