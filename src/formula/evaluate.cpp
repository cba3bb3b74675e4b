#include "formula/evaluate.hpp"

#include <bit>

#include "core/buffer.hpp"
#include "formula/arithmetic.hpp"
#include "formula/sources.hpp"

// Each term is worked out for a block of points at once, and only along the axes that it varies
// with: one of x and z once for a column, and one of y once for a row.
namespace karst::detail::formula {
namespace {

using Counts = std::array<std::size_t, 3>;

/// How an array lies in memory. Along an axis that it does not vary with, the stride is 0.
struct Strides {
    std::size_t x, y, z;
};

Counts counts_along(Axes axes, const Counts& all) {
    return {(axes & along_x) != 0 ? all[0] : 1, (axes & along_y) != 0 ? all[1] : 1,
            (axes & along_z) != 0 ? all[2] : 1};
}

std::size_t product(const Counts& counts) { return counts[0] * counts[1] * counts[2]; }

/// The floats that fill up the last vector.
std::size_t padding_for(std::size_t count) { return (max_lanes - count % max_lanes) % max_lanes; }

Strides strides_along(Axes axes, const Counts& all) {
    const Counts counts = counts_along(axes, all);
    return {(axes & along_x) != 0 ? 1U : 0U, (axes & along_y) != 0 ? counts[0] : 0,
            (axes & along_z) != 0 ? counts[0] * counts[1] : 0};
}

void copy_block(const float* from, Strides source, float* to, Strides target,
                const Counts& counts) {
    for (std::size_t z = 0; z < counts[2]; ++z) {
        for (std::size_t y = 0; y < counts[1]; ++y) {
            const float* const row = from + z * source.z + y * source.y;
            float* const copy = to + z * target.z + y * target.y;
            source.x != 0 ? std::copy_n(row, counts[0], copy) : std::fill_n(copy, counts[0], *row);
        }
    }
}

class Evaluator {
public:
    Evaluator(const Program& program, const Points& points, std::size_t block_size)
        : program_(program),
          points_(points),
          whole_(strides_along(along_all, {points.xs.size(), points.ys.size(), points.zs.size()})),
          capacity_((block_size + max_lanes) / max_lanes * max_lanes),
          memory_((program.slot_count() + spare_slots) * capacity_),
          coordinates_(3 * block_size) {}

    /// For the rows from `y` on, in the slices from `z` on.
    void run(std::size_t y, std::size_t z, const Counts& counts, float* out) {
        counts_ = counts;
        lines_ = {points_.xs, points_.ys.subspan(y, counts[1]), points_.zs.subspan(z, counts[2])};
        const std::size_t first = y * whole_.y + z * whole_.z;
        for (TermId id = 0; id < program_.terms().size(); ++id) {
            const Term& term = program_.terms()[id];
            if (term.op == Op::constant) continue;
            float* const values = slot(program_.slot_of(id));
            if (term.op == Op::depth || term.op == Op::slope) {
                copy_block((term.op == Op::depth ? points_.depth : points_.slope) + first, whole_,
                           values, strides_along(along_all, counts_), counts_);
            } else if (term.op == Op::column) {
                const std::size_t row = term.index * points_.zs.size() + z;
                std::copy_n(points_.columns + row * counts[0], count_of(term.axes), values);
            } else if (term.op == Op::lookup) {
                look_up(term, values);
            } else {
                operate(term, values);
            }
            // So that the last vector has nothing in it that is slow to work with.
            std::fill_n(values + count_of(term.axes), padding_for(count_of(term.axes)), 0.0F);
        }
        for (const TermId result : program_.results()) {
            copy_block(values_of(result), strides_of(result), out + first, whole_, counts_);
            out += points_.size();
        }
    }

private:
    static constexpr std::size_t spare_slots = 3;

    float* slot(std::size_t index) { return memory_.data() + index * capacity_; }
    std::size_t count_of(Axes axes) const { return product(counts_along(axes, counts_)); }
    Axes axes_of_argument(TermId id) const {
        return id == no_term ? 0 : program_.terms()[id].axes & along_all;
    }
    Strides strides_of(TermId id) const { return strides_along(axes_of_argument(id), counts_); }

