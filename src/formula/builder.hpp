#pragma once

#include <map>
#include <optional>

#include "formula/sources.hpp"

namespace karst::detail::formula {

/// Makes terms. It works out those that are constant, and gives equal ones the same id.
class Builder {
public:
    Builder();

    TermId constant(double value);
    TermId linear(const Linear& sum);
    /// Op::depth or Op::slope.
    TermId input(Op op) { return intern({.op = op}); }
    TermId make(Op op, TermId a, TermId b = no_term, TermId c = no_term);
    TermId negated(TermId a) { return make(Op::multiply, a, constant(-1)); }

    TermId plain(Plain function, TermId a);
    TermId noise(const NoiseDef& def, std::span<const TermId> coordinates);
    TermId random(std::uint64_t seed, std::span<const TermId> coordinates);
    TermId look_up(const SharedSource& source, std::span<const TermId> coordinates);

    std::optional<float> value_of(TermId id) const;
    Axes axes(TermId id) const { return terms_[id].axes; }
    /// The y at which a density is zero, if it is a rising multiple of y plus terms of x and z.
    std::optional<TermId> solved_for_y(TermId density);

    std::size_t term_count() const { return terms_.size(); }
    std::size_t octave_count() const { return octaves_; }

    Program program(std::span<const TermId> results) const;

private:
    /// A term as what can be worked out in doubles, plus the rest.
    struct Sum {
        Linear linear;
        TermId rest = no_term;
    };
    using Key = std::vector<std::uint64_t>;

    TermId intern(Term term);
    TermId operation(Op op, TermId a, TermId b, TermId c = no_term);
    Sum sum_of(TermId id) const;
    std::optional<Sum> sum_for(Op op, TermId a, TermId b);
    TermId look_up_sums(const SharedSource& source, std::span<const Sum> coordinates);

    std::vector<Term> terms_;
    std::vector<Lookup> lookups_;
    std::map<Key, TermId> known_terms_;
    std::map<Key, std::uint32_t> known_lookups_;
    std::map<Key, SharedSource> known_sources_;
    std::map<TermId, Sum> sums_;  ///< Of the terms that have a multiple of x, y or z in them.
    std::array<SharedSource, 4> plain_;
    std::size_t octaves_ = 0;
};

}  // namespace karst::detail::formula
