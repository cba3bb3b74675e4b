#include "field/coarsen.hpp"

#include <cstring>
#include <optional>

#include "field/channels.hpp"
#include "field/lost_detail.hpp"

// Distances here are floats in steps of the coarse level.
namespace karst::detail {
namespace {

constexpr float far = band * steps_per_voxel;

/// The eight finer voxels of one.
class Children {
public:
    Children(const Grid& grid, VoxelPos parent)
        : grid_(grid), first_(grid.box().index(parent + parent)) {
        for (int row = 0; row < 4; ++row)
            std::memcpy(&steps_[2 * row], grid.distance() + index(2 * row), 2);
    }

    bool has_distances_of(const Children& other) const {
        return std::memcmp(steps_.data(), other.steps_.data(), 8) == 0;
    }
    bool any_clamped() const {
        return std::ranges::any_of(steps_, [](Steps s) { return s == deep_air || s == deep_rock; });
    }
    float mean() const {
        int sum = 4;
        for (const Steps steps : steps_) sum += steps;
        return static_cast<float>(sum) / 16;
    }
    /// The place in the grid of the rock that is nearest to the surface.
    std::optional<std::size_t> outermost_rock() const {
        int best = -1;
        for (int i = 0; i < 8; ++i) {
            if (steps_[i] < 0 && (best < 0 || steps_[i] >= steps_[best])) best = i;
        }
        return best < 0 ? std::nullopt : std::optional(index(best));
    }

private:
    std::size_t index(int child) const {
        const VoxelPos size = grid_.box().size();
        return first_ + (child & 1) + ((child >> 1 & 1) + (child >> 2) * size.y) * size.x;
    }

    const Grid& grid_;
    std::size_t first_;
    std::array<Steps, 8> steps_;
};

/// The distance that has a gradient of length 1 with those of the three neighbours that are nearest
/// to the surface: the upwind solution of the eikonal equation.
float distance_after(std::array<float, 3> near) {
    constexpr float step = steps_per_voxel;
    std::ranges::sort(near);
    const float b = near[1] - near[0];
    const float c = near[2] - near[0];
    if (b >= step) return near[0] + step;
    const float of_two = (b + std::sqrt(2 * step * step - b * b)) / 2;
    if (c >= of_two) return near[0] + of_two;
    return near[0] +
           (b + c +
            std::sqrt(std::max(0.0F, (b + c) * (b + c) - 3 * (b * b + c * c - step * step)))) /
               3;
}

class Coarsener {
public:
    explicit Coarsener(const LevelPair& levels)
        : levels_(levels),
          box_(levels.coarse_base.box()),
          distances_(static_cast<std::size_t>(box_.count())),
          least_(distances_.size()),
          edited_(distances_.size()) {
        std::size_t i = 0;
        box_.for_each([&](VoxelPos voxel) { estimate(voxel, i++); });
        for (int inset = 1; inset <= coarsen_margin; ++inset) widen_band(box_.grown(-inset));
    }

    void write(VoxelPos voxel, Chunk& chunk) const {
        const std::size_t from = box_.index(voxel);
        const std::size_t to = index_in_chunk(voxel);
        const auto [material, blend] = distances_[from] < 0 ? paint_of(voxel) : Paintwork{};
        const auto steps =
            static_cast<Steps>(std::floor(std::clamp(distances_[from], -far, far - 1)));
        chunk.distance[to] = material == 0 ? std::max(steps, Steps{0}) : steps;
        chunk.material[to] = material;
        if (blend != Blend{}) chunk.blend.resize(chunk_voxels);
        if (!chunk.blend.empty()) chunk.blend[to] = blend;
    }

    bool loses_detail_at(VoxelPos voxel) const {
        const std::size_t i = box_.index(voxel);
        return edited_[i] != 0 && std::abs(distances_[i]) < far &&
               loses_detail(levels_, distances_, voxel);
    }

private:
    struct Paintwork {
        std::uint8_t material = 0;
        Blend blend;
    };

