#include "formula/bounds.hpp"

#include "core/maths.hpp"
#include "formula/arithmetic.hpp"
#include "formula/sources.hpp"

// Rounding never reverses an order. So one operation on the ends of intervals gives exact bounds,
// and only the steps that round several times need a margin.
namespace karst::detail::formula {
namespace {

using Intervals = std::array<Interval, 3>;

bool is_point(Interval a) { return a.least == a.most; }
bool is_only(Interval a, float value) { return a.least == value && a.most == value; }

Interval hull(Interval a, Interval b) {
    return {std::min(a.least, b.least), std::max(a.most, b.most)};
}

Interval range_of_lookup(const Lookup& lookup, const Intervals& offsets, const Region& region) {
    Source::Box box{};
    for (std::size_t i = 0; i < lookup.source->dimensions(); ++i) {
        const Linear& linear = lookup.coordinates[i];
        std::array<double, 3> low = parts(region.min);
        std::array<double, 3> high = parts(region.max);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (linear.factors[axis] < 0) std::swap(low[axis], high[axis]);
        }
        box[i] = {tamed_coordinate(linear.at(low[0], low[1], low[2]) + offsets[i].least),
                  tamed_coordinate(linear.at(high[0], high[1], high[2]) + offsets[i].most)};
    }
    return lookup.source->range(box);
}

Interval range_of_quotient(Interval a, Interval b) {
    if (is_only(a, 0) || is_only(b, 0)) return {};
    if (b.least <= 0 && b.most >= 0) return {-max_value, max_value};
    const auto [least, most] =
        std::minmax({a.least / b.least, a.least / b.most, a.most / b.least, a.most / b.most});
    return {least, most};
}

Interval range_of_ease(Interval t) {
    if (t.most <= 0) return {0, 0};
    if (t.least >= 1) return {1, 1};
    const Interval eased = ease(t, 0, 1);
    return {std::max(eased.least - 1e-6F, 0.0F), std::min(eased.most + 1e-6F, 1.0F)};
}

// It is linear in each argument, so its extremes lie at an end of `t`.
Interval range_of_mix(Interval a, Interval b, Interval t) {
    if (is_only(t, 0)) return a;
    if (is_only(t, 1)) return b;
    const float rounding =
        1e-6F * (size_of(a).most + size_of(b).most) * (1 + size_of(t).most) + 1e-30F;
    return hull(a * (1 - t.least) + b * t.least, a * (1 - t.most) + b * t.most) +
           Interval{-rounding, rounding};
}

/// Whether a smooth minimum is always `a`.
bool is_far_below(Interval a, Interval b, Interval width) {
    return b.least - a.most >= std::max(width.most, 0.0F);
}

Interval range_of_smooth_min(Interval a, Interval b, Interval width) {
    if (is_far_below(a, b, width)) return a;
    if (is_far_below(b, a, width)) return b;
    const float least = apply_to(Op::smooth_min, {a.least, b.least, width.most});
    const float most = apply_to(Op::smooth_min, {a.most, b.most, width.least});
    const float rounding = 1e-6F * std::abs(width.most) + 1e-18F;
    return {least - 1e-6F * std::abs(least) - rounding, most + 1e-6F * std::abs(most) + rounding};
}

Interval range_of_operation(const Term& term, const Intervals& arguments) {
    const auto [a, b, c] = arguments;
    switch (term.op) {
        case Op::add: return a + b;
        case Op::subtract: return a + Interval{-b.most, -b.least};
        case Op::multiply:
            return term.arguments[0] == term.arguments[1] ? size_of(a) * size_of(a) : a * b;
        case Op::divide: return range_of_quotient(a, b);
        case Op::min: return {std::min(a.least, b.least), std::min(a.most, b.most)};
        case Op::max: return {std::max(a.least, b.least), std::max(a.most, b.most)};
        case Op::less: return {a.most < b.least ? 1.0F : 0.0F, a.least < b.most ? 1.0F : 0.0F};
        case Op::abs: return size_of(a);
        case Op::sqrt: return along(a, [](float it) { return std::sqrt(std::max(it, 0.0F)); });
        case Op::ease: return range_of_ease(a);
        case Op::select:
            if (a.least > 0) return b;
            return a.most <= 0 ? c : hull(b, c);
        case Op::mix: return range_of_mix(a, b, c);
        default: return range_of_smooth_min(a, b, c);
    }
}

Intervals ranges_of_arguments(const Term& term, std::span<const Interval> ranges) {
    Intervals arguments{};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (term.arguments[i] != no_term) arguments[i] = ranges[term.arguments[i]];
    }
    return arguments;
}

