#include "formula/functions.hpp"

#include <cmath>
#include <numbers>

#include "core/checks.hpp"
#include "core/hash.hpp"

namespace karst::detail::formula {
namespace {

constexpr std::size_t any_number = SIZE_MAX;

/// One call of a function that is written in C++.
struct Caller {
    const Call& call;
    const Surroundings& surroundings;
    Builder& builder;
    std::vector<TermId> terms;
    std::optional<Error> fault;

    /// The value of an option, which must be the same everywhere.
    double option(std::string_view name, double usual, double least, double most,
                  bool is_whole = true) {
        for (const auto& [given, value] : call.options) {
            if (given != name) continue;
            const std::optional<float> number = builder.value_of(value.term);
            if (number && *number >= least && *number <= most &&
                (!is_whole || *number == std::floor(*number)))
                return *number;
            fault = Error{.message = std::string(name) + " must be a constant " +
                                     (is_whole ? "whole " : "") + "number from " + text_of(least) +
                                     " to " + text_of(most)};
        }
        return usual;
    }

    /// Seed n begins n octaves further along the series that a preset has for the terrain's seed.
    std::uint64_t seed() {
        std::uint64_t hash = surroundings.seed;
        for (auto left = static_cast<int>(option("seed", 0, 0, 999)); left > 0; --left)
            hash = combine(hash, 1);
        return hash;
    }

    NoiseDef noise_def() {
        return {.dimensions = terms.size(),
                .seed = seed(),
                .count = static_cast<std::size_t>(option("octaves", 1, 1, 16)),
                .gain = option("gain", 0.5, 0, 1, false)};
    }

    TermId times(TermId a, double factor) {
        return builder.make(Op::multiply, a, builder.constant(factor));
    }
    TermId plus(TermId a, double number) {
        return builder.make(Op::add, a, builder.constant(number));
    }
    TermId squared(TermId a) { return builder.make(Op::multiply, a, a); }

    TermId folded(Op op) {
        TermId result = terms[0];
        for (const TermId term : std::span(terms).subspan(1))
            result = builder.make(op, result, term);
        return result;
    }

    TermId length() {
        for (TermId& term : terms) term = squared(term);
        return builder.make(Op::sqrt, folded(Op::add));
    }

    TermId sine(double more_turns) {
        return builder.plain(Plain::sine,
                             plus(times(terms[0], std::numbers::inv_pi / 2), more_turns));
    }

    TermId ridges() {
        const NoiseDef all = noise_def();
        TermId sum = builder.constant(0);
        double whole = 0;
        double amplitude = 1;
        for (std::size_t n = 0; n < all.count; ++n, amplitude *= all.gain) {
            const TermId wave = builder.noise({all.dimensions, all.seed, n}, terms);
            const TermId size = builder.make(Op::sqrt, plus(squared(wave), 0.0001));
            const TermId slope = plus(times(size, -1.9), 1.019);
            const TermId crest = squared(builder.make(Op::max, slope, builder.constant(0)));
            sum = builder.make(Op::add, sum, times(crest, amplitude));
            whole += amplitude;
        }
        return times(sum, 1 / whole);
    }

