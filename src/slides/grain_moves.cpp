#include "slides/grain_moves.hpp"

#include "core/hash.hpp"

namespace karst::detail {
namespace {

// Work is counted and not timed, so that the steps are the same on every machine.
/// In voxels looked at.
constexpr std::size_t work_per_step = 60'000, work_to_read_chunk = 300, work_to_change_chunk = 4000;
/// A grain that has further to go goes on in a later step.
constexpr int most_hops = 64;
/// A step moves so many grains, or one in so many of those that wait, whichever is more. So a
/// small column takes about as long to slump as a large one.
constexpr std::int64_t least_moves = 12, grains_per_move = 12;
/// A step picks its grains from about so many of the highest.
constexpr std::size_t most_candidates = 4096;

/// Gives the highest first, so that a column sinks from its top and does not come apart.
class GrainsByHeight {
public:
    GrainsByHeight(const VoxelSet& grains, Vec3 down) {
        std::vector<std::pair<double, ChunkPos>> chunks;
        for (const auto& [at, bits] : grains)
            chunks.emplace_back(dot(corner_of(voxels_of(at).min), down), at);
        std::ranges::sort(chunks);
        for (const auto& [depth, at] : chunks) {
            if (heap_.size() >= most_candidates) break;
            const VoxelPos first = voxels_of(at).min;
            grains[at].for_each([&](std::size_t i) {
                const VoxelPos voxel = first + offset_in_chunk(i);
                heap_.push_back({dot(corner_of(voxel), down), heap_.size(), voxel});
            });
        }
        std::ranges::make_heap(heap_, IsLater{});
    }

    bool empty() const { return heap_.empty(); }
    VoxelPos take() {
        std::ranges::pop_heap(heap_, IsLater{});
        const VoxelPos voxel = heap_.back().voxel;
        heap_.pop_back();
        return voxel;
    }

private:
    struct Entry {
        double depth;
        std::size_t serial;  ///< It breaks ties, which each standard library would its own way.
        VoxelPos voxel;
    };
    struct IsLater {
        bool operator()(const Entry& a, const Entry& b) const {
            return a.depth > b.depth || (a.depth == b.depth && a.serial > b.serial);
        }
    };

    std::vector<Entry> heap_;
};

VoxelSet set_of(std::span<const VoxelPos> voxels) {
    std::map<ChunkPos, ChunkBits> chunks;
    for (const VoxelPos voxel : voxels) chunks[chunk_of(voxel)].add(index_in_chunk(voxel));
    VoxelSet set;
    for (const auto& [at, bits] : chunks) set.add(at, bits);
    return set;
}

class GrainMover {
public:
    GrainMover(SlideGround& ground, ReposeCones& cones, Vec3 down)
        : ground_(ground), cones_(cones), down_(down) {}

    std::int64_t moves() const { return std::ssize(holes_); }
    bool is_tired() const {
        return work_ + ground_.chunks_read() * work_to_read_chunk +
                   ground_.chunks_changed() * work_to_change_chunk >=
               work_per_step;
    }

    void move(VoxelPos from) {
        ++work_;
        const std::uint8_t material = ground_.grain_at(from);
        if (material == 0) return;
        const ReposeCone& cone = cone_of(material);
        VoxelPos at = from;
        int hops = 0;
        for (; hops < most_hops; ++hops) {
            VoxelPos to = fall(cone, at);
            if (to == at) to = roll(cone, at);
            if (to == at) break;
            at = to;
        }
        if (at == from) return;
        ground_.set(from, 0);
        ground_.set(at, material);
        holes_.emplace_back(from, material);
        if (hops == most_hops) under_way_.push_back(at);
    }

    /// The same search upside down: from each hole, through grains, to those in the cone over it.
    VoxelSet find_undermined() {
        std::vector<VoxelPos> found = under_way_;
        for (const auto& [place, material] : holes_) {
            const VoxelPos hole = place;
            if (!ground_.is_free(hole)) continue;
            const ReposeCone& cone = cone_of(material);
            search(cone, [&](const Node& /*from*/, const Node& to) {
                const VoxelPos voxel = hole - to.offset;
                if (ground_.grain_at(voxel) == 0) return Visit::skip;
                if (!to.is_goal()) return Visit::enter;
                const auto is_open = [&](AxisStep way) { return ground_.is_free(way.from(voxel)); };
                if (std::ranges::any_of(all_ways, is_open)) found.push_back(voxel);
                return Visit::skip;
            });
        }
        return set_of(found);
    }

private:
    using Node = ReposeCone::Node;
    enum class Visit {
        skip,
        try_again,  ///< From another side.
        enter,
        last,  ///< The search ends with the nodes that are as many steps away.
    };

