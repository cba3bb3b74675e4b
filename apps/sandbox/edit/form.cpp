#include "sandbox/edit/form.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

constexpr float reset_width = 20;

Place within(Place place, std::string_view key, int index = -1) {
    if (!key.empty()) place.push_back({std::string(key), index});
    return place;
}

/// Takes the table that a key may begin with off it, and gives the place of that.
Place enter_table(const Place& place, std::string_view& key) {
    const std::size_t dot = key.find('.');
    if (dot == std::string_view::npos) return place;
    return within(place, std::exchange(key, key.substr(dot + 1)).substr(0, dot));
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
        const bool is_first =
            &section == sections.data() || std::string_view(section.title) == "Ground";
        // Which are open is the same for all things.
        ImGui::PopID();
        const bool is_open =
            ImGui::CollapsingHeader(section.title, is_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        ImGui::PushID(place.empty() ? -2 : place[0].index);
        ImGui::PushID(section.title);
        if (is_open) show_section(place, section);
        ImGui::PopID();
    }
    ImGui::PopID();
    if (patch_) context_.change(label_, std::exchange(patch_, {}));
}

void KeyForm::show_section(const Place& place, Section section) {
    const Place table = enter_table(place, section.key);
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
    const Key key{place, std::string(section.key)};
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
        for (const Keys& keys : section.implied)
            names.push_back(std::get<std::string>(keys[0].second));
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
            ImGui::Separator();
        }
        ImGui::PopID();
    }
    if (!wide_button("Add")) return;
    Keys keys = section.fresh;
    if (keys[0].first == "name")
        keys[0].second =
            free_name(document, place, section.key, std::get<std::string>(keys[0].second));
    label_ = fmt::format("Add to {}", section.title);
    patch_ = [place, keys, key = section.key](Document& text) {
        return append_all(text, place, key, {keys});
    };
}

void KeyForm::show_fields(const Place& place, const Fields& fields) {
    using enum Field::Type;
    for (const Field& field : fields) {
        std::string_view name = field.key;
        const Place table = enter_table(place, name);
        Key key{table, std::string(name)};
        key.value = context_.document().find(key.place, key.name);
        const std::string label = spoken(field.key);
        ImGui::PushID(label.c_str());
        if (field.type == flag) {
            bool is_on = key.value != nullptr ? key.value->integer != 0 : field.fallback.x != 0;
            if (ImGui::Checkbox(label.c_str(), &is_on)) set(key, is_on);
            ImGui::PopID();
            continue;
        }
        row_label(label.c_str(), key.value == nullptr, reset_width);
        if (field.type == text) {
            show_text(key, field);
        } else if (field.type >= word) {
            show_words(key, field);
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

void KeyForm::show_numbers(const Key& key, const Field& field) {
    using enum Field::Type;
    const ImGuiID id = ImGui::GetID("##value");
    const Vec3 now = held_ == id ? held_numbers_ : numbers_of(key.value, field.fallback);
    std::array<double, 3> numbers = {now.x, now.y, now.z};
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
            ImGui::DragScalarN("##value", ImGuiDataType_Double, numbers.data(),
                               field.type == vector ? 3 : 1, static_cast<float>(pace), &field.least,
                               &field.most, field.type == whole ? "%.0f" : "%.5g");
    }
    if (is_changed) {
        held_ = id;
        held_numbers_ = {numbers[0], numbers[1], numbers[2]};
    }
    if (held_ != id || ImGui::IsItemActive() || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    held_ = 0;
    const double x = held_numbers_.x;
    if (key.name == "sustain" && x > 86400) {
        set(key, std::string("forever"));
    } else if (field.type == whole) {
        set(key, static_cast<std::int64_t>(std::clamp(std::round(x), field.least, field.most)));
    } else {
        set(key, field.type == number ? editor::Value(x) : tidy(held_numbers_));
    }
}

void KeyForm::show_text(const Key& key, const Field& field) {
    const ImGuiID id = ImGui::GetID("##value");
    std::string text = held_ == id ? held_text_ : text_at(context_.document(), key.place, key.name);
    if (!field.words.empty()) ImGui::SetNextItemWidth(-reset_width - ImGui::GetFrameHeight());
    if (text_input("##value", text)) {
        held_ = id;
        held_text_ = text;
    }
    if (held_ == id && !ImGui::IsItemActive()) {
        held_ = 0;
        text.empty() ? erase(key) : set(key, text);
    }
    if (field.words.empty()) return;
    ImGui::SameLine(0, 0);
    if (!ImGui::BeginCombo("##known", "",
                           ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft))
        return;
    for (const std::string& word : field.words) {
        if (ImGui::Selectable(word.c_str())) set(key, word);
    }
    ImGui::EndCombo();
}

void KeyForm::show_words(const Key& key, const Field& field) {
    const bool is_own = !field.words.empty();
    const std::vector<std::string>& choices = is_own ? field.words : materials_;
    if (field.type == Field::Type::word || field.type == Field::Type::material) {
        const std::string fallback = is_own ? choices[0] : "";
        if (const std::string* picked =
                combo("##value", key.value != nullptr ? key.value->text : fallback, choices))
            set(key, *picked);
        return;
    }
    std::vector<std::string> chosen;
    if (key.value != nullptr) {
        chosen.resize(key.value->items.size());
        std::ranges::transform(key.value->items, chosen.begin(), &scene::TomlValue::text);
    } else {
        chosen.assign(choices.begin(), choices.begin() + static_cast<int>(field.fallback.x));
    }
    const std::string* picked = combo(
        "##value", chosen.empty() && !is_own ? "any" : fmt::format("{}", fmt::join(chosen, ", ")),
        choices);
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
