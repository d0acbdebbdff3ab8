#include "base/descriptor.h"
#include "classfile/code_parts.h"
#include "classfile/emit.h"

Attribute *code_attribute(const ClassFile *file, const Member *method) {
    return attributes_find(&method->attributes, &file->pool, "Code");
}

Span code_bytes(const Attribute *attribute) {
    Cursor cursor = cursor_at(attribute->body, 4);
    return cursor_take(&cursor, cursor_be32(&cursor));
}

bool code_sets_strict_fields(const Code *code) {
    return code->file->has_strict_fields && frame_has_uninitialized_this(&code->initial);
}

Label *decoder_label(Decoder *decoder, int64_t offset) {
    if (offset < 0 || (uint64_t)offset > decoder->size || !decoder->starting_at[offset]) {
        return NULL;
    }
    Instruction *instruction = decoder->starting_at[offset];
    return instruction->opcode == OP_LABEL ? instruction : emit_label_before(decoder->code, instruction);
}

static Label *jump_target(Decoder *decoder, int64_t offset) {
    return (uint64_t)offset < decoder->size ? decoder_label(decoder, offset) : NULL;
}

/* Leaves the targets for later, when all instructions are known. */
static void read_switch(Arena *arena, Instruction *instruction, Cursor *cursor) {
    instruction->operand = (uint16_t)switch_padding(instruction->offset);
    cursor_take(cursor, instruction->operand + 4U);
    size_t keys = cursor->position;
    int64_t count = (int32_t)cursor_be32(cursor);
    bool is_table = instruction->opcode == OP_TABLESWITCH;
    if (is_table) {
        count = (int32_t)cursor_be32(cursor) - count + 1;
    }
    cursor_take(cursor, count < 0 ? UINT64_MAX : (uint64_t)count * (is_table ? 4 : 8));
    if (!cursor->failed) {
        instruction->cases = ARENA_NEW(arena, Switch, 1);
        instruction->cases->count = (size_t)count;
        instruction->cases->keys = span_slice(cursor->bytes, keys, is_table ? keys + 8 : cursor->position);
    }
}

static void read_wide(Instruction *instruction, Cursor *cursor) {
    instruction->opcode = cursor_u8(cursor);
    instruction->operand = cursor_be16(cursor);
    if (instruction->opcode == OP_IINC) {
        cursor_be16(cursor);
    } else if (instruction->opcode >= OPCODE_COUNT ||
               opcode_table[instruction->opcode].format != FORMAT_LOCAL) {
        cursor->failed = true;
    }
}

static void generalize_implied_local(Instruction *instruction) {
    bool is_load = instruction->opcode <= OP_ALOAD_3;
    unsigned position = instruction->opcode - (is_load ? OP_ILOAD_0 : OP_ISTORE_0);
    instruction->opcode = (uint8_t)((is_load ? OP_ILOAD : OP_ISTORE) + position / 4);
    instruction->operand = position % 4;
}

static inline void read_operands(Arena *arena, Instruction *instruction, Cursor *cursor) {
    OperandFormat format = opcode_table[instruction->opcode].format;
    switch (format) {
    case FORMAT_PLAIN:
        break;
    case FORMAT_IMPLIED_LOCAL:
        generalize_implied_local(instruction);
        break;
    case FORMAT_BYTE:
    case FORMAT_LOCAL:
    case FORMAT_INCREMENT:
        instruction->operand = cursor_u8(cursor);
        cursor_take(cursor, format == FORMAT_INCREMENT);
        break;
    case FORMAT_SHORT:
    case FORMAT_BRANCH:
        instruction->operand = cursor_be16(cursor);
        break;
    case FORMAT_DIMENSIONS:
    case FORMAT_PADDED_SHORT:
    case FORMAT_FAR_BRANCH:
        instruction->operand = cursor_be16(cursor);
        cursor_take(cursor, format == FORMAT_DIMENSIONS ? 1 : 2);
        break;
    case FORMAT_WIDE:
        read_wide(instruction, cursor);
        break;
    case FORMAT_SWITCH:
        read_switch(arena, instruction, cursor);
        break;
    }
}

