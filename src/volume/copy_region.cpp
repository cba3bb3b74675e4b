#include "volume/copy_region.hpp"

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "field/channels.hpp"
#include "field/region_voxels.hpp"
#include "volume/joined_rock.hpp"

namespace karst::detail {
namespace {

/// The voxels that a paste may read, also between their centres.
VoxelBox voxels_copied(const VolumeView& volume, const Bounds& box) {
    const Frame& frame = volume.frame();
    return frame.to_voxels(grown(box, RegionLayer::margin * frame.voxel_size())).grown(1) &
           volume.base().room().grown(band);
}

/// The chunk with air outside the box.
ChunkRef cut_to(ChunkRef chunk, ChunkPos position, const VoxelBox& box) {
    if (box.contains(voxels_of(position))) return share_if_uniform(std::move(chunk));
    auto part = std::make_shared<Chunk>(*uniform_chunk(0));
    (box & voxels_of(position)).for_each([&](VoxelPos voxel) {
        copy_voxel(*chunk, index_in_chunk(voxel), *part);
    });
    return share_if_uniform(std::move(part));
}

/// The chunk as the one ground has it in `part`, without the faces that other rock lies against.
Result<ChunkRef> joined_chunk(const VolumeFinder& volumes, const VolumeView& volume,
                              const VoxelBox& part, const ChunkRef& chunk) {
    const bool is_inside =
        !volume.traits().has_tiles && volume.bounds().grown(-band).contains(part);
    if (is_inside || chunk == uniform_chunk(0)) return chunk;
    const VolumeFinder::Volumes near = neighbours_of(volumes, volume, part.grown(band + 1));
    if (near.empty()) return chunk;

    const VoxelBox looked_at = box_looked_at(volume, part, near);
    const Result<PinnedVoxels> own = volume.pin(looked_at.grown(JoinedField::margin));
    if (!own) return own.error();
    std::deque<PinnedVoxels> theirs;
    JoinedField field({*own, volume.frame(), volume.palette()}, volume.extent());
    for (const VolumeView* other : neighbours_of(volumes, volume, looked_at)) {
        const PinnedVoxels& voxels = theirs.emplace_back(*other);
        if (auto pinned = voxels.pin(box_read(*other, volume, looked_at)); !pinned)
            return pinned.error();
        field.add({voxels, other->frame(), other->palette()});
    }
    auto joined = std::make_shared<Chunk>(*chunk);
    part.for_each([&](VoxelPos voxel) {
        const std::size_t i = index_in_chunk(voxel);
        joined->distance[i] = field.at(voxel);
        if (joined->distance[i] < 0 && joined->material[i] == 0)
            joined->material[i] = field.material_at(voxel);
    });
    return *joined == *chunk ? chunk : share_if_uniform(std::move(joined));
}

/// With no `neighbours` the volume is copied as if it were alone.
Result<RegionLayer> copy_layer(const VolumeView& volume, const Bounds& box,
                               const VolumeFinder* neighbours) {
    const Frame& frame = volume.frame();
    const VoxelBox voxels = voxels_copied(volume, box);
    const Result<PinnedVoxels> field = volume.pin(voxels);
    if (!field) return field.error();
    RegionLayer layer{.volume = volume.name(),
                      .palette = volume.shared_palette(),
                      .voxel_size = frame.voxel_size(),
                      .rotation = frame.transform().rotation,
                      .centre = frame.to_voxels(box.min + (box.max - box.min) / 2),
                      .room = volume.base().room() & voxels,
                      .box = chunks_of(voxels)};
    if (layer.room.empty()) layer.room = {};
    Result<> status;
    layer.box.for_each([&](ChunkPos at) {
        if (!status) return;
        const ChunkRef& own = layer.own.emplace_back(cut_to(field->chunk(at), at, voxels));
        Result<ChunkRef> joined =
            neighbours != nullptr ? joined_chunk(*neighbours, volume, voxels & voxels_of(at), own)
                                  : own;
        if (joined)
            layer.joined.push_back(*std::move(joined));
        else
            status = joined.error();
    });
    if (!status) return status.error();
    return layer;
}

/// In order of precedence.
Result<VolumeFinder::Volumes> volumes_copied(const VolumeFinder& volumes, const Bounds& box,
                                             VolumeId only) {
    if (auto known = only ? volumes.require(only) : Result<>{}; !known) return known.error();
    VolumeFinder::Volumes found = volumes.around(box);
    std::erase_if(found, [&](const VolumeView* it) {
        return (only ? it->id() != only : !is_in_regions(*it)) || voxels_copied(*it, box).empty();
    });
    std::ranges::sort(found, [](const auto* a, const auto* b) { return precedes(*a, *b); });
    double chunks = 0;
    for (const VolumeView* volume : found) chunks += chunks_of(voxels_copied(*volume, box)).count();
    if (found.size() > RegionVoxels::max_layers) {
        return Error{ErrorCode::too_large, "the box meets " + std::to_string(found.size()) +
                                               " volumes; a copy may have " +
                                               std::to_string(RegionVoxels::max_layers)};
    }
    if (chunks <= RegionVoxels::max_chunks) return found;
    return Error{ErrorCode::too_large,
                 "the box is too large to copy: its chunks hold " + text_of(chunks * chunk_voxels) +
                     " voxels, and the limit is " + std::to_string(RegionCopy::max_voxels)};
}

}  // namespace

Result<RegionCopy> copy_region(const VolumeFinder& volumes, const Bounds& box, VolumeId only) {
    if (auto checked = check(box); !checked) return checked.error();
    RegionVoxels copy{box.max - box.min};
    if (auto checked = Checks().size("the size of the box", copy.size).result(); !checked)
        return checked.error();
    const Result<VolumeFinder::Volumes> found = volumes_copied(volumes, box, only);
    if (!found) return found.error();
    for (const VolumeView* volume : *found) {
        Result<RegionLayer> layer = copy_layer(*volume, box, only ? nullptr : &volumes);
        if (!layer) return layer.error();
        copy.layers.push_back(*std::move(layer));
    }
    return std::move(copy).share();
}

}  // namespace karst::detail
