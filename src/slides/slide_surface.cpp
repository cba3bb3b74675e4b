#include "slides/slide_surface.hpp"

namespace karst::detail {
namespace {

/// The surface is where half of the voxels around are full, by these weights along each axis.
constexpr std::array blur_weights{1, 2, 3, 4, 3, 2, 1};
constexpr int blur_radius = 3, blur_total = 16 * 16 * 16;
/// The weight of the middle, and so the share of fullness that a flat surface loses in a voxel.
constexpr int blur_slope = blur_total / 4;
/// Voxels from a grain that has moved, within which the surface is fitted.
constexpr int fitted_radius = 2;

// What a voxel is, as bits, so that one byte can tell what it has around it.
constexpr std::uint8_t air_bit = 1, grain_bit = 2, firm_bit = 4, moved_bit = 8, vacated_bit = 16;

/// Replaces each value by `join` of those around it along each axis in turn. The values within
/// `radius` of the box's sides are left meaningless.
template <class Value, class Join>
std::vector<Value> filtered(std::vector<Value> values, const VoxelBox& box, int radius, Join join) {
    std::vector<Value> out(values.size());
    std::size_t stride = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t margin = stride * radius;
        for (std::size_t i = margin; i + margin < values.size(); ++i)
            out[i] = join(&values[i - margin], stride);
        values.swap(out);
        stride *= box.size()[axis];
    }
    return values;
}

/// The surface in one box of voxels.
class SurfaceFit {
public:
    SurfaceFit(SlideGround& ground, const VoxelBox& box) : box_(box.grown(blur_radius)) {
        read_kinds(ground);
        around_ = filtered(kinds_, box_, 1, [](const std::uint8_t* at, std::size_t stride) {
            return static_cast<std::uint8_t>(at[0] | at[stride] | at[2 * stride]);
        });
        fullness_ = filtered(read_fullness(ground.volume()), box_, blur_radius,
                             [](const int* at, std::size_t stride) {
                                 int sum = 0;
                                 for (std::size_t i = 0; i < blur_weights.size(); ++i)
                                     sum += blur_weights[i] * at[i * stride];
                                 return sum;
                             });
    }

    /// Grains reach into another volume's rock, so that no groove parts the two. If that would
    /// cover its voxels, they end at its surface.
    Steps distance(VoxelPos voxel, bool can_cover) const {
        const std::size_t i = box_.index(voxel);
        std::uint8_t beside = 0;
        for (const AxisStep way : all_ways) beside |= kinds_[box_.index(way.from(voxel))];
        const bool is_air = (kinds_[i] & air_bit) != 0;
        const int old = old_[i];
        const int blurred = (blur_total * steps_per_voxel / 2 - fullness_[i]) / blur_slope;
        // The distance as a size: `~n` is the opposite of n.
        int size = is_air ? blurred : ~blurred;
        if ((kinds_[i] & firm_bit) != 0) {
            if ((beside & vacated_bit) == 0) return old_[i];
            return static_cast<Steps>(
                ~std::min(~old, std::clamp(size, bare_rock, steps_per_voxel)));
        }
        if (is_air && (around_[i] & (firm_bit | grain_bit | moved_bit)) == firm_bit) return old_[i];
        if (others_[i] < 0) {
            if (!is_air) return old_[i];
            if ((around_[i] & grain_bit) == 0) return deep_air;
            return static_cast<Steps>(can_cover ? ~others_[i] : least_size);
        }

        // The blur loses a feature that is thinner than itself, such as a lone grain.
        if (size < least_size) size = std::clamp(-size - steps_per_voxel, least_size, thin_size);
        if (is_air && (beside & firm_bit) != 0 && (beside & grain_bit) == 0)
            size = std::max(size, std::min(old < 0 ? bare_rock : old, bare_rock));
        const std::uint8_t opposite = is_air ? grain_bit | firm_bit : air_bit;
        if ((beside & opposite) != 0) size = std::min(size, steps_per_voxel - 1);
        size = std::min(size, (around_[i] & opposite) != 0 ? diagonal_size : int{deep_air});
        if (is_air) return static_cast<Steps>(size);
        return static_cast<Steps>(~(can_cover ? std::min<int>(size, others_[i]) : size));
    }

private:
    // In steps.
    static constexpr int least_size = 2, thin_size = 28, diagonal_size = 110;
    /// The least that lies either side of the surface of rock which grains have left.
    static constexpr int bare_rock = 16;

