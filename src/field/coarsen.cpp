#include "field/coarsen.hpp"

#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

#include "field/channels.hpp"
#include "field/lost_detail.hpp"

// Distances here are floats in steps of the coarse level.
namespace karst::detail {
namespace {

constexpr float far = band * steps_per_voxel;
/// No voxel gets a distance that is less than this past its nearest neighbour's: a voxel over √3.
constexpr float least_rise = 36;

/// Grows toward the surface. Rock under air comes first, since the distances of a coarse level are
/// only estimates.
int exposure(const Grid& grid, std::size_t i) {
    const bool is_top = grid.distance()[i + grid.box().size().x] >= 0;
    return grid.distance()[i] + (is_top ? 128 : 0);
}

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
    bool has_paint_of(const Children& other) const {
        bool is_same = true;
        for (int row = 0; row < 4; ++row) {
            const std::size_t i = index(2 * row);
            is_same &= std::memcmp(grid_.material() + i, other.grid_.material() + i, 2) == 0;
        }
        for (int i = 0; i < 8 && grid_.blend() != nullptr; ++i)
            is_same &= grid_.blend_at(index(i)) == other.grid_.blend_at(index(i));
        return is_same;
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
        std::optional<std::size_t> best;
        for (int i = 0; i < 8; ++i) {
            if (steps_[i] < 0 && (!best || exposure(grid_, index(i)) >= exposure(grid_, *best)))
                best = index(i);
        }
        return best;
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
    for (const int i : {0, 1, 0})
        std::tie(near[i], near[i + 1]) = std::pair(std::minmax({near[i], near[i + 1]}));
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

/// Its work follows the number of edited voxels, and not the size of the box.
class Coarsener {
public:
    explicit Coarsener(const LevelPair& levels)
        : levels_(levels),
          box_(levels.coarse_base.box()),
          strides_{1, box_.size().x, std::ptrdiff_t{box_.size().x} * box_.size().y},
          distances_(static_cast<std::size_t>(box_.count())),
          marks_(distances_.size()) {
        std::transform(levels.coarse_base.distance(),
                       levels.coarse_base.distance() + distances_.size(), distances_.begin(),
                       [](Steps steps) { return static_cast<float>(steps) + 0.5F; });
        find_edits();
        for (int inset = 1; inset <= coarsen_margin; ++inset) widen_band(inset);
    }

    std::vector<CoarseVoxels::Voxel> differing() const {
        std::vector<CoarseVoxels::Voxel> voxels;
        voxels.reserve(touched_.size());
        for (const VoxelPos voxel : touched_) {
            if (!box_.grown(-coarsen_margin).contains(voxel)) continue;
            const std::size_t i = box_.index(voxel);
            const auto [material, blend] = distances_[i] < 0 ? paint_of(voxel) : Paintwork{};
            auto steps = static_cast<Steps>(std::floor(std::clamp(distances_[i], -far, far - 1)));
            if (material == 0) steps = std::max(steps, Steps{0});
            const bool is_lost = marks_[i].is_edited && std::abs(distances_[i]) < far &&
                                 loses_detail(levels_, distances_, voxel);
            if (is_lost || steps != levels_.coarse_base.distance()[i] ||
                material != levels_.coarse_base.material()[i] ||
                blend != levels_.coarse_base.blend_at(i))
                voxels.push_back({voxel, steps, material, blend, is_lost});
        }
        return voxels;
    }

private:
    struct Paintwork {
        std::uint8_t material = 0;
        Blend blend;

        friend bool operator==(const Paintwork&, const Paintwork&) = default;
    };
    struct Marks {
        bool is_touched = false;
        bool is_edited = false;      ///< Its distance is no longer the base's.
        std::uint8_t last_pass = 0;  ///< That has tried to widen the band to it.
    };

    /// Whether so many rows of the finer level, from the first child of a voxel on, are unedited.
    bool are_unedited(VoxelPos voxel, int z, std::size_t rows) const {
        const Grid& now = levels_.fine;
        const Grid& was = levels_.fine_base;
        const std::size_t i = now.box().index(voxel + voxel + VoxelPos{0, 0, z});
        const std::size_t size = rows * now.box().size().x;
        const bool has_same_blend =
            now.blend() == nullptr ||
            (was.blend() != nullptr &&
             std::memcmp(now.blend() + i, was.blend() + i, size * sizeof(Blend)) == 0);
        return has_same_blend && std::memcmp(now.distance() + i, was.distance() + i, size) == 0 &&
               std::memcmp(now.material() + i, was.material() + i, size) == 0;
    }

    void find_edits() {
        const std::size_t rows_in_slice = levels_.fine.box().size().y;
        for (VoxelPos row = box_.min; row.z < box_.max.z; ++row.z) {
            row.y = box_.min.y;
            if (are_unedited(row, 0, 2 * rows_in_slice)) continue;
            for (; row.y < box_.max.y; ++row.y) {
                if (are_unedited(row, 0, 2) && are_unedited(row, 1, 2)) continue;
                for (VoxelPos voxel = row; voxel.x < box_.max.x; ++voxel.x) estimate(voxel);
            }
        }
    }

    Marks& touch(VoxelPos voxel) {
        Marks& marks = marks_[box_.index(voxel)];
        if (!std::exchange(marks.is_touched, true)) touched_.push_back(voxel);
        return marks;
    }

    // The two levels of a base differ a little. A small edit is added to the coarse one, so that it
    // fades with distance and does not show that difference; a large one takes its place.
    void estimate(VoxelPos voxel) {
        const Children now(levels_.fine, voxel);
        const Children was(levels_.fine_base, voxel);
        if (now.has_distances_of(was)) {
            if (!now.has_paint_of(was)) touch(voxel);
            return;
        }
        touch(voxel).is_edited = true;
        float& distance = distances_[box_.index(voxel)];
        const float base = distance;
        const float change = now.mean() - was.mean();
        const float share = std::min(1.0F, std::abs(change) / (steps_per_voxel / 2.0F));
        const float fresh = now.any_clamped() ? std::copysign(far, now.mean()) : now.mean();
        // A change is measured in the finer band, which reaches half as far.
        const float from = now.any_clamped() ? base : std::clamp(base, -far / 2, far / 2);
        distance = (from + change) * (1 - share) + fresh * share;
    }

    /// The size below which a voxel's own children rule its distance out.
    float least_of(VoxelPos voxel) const {
        const Children now(levels_.fine, voxel);
        if (!now.any_clamped()) return far;
        if (!now.has_distances_of(Children(levels_.fine_base, voxel))) return std::abs(now.mean());
        const Steps base = levels_.coarse_base.distance()[box_.index(voxel)];
        return std::min(std::abs(static_cast<float>(base) + 0.5F), std::abs(now.mean()));
    }

    /// The size of the distance that a voxel's edited neighbours give it.
    float size_from_neighbours(VoxelPos voxel, std::size_t i) const {
        const float least = least_of(voxel);
        if (least >= std::abs(distances_[i])) return least;
        const float sign = std::copysign(1.0F, distances_[i]);
        const auto toward = [&](std::size_t n) {
            return marks_[n].is_edited ? distances_[n] * sign : far;
        };
        std::array<float, 3> near{};
        for (int axis = 0; axis < 3; ++axis)
            near[axis] = std::min(toward(i - strides_[axis]), toward(i + strides_[axis]));
        return std::max({distance_after(near), least, 0.5F});
    }

    /// Halving leaves a band half as wide, so clamped voxels take their distances from neighbours.
    void widen_band(int inset) {
        const VoxelBox part = box_.grown(-inset);
        std::vector<std::pair<VoxelPos, float>> nearer;
        for (const VoxelPos edited : touched_) {
            const std::size_t from = box_.index(edited);
            if (!marks_[from].is_edited) continue;
            for (const AxisStep way : all_ways) {
                const VoxelPos voxel = way.from(edited);
                if (!part.contains(voxel)) continue;
                const std::size_t i = from + way.sign * strides_[way.axis];
                const float sign = std::copysign(1.0F, distances_[i]);
                if (distances_[from] * sign + least_rise >= std::abs(distances_[i]) ||
                    std::exchange(marks_[i].last_pass, static_cast<std::uint8_t>(inset)) == inset)
                    continue;
                const float size = size_from_neighbours(voxel, i);
                if (size < std::abs(distances_[i])) nearer.emplace_back(voxel, size * sign);
            }
        }
        for (const auto& [voxel, distance] : nearer) {
            distances_[box_.index(voxel)] = distance;
            touch(voxel).is_edited = true;
        }
    }

    /// The finer level's surface can lie in the coarse air beside a voxel, or under it. Without a
    /// look there, ground that has moved with its grass would show its soil from afar. `is_air`
    /// takes the index of a coarse voxel.
    template <class IsAir>
    std::optional<std::size_t> outermost_rock(const Grid& fine, VoxelPos voxel,
                                              IsAir is_air) const {
        std::optional<std::size_t> best = Children(fine, voxel).outermost_rock();
        const bool has_own = best.has_value();
        for (const AxisStep way : all_ways) {
            const VoxelPos other = way.from(voxel);
            if (has_own && !is_air(box_.index(other))) continue;
            const auto rock = Children(fine, other).outermost_rock();
            if (rock && (!best || exposure(fine, *rock) > exposure(fine, *best))) best = rock;
        }
        return best;
    }

    Paintwork paint_of(VoxelPos voxel) const {
        const Grid& fine = levels_.fine;
        const auto paint_in = [](const Grid& grid, std::size_t i) {
            return Paintwork{grid.material()[i], grid.blend_at(i)};
        };
        const auto is_air = [&](std::size_t i) { return distances_[i] >= 0; };
        const auto was_air = [&](std::size_t i) { return levels_.coarse_base.distance()[i] >= 0; };
        const Paintwork own = paint_in(levels_.coarse_base, box_.index(voxel));
        if (own.material == 0 && !Children(fine, voxel).outermost_rock()) return own;
        const auto now = outermost_rock(fine, voxel, is_air);
        if (!now) return own;
        const Paintwork paint = paint_in(fine, *now);
        const auto was = outermost_rock(levels_.fine_base, voxel, was_air);
        const bool is_laid_bare = std::ranges::any_of(all_ways, [&](AxisStep way) {
            const std::size_t i = box_.index(way.from(voxel));
            return is_air(i) && !was_air(i);
        });
        const bool as_base = !is_laid_bare && was && paint == paint_in(levels_.fine_base, *was);
        return as_base && own.material != 0 ? own : paint;
    }

    const LevelPair& levels_;
    VoxelBox box_;
    std::array<std::ptrdiff_t, 3> strides_;
    std::vector<float> distances_;
    std::vector<Marks> marks_;
    std::vector<VoxelPos> touched_;  ///< All that may differ from the base.
};

}  // namespace

CoarseVoxels::CoarseVoxels(const LevelPair& levels)
    : base_(levels.coarse_base), edited_(Coarsener(levels).differing()) {}

bool CoarseVoxels::are_base_in(const VoxelBox& part) const {
    return std::ranges::none_of(edited_,
                                [&](const Voxel& voxel) { return part.contains(voxel.position); });
}

void CoarseVoxels::write(const VoxelBox& part, Chunk& chunk, ChunkBits& lost) const {
    const std::size_t width = part.size().x;
    if (base_.blend() != nullptr) chunk.blend.resize(chunk_voxels);
    VoxelBox{part.min, {part.min.x + 1, part.max.y, part.max.z}}.for_each([&](VoxelPos row) {
        const std::size_t from = base_.box().index(row);
        const std::size_t to = index_in_chunk(row);
        std::memcpy(&chunk.distance[to], base_.distance() + from, width);
        std::memcpy(&chunk.material[to], base_.material() + from, width);
        for (std::size_t i = 0; i < width && !chunk.blend.empty(); ++i)
            chunk.blend[to + i] = base_.blend_at(from + i);
    });
    lost = lost - ChunkBits::of_box(chunk_of(part.min), part);
    for (const Voxel& voxel : edited_) {
        if (!part.contains(voxel.position)) continue;
        const std::size_t i = index_in_chunk(voxel.position);
        chunk.distance[i] = voxel.steps;
        chunk.material[i] = voxel.material;
        if (voxel.blend != Blend{}) chunk.blend.resize(chunk_voxels);
        if (!chunk.blend.empty()) chunk.blend[i] = voxel.blend;
        if (voxel.is_lost) lost.words[i / 64] |= std::uint64_t{1} << i % 64;
    }
    drop_unused_channels(chunk);
}

}  // namespace karst::detail
