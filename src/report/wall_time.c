#include "report/wall_time.h"

#include "report/sampled.h"

/* YourKit's default list. Later JDKs have dropped or renamed these methods, so they stand for all I/O. */
static const char *const IO_METHODS[][3] = {
    {"java.io.RandomAccessFile", "readBytes", "([BII)I"},
    {"java.io.RandomAccessFile", "read", "()I"},
    {"java.io.RandomAccessFile", "write", "(I)V"},
    {"java.io.RandomAccessFile", "writeBytes", "([BII)V"},
    {"java.net.SocketInputStream", "socketRead0", "(Ljava/io/FileDescriptor;[BIII)I"},
    {"java.net.SocketOutputStream", "socketWrite0", "(Ljava/io/FileDescriptor;[BII)V"},
};

static bool stands_for_io(const WallTimeEntry *entry) {
    for (size_t i = 0; i < COUNT_OF(IO_METHODS); i++) {
        const char *const *method = IO_METHODS[i];
        if (span_is(entry->class_name, method[0]) &&
            wall_time_entry_matches(entry, method[0], method[1], method[2])) {
            return true;
        }
    }
    return false;
}

static bool apply_entry(View *view, const WallTimeEntry *entry) {
    WallTimeEntry for_frames = *entry;
    for_frames.descriptor = span_of("*");
    bool used = stands_for_io(entry);
    view->charges_io |= used;
    VEC_EACH(Method *const, each, &view->trace->methods) {
        const Method *method = *each;
        if (*method->method_name &&
            wall_time_entry_matches(method->is_frame ? &for_frames : entry, method->class_name,
                                    method->method_name, method->descriptor)) {
            used = view->wall_timed[method->index] = true;
        }
    }
    return used;
}

static void apply_to_points(View *view) {
    VEC_EACH(Method *const, method, &view->trace->methods) {
        if (method_has(*method, TRAIT_WALL_TIME) &&
            (view->charges_io || strcmp(method_layer(*method), "io") != 0)) {
            view->wall_timed[(*method)->index] = true;
        }
    }
}

void wall_time_apply(View *view, const WallTime *list) {
    view->wall_timed = ARENA_NEW(&view->arena, bool, view->trace->methods.count);
    VEC_EACH(const WallTimeEntry, entry, &list->entries) {
        if (!apply_entry(view, entry)) {
            view_warn(view, "%s:%u: '%.*s %.*s %.*s' names no method that was called or sampled", list->path,
                      entry->line, SPAN_ARG(entry->class_name), SPAN_ARG(entry->method),
                      SPAN_ARG(entry->descriptor));
        }
    }
    if (list->entries.count) {
        apply_to_points(view);
    }
    view->shows_charged = true;
}

static int by_layer(const void *left, const void *right) {
    return strcmp((*(const Method *const *)left)->id, (*(const Method *const *)right)->id);
}

/* The methods are sorted by their layers. */
static void append_layers(Buffer *names, const Method **methods, size_t count) {
    const char *first = methods[0]->id;
    const char *last = methods[count - 1]->id;
    buffer_printf(names, "the %s", first);
    for (size_t i = 1; i < count; i++) {
        if (by_layer(&methods[i - 1], &methods[i]) != 0) {
            buffer_printf(names, "%s%s", strcmp(methods[i]->id, last) == 0 ? " and " : ", ", methods[i]->id);
        }
    }
    buffer_text(names, strcmp(first, last) == 0 ? " layer" : " layers");
}

/* Loading classes is I/O too, and is not worth a column. */
static bool has_much_io(const View *view) {
    enum { FROM_PERCENT = 5 };
    Samples all = {0};
    VEC_EACH(const StackFrame, frame, &view->trace->stack_frames) {
        samples_add(&all, &frame->samples);
    }
    return view->has_samples && all.time[STATE_IO] > samples_time(&all) / 100 * FROM_PERCENT;
}

void wall_time_apply_default(View *view) {
    VEC(const Method *) points = {0};
    VEC_EACH(Method *const, method, &view->trace->methods) {
        if (method_has(*method, TRAIT_WALL_TIME)) {
            VEC_PUSH(&points, *method);
        }
    }
    if (points.count || view->has_samples) {
        view->wall_timed = ARENA_NEW(&view->arena, bool, view->trace->methods.count);
        view->charges_io = true;
        apply_to_points(view);
    }
    view->shows_charged = points.count || has_much_io(view);
    Buffer names = {0};
    if (points.count) {
        VEC_SORT(&points, by_layer);
        append_layers(&names, points.items, points.count);
        view_note(view, "CHARGED is wall time for %s; for the others, CPU time plus the waiting in those%s",
                  buffer_string(&names), view->has_samples ? " and in I/O" : "");
    } else if (view->shows_charged) {
        view_note(view, "CHARGED is CPU time plus the waiting in file and socket I/O");
    }
    buffer_finish(&names);
    VEC_FINISH(&points);
}
