#pragma once

#include <filesystem>

#include "c/calls.hpp"

// The names of files for the adapters. In C they are UTF-8 on every system.

namespace karst::c_api {

inline std::filesystem::path path_of(const char* file) {
    const std::string_view name = &need(file, "the file's name");
    return std::u8string(name.begin(), name.end());
}

inline std::string name_of(const std::filesystem::path& file) {
    const std::u8string name = file.u8string();
    return {name.begin(), name.end()};
}

}  // namespace karst::c_api