bool code_contains(Span bytes, InstructionTest *test, void *context, Arena *arena) {
    for (Cursor cursor = cursor_over(bytes); cursor_remaining(&cursor);) {
        Instruction instruction = {.offset = (uint32_t)cursor.position};
        instruction.opcode = cursor_u8(&cursor);
        if (instruction.opcode >= OPCODE_COUNT) {
            return true;
        }
        read_operands(arena, &instruction, &cursor);
        if (cursor.failed || test(context, &instruction)) {
            return true;
        }
    }
    return false;
}

static bool read_instructions(Decoder *decoder, Span bytes, Error *error) {
    Code *code = decoder->code;
    Instruction *last = code->start;
    for (Cursor cursor = cursor_over(bytes); cursor_remaining(&cursor);) {
        size_t offset = cursor.position;
        Instruction *instruction = arena_alloc(code->arena, 1, sizeof *instruction);
        *instruction =
            (Instruction){.previous = last, .offset = (uint32_t)offset, .opcode = cursor_u8(&cursor)};
        if (instruction->opcode >= OPCODE_COUNT) {
            return ERROR_SET(error, "unknown opcode %u at offset %zu", instruction->opcode, offset);
        }
        read_operands(code->arena, instruction, &cursor);
        if (cursor.failed) {
            return ERROR_SET(error, "malformed %s at offset %zu", opcode_table[bytes.data[offset]].mnemonic,
                             offset);
        }
        bool is_switch = opcode_is_switch(instruction->opcode);
        instruction->size = (uint8_t)(is_switch ? 1U + instruction->operand : cursor.position - offset);
        /* A fixed size is much the faster copy, and the spare bytes are never read. */
        if (bytes.size - offset >= sizeof instruction->bytes) {
            memcpy(instruction->bytes, bytes.data + offset, sizeof instruction->bytes);
        } else {
            memcpy(instruction->bytes, bytes.data + offset, bytes.size - offset);
        }
        last = last->next = decoder->starting_at[offset] = instruction;
    }
    *code->end = (Label){.previous = last, .offset = (uint32_t)bytes.size, .opcode = OP_LABEL};
    last->next = decoder->starting_at[bytes.size] = code->end;
    return true;
}

static Label *read_far_target(Decoder *decoder, const Instruction *from, Cursor *cursor) {
    return jump_target(decoder, (int64_t)from->offset + (int32_t)cursor_be32(cursor));
}

static bool link_switch(Decoder *decoder, const Instruction *instruction, Cursor *cursor) {
    Switch *cases = instruction->cases;
    bool is_table = instruction->opcode == OP_TABLESWITCH;
    cursor_take(cursor, instruction->operand);
    cases->otherwise = read_far_target(decoder, instruction, cursor);
    cursor_take(cursor, is_table ? 8 : 4);
    cases->targets = ARENA_NEW(decoder->code->arena, Label *, cases->count);
    bool valid = cases->otherwise != NULL;
    for (size_t i = 0; valid && i < cases->count; i++) {
        cursor_take(cursor, is_table ? 0 : 4);
        cases->targets[i] = read_far_target(decoder, instruction, cursor);
        valid = cases->targets[i] != NULL;
    }
    return valid;
}

typedef struct {
    bool jumps, calls_subroutine;
} Shape;

static bool link_jumps(Decoder *decoder, Span bytes, Shape *shape, Error *error) {
    CODE_EACH(instruction, decoder->code) {
        bool is_switch = opcode_is_switch(instruction->opcode);
        if (!is_switch && !opcode_is_branch(instruction->opcode)) {
            continue;
        }
        Cursor cursor = cursor_at(bytes, instruction->offset + 1);
        if (!is_switch) {
            instruction->target =
                instruction->size == 3
                    ? jump_target(decoder, (int64_t)instruction->offset + (int16_t)instruction->operand)
                    : read_far_target(decoder, instruction, &cursor);
        }
        if (is_switch ? !link_switch(decoder, instruction, &cursor) : !instruction->target) {
            return ERROR_SET(error, "the jump at offset %u leads to no instruction", instruction->offset);
        }
        shape->jumps = true;
        shape->calls_subroutine |= opcode_is_subroutine_call(instruction->opcode);
    }
    return true;
}

