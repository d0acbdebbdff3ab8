#include "resolve/layer_description.h"

#include "base/descriptor.h"
#include "base/java_name.h"

/* The class of the parameter, or an empty span if it has none. */
static Span parameter_class(Span descriptor, int position) {
    MethodDescriptor method;
    descriptor_parse(&method, descriptor);
    Span type = position < 0 ? (Span){0} : method.parameters[position].type;
    return span_starts_with(type, "L") ? span_slice(type, 1, type.size - 1) : (Span){0};
}

static void append_field(Buffer *out, const PointMatch *match, PointField field) {
    const LayerPoint *point = match->point;
    const LayerRow *layer = &layer_table[point->layer];
    MemberRef method = match->method;
    switch (field) {
    case POINT_FIELD_LEVEL:
        buffer_u8(out, (uint8_t)point->level);
        break;
    case POINT_FIELD_ENTRY_ID:
        buffer_printf(out, "%x", point->event_id);
        break;
    case POINT_FIELD_EXIT_ID:
        buffer_printf(out, "%x", point->exit_id ? point->exit_id : point->event_id + 1);
        break;
    case POINT_FIELD_LAYER:
        buffer_text(out, layer->name);
        break;
    case POINT_FIELD_LABEL:
        if (point->label) {
            buffer_text(out, point->label);
        } else {
            java_name_append_method(out, method.owner, method.name, method.descriptor);
        }
        break;
    case POINT_FIELD_NAME:
        buffer_append(out, point->label ? span_of(point->label) : method.name);
        break;
    case POINT_FIELD_HANDLER:
        buffer_text(out, point->handler ? point->handler : "");
        break;
    case POINT_FIELD_TRAITS:
        buffer_printf(out, "%x", layer->traits | point->traits);
        break;
    case POINT_FIELD_DELEGATION:
        buffer_printf(out, "%x", point->delegation);
        break;
    case POINT_FIELD_OUTER_TRAITS:
        buffer_printf(out, "%x", point->outer_traits);
        break;
    case POINT_FIELD_RECEIVER_TYPE:
        java_name_append_class(out, match->receiver_type);
        break;
    case POINT_FIELD_ARGUMENT_TYPE:
        java_name_append_class(out, parameter_class(method.descriptor, match->argument));
        break;
    case POINT_FIELD_COUNT:
        break;
    }
}

void layer_description_append(Buffer *out, const PointMatch *match) {
    for (PointField field = 0; field < POINT_FIELD_COUNT; field++) {
        append_field(out, match, field);
        buffer_text(out, POINT_FIELD_END);
    }
}
