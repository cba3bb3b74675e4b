#include "edit/paste_source.hpp"

#include "core/maths.hpp"
#include "field/sampling.hpp"

namespace karst::detail {
namespace {

/// A point this near a voxel's centre is on it: rounding must not blur a paste on the same grid.
constexpr double on_centre = 1e-4;
/// In the volume's voxels. Along one of three axes it meets any plane that is within the band.
constexpr double surface_search = 3.5;

/// Whether the layer's voxels are so small that its band ends within the volume's.
bool has_narrow_band(double scale) { return scale < 1 - on_centre; }

/// The one uniform chunk that a layer has all over a box, or null.
const Chunk* uniform_over(const RegionLayer& layer, const std::vector<ChunkRef>& chunks,
                          const ChunkBox& box) {
    const ChunkBox inside = box & layer.box;
    const Chunk* common = inside == box ? nullptr : uniform_chunk(0).get();
    bool is_common = true;
    inside.for_each([&](ChunkPos at) {
        const Chunk* chunk = chunks[layer.box.index(at)].get();
        if (common == nullptr) common = chunk;
        is_common = is_common && chunk == common;
    });
    return is_common && common != nullptr && is_uniform(*common) ? common : nullptr;
}

Vec3 clamped_to(Vec3 point, Vec3 reach) {
    return {std::clamp(point.x, -reach.x, reach.x), std::clamp(point.y, -reach.y, reach.y),
            std::clamp(point.z, -reach.z, reach.z)};
}

}  // namespace

PasteSource::PasteSource(const PlacedRegion& region, const VoxelBox& box) : region_(region) {
    const Vec3 middle = region.to_copy.of_point((corner_of(box.min) + corner_of(box.max)) / 2);
    const Chunk* first_uniform = nullptr;
    for (const PlacedLayer& placed : region.layers) {
        const RegionLayer& layer = *placed.layer;
        const Reader reader{
            &placed, placed.is_restored ? &layer.own : &layer.joined, layer.from_copy(),
            region.region->size / 2 + Vec3{1, 1, 1} * (RegionLayer::margin * layer.voxel_size),
            layer.voxel_size / region.voxel_size};
        const double search = has_narrow_band(reader.scale) ? surface_search : 0;
        const Vec3 half =
            region.to_copy.extent(corner_of(box.size() - 1) / 2 + Vec3{1, 1, 1} * search);
        const Vec3 low = clamped_to(middle - half, reader.reach);
        const Vec3 high = clamped_to(middle + half, reader.reach);
        const Vec3 centre = reader.from_copy.of_point((low + high) / 2);
        const Vec3 around =
            reader.from_copy.extent((high - low) / 2) + Vec3{1, 1, 1} * (0.5 - on_centre / 2);
        const Chunk* uniform = uniform_over(
            layer, *reader.chunks,
            chunks_of(VoxelBox{voxel_at(centre - around), voxel_at(centre + around) + 1}));
        if (uniform != nullptr && uniform->material[0] == 0) continue;
        if (readers_.empty()) first_uniform = uniform;
        readers_.push_back(reader);
    }
    if (readers_.empty()) uniform_ = Value{};
    if (readers_.size() == 1 && first_uniform != nullptr)
        uniform_ = Value{deep_rock, {readers_[0].placed, first_uniform}};
}

PasteSource::Value PasteSource::at(VoxelPos voxel) const {
    if (uniform_) return *uniform_;
    const Vec3 point = region_.to_copy.of_point(centre_of(voxel));
    Value value;
    bool is_own_rock = false;
    for (const Reader& reader : readers_) {
        Origin rock;
        const Vec3 there = reader.to_layer(point);
        double steps = reader.steps_at(there, rock);
        const bool is_far =
            has_narrow_band(reader.scale) && std::abs(steps) > (band - 0.5) * steps_per_voxel;
        steps =
            is_far ? far_distance(reader, point, steps) * steps_per_voxel : steps * reader.scale;
        const double whole = std::clamp<double>(std::floor(steps), deep_rock, deep_air);
        value.distance = std::min(value.distance, static_cast<Steps>(whole));
        if (whole >= 0 || is_own_rock) continue;
        // Beyond its room a layer only guesses at the material of its neighbour.
        is_own_rock = reader.placed->layer->room.contains(voxel_at(there));
        if (is_own_rock || value.rock.chunk == nullptr) value.rock = rock;
    }
    return value;
}

// A plane that three axes at right angles meet at a, b and c is 1/√(1/a² + 1/b² + 1/c²) away.
double PasteSource::far_distance(const Reader& reader, Vec3 point, double steps) const {
    constexpr int most_samples = 64;
    const int samples =
        std::min(floor_to_grid(surface_search / reader.scale / 1.5) + 1, most_samples);
    const double stride = surface_search / samples;
    double sum = 0;
    for (const Vec3 axis : {region_.to_copy.x, region_.to_copy.y, region_.to_copy.z}) {
        double nearest = HUGE_VAL;
        for (const double sign : {-1.0, 1.0}) {
            double last = steps;
            for (int n = 1; n <= samples && (n - 1) * stride < nearest; ++n) {
                Origin ignored;
                const double next =
                    reader.steps_at(reader.to_layer(point + axis * (sign * n * stride)), ignored);
                if ((next < 0) != (steps < 0))
                    nearest = std::min(nearest, (n - 1 + last / (last - next)) * stride);
                last = next;
            }
        }
        sum += 1 / (nearest * nearest);
    }
    const double known = std::abs(steps) / steps_per_voxel * reader.scale;
    return std::copysign(sum > 0 ? std::max(1 / std::sqrt(sum), known) : band, steps);
}

PasteSource::Origin PasteSource::Reader::find(VoxelPos voxel) const {
    const ChunkBox& box = placed->layer->box;
    const ChunkPos at = chunk_of(voxel);
    return {placed, box.contains(at) ? (*chunks)[box.index(at)].get() : uniform_chunk(0).get(),
            index_in_chunk(voxel)};
}

Vec3 PasteSource::Reader::to_layer(Vec3 point) const {
    return from_copy.of_point(clamped_to(point, reach));
}

double PasteSource::Reader::steps_at(Vec3 point, Origin& rock) const {
    const VoxelPos first = voxel_at(point - Vec3{1, 1, 1} * (0.5 - on_centre));
    std::array<double, 3> shares = parts(point - centre_of(first));
    int axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
        shares[axis] = shares[axis] > on_centre ? std::min(shares[axis], 1.0) : 0;
        axes |= shares[axis] > 0 ? 1 << axis : 0;
    }
    double sum = 0;
    double heaviest = -1;
    for (int corner = 0; corner <= axes; ++corner) {
        if ((corner & ~axes) != 0) continue;
        const VoxelPos offset = Cell::offset(corner);
        double weight = 1;
        for (int axis = 0; axis < 3; ++axis)
            weight *= offset[axis] != 0 ? shares[axis] : 1 - shares[axis];
        const Origin voxel = find(first + offset);
        const Steps steps = voxel.chunk->distance[voxel.index];
        sum += weight * (steps + 0.5);
        if (steps >= 0 || weight <= heaviest) continue;
        heaviest = weight;
        rock = voxel;
    }
    return sum;
}

}  // namespace karst::detail
