#include "resolve/dispatch.h"

#include "base/java_name.h"

enum { LONGEST_BRIDGE_CHAIN = 16 };

static Declaration declared_in(const Receiver *receiver, ClassNode *class, const MethodInfo *like) {
    const MethodInfo *method =
        hierarchy_find_method(receiver->hierarchy, class, like->name, like->descriptor);
    return (Declaration){class, method && method_is_virtual(method) ? method : NULL};
}

static bool is_package_private(const MethodInfo *method) {
    return !(method->access & (ACC_PUBLIC | ACC_PROTECTED));
}

static Declaration nearest_in_superclasses(const Receiver *receiver, ClassNode *class,
                                           const MethodInfo *like) {
    Declaration found = {0};
    for (; class && !found.method; class = hierarchy_superclass(class)) {
        found = declared_in(receiver, class, like);
    }
    return found;
}

/* Another package can override it only once an override in its own package has opened it up. */
static Declaration override_package_private(const Receiver *receiver, ClassNode *class, Declaration called,
                                            bool *is_open) {
    if (!class || span_equal(class->name, called.class->name)) {
        return called;
    }
    Declaration above = override_package_private(receiver, hierarchy_superclass(class), called, is_open);
    Declaration here = declared_in(receiver, class, called.method);
    if (!here.method ||
        !(*is_open || span_equal(java_name_package(class->name), java_name_package(called.class->name)))) {
        return above;
    }
    *is_open |= !is_package_private(here.method);
    return here;
}

static Declaration most_specific_in_interfaces(const Receiver *receiver, const MethodInfo *like) {
    Declaration best = {0};
    VEC_EACH(ClassNode *, ancestor, &receiver->ancestors) {
        Declaration found =
            (*ancestor)->info->access & ACC_INTERFACE ? declared_in(receiver, *ancestor, like) : best;
        if (!found.method || found.method == best.method) {
            continue;
        }
        if (!best.method || hierarchy_is_subtype(receiver->hierarchy, found.class, best.class) ||
            (best.method->kind == METHOD_ABSTRACT &&
             !hierarchy_is_subtype(receiver->hierarchy, best.class, found.class))) {
            best = found;
        }
    }
    return best;
}

static Declaration select_from(const Receiver *receiver, ClassNode *class, Declaration called) {
    if (is_package_private(called.method)) {
        bool is_open = false;
        return override_package_private(receiver, class, called, &is_open);
    }
    Declaration found = nearest_in_superclasses(receiver, class, called.method);
    return found.method ? found : most_specific_in_interfaces(receiver, called.method);
}

static Declaration follow(const Receiver *receiver, Declaration bridge) {
    const Forward *forward = bridge.method->forward;
    ClassNode *owner = bridge.class;
    VEC_EACH(ClassNode *, ancestor, &receiver->ancestors) {
        owner = span_equal((*ancestor)->name, forward->target.owner) ? *ancestor : owner;
    }
    MethodInfo like = {
        .name = forward->target.name, .descriptor = forward->target.descriptor, .access = ACC_PUBLIC};
    Declaration resolved = select_from(receiver, owner, (Declaration){owner, &like});
    return resolved.method && forward->is_virtual ? select_from(receiver, receiver->class, resolved)
                                                  : resolved;
}

Declaration dispatch(const Receiver *receiver, Declaration called) {
    Declaration found = select_from(receiver, receiver->class, called);
    for (int i = 0; i < LONGEST_BRIDGE_CHAIN && found.method && found.method->kind == METHOD_BRIDGE &&
                    found.method->forward;
         i++) {
        found = follow(receiver, found);
    }
    return found;
}
