#include "smoke/flood.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <karst/noise.hpp>

#include "field/chunk_bits.hpp"

namespace karst::detail {
namespace {

/// The lowest three flags are a voxel's walls.
constexpr std::uint8_t is_loaded = 8, is_seen = 16, is_verified = 32, is_filled = 64;
/// Voxels from one lump of a cloud to the next, and how much the most noise changes a cost.
constexpr double lump_size = 5.3;
constexpr float most_noise = 0.6F;

/// The noise at each voxel of a block.
using Lumps = std::array<float, std::size_t{block_side} * block_side * block_side>;

Lumps lumps_in(BlockPos block, std::uint32_t seed) {
    std::array<std::array<double, block_side>, 3> places{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < block_side; ++i)
            places[axis][i] = (cells_of(block).min[axis] + i) / lump_size + 0.5;
    }
    Lumps lumps{};
    add_noise(seed, places[0], places[1], places[2], 1, lumps);
    return lumps;
}

}  // namespace

class Flooder::Run {
public:
    Run(Flooder& scratch, const Lattice& lattice, const SmokeDef& def, std::uint32_t seed,
        const WallSource& walls)
        : flags_(scratch.flags_),
          node_of_(scratch.node_of_),
          lumps_(scratch.lumps_),
          nodes_(scratch.nodes_),
          heap_(scratch.heap_),
          box_(lattice.box),
          whole_(finer<SmokeSpace>(lattice.blocks(), block_shift)),
          strides_{1, whole_.size().x, whole_.size().x * whole_.size().y},
          weights_{static_cast<float>(1 / def.radii.x), static_cast<float>(1 / def.radii.y),
                   static_cast<float>(1 / def.radii.z)},
          noise_(static_cast<float>(def.noise) * most_noise),
          seed_(seed),
          walls_(walls) {
        const auto count = std::max(flags_.size(), static_cast<std::size_t>(whole_.count()));
        flags_.resize(count);
        node_of_.resize(count);
        lumps_.resize(count);
        nodes_.clear();
        heap_.clear();
    }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() {
        for (const BlockPos block : loaded_)
            cells_of(block).for_each([&](SmokePos at) { flags_[whole_.index(at)] = 0; });
    }

    std::vector<SmokePos> fill(SmokePos source, std::size_t most) {
        std::vector<SmokePos> order;
        order.reserve(most);
        offer(source, 0, 0);
        while (!heap_.empty() && order.size() < most) {
            std::ranges::pop_heap(heap_, std::greater{});
            const auto node = static_cast<std::uint32_t>(heap_.back());
            heap_.pop_back();
            const SmokePos at = place_of(node);
            std::uint8_t& flags = flags_[whole_.index(at)];
            if ((flags & is_filled) != 0 || ((flags & is_verified) == 0 && !verify(node))) continue;
            flags |= is_filled;
            order.push_back(at);
            const std::uint32_t parent = nodes_[node].parent;
            for (const AxisStep way : all_ways) {
                if (is_open(at, way)) offer(way.from(at), parent, cost_by(parent, way.from(at)));
            }
        }
        return order;
    }

private:
    SmokePos place_of(std::uint32_t node) const {
        return {nodes_[node].at[0], nodes_[node].at[1], nodes_[node].at[2]};
    }

    std::uint8_t flags_at(SmokePos at, std::size_t index) {
        if (flags_[index] == 0) load(coarser<BlockSpace>(at, block_shift));
        return flags_[index];
    }

    void load(BlockPos block) {
        const Walls walls = walls_(loaded_.emplace_back(block));
        const Lumps lumps = noise_ > 0 ? lumps_in(block, seed_) : Lumps{};
        int bit = 0;
        cells_of(block).for_each([&](SmokePos at) {
            lumps_[whole_.index(at)] = lumps[bit];
            flags_[whole_.index(at)] =
                static_cast<std::uint8_t>(is_loaded | (walls[0] >> bit & 1) |
                                          (walls[1] >> bit & 1) << 1 | (walls[2] >> bit & 1) << 2);
            ++bit;
        });
    }

    bool is_open(SmokePos at, AxisStep way) {
        const SmokePos next = way.from(at);
        if (next[way.axis] < box_.min[way.axis] || next[way.axis] >= box_.max[way.axis])
            return false;
        const SmokePos lower = way.sign < 0 ? next : at;
        return (flags_at(lower, whole_.index(lower)) >> way.axis & 1) == 0;
    }

