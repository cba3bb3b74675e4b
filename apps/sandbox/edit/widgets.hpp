#pragma once

#include <karst/material.hpp>
#include <span>
#include <string>
#include <vector>

namespace karst::sandbox::edit {

/// Puts a label at the left, and has the next widget fill the row but for `spare` points.
void row_label(const char* label, bool is_dim = false, float spare = 1);
/// Logarithmic, unless it starts from 0 or below.
bool slider(const char* label, double& value, double least, double most, const char* format);
/// Buttons in rows, of which one is on.
void choice_grid(std::span<const char* const> names, int& chosen, int columns);
bool toggle_button(const char* label, bool is_on, float width = 0);
/// A button that fills the row.
bool wide_button(const char* label);
/// Gives the one that is picked, if any.
const std::string* combo(const char* id, const std::string& shown,
                         const std::vector<std::string>& names);
bool text_input(const char* id, std::string& text);
void note(const std::string& text);
std::vector<std::string> names_of(std::span<const MaterialDef> materials);

}  // namespace karst::sandbox::edit
