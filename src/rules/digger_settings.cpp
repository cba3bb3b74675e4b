#include "rules/digger_settings.hpp"

#include "core/bytes.hpp"
#include "schema/field_checks.hpp"

// Saves hold the names of these settings, so they never change. Each is there for every definition,
// so that two can be compared, and what makes sense only as a whole is one setting.
namespace karst::detail {
namespace {

// Each of these sets a field from its setting, and adds the setting first if it is absent.

bool merge_list(const FieldRef& list, const std::string& key, Settings& settings) {
    ByteWriter out;
    for (std::size_t i = 0; i < list.size(); ++i) out.text(list.item(i).text());
    ByteReader in(bytes_of(settings.try_emplace(key, text_in(out.bytes())).first->second));
    bool is_sound{list.resize(0)};
    for (std::size_t i = 0; is_sound && !in.at_end() && !in.failed(); ++i)
        is_sound = list.resize(i + 1) && list.item(i).set_text(in.text());
    return is_sound;
}

bool merge_optional_vector(const FieldRef& field, const std::string& key, Settings& settings) {
    ByteWriter out;
    const FieldValue value = field.get();
    if (const auto* v = std::get_if<Vec3>(&value)) out.real(v->x).real(v->y).real(v->z);
    ByteReader in(bytes_of(settings.try_emplace(key, text_in(out.bytes())).first->second));
    return bool{in.at_end() ? field.resize(0) : field.set(Vec3{in.real(), in.real(), in.real()})};
}

bool merge(const FieldRef& field, const std::string& owner, Settings& settings) {
    const std::string key = setting_name(field, owner);
    const bool is_record = field.field().type == FieldType::record;
    if (field.is_list()) return merge_list(field, key, settings);
    bool is_on = true;
    if (field.field().count == FieldCount::optional) {
        if (field.field().type == FieldType::vector)
            return merge_optional_vector(field, key, settings);
        const std::string on = is_record ? key : owner + ".has_" + setting_name(field);
        is_on =
            settings.try_emplace(on, field.size() > 0 ? "true" : "false").first->second == "true";
    }
    bool is_sound{field.resize(1)};
    for (const FieldRef& inner : field.fields()) is_sound &= merge(inner, key, settings);
    if (!is_record)
        is_sound &= bool{field.set_text(settings.try_emplace(key, field.text()).first->second)};
    return is_on ? is_sound : bool{field.resize(0)};
}

Settings settings_of(DiggerDef def) {
    Settings settings;
    merge(def, {}, settings);
    return settings;
}

}  // namespace

void note_changes(Settings& own, const DiggerDef& usual, const DiggerDef& before,
                  const DiggerDef& after) {
    const Settings usual_values = settings_of(usual);
    const Settings old_values = settings_of(before);
    for (const auto& [key, value] : settings_of(after)) {
        if (value == old_values.at(key)) continue;
        if (value == usual_values.at(key)) {
            own.erase(key);
        } else {
            own[key] = value;
        }
    }
}

DiggerDef with_own_settings(const DiggerDef& usual, const Settings& own) {
    DiggerDef def = usual;
    Settings settings = own;
    const bool is_sound = merge(def, {}, settings);
    if (def.supply && def.supply->cap)
        def.supply->start = std::min(def.supply->start, *def.supply->cap);
    // Only a save that Karst did not write can have a setting out of its range.
    return is_sound && check(def) ? def : usual;
}

}  // namespace karst::detail
