#include "report/longest.h"

static int compare_calls(const void *left, const void *right) {
    const LongCall *a = left;
    const LongCall *b = right;
    if (a->duration != b->duration) {
        return a->duration < b->duration ? 1 : -1;
    }
    if (a->start != b->start) {
        return a->start < b->start ? -1 : 1;
    }
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth)
                                : (a->offer > b->offer) - (a->offer < b->offer);
}

static void keep_first(Longest *longest, size_t count) {
    while (longest->calls.count > count) {
        free((char *)longest->calls.items[--longest->calls.count].thread.name);
    }
}

void longest_sort(Longest *longest) {
    VEC_SORT(&longest->calls, compare_calls);
    keep_first(longest, longest->limit);
}

void longest_add(Longest *longest, const Thread *thread, const Call *call) {
    LongCall kept = {
        *thread,         call->method, call->depth,         call->outcome,
        call->failure,   call->start,  call_duration(call), call_is_request(call) ? call->request->number : 0,
        longest->offered};
    if (longest->after && compare_calls(&kept, longest->after) <= 0) {
        return;
    }
    kept.thread.name = memory_copy_string(thread->name);
    VEC_PUSH(&longest->calls, kept);
    if (longest->calls.count / 2 > longest->limit) {
        longest_sort(longest);
        longest->least = longest->calls.items[longest->limit - 1].duration;
    }
}

void longest_finish(Longest *longest) {
    keep_first(longest, 0);
    VEC_FINISH(&longest->calls);
}