Interval range_of_term(const Program& program, const Term& term, const Intervals& arguments,
                       const Region& region) {
    switch (term.op) {
        case Op::constant: return {term.value, term.value};
        case Op::depth: return region.depth;
        case Op::slope: return region.slope;
        case Op::column: return region.columns[term.index];
        case Op::lookup: return range_of_lookup(program.lookup_of(term), arguments, region);
        default: break;
    }
    if (std::ranges::all_of(arguments, is_point)) {
        const float value =
            apply_to(term.op, {arguments[0].least, arguments[1].least, arguments[2].least});
        return {value, value};
    }
    const Interval range = range_of_operation(term, arguments);
    return {std::clamp(range.least, -max_value, max_value),
            std::clamp(range.most, -max_value, max_value)};
}

std::vector<Interval> ranges_of(const Program& program, const Region& region) {
    std::vector<Interval> ranges;
    ranges.reserve(program.terms().size());
    for (const Term& term : program.terms())
        ranges.push_back(range_of_term(program, term, ranges_of_arguments(term, ranges), region));
    return ranges;
}

/// The argument that the term is equal to throughout, if there is one.
TermId sole_argument(const Term& term, const Intervals& arguments) {
    const auto [a, b, c] = arguments;
    const auto either = [&](bool is_first, bool is_second, std::size_t first = 0) {
        if (is_first) return term.arguments[first];
        return is_second ? term.arguments[first + 1] : no_term;
    };
    switch (term.op) {
        case Op::add: return either(is_only(b, 0), is_only(a, 0));
        case Op::subtract: return either(is_only(b, 0), false);
        case Op::multiply: return either(is_only(b, 1), is_only(a, 1));
        case Op::min: return either(a.most <= b.least, b.most <= a.least);
        case Op::max: return either(a.least >= b.most, b.least >= a.most);
        case Op::abs: return either(a.least >= 0, false);
        case Op::select: return either(a.least > 0, a.most <= 0, 1);
        case Op::mix: return either(is_only(c, 0), is_only(c, 1));
        case Op::smooth_min: return either(is_far_below(a, b, c), is_far_below(b, a, c));
        default: return no_term;
    }
}

}  // namespace

Interval bounds_of(const Program& program, const Region& region) {
    return ranges_of(program, region)[program.results()[0]];
}

Program pruned(const Program& program, const Region& region, Interval* bounds) {
    const std::vector<Interval> ranges = ranges_of(program, region);
    if (bounds != nullptr) *bounds = ranges[program.results()[0]];
    std::vector<Term> terms = program.terms();
    std::vector<TermId> stand_ins(terms.size());
    for (TermId i = 0; i < terms.size(); ++i) {
        Term& term = terms[i];
        const TermId sole = sole_argument(term, ranges_of_arguments(term, ranges));
        stand_ins[i] = sole != no_term ? stand_ins[sole] : i;
        for (TermId& argument : term.arguments) {
            if (argument != no_term) argument = stand_ins[argument];
        }
        if (!is_point(ranges[i])) continue;
        term = {.value = ranges[i].least};
        stand_ins[i] = i;
    }
    std::vector<TermId> results = program.results();
    for (TermId& result : results) result = stand_ins[result];
    return {terms, program.lookups(), results};
}

}  // namespace karst::detail::formula
