#include "sandbox/edit/form.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "sandbox/edit/pickers.hpp"
#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr float reset_width = 20;

Place within(Place place, std::string_view key, int index = -1) {
    if (!key.empty()) place.push_back({std::string(key), index});
    return place;
}

/// Takes the tables that a key may begin with off it, and gives the place of the last.
Place enter_tables(Place place, std::string& key) {
    for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.')) {
        place.push_back({key.substr(0, dot)});
        key.erase(0, dot + 1);
    }
    return place;
}

/// As a tooltip of the last widget.
void show_help(const FormKey& field) {
    using enum FieldType;
    if (field.help.empty() || !ImGui::IsItemHovered()) return;
    const bool has_range = field.type == whole || field.type == number || field.type == vector;
    const std::string range = has_range ? fmt::format("\nIt must be {}.", field.range.text()) : "";
    ImGui::SetTooltip("%s%s", field.help.c_str(), range.c_str());
}

std::string spoken(std::string_view key) {
    std::string label(key);
    std::ranges::replace_if(label, [](char c) { return c == '_' || c == '.'; }, ' ');
    return label;
}

Vec3 numbers_of(const scene::TomlValue* value, Vec3 fallback) {
    if (value == nullptr) return fallback;
    if (value->items.size() == 3)
        return {value->items[0].number, value->items[1].number, value->items[2].number};
    return {value->type == scene::TomlValue::Type::text ? HUGE_VAL : value->number};  // "forever"
}

Result<> append_all(Document& document, const Place& place, std::string_view key,
                    const std::vector<Keys>& tables) {
    for (const Keys& keys : tables) {
        if (auto added = document.append(place, key, keys); !added) return added.error();
    }
    return {};
}

}  // namespace

