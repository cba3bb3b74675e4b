#pragma once

#include <array>

#include "schema/row.hpp"

// Makes a FieldRow from a pointer to a member, whose C++ type gives the field's type and count.
namespace karst::detail {

using Resize = std::optional<std::size_t>;

template <class T>
std::span<T, 1> items_of(T& one, Resize /*count*/) {
    return std::span<T, 1>(&one, 1);
}

template <class T>
std::span<T> items_of(std::optional<T>& optional, Resize count) {
    if (count) optional = *count == 0 ? std::nullopt : std::optional(optional.value_or(T{}));
    return optional ? std::span(&*optional, 1) : std::span<T>();
}

template <class T>
std::span<T> items_of(std::vector<T>& list, Resize count) {
    if (count) list.resize(*count);
    return list;
}

template <class T>
inline constexpr FieldType type_of =
    std::same_as<T, bool>                                ? FieldType::flag
    : std::same_as<T, std::uint64_t>                     ? FieldType::seed
    : std::integral<T>                                   ? FieldType::whole
    : std::floating_point<T>                             ? FieldType::number
    : std::is_enum_v<T>                                  ? FieldType::choice
    : std::same_as<T, std::string>                       ? FieldType::text
    : std::same_as<T, Vec3> || std::same_as<T, WorldPos> ? FieldType::vector
    : std::same_as<T, std::array<double, 3>>             ? FieldType::colour
    : std::same_as<T, Rotation>                          ? FieldType::rotation
                                                         : FieldType::record;

/// Copies between a member and the alternative of FieldValue that carries it.
template <class To, class From>
To converted(const From& from) {
    if constexpr (type_of<From> == FieldType::vector || type_of<From> == FieldType::colour) {
        const auto& [x, y, z] = from;
        return {x, y, z};
    } else if constexpr (std::is_enum_v<To> || std::is_enum_v<From>) {
        return static_cast<To>(static_cast<int>(from));
    } else {
        return static_cast<To>(from);
    }
}

template <class Item>
constexpr void set_type(FieldRow& row) {
    using enum FieldType;
    constexpr FieldType type = type_of<Item>;
    using Value =
        std::conditional_t<type == whole || type == number || type == choice, double,
                           std::conditional_t<type == vector || type == colour, Vec3, Item>>;
    row.type = type;
    if constexpr (type == colour) row.range = {0, 1};
    if constexpr (type == whole) {
        using Limits = std::numeric_limits<Item>;
        row.range = {std::max<double>(Limits::min(), -0x1p53),
                     std::min(static_cast<double>(Limits::max()), 0x1p53)};
    }
    if constexpr (type != record) {
        row.get = [](const void* item) -> FieldValue {
            return item != nullptr ? converted<Value>(*static_cast<const Item*>(item)) : Value{};
        };
        row.set = [](void* item, const FieldValue& value) {
            *static_cast<Item*>(item) = converted<Item>(std::get<Value>(value));
        };
    }
}

/// Never destroyed, since a world that is a global may save after the statics have gone.
template <class Owner>
const void* default_of() {
    static const Owner* const owner = new Owner{};
    return owner;
}

/// `Items` is a function that gives a span of the field's items in an `Owner`, resized if asked.
/// An option is a range, the words of a choice, the rows of a record, or a function on the row.
template <class Owner, class Items, class... Options>
constexpr FieldRow make_row(FieldInfo field, Items /*items*/, const Options&... options) {
    FieldRow row{field};
    set_type<typename std::invoke_result_t<Items, Owner&, Resize>::value_type>(row);
    row.reach = [](void* owner, std::size_t index, Resize count) {
        const auto items = Items{}(*static_cast<Owner*>(owner), count);
        return FieldRow::Slot{index < items.size() ? &items[index] : nullptr, items.size()};
    };
    row.default_owner = default_of<Owner>;
    row.saved_name = field.name;
    [[maybe_unused]] const auto apply = [&]<class Option>(const Option& option) {
        if constexpr (std::same_as<Option, FieldRange>) {
            row.range = option;
        } else if constexpr (std::invocable<Option, FieldRow&>) {
            option(row);
        } else if constexpr (std::same_as<std::remove_extent_t<Option>, FieldRow>) {
            row.rows = std::data(option);
            row.row_count = std::size(option);
        } else {
            row.choices = option;
            row.range = {0, static_cast<double>(std::size(option) - 1)};
        }
    };
    (apply(options), ...);
    return row;
}

template <class Member, class Owner>
Owner owner_of(Member Owner::*);

/// The row of `Member`, or of the member `Inner` within that.
template <auto Member, auto... Inner, class... Options>
constexpr FieldRow row(std::string_view name, std::string_view help, const Options&... options) {
    using Owner = decltype(owner_of(Member));
    using Type = std::remove_reference_t<decltype(((std::declval<Owner&>().*Member).*....*Inner))>;
    FieldInfo field{name, help};
    if (requires(Type member) { member.has_value(); }) field.count = FieldCount::optional;
    if (requires(Type member) { typename Type::allocator_type; } &&
        !std::same_as<Type, std::string>) {
        field.count = FieldCount::list;
        field.max_items = SIZE_MAX;
    }
    const auto items = [](Owner& owner, Resize count) {
        return items_of(((owner.*Member).*....*Inner), count);
    };
    return make_row<Owner>(field, items, options...);
}

/// The row of one type of a std::variant. A save holds its name as `kind`, and its fields as if
/// they were the owner's.
template <auto Member, class Type, class... Options>
constexpr FieldRow alternative(std::string_view name, std::string_view help,
                               const Options&... options) {
    using Owner = decltype(owner_of(Member));
    const auto items = [](Owner& owner, Resize count) {
        if (count == 1U && !std::holds_alternative<Type>(owner.*Member)) owner.*Member = Type{};
        Type* const held = std::get_if<Type>(&(owner.*Member));
        return std::span(held, held != nullptr ? 1 : 0);
    };
    const auto unnamed = [](FieldRow& it) { it.saved_name = {}; };
    return make_row<Owner>({name, help, {}, FieldCount::alternative}, items, unnamed, options...);
}

/// The row of a whole definition.
template <class Def, class... Options>
constexpr FieldRow root(const Options&... options) {
    return make_row<Def>(
        {}, [](Def& def, Resize count) { return items_of(def, count); }, options...);
}

// The options that are functions.

inline constexpr auto required = [](FieldRow& it) { it.is_required = true; };
inline constexpr auto multiline = [](FieldRow& it) { it.is_multiline = true; };
inline constexpr auto material = [](FieldRow& it) { it.type = FieldType::material; };
constexpr auto noun(std::string_view words) {
    return [=](FieldRow& it) { it.noun = words; };
}
constexpr auto up_to(std::size_t items) {
    return [=](FieldRow& it) { it.max_items = items; };
}

/// The value of a field in an earlier row, divided by `Divisor`, is its least or its most.
template <auto Other, double FieldRange::* Limit, int Divisor = 1>
inline constexpr auto limited_by = [](FieldRow& it) {
    it.narrow = [](const void* owner, FieldRange& range) {
        const std::optional<double> other =
            static_cast<const decltype(owner_of(Other))*>(owner)->*Other;
        if (other) range.*Limit = *other / Divisor;
    };
};

inline constexpr auto if_true = [](FieldRow& it) { it.saved = Saved::if_true; };
inline constexpr auto in_ground = [](FieldRow& it) { it.saved_in = SavedIn::ground; };
inline constexpr auto in_rules = [](FieldRow& it) { it.saved_in = SavedIn::rules; };
inline constexpr auto always = [](FieldRow& it) { it.saved = Saved::always; };
inline constexpr auto with_previous = [](FieldRow& it) { it.saved = Saved::with_previous; };
constexpr auto saved_as(std::string_view name) {
    return [=](FieldRow& it) { it.saved_name = name; };
}

}  // namespace karst::detail
