#include "formula/builder.hpp"

#include <bit>
#include <utility>

#include "formula/arithmetic.hpp"

namespace karst::detail::formula {
namespace {

std::uint64_t key_of(double value) { return std::bit_cast<std::uint64_t>(value + 0.0); }

template <class Change>
Linear each_of(const Linear& a, const Linear& b, Change&& change) {
    return {{change(a.factors[0], b.factors[0]), change(a.factors[1], b.factors[1]),
             change(a.factors[2], b.factors[2])},
            change(a.constant, b.constant)};
}

/// Whether it stays within what a coordinate may be, anywhere in a volume.
bool is_modest(const Linear& sum) {
    return std::abs(sum.constant) <= 1e14 &&
           std::ranges::all_of(sum.factors, [](double it) { return std::abs(it) <= 1e6; });
}

}  // namespace

Builder::Builder()
    : plain_{make_plain(Plain::itself), make_plain(Plain::floor), make_plain(Plain::fraction),
             make_plain(Plain::sine)} {}

TermId Builder::constant(double value) {
    return intern({.value = static_cast<float>(std::clamp<double>(value, -max_value, max_value))});
}

TermId Builder::linear(const Linear& sum) {
    const std::array<Sum, 1> whole = {{{sum}}};
    const TermId id = look_up_sums(plain_[0], whole);
    if (sum.axes() != 0) sums_.emplace(id, whole[0]);
    return id;
}

TermId Builder::make(Op op, TermId a, TermId b, TermId c) {
    const std::optional<Sum> sum = sum_for(op, a, b);
    if (sum && sum->rest == no_term) return linear(sum->linear);
    const TermId id = operation(op, a, b, c);
    if (sum && sum->linear.axes() != 0) sums_.emplace(id, *sum);
    return id;
}

TermId Builder::operation(Op op, TermId a, TermId b, TermId c) {
    const auto number = [&](TermId id) { return id == no_term ? 0.0F : value_of(id); };
    if (number(a) && number(b) && number(c))
        return constant(apply_to(op, {*number(a), *number(b), *number(c)}));
    if (op == Op::add || op == Op::multiply || op == Op::min || op == Op::max) {
        // A constant goes last.
        if (std::pair(number(a).has_value(), a) > std::pair(number(b).has_value(), b))
            std::swap(a, b);
    }
    if ((op == Op::add || op == Op::subtract) && number(b) == 0.0F) return a;
    if ((op == Op::multiply || op == Op::divide) && number(b) == 1.0F) return a;
    if ((op == Op::multiply || op == Op::divide) && number(b) == 0.0F) return b;
    if (op == Op::multiply && number(b) == -1.0F && terms_[a].op == op &&
        terms_[a].arguments[1] == b)
        return terms_[a].arguments[0];
    if (op == Op::select && (number(a) || b == c)) return number(a) > 0.0F ? b : c;
    if (op == Op::mix && (number(c) == 0.0F || number(c) == 1.0F || a == b))
        return number(c) == 1.0F ? b : a;
    return intern({.op = op, .arguments = {a, b, c}});
}

Builder::Sum Builder::sum_of(TermId id) const {
    if (const auto found = sums_.find(id); found != sums_.end()) return found->second;
    const std::optional<float> value = value_of(id);
    return value ? Sum{{.constant = *value}} : Sum{.rest = id};
}

std::optional<Builder::Sum> Builder::sum_for(Op op, TermId a, TermId b) {
    if (!sums_.contains(a) && !sums_.contains(b)) return {};
    if (op == Op::multiply && value_of(a)) std::swap(a, b);
    Sum sum = sum_of(a);
    if (op == Op::add || op == Op::subtract) {
        const Sum other = sum_of(b);
        sum.linear = each_of(sum.linear, other.linear,
                             [&](double l, double r) { return op == Op::add ? l + r : l - r; });
        if (other.rest != no_term && sum.rest != no_term) {
            sum.rest = operation(op, sum.rest, other.rest);
        } else if (other.rest != no_term) {
            sum.rest = operation(Op::multiply, other.rest, constant(op == Op::add ? 1 : -1));
        }
    } else if ((op == Op::multiply || op == Op::divide) && value_of(b).value_or(0) != 0) {
        const double by = *value_of(b);
        sum.linear = each_of(sum.linear, {}, [&](double it, double /*unused*/) {
            return op == Op::multiply ? it * by : it / by;
        });
        if (sum.rest != no_term) sum.rest = operation(op, sum.rest, b);
    } else {
        return {};
    }
    return is_modest(sum.linear) ? std::optional(sum) : std::nullopt;
}

TermId Builder::plain(Plain function, TermId a) {
    return look_up(plain_[static_cast<std::size_t>(function)], {&a, 1});
}

TermId Builder::noise(const NoiseDef& def, std::span<const TermId> coordinates) {
    SharedSource& source =
        known_sources_[{def.dimensions, def.seed, def.first, def.count, key_of(def.gain)}];
    if (!source) source = make_noise(def);
    const std::size_t before = terms_.size();
    const TermId id = look_up(source, coordinates);
    if (id >= before && !value_of(id)) octaves_ += def.count;
    return id;
}

TermId Builder::random(std::uint64_t seed, std::span<const TermId> coordinates) {
    SharedSource& source = known_sources_[{coordinates.size(), seed}];
    if (!source) source = make_random(coordinates.size(), seed);
    return look_up(source, coordinates);
}

TermId Builder::look_up(const SharedSource& source, std::span<const TermId> coordinates) {
    std::array<Sum, 3> sums;
    for (std::size_t i = 0; i < coordinates.size(); ++i) sums[i] = sum_of(coordinates[i]);
    return look_up_sums(source, std::span(sums).first(coordinates.size()));
}

TermId Builder::look_up_sums(const SharedSource& source, std::span<const Sum> coordinates) {
    Lookup lookup{source};
    Term term{.op = Op::lookup};
    // The address only finds equal lookups; no order comes from it.
    Key key = {reinterpret_cast<std::uintptr_t>(source.get())};
    std::array<double, 3> point{};
    bool varies = false;
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        const auto& [sum, rest] = coordinates[i];
        lookup.coordinates[i] = sum;
        term.arguments[i] = rest;
        for (const double factor : sum.factors) key.push_back(key_of(factor));
        key.push_back(key_of(sum.constant));
        point[i] = tamed_coordinate(sum.constant);
        varies = varies || sum.axes() != 0 || rest != no_term;
    }
    if (!varies) {
        float value = 0;
        source->at_points({{{point.data(), 1}, {&point[1], 1}, {&point[2], 1}}}, {&value, 1});
        return constant(value);
    }
    const auto [known, is_new] =
        known_lookups_.emplace(std::move(key), static_cast<std::uint32_t>(lookups_.size()));
    if (is_new) lookups_.push_back(std::move(lookup));
    term.index = known->second;
    return intern(term);
}

TermId Builder::intern(Term term) {
    const auto [a, b, c] = term.arguments;
    const auto [known, is_new] = known_terms_.emplace(
        Key{static_cast<std::uint64_t>(term.op), a, b, c, key_of(term.value), term.index},
        static_cast<TermId>(terms_.size()));
    term.axes = axes_of(term, terms_, lookups_);
    if (is_new) terms_.push_back(term);
    return known->second;
}

std::optional<float> Builder::value_of(TermId id) const {
    return terms_[id].op == Op::constant ? std::optional(terms_[id].value) : std::nullopt;
}

std::optional<TermId> Builder::solved_for_y(TermId density) {
    Sum sum = sum_of(density);
    const double rise = std::exchange(sum.linear.factors[1], 0);
    if (rise <= 0 || (sum.rest != no_term && (axes(sum.rest) & along_y) != 0)) return {};
    TermId level = linear(sum.linear);
    if (sum.rest != no_term) level = operation(Op::add, level, sum.rest);
    return operation(Op::multiply, level, constant(-1 / rise));
}

Program Builder::program(std::span<const TermId> results) const {
    return {terms_, std::make_shared<const std::vector<Lookup>>(lookups_), results};
}

}  // namespace karst::detail::formula