    /// An absent term is zero.
    const float* values_of(TermId id) {
        static constexpr float zero = 0;
        if (id == no_term) return &zero;
        const Term& term = program_.terms()[id];
        return term.op == Op::constant ? &term.value : slot(program_.slot_of(id));
    }

    void operate(const Term& term, float* out) {
        const Counts counts = counts_along(term.axes, counts_);
        const std::size_t count = product(counts);
        Operands operands;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const TermId id = term.arguments[i];
            float* const spare = slot(program_.slot_count() + i);
            const std::size_t own = count_of(axes_of_argument(id));
            operands[i] = {spare, own == 1};
            if (own == 1) {
                std::fill_n(spare, max_lanes, *values_of(id));
            } else if (own == count) {
                operands[i].values = values_of(id);
            } else {
                copy_block(values_of(id), strides_of(id), spare, strides_along(term.axes, counts_),
                           counts);
                std::fill_n(spare + count, padding_for(count), 0.0F);
            }
        }
        apply_to_all(term.op, operands, out, count);
    }

    void look_up(const Term& term, float* out) {
        const Lookup& lookup = program_.lookup_of(term);
        const Source& source = *lookup.source;
        const std::span values(out, count_of(term.axes));
        // They make a grid if each varies along an axis of its own, in the order of the axes.
        bool is_grid = source.dimensions() > 1;
        std::array<Axes, 3> axes{};
        for (std::size_t i = 0; i < source.dimensions(); ++i) {
            axes[i] = lookup.coordinates[i].axes() | axes_of_argument(term.arguments[i]);
            is_grid = is_grid && std::has_single_bit(axes[i]) && (i == 0 || axes[i] > axes[i - 1]);
        }
        if (is_grid && source.on_grid(coordinates_of(term, axes), values)) return;
        source.at_points(coordinates_of(term, {term.axes, term.axes, term.axes}), values);
    }

    /// Each at the points along its axes.
    Source::Coordinates coordinates_of(const Term& term, const std::array<Axes, 3>& axes) {
        const Lookup& lookup = program_.lookup_of(term);
        Source::Coordinates coordinates;
        double* next = coordinates_.data();
        for (std::size_t i = 0; i < lookup.source->dimensions(); ++i) {
            const Linear linear = lookup.coordinates[i];
            const Counts counts = counts_along(axes[i], counts_);
            const Strides strides = strides_of(term.arguments[i]);
            const float* const offsets = values_of(term.arguments[i]);
            coordinates[i] = {next, product(counts)};
            for (std::size_t z = 0; z < counts[2]; ++z) {
                for (std::size_t y = 0; y < counts[1]; ++y) {
                    const float* const row = offsets + z * strides.z + y * strides.y;
                    const double at_y = lines_[1][y];
                    const double at_z = lines_[2][z];
                    for (std::size_t x = 0; x < counts[0]; ++x) {
                        *next++ = tamed_coordinate(linear.at(lines_[0][x], at_y, at_z) +
                                                   row[x * strides.x]);
                    }
                }
            }
        }
        return coordinates;
    }

    const Program& program_;
    const Points& points_;
    Strides whole_;
    std::size_t capacity_;
    Buffer<float> memory_;
    Buffer<double> coordinates_;
    Counts counts_{};
    Source::Coordinates lines_;
};

}  // namespace

void evaluate(const Program& program, const Points& points, float* out) {
    if (points.size() == 0 || program.results().empty()) return;
    // Enough points to spread the cost of a step, and few enough for the processor's cache.
    const std::size_t budget = std::min<std::size_t>(8192, (1 << 19) / (program.slot_count() + 1));
    const std::size_t width = points.xs.size();
    const std::size_t rows = std::clamp<std::size_t>(budget / width, 1, points.ys.size());
    const std::size_t slices = std::clamp<std::size_t>(budget / width / rows, 1, points.zs.size());
    Evaluator evaluator(program, points, width * rows * slices);
    for (std::size_t z = 0; z < points.zs.size(); z += slices) {
        for (std::size_t y = 0; y < points.ys.size(); y += rows) {
            evaluator.run(y, z,
                          {width, std::min(rows, points.ys.size() - y),
                           std::min(slices, points.zs.size() - z)},
                          out);
        }
    }
}

}  // namespace karst::detail::formula
