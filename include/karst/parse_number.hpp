#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <version>

// For the library and its adapters; no part of the API.
namespace karst::detail {

/// What std::from_chars gives for a double, which libc++ lacks before version 20. The point is
/// moved into the exponent first, since std::strtod would expect the locale's.
inline std::optional<double> parse_double_portably(std::string_view text) {
    const auto take = [&](std::string_view any_of) {
        const bool is_there = !text.empty() && any_of.find(text.front()) != std::string_view::npos;
        text.remove_prefix(is_there ? 1 : 0);
        return is_there;
    };
    const auto take_digits = [&] {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
        text.remove_prefix(digits.size());
        return digits;
    };
    const auto is_word = [&](std::string_view word) {
        return std::ranges::equal(text, word, [](char a, char b) { return (a | 0x20) == b; });
    };
    const double sign = take("-") ? -1 : 1;
    if (is_word("inf") || is_word("infinity"))
        return sign * std::numeric_limits<double>::infinity();
    if (is_word("nan")) return std::numeric_limits<double>::quiet_NaN();

    std::string digits(take_digits());
    const std::string_view fraction = take(".") ? take_digits() : std::string_view();
    digits += fraction;
    long long exponent = 0;
    if (take("eE")) {
        const bool is_negative = !take("+") && take("-");
        const std::string_view power = take_digits();
        if (power.empty()) return std::nullopt;
        for (const char digit : power)
            exponent = std::min(10 * exponent + (digit - '0'), 1LL << 40);
        if (is_negative) exponent = -exponent;
    }
    if (digits.empty() || !text.empty()) return std::nullopt;
    if (digits.find_first_not_of('0') == std::string::npos) return sign * 0;
    digits.append("e").append(std::to_string(exponent - static_cast<long long>(fraction.size())));
    const double size = std::strtod(digits.c_str(), nullptr);
    if (size == 0 || std::isinf(size)) return std::nullopt;
    return sign * size;
}

/// The number that all of the text spells, in any locale. None if it is out of the type's range.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
#ifdef __cpp_lib_to_chars
    constexpr bool has_from_chars = true;
#else
    constexpr bool has_from_chars = !std::is_same_v<Number, double>;
#endif
    if constexpr (has_from_chars) {
        Number number{};
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
        return number;
    } else {
        return parse_double_portably(text);
    }
}

}  // namespace karst::detail
