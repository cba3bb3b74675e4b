#include "volume/voxel_boxes.hpp"

#include "core/checks.hpp"
#include "edit/hardness.hpp"
#include "field/channels.hpp"

namespace karst {
namespace {

Vec3 middle_of(const VoxelGrid& grid) {
    return detail::corner_of(detail::VoxelPos{grid.size.x, grid.size.y, grid.size.z}) / 2;
}

VoxelIndex index_holding(Vec3 voxels) {
    const auto along = [](double at) {
        return detail::floor_to_grid(std::isnan(at) ? -HUGE_VAL : at);
    };
    return {along(voxels.x), along(voxels.y), along(voxels.z)};
}

}  // namespace

VoxelIndex VoxelGrid::index_at(WorldPos point) const {
    return index_holding(transform.to_local(point) / voxel_size + middle_of(*this));
}

WorldPos VoxelGrid::centre_of(VoxelIndex voxel) const {
    const Vec3 centre = detail::centre_of(detail::VoxelPos{voxel.x, voxel.y, voxel.z});
    return transform.to_world((centre - middle_of(*this)) * voxel_size);
}

VoxelRange VoxelGrid::range_around(const Bounds& region) const {
    const Vec3 half_size = (region.max - region.min) / 2;
    const Vec3 middle = transform.to_local(region.min + half_size) / voxel_size + middle_of(*this);
    const Vec3 half = detail::turned_extent(transform.rotation.inverse(), half_size / voxel_size);
    const VoxelIndex low = index_holding(middle - half);
    const VoxelIndex high = index_holding(middle + half);
    return {low, {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
}

namespace detail {
namespace {

Result<const VolumeView*> find_volume(const VolumeFinder& volumes, VolumeId id) {
    if (auto found = volumes.require(id); !found) return found.error();
    const VolumeView* volume = volumes.any([&](const VolumeView& it) { return it.id() == id; });
    if (volume != nullptr) return volume;
    return Error{ErrorCode::not_allowed, "no query meets cosmetic debris"};
}

VoxelBox box_in(const VolumeView& volume, const VoxelRange& range) {
    const auto [first, size] = range;
    const VoxelPos min = volume.frame().bounds().min + VoxelPos{first.x, first.y, first.z};
    return {min, min + VoxelPos{size.x, size.y, size.z}};
}

SoftPaint soft_paint_of(const Blend& blend) {
    return {{{{blend.material[0]}, {blend.material[1]}, {blend.material[2]}}}, blend.weight};
}

/// What a write sets of one voxel.
struct VoxelValue {
    Steps distance = deep_air;
    std::uint8_t material = 0;
    Blend blend;

    friend bool operator==(const VoxelValue&, const VoxelValue&) = default;
};

VoxelValue value_in(const VoxelData& voxels, std::size_t i, double voxel_size) {
    const double distance = std::clamp<double>(voxels.distances[i] / voxel_size, -band, band);
    VoxelValue value{to_steps(static_cast<float>(distance))};
    if (value.distance >= 0) return value;
    value.material = voxels.materials[i].value;
    if (voxels.paint.empty()) return value;
    value.blend.weight = voxels.paint[i].weights;
    std::ranges::transform(voxels.paint[i].materials, value.blend.material.begin(),
                           &MaterialId::value);
    return value;
}

Result<> check_placed(std::uint8_t material, const Palette& palette) {
    if (material == 0) return Error{.message = "it is rock, and has no material"};
    if (material > palette.materials().size()) {
        return Error{ErrorCode::not_found, "there is no material " + std::to_string(material) +
                                               "; the volume's ids are from 1 to " +
                                               std::to_string(palette.materials().size())};
    }
    if (!palette.is_bedrock(material)) return {};
    return Error{ErrorCode::not_allowed, "material " + in_quotes(palette[{material}].name) +
                                             " is bedrock, which no edit places"};
}

Result<> check_rock(const VoxelValue& rock, const Palette& palette) {
    if (auto placed = check_placed(rock.material, palette); !placed) return placed;
    const auto& [materials, weights] = rock.blend;
    for (std::size_t n = 0; n < materials.size(); ++n) {
        if ((materials[n] == 0) != (weights[n] == 0))
            return Error{.message = "its paint needs a weight for each material, and no other"};
        if (materials[n] == 0) continue;
        if (auto placed = check_placed(materials[n], palette); !placed) return placed;
        if (materials[n] == rock.material || std::ranges::count(materials, materials[n]) > 1)
            return Error{.message = "its paint repeats a material, or has the voxel's own"};
        if (weights[n] > rock.blend.own_weight())
            return Error{.message = "its paint leaves its own material less weight than another"};
    }
    return {};
}

/// In the order that painting gives, so that equal paint has one hash.
Blend in_order(const Blend& blend, const Palette& palette) {
    if (blend == Blend{}) return blend;
    std::array<std::size_t, 3> order{0, 1, 2};
    std::ranges::sort(order, {}, [&](std::size_t n) {
        return std::pair(-blend.weight[n], palette.rank(blend.material[n]));
    });
    Blend sorted;
    for (std::size_t n = 0; n < order.size(); ++n) {
        sorted.material[n] = blend.material[order[n]];
        sorted.weight[n] = blend.weight[order[n]];
    }
    return sorted;
}

Error at_voxel(const VoxelRange& range, std::size_t offset, const Error& error) {
    const auto [x, y, z] = range.index_at(offset);
    return within("voxel " + std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z),
                  error);
}

Result<> check_arrays(const VoxelData& voxels) {
    const std::size_t count = voxels.range.count();
    if (voxels.distances.size() != count || voxels.materials.size() != count ||
        (!voxels.paint.empty() && voxels.paint.size() != count)) {
        return Error{.message = "the box has " + std::to_string(count) + " voxels, but there are " +
                                std::to_string(voxels.distances.size()) + " distances, " +
                                std::to_string(voxels.materials.size()) + " materials and " +
                                std::to_string(voxels.paint.size()) +
                                " of paint; each needs one a voxel, but paint may be empty"};
    }
    const auto bad = std::ranges::find_if(voxels.distances, [](float d) { return std::isnan(d); });
    if (bad == voxels.distances.end()) return {};
    return at_voxel(voxels.range, static_cast<std::size_t>(bad - voxels.distances.begin()),
                    {.message = "its distance is not a number"});
}

/// A voxel that is written as it is stays untouched, so it needs no check and keeps its wear.
Result<ChangedChunk> write_into(const PinnedVoxels& field, ChunkPos at, const VoxelData& voxels) {
    const VolumeView& volume = field.volume();
    const Palette& palette = volume.palette();
    const VoxelBox box = box_in(volume, voxels.range);
    std::array<Steps, chunk_voxels> least;
    least.fill(deep_rock);
    volume.base().clip(voxels_of(at), least.data());

    ChunkRef before = share_if_uniform(field.chunk(at));
    auto after = std::make_shared<Chunk>(*before);
    std::vector<Blend> blend = before->blend;
    Result<> status;
    (box & voxels_of(at)).for_each([&](VoxelPos voxel) {
        const std::size_t i = index_in_chunk(voxel);
        VoxelValue value = value_in(voxels, box.index(voxel), volume.frame().voxel_size());
        const VoxelValue old{before->distance[i], before->material[i], before->blend_at(i)};
        if (value == old || palette.is_bedrock(old.material) || !status) return;
        if (auto valid = value.distance < 0 ? check_rock(value, palette) : Result<>{}; !valid) {
            status = at_voxel(voxels.range, box.index(voxel), valid.error());
            return;
        }
        value.distance = std::max(value.distance, least[i]);
        if (value.distance >= 0) value = {value.distance};
        after->distance[i] = value.distance;
        after->material[i] = value.material;
        if (value.blend == old.blend) return;
        blend.resize(chunk_voxels);
        blend[i] = in_order(value.blend, palette);
    });
    if (!status) return status.error();
    carry_channels(*before, *after);
    after->blend = std::move(blend);
    drop_unused_channels(*after);
    keep_fixed(at, field, *before, *after);
    return ChangedChunk::between(at, std::move(before), share_if_uniform(std::move(after)));
}

}  // namespace

Result<> check(const VoxelRange& range) {
    constexpr double furthest = 1 << 29;
    const auto [first, size] = range;
    Checks checks;
    for (const std::int32_t at : {first.x, first.y, first.z})
        checks.range("each part of the box's first voxel", at, -furthest, furthest);
    double voxels = 1;
    for (const std::int32_t side : {size.x, size.y, size.z}) {
        checks.range("each side of the box", side, 1, INT32_MAX, "voxels");
        // The work is done in whole chunks.
        voxels *= std::max(side, chunk_side);
    }
    if (checks.failed() || voxels <= VoxelRange::max_voxels) return checks.result();
    return Error{ErrorCode::too_large, "the box counts as " + text_of(voxels) +
                                           " voxels, with no side under 16; the limit is " +
                                           text_of(VoxelRange::max_voxels)};
}

Result<VoxelGrid> find_voxel_grid(const VolumeFinder& volumes, VolumeId id) {
    const Result<const VolumeView*> volume = find_volume(volumes, id);
    if (!volume) return volume.error();
    const Frame& frame = (*volume)->frame();
    const auto [x, y, z] = frame.bounds().size();
    return VoxelGrid{frame.transform(), frame.voxel_size(), {x, y, z}};
}

Result<VoxelData> read_voxel_box(const VolumeFinder& volumes, VolumeId id,
                                 const VoxelRange& range) {
    const Result<const VolumeView*> found = find_volume(volumes, id);
    if (!found) return found.error();
    if (auto checked = check(range); !checked) return checked.error();
    const VolumeView& volume = **found;
    const VoxelBox box = box_in(volume, range);
    const VoxelBox inside = box & volume.extent();
    const Result<PinnedVoxels> field = volume.pin(inside);
    if (!field) return field.error();

    const auto in_metres = [size = volume.frame().voxel_size()](Steps steps) {
        return static_cast<float>(to_voxels(steps) * size);
    };
    VoxelData voxels{range, std::vector(range.count(), in_metres(deep_air)),
                     std::vector<MaterialId>(range.count())};
    chunks_of(inside).for_each([&](ChunkPos at) {
        const ChunkRef chunk = field->chunk(at);
        (inside & voxels_of(at)).for_each([&](VoxelPos voxel) {
            const std::size_t from = index_in_chunk(voxel);
            const std::size_t to = box.index(voxel);
            voxels.distances[to] = in_metres(chunk->distance[from]);
            voxels.materials[to] = {chunk->material[from]};
            if (chunk->blend_at(from) == Blend{}) return;
            voxels.paint.resize(range.count());
            voxels.paint[to] = soft_paint_of(chunk->blend[from]);
        });
    });
    return voxels;
}

Result<ChunkChanges> changes_to_write(const VolumeView& volume, const VoxelData& voxels) {
    if (auto checked = check_arrays(voxels); !checked) return checked.error();
    const VoxelBox box = box_in(volume, voxels.range);
    const Result<PinnedVoxels> field = volume.pin(box);
    if (!field) return field.error();
    ChunkChanges changes;
    Result<> status;
    chunks_of(box).for_each([&](ChunkPos at) {
        if (!status) return;
        Result<ChangedChunk> change = write_into(*field, at, voxels);
        if (!change) status = change.error();
        if (change && !change->box.empty()) changes.push_back(*std::move(change));
    });
    if (!status) return status.error();
    std::ranges::sort(changes, {}, &ChangedChunk::position);
    return changes;
}

}  // namespace detail
}  // namespace karst
