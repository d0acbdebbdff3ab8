#include "classfile/execute.h"

#include "base/descriptor.h"
#include "classfile/emit.h"

static const Type TOP = {.tag = TYPE_TOP};

static bool has_stack(Flow *flow, size_t popped, size_t pushed) {
    if (popped > flow->depth) {
        flow->fault = "the operand stack underflows";
    } else if (flow->depth - popped + pushed > flow->code->max_stack) {
        flow->fault = "the operand stack overflows";
    }
    return !flow->fault;
}

/* Gives the deepest of the popped slots. */
static Type pop(Flow *flow, size_t slots) {
    if (slots == 0 || !has_stack(flow, slots, 0)) {
        return TOP;
    }
    flow->depth -= slots;
    return flow->stack[flow->depth];
}

static void push(Flow *flow, Type type) {
    if (has_stack(flow, 0, type_slots(type))) {
        flow->stack[flow->depth++] = type;
        if (type_slots(type) == 2) {
            flow->stack[flow->depth++] = TOP;
        }
    }
}

static Type field_type(Flow *flow, Span descriptor) {
    Span type = descriptor_take_type(&descriptor);
    if (type.size == 0) {
        flow->fault = "an operand has no valid type";
        return TOP;
    }
    return type_of_descriptor(type);
}

static bool has_local(Flow *flow, size_t slot, size_t slots) {
    if (slot + slots > flow->code->max_locals) {
        flow->fault = "a local variable is out of range";
    }
    return !flow->fault;
}

static void store(Flow *flow, size_t slot, size_t slots) {
    Type type = pop(flow, slots);
    if (has_local(flow, slot, type_slots(type))) {
        if (slot > 0 && type_slots(flow->locals[slot - 1]) == 2) {
            flow->locals[slot - 1] = TOP;
        }
        flow->locals[slot + type_slots(type) - 1] = TOP;
        flow->locals[slot] = type;
    }
}

/* Copies the top `count` slots to below the `skipped` slots under them. */
static void duplicate(Flow *flow, size_t count, size_t skipped) {
    if (has_stack(flow, count + skipped, count * 2 + skipped)) {
        Type *bottom = flow->stack + flow->depth - count - skipped;
        memmove(bottom + count, bottom, (count + skipped) * sizeof *bottom);
        memcpy(bottom, bottom + count + skipped, count * sizeof *bottom);
        flow->depth += count;
    }
}

static Type constant_type(Flow *flow, uint16_t index) {
    static const char *const descriptors[] = {
        [CONSTANT_INTEGER] = "I",
        [CONSTANT_FLOAT] = "F",
        [CONSTANT_LONG] = "J",
        [CONSTANT_DOUBLE] = "D",
        [CONSTANT_CLASS] = "Ljava/lang/Class;",
        [CONSTANT_STRING] = "Ljava/lang/String;",
        [CONSTANT_METHOD_HANDLE] = "Ljava/lang/invoke/MethodHandle;",
        [CONSTANT_METHOD_TYPE] = "Ljava/lang/invoke/MethodType;",
    };
    const Pool *pool = &flow->code->file->pool;
    size_t tag = pool_tag(pool, index);
    bool is_fixed = tag < COUNT_OF(descriptors) && descriptors[tag];
    return field_type(flow, is_fixed ? span_of(descriptors[tag]) : pool_member(pool, index).descriptor);
}

static Type class_operand(Flow *flow, const Instruction *instruction) {
    Type type = type_object(pool_text(&flow->code->file->pool, instruction->operand, CONSTANT_CLASS));
    type.constant = instruction->operand;
    if (type.name_size == 0) {
        flow->fault = "an operand is no class";
    }
    return type;
}

static Type array_of(Flow *flow, Span element) {
    bool nested = span_starts_with(element, "[");
    return type_object(
        span_of(arena_printf(flow->code->arena, nested ? "[%.*s" : "[L%.*s;", SPAN_ARG(element))));
}

