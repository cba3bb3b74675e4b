#pragma once

namespace karst {

inline constexpr const char* version = "1.0.0";

}  // namespace karst
