#include "volume/queries.hpp"

#include <limits>

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "core/hash.hpp"
#include "field/chunk_codec.hpp"
#include "volume/covered_rock.hpp"
#include "volume/joined_rock.hpp"

namespace karst::detail {
namespace {

constexpr double max_counted_voxels = 1ULL << 32;

VoxelBox box_to_count(const VolumeView& volume, const std::optional<Bounds>& region) {
    if (!volume.traits().is_counted) return {};
    const VoxelBox room = volume.base().room();
    return region ? room & volume.frame().to_voxels(*region) : room;
}

/// Takes the rock of a chunk that another volume covers out of `rock`.
Result<> drop_covered(const VolumeFinder& volumes, const VolumeView& volume, ChunkPos position,
                      const std::optional<Bounds>& region, ChunkBits& rock) {
    for (const VolumeView* cover : covers_of(volumes, volume, voxels_of(position))) {
        const Frame& frame = cover->frame();
        const auto covered =
            covered_by(PinnedVoxels(*cover), {volume.frame(), frame}, position, rock,
                       region ? std::optional(frame.to_voxels(*region).grown(1)) : std::nullopt);
        if (!covered) return covered.error();
        rock = rock - *covered;
    }
    return {};
}

Result<MaterialCounts> count_volume(const VolumeFinder& volumes, const VolumeView& volume,
                                    const std::optional<Bounds>& region) {
    const bool has_cover = !covers_of(volumes, volume, box_to_count(volume, region)).empty();
    MaterialCounts counts{};
    // Not through the volume's caches, which this would only sweep clean.
    const auto sampled = make_blank_chunk();
    Result<> status = volume.edits().require_known(chunks_of(box_to_count(volume, region)));
    if (status) status = volume.load_index(box_to_count(volume, region));
    const auto has_rock = [&](const ChunkBox& box) {
        return status && volume.side(voxels_of(box)) != Side::air;
    };
    chunks_of(box_to_count(volume, region)).descend(has_rock, [&](ChunkPos position) {
        const Result<ChunkRef> changed = volume.edits().peek(position);
        if (!changed) status = changed.error();
        if (!changed) return;
        if (!*changed) volume.base().sample(view_of(position, *sampled));
        const Chunk& chunk = *changed ? **changed : *sampled;
        const Bounds around = volume.frame().to_world(voxels_of(position));
        const bool is_within = !region || contains(*region, around);
        if (is_within && !has_cover) return count_voxels(chunk, counts);
        const ChunkBits all = ChunkBits::of_signs(chunk.distance);
        ChunkBits rock = is_within ? all : ChunkBits{};
        (all - rock).for_each([&](std::size_t i) {
            const Vec3 centre = centre_of(voxels_of(position).min + offset_in_chunk(i));
            if (contains(*region, volume.frame().to_world(centre))) rock.add(i);
        });
        if (status && has_cover && rock.any())
            status = drop_covered(volumes, volume, position, region, rock);
        if (!(all - rock).any()) return count_voxels(chunk, counts);
        rock.for_each([&](std::size_t i) { ++counts[chunk.material[i]]; });
    });
    if (!status) return status.error();
    return counts;
}

/// A volume's share of the world's hash. It is mixed with the name, which unlike the id stays when
/// volumes are reordered.
std::uint64_t share_of(const VolumeView& volume, std::uint64_t sum_of_chunks) {
    return sum_of_chunks * (hash_bytes(bytes_of(volume.name())) | 1);
}

std::uint64_t share_of(const VolumeView& volume, ChunkPos at, const ChunkRef& chunk) {
    return chunk ? share_of(volume, hash_chunk(at, *chunk, volume.palette())) : 0;
}

/// Of what a client's prediction lies over.
std::uint64_t confirmed_share(const VolumeView& volume, ChunkPos at, const ChunkRef& chunk) {
    return *chunk == *volume.base_chunk(at) ? 0 : share_of(volume, at, chunk);
}

/// `centre` and `radius` are in its voxels.
Result<std::uint64_t> hash_volume(const VolumeView& volume, Vec3 centre, double radius) {
    const auto is_touched = [&](ChunkPos at) {
        return distance_to(voxels_of(at), centre) <= radius;
    };
    std::uint64_t hash = volume.ground_hash();
    for (const auto& [at, chunk] : volume.confirmed()) {
        if (is_touched(at)) hash += confirmed_share(volume, at, chunk);
    }
    const Vec3 reach = Vec3{1, 1, 1} * (radius + 1);
    const ChunkBox box = chunks_of({voxel_at(centre - reach), voxel_at(centre + reach) + 1});
    if (const MissingChunks* missing = volume.edits().missing()) {
        if (auto known = missing->require(box, is_touched); !known) return known.error();
    }
    const auto positions = volume.edits().positions_in(box);
    if (!positions) return positions.error();
    for (const ChunkPos at : *positions) {
        if (!is_touched(at) || volume.confirmed().contains(at)) continue;
        const Result<ChunkRef> chunk = volume.edits().peek(at);
        if (!chunk) return chunk.error();
        hash += share_of(volume, at, *chunk);
    }
    return hash;
}

}  // namespace

Result<Sample> sample_world(const VolumeFinder& volumes, WorldPos point, const FieldOf& field_of) {
    if (auto checked = Checks().position("the point", point).result(); !checked)
        return checked.error();
    const QueryFilter all_rock;
    Sample nearest{.distance = std::numeric_limits<double>::infinity()};
    for (const VolumeView* volume : volumes.around(point)) {
        const Frame& frame = volume->frame();
        const Vec3 at = frame.to_voxels(point);
        if (!volume->extent().contains(voxel_at(at)) || !volume->traits().is_solid) continue;
        const PinnedVoxels own(*volume);
        JoinedRock rock(volumes, *volume, field_of ? field_of(own) : own, all_rock);
        if (auto pinned = rock.pin(VoxelBox::of(voxel_at(at))); !pinned) return pinned.error();
        const VoxelSample found = rock.sample(at);
        const double distance = found.distance * frame.voxel_size();
        const Vec3 normal = frame.transform().rotation * found.normal;
        // Deep air says only that the volume's rock is further than its band reaches.
        const auto order = [](double d, Vec3 n) { return std::pair(d > 0 && n == Vec3{}, d); };
        if (order(distance, normal) >= order(nearest.distance, nearest.normal)) continue;
        nearest = {distance, normal, volume->id(), found.material};
    }
    return nearest;
}

Result<std::optional<WaterSample>> sample_water(const VolumeFinder& volumes, WorldPos point) {
    if (auto checked = Checks().position("the point", point).result(); !checked)
        return checked.error();
    const std::optional<WaterSample> dry;
    auto water = volumes.water() != nullptr ? volumes.water()->at(volumes, point) : dry;
    if (!water || !*water) return water;
    const Result<Sample> rock = sample_world(volumes, point);
    if (!rock) return rock.error();
    // A point that a ray has found on the bed counts as wet.
    constexpr double rounding = 0.01;
    return rock->distance < -rounding ? dry : water;
}

Result<Amounts> count_world(const VolumeFinder& volumes, const std::optional<Bounds>& region) {
    if (auto checked = region ? check(*region) : Result<>{}; !checked) return checked.error();
    double voxels = 0;
    const VolumeFinder::Volumes counted = region ? volumes.around(*region) : volumes.all();
    for (const VolumeView* volume : counted) voxels += box_to_count(*volume, region).count();
    if (voxels > max_counted_voxels) {
        return Error{ErrorCode::too_large, "there are " + text_of(voxels) +
                                               " voxels to count; give a region of at most " +
                                               text_of(max_counted_voxels)};
    }
    Amounts amounts;
    for (const VolumeView* volume : counted) {
        const Result<MaterialCounts> counts = count_volume(volumes, *volume, region);
        if (!counts) return counts.error();
        volume->report(*counts, amounts);
    }
    return amounts;
}

std::uint64_t hash_world(const VolumeSet& volumes) {
    std::uint64_t hash = 0;
    for (const VolumeState& volume : volumes.all()) {
        if (!volume.traits().is_counted) continue;
        hash += volume.ground_hash() + share_of(volume, volume.chunks().hash());
        // The index has the hash of each prediction, whose chunk need not be in memory.
        for (const auto& [at, chunk] : volume.confirmed()) {
            hash += confirmed_share(volume, at, chunk) -
                    share_of(volume, volume.edits().value(at).value_or(0));
        }
    }
    return hash;
}

Result<std::uint64_t> hash_world(const VolumeFinder& volumes, const Sphere& region) {
    Checks checks;
    checks.position("the centre", region.centre).length("the radius", region.radius);
    if (checks.failed()) return checks.error();
    std::uint64_t hash = 0;
    // A body counts where it began, since machines see it move at different times.
    for (const VolumeView* volume : volumes.all()) {
        const Vec3 centre = volume->home().to_voxels(region.centre);
        const double radius = region.radius / volume->frame().voxel_size();
        if (!volume->traits().is_counted ||
            distance_to(voxels_of(chunks_of(volume->base().room().grown(band))), centre) > radius)
            continue;
        const Result<std::uint64_t> share = hash_volume(*volume, centre, radius);
        if (!share) return share.error();
        hash += *share;
    }
    return hash;
}

}  // namespace karst::detail
