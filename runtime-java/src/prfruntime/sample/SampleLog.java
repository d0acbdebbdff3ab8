package prfruntime.sample;

import static prfruntime.file.Mapping.BYTES;

import prfruntime.file.Blocks;
import prfruntime.file.TraceFile;

/** Writes single samples to blocks, which are reused as those of events are; see docs/trace-format.md. */
final class SampleLog {
    private static final int RECORD_SIZE = 32;
    private static final int BLOCK_SIZE = 4096;

    private final Blocks blocks;
    private int block, position, end;

    SampleLog(Blocks blocks) {
        this.blocks = blocks;
    }

    void add(long time, long threadId, int frame, int state, long nanos) {
        synchronized (TraceFile.LOCK) {
            if (position == end) {
                if (block != 0) {
                    blocks.close(block, position, 0, time);
                }
                block = position = end = blocks.takeRingBlock(Blocks.SAMPLE_BLOCK, BLOCK_SIZE);
                if (block == 0) {
                    return;
                }
                BYTES.putLong(block + Blocks.START_TIME, time);
                position += Blocks.HEADER_SIZE;
                end += blocks.size(block);
            }
            if (position + RECORD_SIZE < end) {
                BYTES.putLong(position + RECORD_SIZE, 0);
            }
            BYTES.putLong(position + 8, threadId);
            BYTES.putLong(position + 16, (long)state << 32 | frame);
            BYTES.putLong(position + 24, nanos);
            BYTES.putLong(position, time);
            position += RECORD_SIZE;
        }
    }
}
