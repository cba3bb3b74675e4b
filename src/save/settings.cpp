#include "save/settings.hpp"

#include <cstdlib>

#include "schema/row.hpp"

namespace karst::detail {
namespace {

const std::string kind_key = "kind";
/// The value of an optional record, or of an item of a list, that has no other setting.
const std::string present = "1";

/// What follows the field's name in the settings of a value, one for each of its parts.
std::vector<std::string_view> suffixes_of(const FieldInfo& field) {
    switch (field.type) {
        case FieldType::vector: return {".x", ".y", ".z"};
        case FieldType::rotation: return {".x", ".y", ".z", ".w"};
        case FieldType::colour: return {".red", ".green", ".blue"};
        default: return {""};
    }
}

std::string item_key(const FieldView& field, const std::string& key, std::size_t index) {
    return field.is_list() ? key + "." + std::to_string(index) : key;
}

/// A record that is there counts as changed, since its own fields decide.
bool is_changed(const FieldView& field) {
    const FieldView usual = field.defaults();
    bool differs = field.size() != usual.size();
    for (std::size_t i = 0; i < field.size() && !differs; ++i) {
        differs =
            field.field().type == FieldType::record || field.item(i).get() != usual.item(i).get();
    }
    return differs;
}

struct Writer {
    void write(const FieldView& field, const std::string& owner, Settings& owners) {
        const FieldRow& row = FieldRow::of(field);
        Settings& out = row.saved_in == SavedIn::ground  ? ground
                        : row.saved_in == SavedIn::rules ? rules
                                                         : owners;
        const std::string key = setting_name(field, owner);
        if (field.is_list()) out[key] = field.text();
        for (std::size_t i = 0; i < field.size(); ++i) {
            const std::string name = item_key(field, key, i);
            const std::size_t before = ground.size() + rules.size();
            if (row.count == FieldCount::alternative) out[kind_key] = row.name;
            row.type == FieldType::record ? write_record(field.item(i), name, out)
                                          : write_value(field.item(i), name, out);
            if (row.count != FieldCount::one && ground.size() + rules.size() == before)
                out.try_emplace(name, present);
        }
    }

    void write_record(const FieldView& record, const std::string& key, Settings& out) {
        bool is_written = false;
        for (const FieldView& field : record.fields()) {
            const Saved saved = only_changes ? Saved::if_changed : FieldRow::of(field).saved;
            if (saved == Saved::if_true) {
                is_written = field.get() == FieldValue(true);
            } else if (saved != Saved::with_previous) {
                is_written = saved == Saved::always || is_changed(field);
            }
            if (is_written) write(field, key, out);
        }
    }

    static void write_value(const FieldView& item, const std::string& key, Settings& out) {
        const std::vector<std::string_view> suffixes = suffixes_of(item.field());
        const std::string text = item.text();
        const auto parts =
            suffixes.size() > 1 ? split(text, ',') : std::vector{std::string_view(text)};
        for (std::size_t i = 0; i < parts.size(); ++i)
            out[key + std::string(suffixes[i])] = parts[i];
    }

    Settings &ground, &rules;
    bool only_changes = false;
};

void read_value(const FieldRef& item, const std::string& key, Settings& unread) {
    const std::vector<std::string_view> suffixes = suffixes_of(item.field());
    std::string text;
    for (const std::string_view& suffix : suffixes) {
        const auto found = unread.find(key + std::string(suffix));
        if (found == unread.end()) return;
        text.append(&suffix == suffixes.data() ? "" : ",").append(found->second);
    }
    if (!item.set_text(text)) return;
    for (const std::string_view suffix : suffixes) unread.erase(key + std::string(suffix));
}

/// Takes the setting if it has that value.
bool take(Settings& unread, const std::string& key, std::string_view value) {
    const auto found = unread.find(key);
    return found != unread.end() && found->second == value && unread.erase(key) > 0;
}

void read(const FieldRef& field, const std::string& owner, Settings& unread) {
    const FieldInfo& row = field.field();
    const std::string key = setting_name(field, owner);
    if (row.count == FieldCount::list) {
        const auto found = unread.find(key);
        // Each item has at least one setting, which bounds the memory that a false length takes.
        if (found == unread.end() ||
            std::strtoull(found->second.c_str(), nullptr, 10) >= unread.size() ||
            !field.resize(0) || !field.set_text(found->second))
            return;
        unread.erase(found);
    } else if (row.type != FieldType::record) {
        if (FieldRow::of(field).saved == Saved::if_true) FieldRow::overwrite(field, false);
        return read_value(field, key, unread);
    } else if (row.count != FieldCount::one) {
        const auto next = unread.lower_bound(key + ".");
        const bool is_there = row.count == FieldCount::alternative
                                  ? take(unread, kind_key, row.name)
                                  : (next != unread.end() && next->first.starts_with(key + ".")) ||
                                        take(unread, key, present);
        if (!is_there || !field.resize(1)) return;
    }
    for (std::size_t i = 0; i < field.size(); ++i) {
        const std::string name = item_key(field, key, i);
        if (row.type != FieldType::record) read_value(field.item(i), name, unread);
        if (row.type == FieldType::record && field.is_list()) take(unread, name, present);
        for (const FieldRef& inner : field.item(i).fields()) read(inner, name, unread);
    }
}

}  // namespace

std::string setting_name(const FieldView& field, const std::string& owner) {
    const std::string name(FieldRow::of(field).saved_name);
    if (name.starts_with('/')) return name.substr(1);
    return owner.empty() || name.empty() ? owner + name : owner + "." + name;
}

void store_fields(const FieldView& field, Settings& ground, Settings& rules) {
    Writer{ground, rules}.write(field, {}, rules);
}

Settings changed_settings(const FieldView& def) {
    Settings settings;
    Writer{settings, settings, true}.write(def, {}, settings);
    return settings;
}

Settings restore_fields(const FieldRef& field, Settings settings) {
    read(field, {}, settings);
    return settings;
}

}  // namespace karst::detail
