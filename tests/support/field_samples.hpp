#pragma once

#include <algorithm>
#include <map>

#include <karst/digger.hpp>
#include <karst/fields.hpp>
#include <karst/smoke.hpp>

#include "support/must.hpp"

// A value for each row of the field table, so that a new row is tested with no line here.
namespace karst::test {

inline const std::string sample_text = "some, text";
inline constexpr Vec3 sample_degrees{10, 20, 30};

struct FieldSample {
    using Setting = std::pair<std::string, std::string>;

    const FieldInfo* field = nullptr;
    std::string path;
    std::string value;              ///< In range, and not the default.
    std::vector<Setting> settings;  ///< The value, after the others that it needs.

    bool is_in(std::string_view prefix) const { return path.starts_with(prefix); }

    template <class Def>
    Def applied_to(Def def) const {
        for (const auto& [at, text] : settings) must(must(FieldRef(def).make(at)).set_text(text));
        return def;
    }

    bool has_limit() const {
        using enum FieldType;
        const FieldType type = field->type;
        return (type == whole || type == number || type == vector || type == colour) &&
               field->range.most < FieldRange{}.most;
    }
    /// Past its range.
    std::string excess() const {
        const std::string number = std::to_string(field->range.most + 1);
        const bool has_parts = field->type == FieldType::vector || field->type == FieldType::colour;
        return has_parts ? number + "," + number + "," + number : number;
    }
};

/// The text of a value, by way of a volume's field of its type.
inline std::string text_by(const FieldValue& value, std::string_view path) {
    VolumeDef def;
    const FieldRef field = must(FieldRef(def).find(path));
    must(field.set(value));
    return field.text();
}

inline std::string sample_value(const FieldView& view) {
    const FieldInfo& field = view.field();
    const FieldValue now = view.item(0).get();
    const double number = std::holds_alternative<double>(now) ? std::get<double>(now) : 0;
    const Vec3 parts = std::holds_alternative<Vec3>(now) ? std::get<Vec3>(now) : Vec3{};
    const auto first_in_range = [&](const std::vector<double>& numbers) {
        const auto fits = [&](double it) { return it != number && view.range().contains(it); };
        return text_by(*std::ranges::find_if(numbers, fits), "terrain.height_scale");
    };
    switch (field.type) {
        case FieldType::flag: return view.text() == "true" ? "false" : "true";
        case FieldType::whole: return first_in_range({number + 1, number - 1, field.range.least});
        case FieldType::number:  // In thousandths, as smoke travels.
            return first_in_range({std::round(number * 750) / 1000,
                                   std::round(number * 1250) / 1000, 1, field.range.most});
        case FieldType::seed: return "9007199254740993";
        case FieldType::choice: return std::string(field.choices[number == 1 ? 0 : 1]);
        case FieldType::material: return "gold";
        case FieldType::vector:
            return parts == Vec3{} ? "1,2,3" : text_by(parts * 0.75, "position");
        case FieldType::colour: return "0.25,0.5,0.75";
        case FieldType::rotation:
            return text_by(Rotation::from_degrees(sample_degrees), "rotation");
        default: return field.is_multiline ? "height = 1" : sample_text;
    }
}

inline void add_samples(std::vector<FieldSample>& samples, const FieldView& record,
                        const std::string& prefix, std::vector<FieldSample::Setting> needs) {
    const std::map<std::string, FieldSample::Setting> companions = {
        {"object", {"block", "1"}},
        {"terrain.biomes.0.plants.0", {"foliage.0.name", sample_text}},
        {"terrain.detail.size", {"terrain.detail.height", "1"}},
        {"terrain.generator_settings", {"terrain.generator", sample_text}}};
    for (const FieldView& view : record.fields()) {
        if (view.field().is_required && !prefix.empty())
            needs.emplace_back(prefix + std::string(view.field().name), "dirt");
    }
    for (const FieldView& view : record.fields()) {
        const std::string path =
            prefix + std::string(view.field().name) + (view.is_list() ? ".0" : "");
        std::vector<FieldSample::Setting> settings = needs;
        if (companions.contains(path)) settings.push_back(companions.at(path));
        if (view.field().type == FieldType::record) {
            add_samples(samples, view, path + ".", settings);
        } else {
            settings.emplace_back(path, sample_value(view));
            samples.push_back({&view.field(), path, settings.back().second, settings});
        }
    }
}

inline std::vector<FieldSample> samples_of(const FieldView& def) {
    std::vector<FieldSample> samples;
    add_samples(samples, def, {}, {});
    return samples;
}

/// The text of all that a definition holds, by path.
inline std::map<std::string, std::string> texts_of(const FieldView& record,
                                                   const std::string& prefix = {}) {
    std::map<std::string, std::string> texts;
    for (const FieldView& view : record.fields()) {
        const std::string path = prefix + std::string(view.field().name);
        texts[path] = view.text();
        for (std::size_t i = 0; i < view.size(); ++i) {
            const std::string item = view.is_list() ? path + "." + std::to_string(i) : path;
            texts[item] = view.item(i).text();
            texts.merge(texts_of(view.item(i), item + "."));
        }
    }
    return texts;
}

}  // namespace karst::test