    TermId map() {
        const auto found = std::ranges::find(surroundings.maps, call.map, &NamedMap::name);
        if (found == surroundings.maps.end()) {
            fault =
                Error{ErrorCode::not_found, "formula_maps has none called " + in_quotes(call.map)};
        } else if (terms.size() == 1 || (terms.empty() && !surroundings.size)) {
            fault = Error{.message = "give the map two coordinates, from 0 to 1 across it"};
        }
        if (fault) return 0;
        for (TermId& term : terms) term = plus(term, -0.5);
        if (terms.empty()) {
            terms = {builder.linear({{1 / surroundings.size->x, 0, 0}}),
                     builder.linear({{0, 0, 1 / surroundings.size->z}})};
        }
        const TermId sample = builder.look_up(found->samples, terms);
        if (option("raw", 0, 0, 1) != 0) return sample;
        const auto [least, most] = found->range;
        return times(plus(sample, -least), most > least ? 1 / (double{most} - least) : 0);
    }
};

struct BuiltIn {
    std::string_view name;
    std::size_t least, most;
    TermId (*make)(Caller&);
};

template <Op op>
TermId as_operation(Caller& it) {
    it.terms.resize(3, no_term);
    return it.builder.make(op, it.terms[0], it.terms[1], it.terms[2]);
}

constexpr BuiltIn built_ins[] = {
    {"abs", 1, 1, as_operation<Op::abs>},
    {"sqrt", 1, 1, as_operation<Op::sqrt>},
    {"ease", 1, 1, as_operation<Op::ease>},
    {"if", 3, 3, as_operation<Op::select>},
    {"mix", 3, 3, as_operation<Op::mix>},
    {"smooth_min", 3, 3, as_operation<Op::smooth_min>},
    {"min", 2, any_number, [](Caller& it) { return it.folded(Op::min); }},
    {"max", 2, any_number, [](Caller& it) { return it.folded(Op::max); }},
    {"length", 2, 3, [](Caller& it) { return it.length(); }},
    {"floor", 1, 1, [](Caller& it) { return it.builder.plain(Plain::floor, it.terms[0]); }},
    {"fract", 1, 1, [](Caller& it) { return it.builder.plain(Plain::fraction, it.terms[0]); }},
    {"sin", 1, 1, [](Caller& it) { return it.sine(0); }},
    {"cos", 1, 1, [](Caller& it) { return it.sine(0.25); }},
    {"noise", 2, 3, [](Caller& it) { return it.builder.noise(it.noise_def(), it.terms); }},
    {"ridges", 2, 3, [](Caller& it) { return it.ridges(); }},
    {"random", 1, 3, [](Caller& it) { return it.builder.random(~it.seed(), it.terms); }},
    {"map", 0, 2, [](Caller& it) { return it.map(); }}};

const BuiltIn* find_built_in(std::string_view name) {
    const auto* found = std::ranges::find(built_ins, name, &BuiltIn::name);
    return found != std::end(built_ins) ? found : nullptr;
}

Result<> check_built_in(const Call& call, const BuiltIn& function) {
    const auto with = [&](std::initializer_list<std::string_view> options) {
        return check_call(call, function.least, function.most, options);
    };
    if (call.function == "noise" || call.function == "ridges")
        return with({"octaves", "gain", "seed"});
    if (call.function == "random") return with({"seed"});
    return call.function == "map" ? with({"raw"}) : with({});
}

// By squares and square roots, which are the same on every machine.
Result<TermId> power_of(TermId base, TermId exponent, Builder& builder) {
    const std::optional<float> power = builder.value_of(exponent);
    if (!power || std::abs(*power) > 64)
        return Error{.message = "an exponent must be a constant number from -64 to 64"};
    constexpr int fraction_bits = 10;
    const auto steps =
        static_cast<unsigned>(std::floor(std::abs(*power) * (1 << fraction_bits) + 0.5F));
    const TermId one = builder.constant(1);
    TermId result = one;
    TermId factor = base;
    for (unsigned whole = steps >> fraction_bits; whole != 0; whole >>= 1) {
        if ((whole & 1) != 0) result = builder.make(Op::multiply, result, factor);
        if (whole > 1) factor = builder.make(Op::multiply, factor, factor);
    }
    factor = base;
    for (unsigned bit = 1 << (fraction_bits - 1); (steps & (2 * bit - 1)) != 0 && bit != 0;
         bit >>= 1) {
        factor = builder.make(Op::sqrt, factor);
        if ((steps & bit) != 0) result = builder.make(Op::multiply, result, factor);
    }
    return *power < 0 ? builder.make(Op::divide, one, result) : result;
}

}  // namespace

std::string_view standard_definitions() {
    return R"(
pi = 3.14159265358979
clamp(v, low, high) = min(max(v, low), high)
smoothstep(from, to, v) = ease((v - from) * (1 / (to - from)))
smooth_max(a, b, width) = -smooth_min(-a, -b, width)
mod(v, period) = fract(v / period) * period
repeat(v, period) = (fract(v / period) - 0.5) * period
terrace(v, step, riser) = (floor(v / step) + smoothstep(1 - riser, 1, fract(v / step))) * step
sphere(x, y, z, radius) = length(x, y, z) - radius
corner(a, b, c) = length(max(a, 0), max(b, 0), max(c, 0)) + min(max(a, b, c), 0)
box(x, y, z, w, h, d) = corner(abs(x) - w / 2, abs(y) - h / 2, abs(z) - d / 2)
cylinder(x, y, z, radius, h) = corner(length(x, z) - radius, abs(y) - h / 2, -1e18)
capsule(x, y, z, radius, h) = length(x, max(abs(y) - h / 2, 0), z) - radius
cone(x, y, z, radius, h) = max((length(x, z) * h + (y - h) * radius) / length(radius, h), -y)
torus(x, y, z, radius, thickness) = length(length(x, z) - radius, y) - thickness / 2
)";
}

