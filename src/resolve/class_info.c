#include "resolve/class_info.h"

#include "base/java_name.h"
#include "classfile/code.h"
#include "resolve/lambdas.h"
#include "resolve/probe.h"
#include "resolve/templates.h"

/* Up to here, looking at each method is faster than sorting them. */
enum { MOST_UNSORTED_METHODS = 64 };

/* javac and ecj: access$000, $values, $SWITCH_TABLE$. Kotlin: access$get, run$default. Scala: run$. Groovy:
 * super$2$run, this$2$run. Other synthetic methods, such as run$suspendImpl, hold the user's code. */
static bool is_accessor_name(Span name) {
    return span_is(name, "<init>") || span_starts_with(name, "access$") || span_starts_with(name, "$") ||
           span_starts_with(name, "super$") || span_starts_with(name, "this$") ||
           span_ends_with(name, "$default") || span_ends_with(name, "$");
}

static MethodKind kind_of(const MethodInfo *method, Span code) {
    if (method->access & ACC_NATIVE) {
        return METHOD_NATIVE;
    }
    if (method->access & ACC_ABSTRACT) {
        return METHOD_ABSTRACT;
    }
    if (method->access & ACC_BRIDGE) {
        return METHOD_BRIDGE;
    }
    if (method->access & ACC_SYNTHETIC && is_accessor_name(method->name)) {
        return METHOD_ACCESSOR;
    }
    bool is_empty = code.size == 1 && code.data[0] == OP_RETURN;
    return is_empty && span_is(method->name, "finalize") && span_is(method->descriptor, "()V")
               ? METHOD_EMPTY_FINALIZER
               : METHOD_TRACEABLE;
}

/* A bridge may box or check arguments on the way, and Kotlin's go to a method of another name. */
static const Forward *find_forward(ClassFile *file, const Member *bridge, Arena *arena) {
    Code code;
    Error ignored;
    if (!code_decode(&code, file, bridge, file->pool.arena, &ignored)) {
        return NULL;
    }
    const Instruction *call = NULL;
    CODE_EACH(instruction, &code) {
        if (!opcode_is_call(instruction->opcode) || instruction->opcode == OP_INVOKESTATIC) {
            continue;
        }
        MemberRef callee = pool_member(&file->pool, instruction->operand);
        if (span_equal(callee.name, pool_utf8(&file->pool, bridge->name)) ||
            (!call && span_equal(callee.owner, class_file_name(file)))) {
            call = instruction;
        }
    }
    return call ? forward_create(pool_member(&file->pool, call->operand), call->opcode != OP_INVOKESPECIAL,
                                 arena)
                : NULL;
}

static void find_runtime_classes(ClassInfo *class, const Pool *pool, Arena *arena) {
    for (size_t i = 1; i < pool->constants.count; i++) {
        Span name = pool_tag(pool, i) == CONSTANT_CLASS ? pool_text(pool, i, CONSTANT_CLASS) : (Span){0};
        if (!name.size || !probe_is_runtime_class(name)) {
            continue;
        }
        if (probe_is_gate_holder(name)) {
            ARENA_PUSH(arena, &class->gate_holders, arena_copy(arena, name));
        } else if (!class->runtime_class.size) {
            class->runtime_class = arena_copy(arena, name);
        }
    }
}

static void read_marker(ClassInfo *class, const ClassFile *file, Arena *arena) {
    const Attribute *marker = attributes_find(&file->attributes, &file->pool, MARKER_ATTRIBUTE);
    class->marker = marker ? marker_read(marker->body, file->methods.count, arena) : NULL;
    class->has_unknown_marker = marker && !class->marker;
    find_runtime_classes(class, &file->pool, arena);
}

static bool is_wanted(const ClassInfo *class, const Pool *pool, size_t constant, const ClassNeeds *needs) {
    ConstantTag tag = pool_tag(pool, constant);
    return (tag == CONSTANT_METHODREF || tag == CONSTANT_INTERFACE_METHODREF) &&
           needs->callee(needs->context, pool_member(pool, constant)) &&
           !(class->runtime_class.size && probe_is_runtime_class(pool_member(pool, constant).owner));
}

static void read_callees(ClassInfo *class, const Pool *pool, const ClassNeeds *needs, CalleeTable *table,
                         Arena *arena) {
    Callee *callees = arena_alloc(pool->arena, pool->constants.count, sizeof *callees);
    size_t count = 0;
    for (size_t i = 1; i < pool->constants.count; i++) {
        if (is_wanted(class, pool, i, needs)) {
            callees[count++] = callee_table_add(table, pool, (uint16_t)i);
        }
    }
    class->callees.count = count;
    class->callees.items =
        memcpy(arena_alloc(arena, count, sizeof *callees), callees, count * sizeof *callees);
}

