#include "volume/queries.hpp"

#include <limits>

#include "core/checks.hpp"
#include "core/hash.hpp"
#include "field/chunk_codec.hpp"
#include "ground/make_base.hpp"
#include "volume/query_filter.hpp"

namespace karst::detail {
namespace {

constexpr double max_counted_voxels = 1ULL << 32;

bool holds(const Bounds& bounds, WorldPos p) {
    return bounds.min.x <= p.x && p.x <= bounds.max.x && bounds.min.y <= p.y &&
           p.y <= bounds.max.y && bounds.min.z <= p.z && p.z <= bounds.max.z;
}

VoxelBox box_to_count(const VolumeState& volume, const std::optional<Bounds>& region) {
    if (volume.is_fragment()) return {};
    const VoxelBox room = volume.base().room();
    return region ? room & volume.frame().to_voxels(*region) : room;
}

MaterialCounts count_volume(const VolumeState& volume, const std::optional<Bounds>& region) {
    MaterialCounts census{};
    // Not through the volume's caches, which this would only sweep clean.
    const auto sampled = make_blank_chunk();
    const auto has_rock = [&](const ChunkBox& box) {
        return volume.side(voxels_of(box)) != Side::air;
    };
    chunks_of(box_to_count(volume, region)).descend(has_rock, [&](ChunkPos position) {
        const ChunkRef changed = volume.chunks().peek(position);
        if (!changed) volume.base().sample(view_of(position, *sampled));
        const Chunk& chunk = changed ? *changed : *sampled;
        const Bounds around = volume.frame().to_world(voxels_of(position));
        if (!region || (holds(*region, around.min) && holds(*region, around.max))) {
            return count_voxels(chunk, census);
        }
        voxels_of(position).for_each([&](VoxelPos voxel) {
            const std::uint8_t id = chunk.material[index_in_chunk(voxel)];
            if (id != 0 && holds(*region, volume.frame().to_world(centre_of(voxel)))) ++census[id];
        });
    });
    return census;
}

/// A volume's share of the world's hash. It is mixed with the name, which unlike the id stays when
/// volumes are reordered.
std::uint64_t share_of(const VolumeState& volume, std::uint64_t sum_of_chunks) {
    return sum_of_chunks * (hash_bytes(bytes_of(volume.def().name)) | 1);
}

/// What takes a chunk's share of the hash from its prediction back to what is confirmed.
std::uint64_t correction_at(const VolumeState& volume, ChunkPos at) {
    const auto share = [&](const Chunk& chunk) {
        return chunk == *volume.base_chunk(at)
                   ? 0
                   : share_of(volume, hash_chunk(at, chunk, volume.palette()));
    };
    return share(*volume.confirmed().at(at)) - share(*volume.chunk(at));
}

}  // namespace

Result<Sample> sample_world(const VolumeSet& volumes, WorldPos point, const FieldOf& field_of) {
    if (auto checked = Checks().position("the point", point).result(); !checked)
        return checked.error();
    Sample nearest{.distance = std::numeric_limits<double>::infinity()};
    for (const VolumeState& volume : volumes.all()) {
        const Frame& frame = volume.frame();
        const Vec3 at = frame.to_voxels(point);
        if (!volume.extent().contains(voxel_at(at)) || is_passable(volume.def())) continue;
        const VoxelSample found =
            rock_of(volume, {}, field_of ? &field_of(volume) : nullptr)->sample(at);
        const double distance = found.distance * frame.voxel_size();
        const Vec3 normal = frame.transform().rotation * found.normal;
        // Deep air says only that the volume's rock is further than its band reaches.
        const auto order = [](double d, Vec3 n) { return std::pair(d > 0 && n == Vec3{}, d); };
        if (order(distance, normal) >= order(nearest.distance, nearest.normal)) continue;
        nearest = {distance, normal, volume.id(), found.material};
    }
    return nearest;
}

Result<Amounts> count_world(const VolumeSet& volumes, const std::optional<Bounds>& region) {
    if (auto checked = region ? check(*region) : Result<>{}; !checked) return checked.error();
    double voxels = 0;
    for (const VolumeState& volume : volumes.all()) voxels += box_to_count(volume, region).count();
    if (voxels > max_counted_voxels) {
        return Error{ErrorCode::too_large, "there are " + text_of(voxels) +
                                               " voxels to count; give a region of at most " +
                                               text_of(max_counted_voxels)};
    }
    Amounts amounts;
    for (const VolumeState& volume : volumes.all())
        volume.report(count_volume(volume, region), amounts);
    return amounts;
}

std::uint64_t hash_world(const VolumeSet& volumes) {
    std::uint64_t hash = 0;
    for (const VolumeState& volume : volumes.all()) {
        if (volume.is_fragment()) continue;
        hash += hash_ground(volume.checked_def().stored.ground) +
                share_of(volume, volume.chunks().hash());
        for (const auto& covered : volume.confirmed()) hash += correction_at(volume, covered.first);
    }
    return hash;
}

Result<std::uint64_t> hash_world(const VolumeSet& volumes, const Sphere& region) {
    Checks checks;
    checks.position("the centre", region.centre).length("the radius", region.radius);
    if (checks.failed()) return checks.error();
    std::uint64_t hash = 0;
    for (const VolumeState& volume : volumes.all()) {
        if (volume.is_fragment()) continue;
        // A body counts where it began, since machines see it move at different times.
        const Vec3 centre = frame_of(volume.def()).to_voxels(region.centre);
        const double radius = region.radius / volume.frame().voxel_size();
        if (distance_to(voxels_of(chunks_of(volume.base().room().grown(band))), centre) > radius)
            continue;
        hash += hash_ground(volume.checked_def().stored.ground);
        for (const auto& [at, chunk] : volume.confirmed()) {
            if (distance_to(voxels_of(at), centre) <= radius) hash += correction_at(volume, at);
        }
        const auto touched = [&](const ChunkBox& box) {
            return distance_to(voxels_of(box), centre) <= radius && volume.chunks().any_in(box);
        };
        chunks_of(volume.extent()).descend(touched, [&](ChunkPos at) {
            if (const ChunkRef chunk = volume.chunks().peek(at))
                hash += share_of(volume, hash_chunk(at, *chunk, volume.palette()));
        });
    }
    return hash;
}

}  // namespace karst::detail