bool is_built_in(std::string_view function) { return find_built_in(function) != nullptr; }

Result<Value> call_built_in(const Call& call, const Surroundings& surroundings, Builder& builder) {
    const BuiltIn& function = *find_built_in(call.function);
    Call numbers = call;
    const bool picks_material = call.function == "if" && call.arguments.size() == 3 &&
                                (call.arguments[1].is_material || call.arguments[2].is_material);
    if (picks_material) {
        if (call.arguments[1].is_material != call.arguments[2].is_material)
            return Error{.message = "if chooses between two numbers or two materials"};
        numbers.arguments[1].is_material = numbers.arguments[2].is_material = false;
    }
    if (auto checked = check_built_in(numbers, function); !checked) return checked.error();
    Caller caller{call, surroundings, builder};
    for (const Value& argument : call.arguments) caller.terms.push_back(argument.term);
    const TermId term = function.make(caller);
    if (caller.fault) return *caller.fault;
    return Value{term, picks_material};
}

Result<TermId> apply_sign(std::string_view sign, TermId a, TermId b, Builder& builder) {
    constexpr std::pair<std::string_view, Op> operations[] = {
        {"+", Op::add},  {"-", Op::subtract}, {"*", Op::multiply}, {"/", Op::divide},
        {"<", Op::less}, {"and", Op::min},    {"or", Op::max}};
    for (const auto& [text, op] : operations) {
        if (sign == text) return builder.make(op, a, b);
    }
    if (sign == "^") return power_of(a, b, builder);
    const auto opposite = [&](TermId truth) {
        return builder.make(Op::subtract, builder.constant(1), truth);
    };
    if (sign == ">=") return opposite(builder.make(Op::less, a, b));
    const TermId is_above = builder.make(Op::less, b, a);
    if (sign == ">") return is_above;
    if (sign == "<=") return opposite(is_above);
    const TermId differs = builder.make(Op::max, is_above, builder.make(Op::less, a, b));
    return sign == "==" ? opposite(differs) : differs;
}

Result<> check_call(const Call& call, std::size_t least, std::size_t most,
                    std::initializer_list<std::string_view> options) {
    const std::string name = in_quotes(call.function);
    const std::size_t count = call.arguments.size();
    if (count < least || count > most) {
        std::string wanted = std::to_string(least);
        if (most > least) wanted += most == any_number ? " or more" : " to " + std::to_string(most);
        return Error{.message = name + " takes " + wanted + (most == 1 ? " number" : " numbers") +
                                ", and has " + std::to_string(count)};
    }
    bool has_material = std::ranges::any_of(call.arguments, &Value::is_material);
    std::vector<std::string_view> unused(options);
    for (const auto& [option, value] : call.options) {
        has_material = has_material || value.is_material;
        if (std::erase(unused, option) > 0) continue;
        if (std::ranges::count(options, option) > 0)
            return Error{.message = std::string(option) + " is given twice"};
        std::string message = name + " has no option " + in_quotes(option);
        for (const std::string_view& known : options)
            message.append(&known == options.begin() ? "; it has " : ", ").append(known);
        return Error{.message = message};
    }
    if (has_material) return Error{.message = name + " takes numbers, and not a material"};
    return {};
}

}  // namespace karst::detail::formula
