#pragma once

#include <string>
#include <string_view>

#include <karst/geometry.hpp>
#include <karst/result.hpp>

#include "formula/builder.hpp"

// The functions that every formula has.
namespace karst::detail::formula {

struct NamedMap {
    std::string_view name;
    SharedSource samples;  ///< From -0.5 to 0.5 along both of its coordinates.
    Interval range;        ///< Of its samples.
};

/// What a formula can name, other than its own values.
struct Surroundings {
    std::uint64_t seed = 0;
    std::span<const std::string_view> materials;  ///< The first has id 1.
    std::vector<NamedMap> maps;
    std::optional<Vec3> size;  ///< None for an endless terrain.
};

/// What a part of a formula stands for.
struct Value {
    TermId term = 0;
    bool is_material = false;  ///< Then the term is its id, or 0 for that of the layers.
};

struct Call {
    std::string_view function;
    std::string_view map;  ///< The name that the function `map` begins with.
    std::vector<Value> arguments;
    std::vector<std::pair<std::string_view, Value>> options;  ///< As in `seed = 3`.
};

/// Those that are written in the language itself.
std::string_view standard_definitions();

bool is_built_in(std::string_view function);
Result<Value> call_built_in(const Call& call, const Surroundings& surroundings, Builder& builder);

/// `sign` is an operator of two numbers.
Result<TermId> apply_sign(std::string_view sign, TermId a, TermId b, Builder& builder);

/// Refuses a call with another number of arguments, an option that is not listed, and a material.
Result<> check_call(const Call& call, std::size_t least, std::size_t most,
                    std::initializer_list<std::string_view> options = {});

}  // namespace karst::detail::formula