static Type primitive_array(Flow *flow, size_t code) {
    static const char *const descriptors[] = {"", "", "", "", "[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
    return field_type(flow, span_of(code < COUNT_OF(descriptors) ? descriptors[code] : ""));
}

static Type element_of(Flow *flow, Type array) {
    bool is_array = array.tag == TYPE_OBJECT && span_starts_with(type_name(array), "[");
    return is_array ? field_type(flow, span_from(type_name(array), 1)) : (Type){.tag = TYPE_NULL};
}

static void access_field(Flow *flow, const Instruction *instruction) {
    Type type = field_type(flow, pool_member(&flow->code->file->pool, instruction->operand).descriptor);
    bool reads = instruction->opcode == OP_GETSTATIC || instruction->opcode == OP_GETFIELD;
    pop(flow, (reads ? 0 : type_slots(type)) + (instruction->opcode >= OP_GETFIELD));
    if (reads) {
        push(flow, type);
    }
}

static void replace_all(Type *types, size_t count, Type old, Type replacement) {
    for (size_t i = 0; i < count; i++) {
        types[i] = type_equal(types[i], old) ? replacement : types[i];
    }
}

static void initialize(Flow *flow, Type object, Span constructor_owner) {
    if (object.tag != TYPE_UNINITIALIZED_THIS && object.tag != TYPE_UNINITIALIZED) {
        flow->fault = "a constructor is called on an initialized object";
        return;
    }
    bool is_this = object.tag == TYPE_UNINITIALIZED_THIS;
    Type initialized = type_object(is_this ? class_file_name(flow->code->file) : constructor_owner);
    replace_all(flow->locals, flow->code->max_locals, object, initialized);
    replace_all(flow->stack, flow->depth, object, initialized);
    flow->this_is_uninitialized &= !is_this;
}

static bool has_receiver(const Instruction *instruction) {
    return instruction->opcode == OP_INVOKEVIRTUAL || instruction->opcode == OP_INVOKESPECIAL ||
           instruction->opcode == OP_INVOKEINTERFACE;
}

Type flow_receiver(const Flow *flow) {
    MethodDescriptor callee;
    bool known =
        has_receiver(flow->current) &&
        descriptor_parse(&callee, pool_member(&flow->code->file->pool, flow->current->operand).descriptor);
    return known && callee.slots < flow->depth ? flow->stack[flow->depth - callee.slots - 1] : TOP;
}

static void invoke(Flow *flow, const Instruction *instruction) {
    MemberRef method = pool_member(&flow->code->file->pool, instruction->operand);
    MethodDescriptor callee;
    if (!descriptor_parse(&callee, method.descriptor)) {
        flow->fault = "an operand is no method";
        return;
    }
    Type receiver = pop(flow, callee.slots + has_receiver(instruction));
    if (instruction->opcode == OP_INVOKESPECIAL && span_is(method.name, "<init>")) {
        initialize(flow, receiver, method.owner);
    }
    if (!span_is(callee.result, "V")) {
        push(flow, type_of_descriptor(callee.result));
    }
}

/* For the instructions whose effect the opcode table cannot give. */
static void execute_by_operands(Flow *flow, Instruction *instruction, Type popped) {
    unsigned opcode = instruction->opcode;
    if (opcode == OP_ALOAD) {
        push(flow, has_local(flow, instruction->operand, 1) ? flow->locals[instruction->operand] : TOP);
    } else if (opcode >= OP_LDC && opcode <= OP_LDC2_W) {
        push(flow, constant_type(flow, instruction->operand));
    } else if (opcode == OP_AALOAD) {
        push(flow, element_of(flow, popped));
    } else if (opcode >= OP_DUP && opcode <= OP_DUP2_X2) {
        duplicate(flow, (opcode - OP_DUP) / 3 + 1, (opcode - OP_DUP) % 3);
    } else if (opcode == OP_SWAP) {
        Type upper = pop(flow, 1);
        Type lower = pop(flow, 1);
        push(flow, upper);
        push(flow, lower);
    } else if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) {
        access_field(flow, instruction);
    } else if (opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEDYNAMIC) {
        invoke(flow, instruction);
    } else if (opcode == OP_NEW) {
        Label *allocation = emit_label_before(flow->code, instruction);
        push(flow, (Type){.tag = TYPE_UNINITIALIZED, .allocation = allocation});
    } else if (opcode == OP_NEWARRAY) {
        push(flow, primitive_array(flow, instruction->operand));
    } else if (opcode == OP_ANEWARRAY) {
        push(flow, array_of(flow, type_name(class_operand(flow, instruction))));
    } else {
        pop(flow, opcode == OP_MULTIANEWARRAY ? instruction->bytes[3] : 0);
        push(flow, class_operand(flow, instruction));
    }
}

void execute_instruction(Flow *flow) {
    Instruction *instruction = flow->current;
    const OpcodeInfo *info = &opcode_table[instruction->opcode];
    if (instruction->opcode >= OP_ISTORE && instruction->opcode <= OP_ASTORE) {
        store(flow, instruction->operand, info->pops);
        return;
    }
    Type popped = pop(flow, info->pops);
    if (info->pushes == '?') {
        execute_by_operands(flow, instruction, popped);
    } else if (info->pushes == 'N') {
        push(flow, (Type){.tag = TYPE_NULL});
    } else if (info->pushes) {
        push(flow, type_of_descriptor((Span){(const uint8_t *)&info->pushes, 1}));
    }
}
