#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <karst/result.hpp>

namespace karst::quic {

struct HostPort {
    std::string host;  ///< A name or a number, without brackets.
    std::uint16_t port = 0;
};

/// Splits HOST:PORT, where an IPv6 host is in brackets. The error gives the cause only.
Result<HostPort> parse_host_port(std::string_view text);

}  // namespace karst::quic
