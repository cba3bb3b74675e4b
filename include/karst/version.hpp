#pragma once

namespace karst {

/// The release of these headers, as MAJOR.MINOR.PATCH.
inline constexpr const char* version = "1.0.0";

}  // namespace karst
