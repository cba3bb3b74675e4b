#pragma once

#include <karst/result.hpp>
#include <karst/skin.hpp>

namespace karst::detail {

Result<> check(const Skin& skin);

}  // namespace karst::detail