void KeyForm::show(const Place& place, const std::vector<Section>& sections,
                   std::vector<std::string> materials) {
    materials_ = std::move(materials);
    ImGui::PushID(place.empty() ? -2 : place[0].index);
    for (const Section& section : sections) {
        const bool is_first = &section == sections.data() || section.title == "Ground";
        // Which are open is the same for all things.
        ImGui::PopID();
        const bool is_open = ImGui::CollapsingHeader(section.title.c_str(),
                                                     is_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        ImGui::PushID(place.empty() ? -2 : place[0].index);
        ImGui::PushID(section.title.c_str());
        if (is_open) show_section(place, section);
        ImGui::PopID();
    }
    ImGui::PopID();
    formula_box_.finish_frame();
    if (patch_) context_.change(label_, std::exchange(patch_, {}));
}

void KeyForm::show_section(const Place& place, Section section) {
    const Place table = enter_tables(place, section.key);
    if (section.shape == Section::Shape::list) {
        show_list(table, section);
        return;
    }
    if (section.shape == Section::Shape::option) {
        show_switch(table, section);
        if (context_.document().find(table, section.key) == nullptr) return;
    }
    show_fields(within(table, section.key), section.fields);
}

void KeyForm::show_switch(const Place& place, const Section& section) {
    const Key key{place, section.key};
    bool is_on = context_.document().find(place, section.key) != nullptr;
    if (!ImGui::Checkbox("On", &is_on)) return;
    is_on ? set(key, editor::table_of(section.fresh)) : erase(key);
}

void KeyForm::show_list(const Place& place, const Section& section) {
    const Document& document = context_.document();
    const int count = document.count(place, section.key);
    if (count == 0 && !section.implied.empty()) {
        std::vector<std::string> names;
        names.reserve(section.implied.size());
        for (const Keys& keys : section.implied) {
            if (const auto* name = std::get_if<std::string>(&keys[0].second))
                names.push_back(*name);
        }
        note(fmt::format("By default: {}", fmt::join(names, ", ")));
        if (!wide_button("Change these")) return;
        label_ = fmt::format("List the defaults of {}", section.title);
        patch_ = [=](Document& text) {
            return append_all(text, place, section.key, section.implied);
        };
        return;
    }
    for (int i = 0; i < count; ++i) {
        const Place item = within(place, section.key, i);
        std::string name = text_at(document, item, section.fields[0].key);
        if (name.empty()) name = fmt::format("Number {}", i + 1);
        ImGui::PushID(i);
        ImGui::AlignTextToFramePadding();
        const bool is_short = section.fields.size() < 7 || count == 1;
        if (ImGui::TreeNodeEx("item",
                              ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                  (is_short ? ImGuiTreeNodeFlags_DefaultOpen : 0),
                              "%s", name.c_str())) {
            ImGui::SameLine(ImGui::GetWindowWidth() - 85);
            if (ImGui::SmallButton("Remove")) {
                label_ = "Remove " + name;
                patch_ = [item](Document& text) { return text.remove(item); };
            }
            show_fields(item, section.fields);
            for (const Section& option : section.options) {
                ImGui::PushID(option.key.c_str());
                note(spoken(option.title));
                show_section(item, option);
                ImGui::PopID();
            }
            ImGui::Separator();
        }
        ImGui::PopID();
    }
    if (!wide_button("Add")) return;
    Keys keys = section.fresh;
    if (!keys.empty() && keys[0].first == "name")
        keys[0].second =
            free_name(document, place, section.key, std::get<std::string>(keys[0].second));
    label_ = fmt::format("Add to {}", section.title);
    patch_ = [place, keys, key = section.key](Document& text) {
        return append_all(text, place, key, {keys});
    };
}

void KeyForm::show_fields(const Place& place, const FormKeys& fields) {
    using enum FieldType;
    for (const FormKey& field : fields) {
        Key key{.name = field.key};
        key.place = enter_tables(place, key.name);
        key.value = context_.document().find(key.place, key.name);
        const std::string label = spoken(field.key);
        ImGui::PushID(label.c_str());
        if (field.type == flag) {
            bool is_on = key.value != nullptr ? key.value->integer != 0 : field.fallback.x != 0;
            if (ImGui::Checkbox(label.c_str(), &is_on)) set(key, is_on);
            show_help(field);
            ImGui::PopID();
            continue;
        }
        if (field.is_formula) {
            ImGui::TextUnformatted(label.c_str());
            show_help(field);
            formula_box_.show(key.place, materials_);
            ImGui::PopID();
            continue;
        }
        row_label(label.c_str(), key.value == nullptr, reset_width);
        show_help(field);
        if (field.is_list || field.type == choice || field.type == material) {
            show_words(key, field);
        } else if (field.type == text) {
            show_text(key, field);
        } else {
            show_numbers(key, field);
        }
        if (key.value != nullptr && key.name != "name") {
            ImGui::SameLine(0, 2);
            if (ImGui::Button("×", {-1, 0})) erase(key);
            if (ImGui::IsItemHovered()) ImGui::SetTooltip("Back to the default");
        }
        ImGui::PopID();
    }
}

void KeyForm::show_numbers(const Key& key, const FormKey& field) {
    using enum FieldType;
    const ImGuiID id = ImGui::GetID("##value");
    const Vec3 now = held_ == id ? held_numbers_ : numbers_of(key.value, field.fallback);
    std::array<double, 3> numbers = {now.x, now.y, now.z};
    const bool is_whole = field.type == whole || field.type == seed;
    const bool has_parts = !is_whole && field.type != number;
    // A drag goes a little past the range where that stands for "forever".
    const double least =
        std::max(field.range.least + (field.range.excludes_least ? 0.01 : 0), -1e12);
    const double most = std::min(field.range.most * (field.range.allows_infinity ? 2 : 1), 1e12);
    bool is_changed = false;
    if (field.type == colour) {
        std::array<float, 3> rgb = {static_cast<float>(now.x), static_cast<float>(now.y),
                                    static_cast<float>(now.z)};
        is_changed = ImGui::ColorEdit3("##value", rgb.data());
        std::ranges::copy(rgb, numbers.begin());
    } else {
        const double size = std::isfinite(now.x) ? std::abs(now.x) : 100;
        const double pace =
            field.type == number
                ? std::max({size, std::abs(field.fallback.x), field.fallback.x == 0 ? 5.0 : 0.0}) /
                      200
                : std::max(0.1, size / 500);
        is_changed =
            ImGui::DragScalarN("##value", ImGuiDataType_Double, numbers.data(), has_parts ? 3 : 1,
                               static_cast<float>(pace), &least, &most, is_whole ? "%.0f" : "%.5g");
    }
    if (is_changed) {
        held_ = id;
        held_numbers_ = {numbers[0], numbers[1], numbers[2]};
    }
    if (held_ != id || ImGui::IsItemActive() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    held_ = 0;
    const double x = held_numbers_.x;
    if (field.range.allows_infinity && x > field.range.most) {
        set(key, std::string("forever"));
    } else if (is_whole) {
        set(key, static_cast<std::int64_t>(std::clamp(std::round(x), least, most)));
    } else {
        set(key, has_parts ? tidy(held_numbers_) : editor::Value(x));
    }
}

void KeyForm::show_text(const Key& key, const FormKey& field) {
    const ImGuiID id = ImGui::GetID("##value");
    std::string text = held_ == id ? held_text_ : text_at(context_.document(), key.place, key.name);
    const FileFilter lists = files_of_key(key.name);
    const float buttons = (field.words.empty() ? 0.0F : 1.0F) + (lists == nullptr ? 0.0F : 1.0F);
    ImGui::SetNextItemWidth(-reset_width - buttons * ImGui::GetFrameHeight());
    if (text_input("##value", text)) {
        held_ = id;
        held_text_ = text;
    }
    if (held_ == id && !ImGui::IsItemActive()) {
        held_ = 0;
        text.empty() ? erase(key) : set(key, text);
    }
    if (lists != nullptr) {
        ImGui::SameLine(0, 0);
        if (ImGui::Button("...", {ImGui::GetFrameHeight(), 0}))
            ask_for_file(context_, key.place, key.name, lists);
    }
    if (field.words.empty()) return;
    ImGui::SameLine(0, 0);
    if (!ImGui::BeginCombo("##known", "",
                           ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft |
                               ImGuiComboFlags_HeightLarge))
        return;
    const bool is_plant = key.name == "model" && key.place.back().key == "foliage";
    const PictureOf plant = [&](const std::string& model) {
        return context_.thumbnails.of(FoliageDef{.model = model, .colour = {0.3, 0.41, 0.16}});
    };
    if (const std::string* word = combo_rows(text, field.words, is_plant ? plant : PictureOf()))
        set(key, *word);
    ImGui::EndCombo();
}

void KeyForm::show_words(const Key& key, const FormKey& field) {
    const bool is_own = field.type != FieldType::material;
    const std::vector<std::string>& choices = is_own ? field.words : materials_;
    const auto pick = [&](const std::string& shown) {
        return is_own ? combo("##value", shown, choices)
                      : material_combo(context_, "##value", shown, choices);
    };
    if (!field.is_list) {
        const std::string fallback = field.chosen.empty() ? "" : field.chosen[0];
        if (const std::string* picked = pick(key.value != nullptr ? key.value->text : fallback))
            set(key, *picked);
        return;
    }
    std::vector<std::string> chosen = field.chosen;
    if (key.value != nullptr) {
        chosen.resize(key.value->items.size());
        std::ranges::transform(key.value->items, chosen.begin(), &scene::TomlValue::text);
    }
    const std::string* picked =
        pick(chosen.empty() && !is_own ? "any" : fmt::format("{}", fmt::join(chosen, ", ")));
    if (picked == nullptr) return;
    if (std::erase(chosen, *picked) == 0) chosen.push_back(*picked);
    set(key, chosen);
}

void KeyForm::set(const Key& key, const editor::Value& value) {
    label_ = "Set " + spoken(key.name);
    patch_ = [key, value](Document& document) { return document.set(key.place, key.name, value); };
}

void KeyForm::erase(const Key& key) {
    label_ = "Reset " + spoken(key.name);
    patch_ = [key](Document& document) { return document.erase(key.place, key.name); };
}

}  // namespace karst::sandbox::edit