    const ReposeCone& cone_of(std::uint8_t material) {
        if (material != material_)
            cone_ = &cones_.of(ground_.volume().palette()[{material}].repose.value_or(0), down_);
        material_ = material;
        return *cone_;
    }

    /// Breadth first, from the cone's tip.
    template <class Look>
    void search(const ReposeCone& cone, Look&& look) {
        if (seen_.size() < cone.nodes.size()) seen_.resize(cone.nodes.size());
        seen_[0] = ++searches_;
        queue_.assign(1, 0);
        bool is_last = false;
        for (std::size_t i = 0, level_end = 1; i < queue_.size(); ++i) {
            if (i == level_end && is_last) return;
            if (i == level_end) level_end = queue_.size();
            const Node& from = cone.nodes[queue_[i]];
            for (const std::uint16_t next : from.next) {
                if (seen_[next] == searches_) continue;
                ++work_;
                const Visit visit = look(from, cone.nodes[next]);
                if (visit != Visit::try_again) seen_[next] = searches_;
                if (visit == Visit::enter) queue_.push_back(next);
                is_last = is_last || visit == Visit::last;
            }
        }
    }

    VoxelPos fall(const ReposeCone& cone, VoxelPos from) {
        VoxelPos at = from;
        VoxelPos lowest = from;
        for (const Node& node : cone.plumb) {
            ++work_;
            if (!ground_.can_pass(at, from + node.offset)) break;
            at = from + node.offset;
            if (node.is_goal()) lowest = at;
        }
        return lowest;
    }

    /// To the steepest of the nearest goals. Its place picks among equals, to favour no direction.
    VoxelPos roll(const ReposeCone& cone, VoxelPos grain) {
        VoxelPos best = grain;
        std::pair<double, std::uint64_t> best_rank{-1, 0};
        search(cone, [&](const Node& from, const Node& to) {
            const VoxelPos voxel = grain + to.offset;
            if (!ground_.is_free(voxel)) return Visit::skip;
            if (!ground_.can_pass(grain + from.offset, voxel)) return Visit::try_again;
            if (!to.is_goal()) return Visit::enter;
            const std::pair rank(to.steepness,
                                 combine(combine(combine(0, voxel.x), voxel.y), voxel.z));
            if (rank > best_rank) {
                best_rank = rank;
                best = voxel;
            }
            return Visit::last;
        });
        return best;
    }

    SlideGround& ground_;
    ReposeCones& cones_;
    Vec3 down_;
    std::uint8_t material_ = 0;
    const ReposeCone* cone_ = nullptr;  ///< Of that material.
    std::size_t work_ = 0;
    std::vector<std::pair<VoxelPos, std::uint8_t>> holes_;
    std::vector<VoxelPos> under_way_;
    std::uint32_t searches_ = 0;
    std::vector<std::uint32_t> seen_;  ///< For each node, the last search that has been there.
    std::vector<std::uint16_t> queue_;
};

}  // namespace

GrainMoves move_grains(SlideGround& ground, const VoxelSet& grains, ReposeCones& cones) {
    const Rotation to_own_space = ground.volume().frame().transform().rotation.inverse();
    const Vec3 down = normalized(to_own_space * Vec3{0, -1, 0});
    GrainsByHeight waiting(grains, down);
    const std::int64_t most_moves = std::max(least_moves, grains.count() / grains_per_move);
    GrainMover mover(ground, cones, down);
    std::vector<VoxelPos> tried;
    while (!waiting.empty() && mover.moves() < most_moves && !mover.is_tired())
        mover.move(tried.emplace_back(waiting.take()));
    const bool is_cut_short = mover.is_tired();
    return {set_of(tried), mover.find_undermined(), is_cut_short};
}

}  // namespace karst::detail
