#include "formula/program.hpp"

namespace karst::detail::formula {

Axes Linear::axes() const {
    return static_cast<Axes>((factors[0] != 0 ? along_x : 0) | (factors[1] != 0 ? along_y : 0) |
                             (factors[2] != 0 ? along_z : 0));
}

Axes axes_of(const Term& term, std::span<const Term> terms, std::span<const Lookup> lookups) {
    if (term.op == Op::depth) return along_all | with_depth;
    if (term.op == Op::slope) return along_all | with_slope;
    if (term.op == Op::column) return along_x | along_z;
    Axes axes = 0;
    for (std::size_t i = 0; i < term.arguments.size(); ++i) {
        if (term.arguments[i] != no_term) axes |= terms[term.arguments[i]].axes;
        if (term.op == Op::lookup) axes |= lookups[term.index].coordinates[i].axes();
    }
    return axes;
}

Program::Program(std::span<const Term> terms, Lookups lookups, std::span<const TermId> results)
    : lookups_(std::move(lookups)) {
    // First a mark on each term that is needed, and then its new place.
    std::vector<TermId> places(terms.size(), no_term);
    for (const TermId result : results) places[result] = 0;
    for (std::size_t i = terms.size(); i-- > 0;) {
        if (places[i] == no_term) continue;
        for (const TermId argument : terms[i].arguments) {
            if (argument != no_term) places[argument] = 0;
        }
    }
    terms_.reserve(terms.size());
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (places[i] == no_term) continue;
        Term term = terms[i];
        for (TermId& argument : term.arguments) {
            if (argument != no_term) argument = places[argument];
        }
        term.axes = axes_of(term, terms_, *lookups_);
        places[i] = static_cast<TermId>(terms_.size());
        terms_.push_back(term);
    }
    results_.reserve(results.size());
    for (const TermId result : results) results_.push_back(places[result]);
    assign_slots();
}

void Program::assign_slots() {
    std::vector<TermId> last_use(terms_.size());
    for (TermId i = 0; i < terms_.size(); ++i) {
        for (const TermId argument : terms_[i].arguments) {
            if (argument != no_term) last_use[argument] = i;
        }
    }
    for (const TermId result : results_) last_use[result] = no_term;
    slots_.resize(terms_.size());
    std::vector<std::uint32_t> unused;
    for (TermId i = 0; i < terms_.size(); ++i) {
        if (terms_[i].op == Op::constant) continue;
        for (const TermId argument : terms_[i].arguments) {
            if (argument == no_term || last_use[argument] != i) continue;
            last_use[argument] = no_term;
            if (terms_[argument].op != Op::constant) unused.push_back(slots_[argument]);
        }
        if (unused.empty()) unused.push_back(slot_count_++);
        slots_[i] = unused.back();
        unused.pop_back();
    }
}

SplitProgram split_off_columns(const Program& program) {
    std::vector<Term> terms = program.terms();
    std::vector<TermId> columns;
    const auto split_off = [&](TermId id) {
        if (id == no_term || terms[id].axes != (along_x | along_z) || terms[id].op == Op::column)
            return;
        terms[id] = {.op = Op::column,
                     .axes = along_x | along_z,
                     .index = static_cast<std::uint32_t>(columns.size())};
        columns.push_back(id);
    };
    for (const Term& term : program.terms()) {
        if ((term.axes & along_y) != 0) std::ranges::for_each(term.arguments, split_off);
    }
    std::ranges::for_each(program.results(), split_off);
    return {{program.terms(), program.lookups(), columns},
            {terms, program.lookups(), program.results()}};
}

}  // namespace karst::detail::formula
