#pragma once

#include <karst/fields.hpp>

#include "engine/class_info.hpp"

// Makes Godot's properties from Karst's field table. A record is a resource of its own class.
namespace karst::godot {

/// Gives `owner` a property for each field of the record but those in `left_out`, and adds the
/// classes of the records among them.
void add_field_properties(ClassList& classes, ClassInfo& owner, const FieldView& record,
                          std::initializer_list<std::string_view> left_out = {});

/// Adds the resource class for a record, unless it is there. `name` is that of its field.
std::string add_record_class(ClassList& classes, std::string_view name, const FieldView& record);

/// Sets each field of the record for which the instance has such a property.
Result<> read_fields(const Instance& instance, const FieldRef& record);

}  // namespace karst::godot
