#include <algorithm>

#include "keys.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

void report(Table& table, const FieldRef& field, const Result<>& result) {
    if (!result) table.fail(field.field().name, result.error());
}

template <class T>
void read_as(Table& table, const FieldRef& field) {
    if (T value{}; table.read(field.field().name, value, field.range()))
        report(table, field, field.set(value));
}

void set_word(Table& table, const FieldRef& item, const std::string& word, Names materials) {
    const FieldInfo& field = item.field();
    if (field.type == FieldType::material) check_material(table, field.name, word, materials);
    if (field.type != FieldType::choice) return report(table, item, item.set_text(word));
    std::vector words(field.choices.begin(), field.choices.end());
    if (field.count == FieldCount::optional) words.emplace_back("default");
    const Result<std::size_t> index = find_word(field.name, word, words);
    if (!index) return table.fail(field.name, index.error());
    report(table, item,
           *index < field.choices.size() ? item.set_text(words[*index]) : item.resize(0));
}

void read_value(Table& table, const FieldRef& field, Names materials) {
    const std::string_view key = field.field().name;
    std::string word;
    switch (field.field().type) {
        case FieldType::flag: return read_as<bool>(table, field);
        case FieldType::seed: return read_as<std::uint64_t>(table, field);
        case FieldType::rotation: return read_as<Rotation>(table, field);
        case FieldType::vector:
        case FieldType::colour: return read_as<Vec3>(table, field);
        case FieldType::whole:
        case FieldType::number:
            if (table.says(key, "forever")) return set_word(table, field, "forever", {});
            return read_as<double>(table, field);
        default:
            if (field.field().is_required) table.require_name(key, word);
            if (table.read(key, word)) set_word(table, field, word, materials);
    }
}

/// Gives a list as many new items.
bool refill(Table& table, const FieldRef& list, std::size_t size) {
    report(table, list, list.resize(0));
    report(table, list, list.resize(size));
    return list.size() == size;
}

void read_list(Table& table, const FieldRef& list, Names materials) {
    const FieldInfo& field = list.field();
    if (field.type == FieldType::record) {
        std::vector<Table> items = table.tables(field.name, field.max_items);
        if (!table.has(field.name) || !refill(table, list, items.size())) return;
        for (std::size_t i = 0; i < items.size(); ++i) {
            read_fields(items[i], list.item(i), materials);
            items[i].finish(field.noun);
        }
    } else if (field.type == FieldType::number || field.type == FieldType::whole) {
        std::vector<double> numbers;
        if (!table.read(field.name, numbers) || !refill(table, list, numbers.size())) return;
        for (std::size_t i = 0; i < numbers.size(); ++i)
            report(table, list, list.item(i).set(numbers[i]));
    } else {
        std::vector<std::string> words;
        if (!table.read(field.name, words) || !refill(table, list, words.size())) return;
        for (std::size_t i = 0; i < words.size(); ++i)
            set_word(table, list.item(i), words[i], materials);
    }
}

}  // namespace

void read_fields(Table& table, const FieldRef& record, Names materials, Skipped skipped) {
    for (const FieldRef& field : record.fields()) {
        const FieldInfo& row = field.field();
        if (row.count == FieldCount::alternative || std::ranges::count(skipped, row.name) > 0)
            continue;
        if (row.count == FieldCount::optional && table.is_none(row.name)) {
            report(table, field, field.resize(0));
        } else if (field.is_list()) {
            read_list(table, field, materials);
        } else if (row.type != FieldType::record) {
            read_value(table, field, materials);
        } else if (std::optional<Table> inner = table.table(row.name)) {
            report(table, field, field.resize(1));
            read_fields(*inner, field, materials);
            inner->finish(row.name);
        }
    }
}

void read_part(Table& table, VolumeDef& volume, const std::string& path, Names materials,
               Skipped skipped) {
    read_fields(table, *FieldRef(volume).find(path), materials, skipped);
}

}  // namespace karst::scene
