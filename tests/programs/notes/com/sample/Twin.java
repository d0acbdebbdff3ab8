package com.sample;

public class Twin {
    public void Twin() {}
}
