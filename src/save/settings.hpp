#pragma once

#include <map>
#include <string>

#include <karst/fields.hpp>

// A definition as named texts. A new field is a new name, so old saves stay readable, and two
// layouts can be compared to say which setting differs.
namespace karst::detail {

using Settings = std::map<std::string, std::string>;

/// The name of a field's setting, where `owner` is that of the record that it is in.
std::string setting_name(const FieldView& field, const std::string& owner = {});

/// Adds the settings of a volume, or of one of its fields, as a save holds them.
void store_fields(const FieldView& field, Settings& ground, Settings& rules);
/// Only those that differ from their defaults.
Settings changed_settings(const FieldView& def);

/// Leaves a field whose setting is absent as it is. Gives back the settings whose name or value
/// was not understood.
Settings restore_fields(const FieldRef& field, Settings settings);

}  // namespace karst::detail
