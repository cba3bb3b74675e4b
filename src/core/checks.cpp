#include "core/checks.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace karst::detail {
namespace {

constexpr std::size_t max_name_bytes = 255;

std::string text_of(Vec3 v) {
    return "(" + detail::text_of(v.x) + ", " + detail::text_of(v.y) + ", " + detail::text_of(v.z) +
           ")";
}

// Every comparison here is written so that NaN fails it.
bool is_length(double value) { return value > 0 && value <= max_coordinate; }

bool is_within(Vec3 v, double limit) {
    return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;
}

}  // namespace

std::string text_of(double value) {
    if (value == 0) return "0";
    const bool plain = std::abs(value) >= 1e-4 && std::abs(value) < 1e15;
    std::array<char, 40> text{};
    char* end = std::to_chars(text.data(), text.data() + text.size(), value,
                              plain ? std::chars_format::fixed : std::chars_format::scientific)
                    .ptr;
    return {text.data(), end};
}

std::string in_quotes(std::string_view text, bool is_utf8) {
    std::string out = "\"";
    for (const char c : text.substr(0, max_name_bytes)) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte >= 0x20 && byte != 0x7f && (is_utf8 || byte < 0x80)) {
            out += c;
        } else {
            constexpr std::string_view digits = "0123456789abcdef";
            out += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
        }
    }
    return out + "\"";
}

Error within(std::string_view subject, const Error& error) {
    return {error.code, std::string(subject) + ": " + error.message};
}

Checks& Checks::range(std::string_view field, double value, double least, double most,
                      std::string_view unit) {
    if (value >= least && value <= most) return *this;
    const std::string suffix = unit.empty() ? "" : " " + std::string(unit);
    fail(field, text_of(value) + suffix,
         "from " + text_of(least) + " to " + text_of(most) + suffix);
    return *this;
}

Checks& Checks::length(std::string_view field, double value) {
    if (is_length(value)) return *this;
    fail(field, text_of(value) + " m", "above 0 and at most " + text_of(max_coordinate) + " m");
    return *this;
}

Checks& Checks::size(std::string_view field, Vec3 value) {
    if (is_length(value.x) && is_length(value.y) && is_length(value.z)) return *this;
    fail(field, text_of(value), "above 0 and at most " + text_of(max_coordinate) + " m each way");
    return *this;
}

Checks& Checks::position(std::string_view field, WorldPos value) {
    const Vec3 offset = value - WorldPos{};
    if (is_within(offset, max_coordinate)) return *this;
    fail(field, text_of(offset), "within " + text_of(max_coordinate) + " m of 0 on each axis");
    return *this;
}

Checks& Checks::direction(std::string_view field, Vec3 value) {
    if (is_within(value, 1e100) && !is_within(value, 1e-100)) return *this;
    fail(field, text_of(value), "finite and not zero");
    return *this;
}

Checks& Checks::rotation(std::string_view field, Rotation value) {
    const Vec3 axis{value.x, value.y, value.z};
    const double size = std::sqrt(dot(axis, axis) + value.w * value.w);
    if (std::abs(size - 1) <= 1e-3) return *this;
    fail(field, "a quaternion of length " + text_of(size), "of length 1");
    return *this;
}

Checks& Checks::name(std::string_view field, std::string_view value) {
    if (!value.empty() && value.size() <= max_name_bytes) return *this;
    fail(field, in_quotes(value), "1 to " + std::to_string(max_name_bytes) + " bytes long");
    return *this;
}

Checks& Checks::that(bool holds, std::string_view fault) {
    if (!holds && !fault_) fault_ = fault;
    return *this;
}

void Checks::fail(std::string_view field, const std::string& value, const std::string& rule) {
    that(false, std::string(field) + " is " + value + "; it must be " + rule);
}

Result<> check(const Bounds& region) {
    const Vec3 size = region.max - region.min;
    return Checks()
        .position("the region's min", region.min)
        .position("the region's max", region.max)
        .that(size.x >= 0 && size.y >= 0 && size.z >= 0, "the region's min lies beyond its max")
        .result();
}

}  // namespace karst::detail
