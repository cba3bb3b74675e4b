#pragma once

#include <filesystem>

#include <karst/result.hpp>

#include "sandbox/render/render_target.hpp"

namespace karst::sandbox {

Result<> write_png(const Picture& picture, const std::filesystem::path& file);

}  // namespace karst::sandbox
