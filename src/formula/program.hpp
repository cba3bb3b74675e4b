#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/interval.hpp"

// A compiled formula. Saves rest on what it gives; tests pin that by hash.
namespace karst::detail::formula {

/// Results are clamped to this size, so no step makes an infinity, and none a NaN.
inline constexpr float max_value = 1e18F;

enum class Op : std::uint8_t {
    constant,
    depth,
    slope,
    column,  ///< A result of another program, which varies with x and z alone.
    lookup,  ///< Its arguments are the offsets of its coordinates.
    add,
    subtract,
    multiply,
    divide,  ///< By zero it gives zero.
    min,
    max,
    less,  ///< 1 or 0.
    abs,
    sqrt,        ///< Of a negative number it is zero.
    ease,        ///< From 0 at 0 to 1 at 1, and level at both.
    select,      ///< The second if the first is above zero, and else the third.
    mix,         ///< From the first to the second, by the third.
    smooth_min,  ///< Of the first two, rounded off where they differ by less than the third.
};

/// Bits for what a term varies with.
using Axes = std::uint8_t;
inline constexpr Axes along_x = 1, along_y = 2, along_z = 4, along_all = 7;
inline constexpr Axes with_depth = 8, with_slope = 16;

using TermId = std::uint32_t;
inline constexpr TermId no_term = UINT32_MAX;

struct Term {
    Op op = Op::constant;
    Axes axes = 0;
    std::array<TermId, 3> arguments = {no_term, no_term, no_term};
    float value = 0;          ///< Of a constant.
    std::uint32_t index = 0;  ///< Of its lookup, or among the columns.
};

/// A sum of multiples of x, y and z. It is worked out in doubles, since a float cannot tell
/// neighbouring voxels apart far out on an endless terrain.
struct Linear {
    std::array<double, 3> factors{};
    double constant = 0;

    Axes axes() const;
    double at(double x, double y, double z) const {
        return factors[0] * x + (factors[1] * y + (factors[2] * z + constant));
    }
};

class Source;

/// A source at up to three coordinates, each a Linear plus an offset that may be absent.
struct Lookup {
    std::shared_ptr<const Source> source;
    std::array<Linear, 3> coordinates{};
};

/// Terms in an order in which each follows its arguments.
class Program {
public:
    using Lookups = std::shared_ptr<const std::vector<Lookup>>;

    Program() = default;
    /// Keeps only what the results need.
    Program(std::span<const Term> terms, Lookups lookups, std::span<const TermId> results);

    const std::vector<Term>& terms() const { return terms_; }
    const Lookups& lookups() const { return lookups_; }
    const Lookup& lookup_of(const Term& term) const { return (*lookups_)[term.index]; }
    const std::vector<TermId>& results() const { return results_; }
    const Term& result() const { return terms_[results_[0]]; }

    /// The array that holds a term's values. Terms that are not needed at once share one.
    std::size_t slot_of(TermId term) const { return slots_[term]; }
    std::size_t slot_count() const { return slot_count_; }

private:
    void assign_slots();

    std::vector<Term> terms_;
    Lookups lookups_;
    std::vector<TermId> results_;
    std::vector<std::uint32_t> slots_;
    std::uint32_t slot_count_ = 0;
};

/// A program in two parts, so that its terms of x and z are worked out once for all heights.
struct SplitProgram {
    Program columns;
    Program rest;  ///< It has the results of the other as Op::column.
};
SplitProgram split_off_columns(const Program& program);

/// What a term varies with, given the terms before it.
Axes axes_of(const Term& term, std::span<const Term> terms, std::span<const Lookup> lookups);

}  // namespace karst::detail::formula
