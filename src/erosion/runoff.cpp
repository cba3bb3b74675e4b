#include "erosion/runoff.hpp"

#include "core/hash.hpp"
#include "erosion/hollows.hpp"

namespace karst::detail {
namespace {

/// A stream with the rain of 32 columns has this power, and cuts half as fast as a full one.
constexpr float half_stream = 180;

}  // namespace

void Runoff::run(int turn) {
    const int rows = field_->depth;
    if (turn < rows) return count_donors(turn);
    if (turn >= 2 * rows) return settle(turn - 2 * rows);
    for (int n = 0; n < field_->width && drain_next();) ++n;
}

void Runoff::count_donors(int row) {
    const HeightField& field = *field_;
    if (flows_.empty()) {
        flows_.resize(field.size());
        moves_.resize(field.size());
        donors_.resize(field.size());
        leanings_.resize(field.size());
        next_ = field.height;
    }
    const std::uint64_t seed = combine(rain_.seed, rain_.z + row);
    const std::size_t first = field.index(0, row);
    field.for_each_in(row, [&](std::size_t i) {
        int higher = 0;
        for (std::size_t way = 0; way < 8; ++way)
            higher += field.height[i + field.offsets[way]] > field.height[i] ? 1 : 0;
        donors_[i] = static_cast<std::uint8_t>(higher);
        if (higher == 0) ready_.push_back(static_cast<std::uint32_t>(i));
        flows_[i] = {};
        const std::uint64_t hash = combine(seed, rain_.x + static_cast<int>(i - first));
        leanings_[i] = {static_cast<std::int8_t>(hash), static_cast<std::int8_t>(hash >> 8)};
    });
}

bool Runoff::drain_next() {
    if (ready_.empty()) return false;
    const std::size_t i = ready_.back();
    ready_.pop_back();
    drain(i);
    return true;
}

void Runoff::drain(std::size_t i) {
    const HeightField& field = *field_;
    const float height = field.height[i];
    // Each column leans its own way, so that streams wander and join, and do not follow the grid.
    constexpr float most_lean = 0.95F / 128;
    const float lean_x = static_cast<float>(leanings_[i][0]) * most_lean;
    const float lean_z = static_cast<float>(leanings_[i][1]) * most_lean;
    std::array<float, 8> shares{};
    float slope = 0;
    float greatest = 0;
    for (std::size_t way = 0; way < 8; ++way) {
        const ColumnStep step = column_steps[way];
        const float drop = height - field.height[i + field.offsets[way]];
        const float fall = drop > 0 ? drop / step.length : 0;
        const float lean =
            lean_x * static_cast<float>(step.x) + lean_z * static_cast<float>(step.z);
        shares[way] = fall * std::max(1 + lean / step.length, 0.05F);
        slope = std::max(slope, fall);
        greatest = std::max(greatest, shares[way]);
    }
    slope /= field.spacing;

    // At a slope of 10° a stream does as much of the one as of the other.
    const float cutting = slope * slope / (slope * slope + 0.03F);
    const float dropping = 1 - cutting;
    const ColumnLimits& limits = field.limits[i];
    auto [water, load] = flows_[i];
    const float weight = weights_.empty() ? 1 : weights_[i];
    const float root = std::sqrt(water);
    const float stream = water * root / (water * root + half_stream);
    const float left = std::clamp(1 - (limits.start - height) / rain_.depth, 0.0F, 1.0F);
    const float cut =
        std::min(rain_.cut * weight * stream * cutting * left / limits.hardness_at(height),
                 std::max(height - limits.floor, 0.0F));
    const float share_dropped = std::min(1.8F * rain_.sediment * dropping * dropping / root, 0.5F);
    const float dropped = std::min(load * share_dropped, rain_.cut) * weight;
    moves_[i] = dropped - cut;
    load += cut - dropped;

    // A stream keeps together on a slope, and fans out where it drops its load.
    float sum = 0;
    for (float& share : shares) {
        const float part = share > 0 ? share / greatest : 0;
        // Small parts would underflow, which is slow.
        float peak = part > 0.5F ? part : 0;
        for (int squaring = 0; squaring < 4; ++squaring) peak *= peak;
        share = peak * cutting + part * 0.3F * dropping * dropping * dropping;
        sum += share;
    }
    const float per_share = sum > 0 ? 1 / sum : 0;
    for (std::size_t way = 0; way < 8; ++way) {
        const std::size_t other = i + field.offsets[way];
        if (!(field.height[other] < height)) continue;
        flows_[other].water += water * (shares[way] * per_share);
        flows_[other].load += load * (shares[way] * per_share);
        if (--donors_[other] == 0) ready_.push_back(static_cast<std::uint32_t>(other));
    }
}

float Runoff::move_with_banks(std::size_t i) const {
    const HeightField& field = *field_;
    float around = 0;
    for (std::size_t way = 0; way < 8; ++way)
        around += moves_[i + field.offsets[way]] * (way % 4 < 2 ? 1.0F / 6 : 1.0F / 12);
    const float own = moves_[i] + (around - moves_[i]) * 0.1F;
    if (field.spacing > 1) return own;
    // A gully that is one voxel wide would show the grid, so its banks go with its bed.
    constexpr float bank_width = 2.6F;
    float bank = 0;
    for (std::size_t way = 0; way < column_steps.size(); ++way) {
        bank = std::min(
            bank, moves_[i + field.offsets[way]] * (1 - column_steps[way].length / bank_width));
    }
    bank /= field.limits[i].hardness_at(field.height[i]);
    const float move = own > 0 ? own + bank : std::min(own, bank);
    // Where the water works the soil creeps too, which rounds off the zigzag of a slanting bed.
    float bend = 0;
    for (std::size_t way = 0; way < 4; ++way) {
        const float pair = field.height[i + field.offsets[way]] +
                           field.height[i + field.offsets[way + 4]] - 2 * field.height[i];
        if (!std::isnan(pair)) bend += pair * (way < 2 ? 1.0F / 6 : 1.0F / 12);
    }
    const float creep = std::clamp(bend, -1.0F, 1.0F) * std::min(std::abs(move) * 2, 0.8F);
    return std::clamp(move + creep, -rain_.cut, rain_.cut);
}

void Runoff::settle(int row) {
    HeightField& field = *field_;
    field.for_each_in(row, [&](std::size_t i) {
        if (!weights_.empty() && weights_[i] == 0) return;
        const float height = field.height[i];
        float lowest = height;
        float highest = height;
        for (std::size_t way = 0; way < 8; ++way) {
            const float other = field.height[i + field.offsets[way]];
            lowest = other < lowest ? other : lowest;
            highest = other > highest ? other : highest;
        }
        // No column passes all of its neighbours, as a pit or a spike would.
        next_[i] = field.limits[i].clamped(height + std::clamp(move_with_banks(i),
                                                               (lowest - height) * 0.45F,
                                                               (highest - height) * 0.45F));
    });
    if (row == field.depth - 1) field.height.swap(next_);
}

void add_water_erosion(Stages& stages, const SharedHeights& field, const WaterErosion& erosion) {
    constexpr int rainfalls = 16;
    // Gullies come to lie about six columns apart.
    int coarser = 0;
    while (static_cast<float>(9 << coarser) <= erosion.spacing &&
           16 << coarser <= std::min(field->width, field->depth))
        ++coarser;
    const std::vector<SharedHeights> levels = add_pyramid(stages, field, coarser);
    // Few streams are full for long, so these add up to about the depth.
    float cut = 3 * erosion.depth / rainfalls;
    for (auto level = levels.size(); level-- > 0; cut *= 0.4F) {
        const SharedHeights& fine = levels[level];
        const Outlets outlets = add_outlet_search(stages, fine);
        if (level + 1 < levels.size()) add_coarse_moves(stages, levels[level + 1], fine);
        const auto runoff = std::make_shared<Runoff>(
            fine, Rain{cut, erosion.sediment, erosion.depth * WaterErosion::deepest,
                       combine(erosion.seed, static_cast<std::int64_t>(level))});
        stages.add(rainfalls * runoff->turns(), 35.0 * fine->width,
                   [runoff](int turn) { runoff->run(turn % runoff->turns()); });
        add_hollow_filling(stages, fine, outlets);
    }
}

}  // namespace karst::detail