    float cost_by(std::uint32_t parent, SmokePos at) const {
        const SmokePos offset = at - place_of(parent);
        float squared = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const float along = static_cast<float>(offset[axis]) * weights_[axis];
            squared += along * along;
        }
        return nodes_[parent].cost + std::sqrt(squared);
    }

    /// It is taken on trust that the parent can see the voxel, until that voxel's turn comes.
    void offer(SmokePos at, std::uint32_t parent, float cost) {
        const std::size_t index = whole_.index(at);
        const std::uint8_t flags = flags_at(at, index);
        if ((flags & (is_filled | is_verified)) != 0 ||
            ((flags & is_seen) != 0 && cost >= nodes_[node_of_[index]].cost))
            return;
        if ((flags & is_seen) == 0) {
            flags_[index] |= is_seen;
            node_of_[index] = static_cast<std::uint32_t>(nodes_.size());
            nodes_.push_back({0,
                              1 + noise_ * lumps_[index],
                              0,
                              {static_cast<std::int16_t>(at.x), static_cast<std::int16_t>(at.y),
                               static_cast<std::int16_t>(at.z)}});
        }
        enqueue(node_of_[index], parent, cost);
    }

    void enqueue(std::uint32_t node, std::uint32_t parent, float cost) {
        nodes_[node].parent = parent;
        nodes_[node].cost = cost;
        // Positive floats sort as their bits do, and the node's number breaks a tie.
        heap_.push_back(
            std::uint64_t{std::bit_cast<std::uint32_t>(cost * nodes_[node].haste)} << 32 | node);
        std::ranges::push_heap(heap_, std::greater{});
    }

    /// If its parent cannot see it, it waits for a later turn by way of its best neighbour.
    bool verify(std::uint32_t node) {
        const SmokePos at = place_of(node);
        if (sees(place_of(nodes_[node].parent), at)) return true;
        std::pair<float, std::uint32_t> best = {INFINITY, 0};
        for (const AxisStep way : all_ways) {
            if (!is_open(at, way)) continue;
            const std::size_t index = whole_.index(way.from(at));
            if ((flags_[index] & is_filled) != 0)
                best = std::min(best, {cost_by(node_of_[index], at), node_of_[index]});
        }
        flags_[whole_.index(at)] |= is_verified;
        enqueue(node, best.second, best.first);
        return false;
    }

    /// Steps through the faces that the line crosses.
    bool sees(SmokePos from, SmokePos to) {
        std::array<std::int64_t, 3> due{}, period{};
        const SmokePos offset = to - from;
        const std::array<std::int64_t, 3> steps = {std::abs(offset.x), std::abs(offset.y),
                                                   std::abs(offset.z)};
        for (int axis = 0; axis < 3; ++axis) {
            period[axis] = 2 * std::max<std::int64_t>(steps[(axis + 1) % 3], 1) *
                           std::max<std::int64_t>(steps[(axis + 2) % 3], 1);
            due[axis] = steps[axis] == 0 ? INT64_MAX : period[axis] / 2;
        }
        std::array<std::int32_t, 3> at = {from.x, from.y, from.z};
        const std::array<std::int32_t, 3> back = {offset.x < 0 ? 1 : 0, offset.y < 0 ? 1 : 0,
                                                  offset.z < 0 ? 1 : 0};
        std::size_t index = whole_.index(from);
        for (std::int64_t left = steps[0] + steps[1] + steps[2]; left > 0; --left) {
            const int axis = due[0] <= std::min(due[1], due[2]) ? 0 : due[1] <= due[2] ? 1 : 2;
            due[axis] += period[axis];
            at[axis] -= back[axis];
            index -= back[axis] * strides_[axis];
            if ((flags_at({at[0], at[1], at[2]}, index) >> axis & 1) != 0) return false;
            at[axis] += 1 - back[axis];
            index += (1 - back[axis]) * strides_[axis];
        }
        return true;
    }

    std::vector<std::uint8_t>& flags_;
    std::vector<std::uint32_t>& node_of_;
    std::vector<float>& lumps_;
    std::vector<Node>& nodes_;
    std::vector<std::uint64_t>& heap_;
    SmokeBox box_, whole_;
    std::array<std::int32_t, 3> strides_;
    std::array<float, 3> weights_;
    float noise_;
    std::uint32_t seed_;
    const WallSource& walls_;
    std::vector<BlockPos> loaded_;
};

std::vector<SmokePos> Flooder::flood(const Lattice& lattice, const SmokeDef& def,
                                     std::uint32_t seed, SmokePos source, const WallSource& walls) {
    if (is_enclosed(source, walls)) return {};
    return Run(*this, lattice, def, seed, walls)
        .fill(source, static_cast<std::size_t>(def.max_voxels));
}

bool is_enclosed(SmokePos cell, const WallSource& walls) {
    return std::ranges::all_of(all_ways, [&](AxisStep way) {
        const SmokePos lower = way.sign < 0 ? way.from(cell) : cell;
        const BlockPos block = coarser<BlockSpace>(lower, block_shift);
        return (walls(block)[way.axis] >> cells_of(block).index(lower) & 1) != 0;
    });
}

}  // namespace karst::detail
