#include "resolve/lambdas.h"

#include "base/descriptor.h"

enum { FLAG_MARKERS = 2, FLAG_BRIDGES = 4, MOST_EXTRAS = 255 };

Forward *forward_create(MemberRef target, bool is_virtual, Arena *arena) {
    Forward *forward = ARENA_NEW(arena, Forward, 1);
    *forward = (Forward){member_ref_copy(target, arena), is_virtual};
    return forward;
}

static uint32_t take_integer(const Pool *pool, Cursor *arguments) {
    Cursor body = pool_body(pool, cursor_be16(arguments), CONSTANT_INTEGER);
    return cursor_be32(&body);
}

static uint32_t take_count(const Pool *pool, Cursor *arguments) {
    uint32_t count = take_integer(pool, arguments);
    return count <= MOST_EXTRAS ? count : 0;
}

static Span take_text(const Pool *pool, Cursor *arguments, ConstantTag tag, Arena *arena) {
    return arena_copy(arena, pool_text(pool, cursor_be16(arguments), tag));
}

/* Kotlin's bodies are not flagged as synthetic. */
static void mark_body(ClassInfo *host, MethodIndex *index, MemberRef target, Arena *scratch) {
    const MethodInfo *found =
        span_equal(target.owner, host->name)
            ? class_info_find_method(host, index, target.name, target.descriptor, scratch)
            : NULL;
    MethodInfo *body = found ? &host->methods.items[found - host->methods.items] : NULL;
    if (body && (body->access & ACC_SYNTHETIC || span_contains(body->name, "lambda$") ||
                 span_contains(body->name, "$lambda"))) {
        body->is_lambda_body = true;
        body->kind =
            body->kind == METHOD_ACCESSOR || body->kind == METHOD_BRIDGE ? METHOD_TRACEABLE : body->kind;
    }
}

static void add_lambda(ClassInfo *host, const Pool *pool, MemberRef site, Cursor arguments, Arena *arena) {
    MethodDescriptor factory;
    descriptor_parse(&factory, site.descriptor);
    Span interface = factory.result;
    if (!span_starts_with(interface, "L")) {
        return;
    }
    ClassInfo lambda = {.name = host->name};
    ARENA_PUSH(arena, &lambda.supertype_names, (Span){0});
    ARENA_PUSH(arena, &lambda.supertype_names,
               arena_copy(arena, span_slice(interface, 1, interface.size - 1)));
    MethodInfo method = {.name = arena_copy(arena, site.name), .access = ACC_PUBLIC};
    method.descriptor = take_text(pool, &arguments, CONSTANT_METHOD_TYPE, arena);
    method.forward = forward_create(pool_handle_target(pool, cursor_be16(&arguments)), false, arena);
    ARENA_PUSH(arena, &lambda.methods, method);
    cursor_be16(&arguments); /* the instantiated type; what follows it is altMetafactory's */
    uint32_t flags = take_integer(pool, &arguments);
    for (uint32_t count = flags & FLAG_MARKERS ? take_count(pool, &arguments) : 0; count > 0; count--) {
        ARENA_PUSH(arena, &lambda.supertype_names, take_text(pool, &arguments, CONSTANT_CLASS, arena));
    }
    for (uint32_t count = flags & FLAG_BRIDGES ? take_count(pool, &arguments) : 0; count > 0; count--) {
        method.descriptor = take_text(pool, &arguments, CONSTANT_METHOD_TYPE, arena);
        ARENA_PUSH(arena, &lambda.methods, method);
    }
    ARENA_PUSH(arena, &host->lambdas, lambda);
}

void lambdas_read(ClassInfo *class, const ClassFile *file, Arena *arena) {
    const Pool *pool = &file->pool;
    const Attribute *attribute = attributes_find(&file->attributes, pool, "BootstrapMethods");
    if (!attribute) {
        return;
    }
    Cursor cursor = cursor_over(attribute->body);
    size_t count = cursor_be16(&cursor);
    /* Empty for any other bootstrap method. */
    Span *arguments = ARENA_NEW(pool->arena, Span, count);
    for (size_t i = 0; i < count; i++) {
        MemberRef bootstrap = pool_handle_target(pool, cursor_be16(&cursor));
        Span list = cursor_take(&cursor, cursor_be16(&cursor) * (size_t)2);
        arguments[i] = span_is(bootstrap.owner, "java/lang/invoke/LambdaMetafactory") ? list : (Span){0};
    }
    for (size_t i = 1; i < pool->constants.count; i++) {
        Cursor site = pool_body(pool, i, CONSTANT_INVOKE_DYNAMIC);
        size_t bootstrap = cursor_be16(&site);
        if (!site.failed && bootstrap < count && arguments[bootstrap].size) {
            add_lambda(class, pool, pool_member(pool, i), cursor_over(arguments[bootstrap]), arena);
        }
    }
    MethodIndex index = {0};
    VEC_EACH(const ClassInfo, lambda, &class->lambdas) {
        mark_body(class, &index, lambda->methods.items[0].forward->target, pool->arena);
    }
}
