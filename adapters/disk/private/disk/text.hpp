#pragma once

#include <string_view>

#include <karst/result.hpp>

namespace karst::disk {

/// The text in a user's file or line: the end of its bytes, after any byte-order mark.
inline Result<std::string_view> as_text(std::string_view bytes) {
    if (bytes.find('\0') != std::string_view::npos || bytes.starts_with("\xFF\xFE") ||
        bytes.starts_with("\xFE\xFF"))
        return Error{ErrorCode::corrupt_data, "it is binary or UTF-16; save it as text in UTF-8"};
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace karst::disk