static bool is_monitor_instruction(void *context, const Instruction *instruction) {
    (void)context;
    return instruction->opcode == OP_MONITORENTER || instruction->opcode == OP_MONITOREXIT;
}

static bool has_monitors(Span code, Arena *scratch) {
    return (span_find(code, OP_MONITORENTER) < code.size || span_find(code, OP_MONITOREXIT) < code.size) &&
           code_contains(code, is_monitor_instruction, NULL, scratch);
}

static void read_methods(ClassInfo *class, ClassFile *file, const ClassNeeds *needs, Arena *arena) {
    ClassTemplates templates = templates_of_class(file);
    class->is_template = templates.kind && !templates.methods;
    class->methods.count = file->methods.count;
    class->methods.items = arena_alloc(arena, class->methods.count, sizeof(MethodInfo));
    for (size_t i = 0; i < class->methods.count; i++) {
        const Member *member = &file->methods.items[i];
        const Attribute *attribute = code_attribute(file, member);
        Span code = attribute ? code_bytes(attribute) : (Span){0};
        MethodInfo *method = &class->methods.items[i];
        *method = (MethodInfo){
            .name = arena_copy(arena, pool_utf8(&file->pool, member->name)),
            .descriptor = arena_copy(arena, pool_utf8(&file->pool, member->descriptor)),
            .access = member->access,
        };
        method->template_kind = attribute ? template_kind_of_method(templates, file, member) : NULL;
        method->kind = (uint8_t)(method->template_kind ? METHOD_TEMPLATE : kind_of(method, code));
        method->has_monitors =
            needs->monitors && !method->template_kind && has_monitors(code, file->pool.arena);
        if (needs->forwards && method->kind == METHOD_BRIDGE) {
            method->forward = find_forward(file, member, arena);
        }
    }
}

const ClassInfo *class_info_create(ClassFile *file, const ClassNeeds *needs, CalleeTable *callees,
                                   Arena *arena) {
    ClassInfo *class = ARENA_NEW(arena, ClassInfo, 1);
    class->name = arena_copy(arena, class_file_name(file));
    class->access = file->access;
    class->version = file->major_version;
    class->supertype_names.count = 1 + file->interfaces.size / 2;
    class->supertype_names.items = arena_alloc(arena, class->supertype_names.count, sizeof(Span));
    Cursor interfaces = cursor_over(file->interfaces);
    for (size_t i = 0; i < class->supertype_names.count; i++) {
        uint16_t constant = i == 0 ? file->super_class : cursor_be16(&interfaces);
        class->supertype_names.items[i] = arena_copy(arena, pool_text(&file->pool, constant, CONSTANT_CLASS));
    }
    class->is_woven =
        attributes_find(&file->attributes, &file->pool, "org.aspectj.weaver.WeaverState") != NULL;
    read_methods(class, file, needs, arena);
    read_marker(class, file, arena);
    if (!class->is_template && needs->callee) {
        read_callees(class, &file->pool, needs, callees, arena);
    }
    if (!class->is_template) {
        lambdas_read(class, file, arena);
    }
    return class;
}

static int by_signature(const void *left, const void *right) {
    const MethodInfo *a = *(const MethodInfo *const *)left;
    const MethodInfo *b = *(const MethodInfo *const *)right;
    int order = span_compare(a->name, b->name);
    return order ? order : span_compare(a->descriptor, b->descriptor);
}

const MethodInfo *class_info_find_method(const ClassInfo *class, MethodIndex *index, Span name,
                                         Span descriptor, Arena *arena) {
    size_t count = class->methods.count;
    if (count <= MOST_UNSORTED_METHODS) {
        VEC_EACH(const MethodInfo, method, &class->methods) {
            if (span_equal(method->name, name) && span_equal(method->descriptor, descriptor)) {
                return method;
            }
        }
        return NULL;
    }
    if (!index->sorted) {
        index->sorted = arena_alloc(arena, count, sizeof *index->sorted);
        for (size_t i = 0; i < count; i++) {
            index->sorted[i] = &class->methods.items[i];
        }
        qsort(index->sorted, count, sizeof *index->sorted, by_signature);
    }
    const MethodInfo *wanted = &(MethodInfo){.name = name, .descriptor = descriptor};
    const MethodInfo **found = bsearch(&wanted, index->sorted, count, sizeof *index->sorted, by_signature);
    return found ? *found : NULL;
}

static const char *keep(Buffer *text, Arena *arena) {
    const char *kept = arena_string(arena, buffer_span(text));
    buffer_finish(text);
    return kept;
}

const char *class_info_name(Span internal_name, Arena *arena) {
    Buffer text = {0};
    java_name_append_class(&text, internal_name);
    return keep(&text, arena);
}

const char *class_info_method_name(Span owner, const MethodInfo *method, Arena *arena) {
    Buffer text = {0};
    java_name_append_method(&text, owner, method->name, method->descriptor);
    return keep(&text, arena);
}
