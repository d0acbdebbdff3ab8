package com.sample;

public interface Service {
    void serve();
}
