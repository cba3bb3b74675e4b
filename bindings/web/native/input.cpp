#include "input.hpp"

#include <algorithm>

#include <karst/parse_number.hpp>

namespace karst::web {
namespace {

constexpr double max_safe_integer = 0x1p53 - 1;

bool is_object(const val& value) {
    static const val object("object");
    return !value.isNull() && value.typeOf().strictlyEquals(object);
}

bool has_numbers(const val& array, int count) {
    if (!is_object(array) || !array["length"].strictlyEquals(val(count))) return false;
    for (int i = 0; i < count; ++i) {
        if (!array[i].isNumber()) return false;
    }
    return true;
}

}  // namespace

void Input::refuse(std::string_view wanted) const {
    throw Refusal{
        {.message = name_ + (*this ? "" : " is missing; it") + " must be " + std::string(wanted)}};
}

Input Input::operator[](const char* key) const {
    if (*this && !is_object(value_)) refuse("an object");
    return {*this ? value_[key] : val::undefined(), name_.empty() ? key : name_ + "." + key};
}

std::vector<std::string> Input::keys() const {
    if (!is_object(value_) || value_.isArray()) refuse("an object");
    std::vector<std::string> all;
    Input(val::global("Object").call<val>("keys", value_), name_).read(all);
    return all;
}

std::vector<Input> Input::items() const {
    if (!*this) return {};
    if (!value_.isArray()) refuse("an array");
    std::vector<Input> all;
    for (std::size_t i = 0, count = length(); i < count; ++i)
        all.emplace_back(value_[i], name_ + "[" + std::to_string(i) + "]");
    return all;
}

bool Input::flag() const {
    if (!value_.isTrue() && !value_.isFalse()) refuse("true or false");
    return value_.isTrue();
}

double Input::number() const {
    if (!value_.isNumber()) refuse("a number");
    return value_.as<double>();
}

std::string Input::text() const {
    if (!value_.isString()) refuse("a string");
    return value_.as<std::string>();
}

std::uint64_t Input::seed() const {
    if (!value_.typeOf().strictlyEquals(val("bigint")))
        return static_cast<std::uint64_t>(whole_within(0, max_safe_integer));
    const auto seed = detail::parse_number<std::uint64_t>(value_.call<std::string>("toString"));
    if (!seed) refuse("from 0 to 2^64 - 1");
    return *seed;
}

Vec3 Input::vector() const {
    if (has_numbers(value_, 3))
        return {value_[0].as<double>(), value_[1].as<double>(), value_[2].as<double>()};
    if (!is_object(value_) || !value_["x"].isNumber()) refuse("[x, y, z], or an object with those");
    return {(*this)["x"].number(), (*this)["y"].number(), (*this)["z"].number()};
}

Rotation Input::rotation() const {
    if (has_numbers(value_, 3)) {
        const Vec3 degrees = vector();
        if (!(karst::length(degrees) < 1e9)) refuse("finite");
        return Rotation::from_degrees(degrees);
    }
    if (!has_numbers(value_, 4)) refuse("a quaternion [x, y, z, w], or degrees [x, y, z]");
    const std::vector parts = numbers<double>();
    return {parts[0], parts[1], parts[2], parts[3]};
}

Capsule Input::capsule() const {
    return {(*this)["from"].point(), (*this)["to"].point(), (*this)["radius"].number()};
}

Bytes Input::bytes() const {
    const val buffer_class = val::global("ArrayBuffer");
    if (value_.instanceof(buffer_class))
        return Input(val::global("Uint8Array").new_(value_), name_).bytes();
    if (!buffer_class.call<bool>("isView", value_) ||
        !value_["BYTES_PER_ELEMENT"].strictlyEquals(val(1)))
        refuse("a Uint8Array");
    Bytes all(length());
    auto* const first = reinterpret_cast<std::uint8_t*>(all.data());
    val(emscripten::typed_memory_view(all.size(), first)).call<void>("set", value_);
    return all;
}

double Input::whole_within(double least, double most) const {
    least = std::max(least, -max_safe_integer);
    most = std::min(most, max_safe_integer);
    const double whole = number();
    if (whole >= least && whole <= most && whole == std::floor(whole)) return whole;
    refuse("a whole number from " + std::to_string(static_cast<std::int64_t>(least)) + " to " +
           std::to_string(static_cast<std::int64_t>(most)));
}

std::size_t Input::index_in(std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, value_.isString() ? text() : "");
    if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
    std::string wanted;
    for (const std::string_view word : words)
        wanted.append(wanted.empty() ? "one of " : ", ").append(word);
    refuse(wanted);
}

std::size_t Input::length() const {
    if (!is_object(value_)) refuse("an array");
    return (*this)["length"].whole<std::size_t>();
}

}  // namespace karst::web