static bool read_handlers(Decoder *decoder, Cursor *cursor, Error *error) {
    for (size_t i = 0, count = cursor_be16(cursor); i < count; i++) {
        Handler handler = {.origin = (uint16_t)(i + 1)};
        handler.start = jump_target(decoder, cursor_be16(cursor));
        handler.end = decoder_label(decoder, cursor_be16(cursor));
        handler.handler = jump_target(decoder, cursor_be16(cursor));
        handler.catch_type = cursor_be16(cursor);
        if (!handler.start || !handler.end || !handler.handler ||
            handler.start->offset >= handler.end->offset) {
            return ERROR_SET(error, "exception handler %zu has a bad range or target", i);
        }
        ARENA_PUSH(decoder->code->arena, &decoder->code->handlers, handler);
    }
    return true;
}

static bool derive_initial_frame(Code *code, const Member *method, Error *error) {
    const Pool *pool = &code->file->pool;
    MethodDescriptor descriptor;
    if (!descriptor_parse(&descriptor, pool_utf8(pool, method->descriptor))) {
        return ERROR_SET(error, "the method's descriptor is malformed");
    }
    code->result = descriptor.result;
    Type *locals = ARENA_NEW(code->arena, Type, 1 + descriptor.slots);
    size_t count = 0;
    Span name = pool_utf8(pool, method->name);
    /* Before version 51, <clinit> is static whatever its flags say. */
    if (!(method->access & ACC_STATIC) && !span_is(name, "<clinit>")) {
        bool constructs = span_is(name, "<init>") && code->file->super_class;
        locals[count++] =
            constructs ? (Type){.tag = TYPE_UNINITIALIZED_THIS} : type_object(class_file_name(code->file));
    }
    for (unsigned i = 0; i < descriptor.count; i++) {
        locals[count + descriptor.parameters[i].slot] = type_of_descriptor(descriptor.parameters[i].type);
    }
    count += descriptor.slots;
    code->initial = (Frame){.locals = locals, .local_count = count};
    return (count <= code->max_locals && count <= DESCRIPTOR_SLOT_LIMIT) ||
           ERROR_SET(error, "the parameters do not fit the method's locals");
}

/* Version 50 may lack frames or have bad ones: the JVM then infers types as it does for older classes. */
static bool read_attributes(Decoder *decoder, const Attributes *attributes, Shape shape, Error *error) {
    Code *code = decoder->code;
    unsigned version = code->file->major_version;
    const Attribute *stack_map = attributes_find(attributes, &code->file->pool, "StackMapTable");
    bool needs_stack_map = shape.jumps || code->handlers.count;
    code->has_frames =
        version > CLASS_VERSION_FRAMES ||
        (version == CLASS_VERSION_FRAMES && !shape.calls_subroutine && (stack_map || !needs_stack_map));
    if (code->has_frames && stack_map && !stack_map_decode(decoder, stack_map->body, error)) {
        if (version > CLASS_VERSION_FRAMES) {
            return false;
        }
        code->has_frames = false;
    }
    VEC_EACH(Attribute, attribute, attributes) {
        CodeAttribute table = {*attribute, .holds_frames = code->has_frames && attribute == stack_map};
        code_tables_decode(decoder, &table);
        ARENA_PUSH(code->arena, &code->attributes, table);
    }
    return true;
}

bool code_decode(Code *code, ClassFile *file, const Member *method, Arena *arena, Error *error) {
    *code = (Code){.file = file, .arena = arena};
    const Attribute *attribute = code_attribute(file, method);
    Cursor cursor = cursor_over(attribute ? attribute->body : (Span){0});
    code->max_stack = cursor_be16(&cursor);
    code->max_locals = cursor_be16(&cursor);
    Span bytes = cursor_take(&cursor, cursor_be32(&cursor));
    if (bytes.size == 0 || bytes.size > CODE_SIZE_LIMIT) {
        return ERROR_SET(error, "the Code attribute is missing or malformed");
    }
    code->start = ARENA_NEW(arena, Label, 2);
    code->start->opcode = OP_LABEL;
    code->end = code->start + 1;
    Decoder decoder = {code, ARENA_NEW(arena, Instruction *, bytes.size + 1), bytes.size};
    Shape shape = {0};
    if (!derive_initial_frame(code, method, error) || !read_instructions(&decoder, bytes, error) ||
        !link_jumps(&decoder, bytes, &shape, error) || !read_handlers(&decoder, &cursor, error)) {
        return false;
    }
    Attributes attributes = attributes_read(&cursor, arena);
    if (!cursor_at_end(&cursor)) {
        return ERROR_SET(error, "the Code attribute has the wrong length");
    }
    return read_attributes(&decoder, &attributes, shape, error);
}
