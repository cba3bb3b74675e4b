#pragma once

#include <cstdint>
#include <functional>
#include <karst/material.hpp>
#include <span>
#include <string>
#include <vector>

namespace karst::sandbox::edit {

/// Puts a label at the left, and has the next widget fill the row but for `spare` points.
void row_label(const char* label, bool is_dim = false, float spare = 1);
/// Logarithmic, unless it starts from 0 or below.
bool slider(const char* label, double& value, double least, double most, const char* format);
void whole_number(const char* label, std::uint32_t& value);
/// Buttons in rows, of which one is on.
void choice_grid(std::span<const char* const> names, int& chosen, int columns);
bool toggle_button(const char* label, bool is_on, float width = 0);
/// A button that fills the row.
bool wide_button(const char* label);
/// Gives the OpenGL texture of a name, or 0.
using PictureOf = std::function<unsigned(const std::string&)>;
/// Gives the one that is picked, if any.
const std::string* combo(const char* id, const std::string& shown,
                         const std::vector<std::string>& names, const PictureOf& picture_of = {});
/// The rows of a combo that is open.
const std::string* combo_rows(const std::string& shown, const std::vector<std::string>& names,
                              const PictureOf& picture_of = {});
/// A row of a list, which shows a user's text as it is, with `aside` at the right. Gives whether it
/// is clicked. That closes no popup.
bool text_row(int id, const std::string& text, bool is_chosen, const std::string& aside = {});
bool text_input(const char* id, std::string& text);
void note(const std::string& text);
void complaint(const std::string& text);

// In this frame, and in order with what is typed.
bool is_enter_pressed();
bool is_escape_pressed();
/// Closes the menu, combo or other popup that lies on top, if more than `kept` are open. Gives
/// whether it did.
bool close_top_popup(int kept);

std::vector<std::string> names_of(std::span<const MaterialDef> materials);

}  // namespace karst::sandbox::edit
