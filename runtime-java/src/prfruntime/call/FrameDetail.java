package prfruntime.call;

import prfruntime.file.Failure;

/**
 * The part of a frame that only some calls need. It is kept apart so that 100,000 waiting threads stay
 * small.
 */
final class FrameDetail {
    long cpuStart;
    long cpuMark;
    /** The exception that a callee threw, and its identity hash. */
    Failure failure;
    int thrown;
    Request request;
    /** The constructor that delegated to one that is set aside, and so is set aside too, or null. */
    Frame outer;
    // These three locate the record that set a constructor aside.
    int block;
    long sequence;
    int record;
}
