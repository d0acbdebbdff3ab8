#include "trace/sample_blocks.h"

#include "trace/block.h"

enum { STATE_PAUSE = STATE_COUNT };

static void visit_records(const Run *run, Span records, SampleVisitor *visit, void *context) {
    Cursor cursor = cursor_over(records);
    for (uint64_t clock; (clock = cursor_le64(&cursor));) {
        Sample sample = {.time = run_time(run, clock)};
        sample.thread_id = (int64_t)cursor_le64(&cursor);
        sample.frame = cursor_le32(&cursor);
        uint32_t state = cursor_le32(&cursor);
        sample.duration = cursor_le64(&cursor);
        sample.is_pause = state == STATE_PAUSE;
        sample.state = state < STATE_COUNT ? (ThreadState)state : STATE_RUNNING;
        if (!cursor.failed && state <= STATE_PAUSE) {
            visit(context, &sample);
        }
    }
}

uint64_t sample_blocks_visit(const Trace *trace, const Run *run, uint64_t from, uint64_t to,
                             SampleVisitor *visit, void *context) {
    Buffer bytes = {0};
    uint64_t damaged = 0;
    VEC_EACH(const Block, block, &run->sample_blocks) {
        if (run_time(run, block->start) > to || (block->closed && run_time(run, block->end) < from)) {
            continue;
        }
        trace_read_block(trace, run, block, &bytes);
        BlockHeader header;
        Span records;
        if (block_header_parse(buffer_span(&bytes), &header) &&
            block_records(buffer_span(&bytes), &header, &records)) {
            visit_records(run, records, visit, context);
        } else {
            damaged++;
        }
    }
    buffer_finish(&bytes);
    return damaged;
}