    void read_kinds(SlideGround& ground) {
        const auto count = static_cast<std::size_t>(box_.count());
        kinds_.resize(count);
        old_.resize(count);
        others_.resize(count);
        const Palette& palette = ground.volume().palette();
        chunks_of(box_).for_each([&](ChunkPos at) {
            SlideGround::Block& block = ground.block(at);
            (box_ & voxels_of(at)).for_each([&](VoxelPos voxel) {
                const std::size_t from = index_in_chunk(voxel);
                const std::size_t to = box_.index(voxel);
                const std::uint8_t material = block.now->material[from];
                std::uint8_t kind = palette.is_loose(material) ? grain_bit : firm_bit;
                if (material == 0) kind = air_bit;
                if (material != block.before->material[from])
                    kind |= material == 0 ? moved_bit | vacated_bit : moved_bit;
                kinds_[to] = kind;
                old_[to] = block.before->distance[from];
                others_[to] = block.others.empty() ? deep_air : block.others.distance(voxel);
            });
        });
    }

    /// In steps of each voxel. Ground that has not moved counts by its own surface, so that the
    /// new one meets it. The ground goes on past the volume's sides.
    std::vector<int> read_fullness(const VolumeView& volume) const {
        std::vector<int> fullness(kinds_.size());
        const auto share_of = [](int steps) {
            return std::clamp(steps_per_voxel / 2 - steps, 0, steps_per_voxel);
        };
        for (std::size_t i = 0; i < fullness.size(); ++i) {
            const int whole = (kinds_[i] & air_bit) != 0 ? 0 : steps_per_voxel;
            const int own = (around_[i] & moved_bit) != 0 ? whole : share_of(old_[i]);
            fullness[i] = std::min(own + share_of(others_[i]), steps_per_voxel);
        }
        const VoxelBox inside = box_ & volume.bounds();
        if (inside == box_ || inside.empty()) return fullness;
        box_.for_each([&](VoxelPos voxel) {
            VoxelPos nearest = voxel;
            for (int axis = 0; axis < 3; ++axis)
                nearest[axis] = std::clamp(voxel[axis], inside.min[axis], inside.max[axis] - 1);
            fullness[box_.index(voxel)] = fullness[box_.index(nearest)];
        });
        return fullness;
    }

    VoxelBox box_;
    std::vector<std::uint8_t> kinds_;
    std::vector<std::uint8_t> around_;  ///< The kinds of a voxel and of the 26 around it.
    std::vector<Steps> old_, others_;
    std::vector<int> fullness_;
};

}  // namespace

void fit_surface(SlideGround& ground) {
    for (const auto& [position, near] : ground.moved().grown(fitted_radius)) {
        SlideGround::Block& block = ground.block(position);
        const ChunkBits voxels = near - block.fixed;
        if (!voxels.any()) continue;
        const SurfaceFit fit(ground, voxels.box_in(position));
        std::array<Steps, chunk_voxels>& distance = block.change().distance;
        const VoxelPos first = voxels_of(position).min;
        std::array<Steps, chunk_voxels> least;
        least.fill(deep_rock);
        ground.volume().base().clip(voxels_of(position), least.data());
        voxels.for_each([&](std::size_t i) {
            distance[i] = std::max(
                fit.distance(first + offset_in_chunk(i), block.others.can_be_covered()), least[i]);
        });
    }
}

}  // namespace karst::detail
