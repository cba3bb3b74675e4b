#pragma once

#include <imgui.h>

#include "sandbox/edit/editor_context.hpp"
#include "sandbox/edit/fields.hpp"
#include "sandbox/edit/formula_box.hpp"

namespace karst::sandbox::edit {

/// Shows sections of the scene's keys as widgets. A value is written when its widget is let go.
class KeyForm {
public:
    explicit KeyForm(EditorContext& context) : context_(context), formula_box_(context) {}

    void show(const Place& place, const std::vector<Section>& sections,
              std::vector<std::string> materials);

private:
    struct Key {
        Place place;
        std::string name;
        const scene::TomlValue* value = nullptr;
    };

    void show_section(const Place& place, Section section);
    void show_switch(const Place& place, const Section& section);
    void show_list(const Place& place, const Section& section);
    void show_fields(const Place& place, const FormKeys& fields);
    void show_numbers(const Key& key, const FormKey& field);
    void show_text(const Key& key, const FormKey& field);
    void show_words(const Key& key, const FormKey& field);
    void set(const Key& key, const editor::Value& value);
    void erase(const Key& key);

    EditorContext& context_;
    FormulaBox formula_box_;
    std::vector<std::string> materials_;
    // What a widget has made of its value, until that is written.
    ImGuiID held_ = 0;
    Vec3 held_numbers_;
    std::string held_text_;
    // It waits until all is shown, since it moves the document's values.
    std::string label_;
    Level::Patch patch_;
};

}  // namespace karst::sandbox::edit
