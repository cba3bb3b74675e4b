#include <cmath>

#include "core/checks.hpp"
#include "schema/row.hpp"

namespace karst {

bool FieldRange::contains(double number) const {
    return (excludes_least ? number > least : number >= least) &&
           (number <= most || (allows_infinity && std::isinf(number)));
}

std::string FieldRange::text() const {
    if (most == FieldRange{}.most) return "finite";
    return (excludes_least ? "above " : "from ") + detail::text_of(least) +
           (excludes_least ? " and at most " : " to ") + detail::text_of(most) +
           (unit.empty() ? "" : " ") + std::string(unit) + (allows_infinity ? ", or forever" : "");
}

namespace detail {

std::vector<double> numbers_in(const FieldValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return {*flag ? 1.0 : 0.0};
    if (const auto* number = std::get_if<double>(&value)) return {*number};
    if (const auto* v = std::get_if<Vec3>(&value)) return {v->x, v->y, v->z};
    if (const auto* r = std::get_if<Rotation>(&value)) return {r->x, r->y, r->z, r->w};
    return {};
}

FieldValue with_numbers(const FieldValue& value, std::span<const double> numbers) {
    if (std::holds_alternative<bool>(value)) return numbers[0] != 0;
    if (std::holds_alternative<double>(value)) return numbers[0];
    if (std::holds_alternative<Vec3>(value)) return Vec3{numbers[0], numbers[1], numbers[2]};
    return Rotation{numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + 1)
        parts.push_back(text.substr(at, text.find(separator, at) - at));
    return parts;
}

Result<> check_size(const FieldInfo& field, std::size_t size) {
    const bool may_be_empty =
        field.count == FieldCount::optional || field.count == FieldCount::list;
    if (size <= field.max_items && (size > 0 || may_be_empty)) return {};
    if (size == 0) return Error{.message = std::string(field.name) + " cannot be left out"};
    return Error{ErrorCode::too_large, std::string(field.name) + " has " + std::to_string(size) +
                                           " items; the limit is " +
                                           std::to_string(field.max_items)};
}

Result<> check_value(const FieldInfo& field, const FieldRange& range, const FieldValue& value) {
    if (field.is_required) return Checks().name(field.name, std::get<std::string>(value)).result();
    if (const auto* rotation = std::get_if<Rotation>(&value))
        return Checks().rotation(field.name, *rotation).result();
    const bool is_whole = field.type == FieldType::whole || field.type == FieldType::choice;
    for (const double number : numbers_in(value)) {
        const bool has_fraction = is_whole && number != std::floor(number);
        if (range.contains(number) && !has_fraction) continue;
        const bool is_part = std::holds_alternative<Vec3>(value);
        return Error{.message = std::string(field.name) + (is_part ? " holds " : " is ") +
                                text_of(number) + (range.unit.empty() ? "" : " ") +
                                std::string(range.unit) +
                                (is_part ? "; each number must be " : "; it must be ") +
                                (has_fraction ? "a whole number " : "") + range.text()};
    }
    return {};
}

}  // namespace detail
}  // namespace karst
