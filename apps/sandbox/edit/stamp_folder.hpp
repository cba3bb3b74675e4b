#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <karst/region_copy.hpp>

// The stamps that the user has kept, for all their levels: files in their state folder.
namespace karst::sandbox::edit {

/// By its name.
bool is_stamp_file(const std::filesystem::path& file);
/// In order of name.
std::vector<std::filesystem::path> kept_stamps();
/// Gives the new file. If a stamp has that name already, this one gets a number after it.
Result<std::filesystem::path> keep_stamp(const RegionCopy& copy, std::string name);

}  // namespace karst::sandbox::edit
