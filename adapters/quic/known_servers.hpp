#pragma once

#include <filesystem>
#include <string_view>

#include <karst/result.hpp>

namespace karst::quic {

/// Each line of the file is an address, a space and an identity. A new address is added; one with
/// another identity is an error.
Result<> check_pin(const std::filesystem::path& file, std::string_view address,
                   std::string_view identity);

}  // namespace karst::quic