    // The two levels of a base differ a little. A small edit is added to the coarse one, so that it
    // fades with distance and does not show that difference; a large one takes its place.
    void estimate(VoxelPos voxel, std::size_t i) {
        const float base = static_cast<float>(levels_.coarse_base.distance()[i]) + 0.5F;
        const Children now(levels_.fine, voxel);
        const Children was(levels_.fine_base, voxel);
        edited_[i] = now.has_distances_of(was) ? 0 : 1;
        if (edited_[i] == 0) {
            distances_[i] = base;
            least_[i] = now.any_clamped() ? std::min(std::abs(base), std::abs(now.mean())) : far;
            return;
        }
        const float change = now.mean() - was.mean();
        const float share = std::min(1.0F, std::abs(change) / (steps_per_voxel / 2.0F));
        const float fresh = now.any_clamped() ? std::copysign(far, now.mean()) : now.mean();
        // A change is measured in the finer band, which reaches half as far.
        const float from = now.any_clamped() ? base : std::clamp(base, -far / 2, far / 2);
        distances_[i] = (from + change) * (1 - share) + fresh * share;
        least_[i] = now.any_clamped() ? std::abs(now.mean()) : far;
    }

    /// Halving leaves a band half as wide, so clamped voxels take their distances from neighbours.
    void widen_band(const VoxelBox& part) {
        const std::vector<float> before = distances_;
        const std::vector<std::uint8_t> known = edited_;
        const VoxelPos size = box_.size();
        const std::array<std::size_t, 3> strides = {1, static_cast<std::size_t>(size.x),
                                                    static_cast<std::size_t>(size.x) * size.y};
        part.for_each([&](VoxelPos voxel) {
            const std::size_t i = box_.index(voxel);
            if (std::abs(before[i]) <= least_[i]) return;
            const float sign = std::copysign(1.0F, before[i]);
            const auto toward = [&](std::size_t n) {
                return known[n] != 0 ? before[n] * sign : far;
            };
            std::array<float, 3> near{};
            for (int axis = 0; axis < 3; ++axis)
                near[axis] = std::min(toward(i - strides[axis]), toward(i + strides[axis]));
            if (std::ranges::min(near) >= far) return;
            const float distance = std::max({distance_after(near), least_[i], 0.5F});
            if (distance >= std::abs(before[i])) return;
            distances_[i] = distance * sign;
            edited_[i] = 1;
        });
    }

    Paintwork paint_of(VoxelPos voxel) const {
        const Grid& fine = levels_.fine;
        const std::uint8_t own = levels_.coarse_base.material()[box_.index(voxel)];
        const auto now = Children(fine, voxel).outermost_rock();
        if (!now) return {own};
        const Paintwork paint{fine.material()[*now],
                              fine.blend() != nullptr ? fine.blend()[*now] : Blend{}};
        const auto was = Children(levels_.fine_base, voxel).outermost_rock();
        const bool as_base =
            was && paint.material == levels_.fine_base.material()[*was] && paint.blend == Blend{};
        return as_base && own != 0 ? Paintwork{own} : paint;
    }

    const LevelPair& levels_;
    VoxelBox box_;
    std::vector<float> distances_;
    std::vector<float>
        least_;  ///< The size below which a voxel's own children rule its distance out.
    std::vector<std::uint8_t> edited_;
};

}  // namespace

void coarsen(const LevelPair& levels, const VoxelBox& part, Chunk& chunk, ChunkBits& lost) {
    const Coarsener coarsener(levels);
    lost = lost - ChunkBits::of_box(chunk_of(part.min), part);
    part.for_each([&](VoxelPos voxel) {
        coarsener.write(voxel, chunk);
        if (coarsener.loses_detail_at(voxel)) {
            lost.words[index_in_chunk(voxel) / 64] |= std::uint64_t{1}
                                                      << index_in_chunk(voxel) % 64;
        }
    });
    drop_unused_channels(chunk);
}

}  // namespace karst::detail
