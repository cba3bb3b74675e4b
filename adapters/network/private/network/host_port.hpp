#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include <karst/result.hpp>

namespace karst::network {

struct HostPort {
    std::string host;  ///< A name or a number, without brackets.
    std::uint16_t port = 0;
};

/// Splits HOST:PORT, where an IPv6 host is in brackets. The error gives the cause only.
inline Result<HostPort> parse_host_port(std::string_view text) {
    const Error malformed{ErrorCode::invalid_argument,
                          "an address is HOST:PORT, such as 127.0.0.1:7770 or [::1]:7770"};
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return malformed;

    std::string_view host = text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.find_first_of(":[]") != std::string_view::npos) {
        return malformed;
    }
    if (host.empty() || host.find('\0') != std::string_view::npos) return malformed;

    const std::string_view digits = text.substr(colon + 1);
    std::uint16_t port = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
    if (failure != std::errc() || end != digits.data() + digits.size()) {
        return Error{ErrorCode::invalid_argument,
                     "the port is \"" + std::string(digits) + "\"; it must be from 0 to 65535"};
    }
    return HostPort{std::string(host), port};
}

}  // namespace karst::network
