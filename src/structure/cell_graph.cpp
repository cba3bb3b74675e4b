// The cells of the graph. Its bonds are in cell_graph_bonds.cpp.

#include "structure/cell_graph.hpp"

#include "edit/hardness.hpp"

namespace karst::detail {

VolumeFinder::Volumes CellGraph::volumes_around(const Bounds& region) const {
    VolumeFinder::Volumes found = VolumeFinder(volumes_, false).around(region);
    std::erase_if(found, [&](const VolumeView* volume) {
        return landing_ ? volume->id() != landing_->body : !volume->is_obstacle();
    });
    return found;
}

ChunkBits CellGraph::anchors_in(const GraphChunk& chunk) const {
    const VolumeView& volume = *chunk.volume;
    const auto in_boxes = [&](const std::vector<VoxelBox>& boxes) {
        ChunkBits bits;
        for (const VoxelBox& box : boxes) {
            if (!(box & voxels_of(chunk.position)).empty())
                bits |= ChunkBits::of_box(chunk.position, box);
        }
        return bits;
    };
    if (landing_) return in_boxes(landing_->held);
    if (volume.is_held()) return chunk.rock;
    if (volume.traits().is_movable || volume.motion()) return {};
    // Where nothing may fall, nothing cracks.
    if (volume.anchors().max_voxels == 0) return chunk.rock;
    ChunkBits anchors = in_boxes(volume.anchors().boxes);
    if (volume.workable() != nullptr) anchors |= fixed_in(chunk.position, PinnedVoxels(volume));
    if (volume.palette().has_bedrock()) anchors |= bedrock_in(*chunk.voxels, volume.palette());
    return anchors;
}

CellGraph::GraphChunk& CellGraph::chunk_at(const VolumeView& volume, ChunkPos position) {
    if (last_chunk_ != nullptr && last_chunk_->volume == &volume &&
        last_chunk_->position == position)
        return *last_chunk_;
    GraphChunk& chunk = chunks_[{volume.id(), position}];
    last_chunk_ = &chunk;
    if (chunk.volume != nullptr) return chunk;
    chunk.volume = &volume;
    chunk.position = position;
    const VoxelBox box = voxels_of(position) & volume.bounds();
    if (failure_ || box.empty() || volume.side(box) == Side::air) return chunk;
    Result<ChunkRef> voxels = volume.chunk(position);
    if (!voxels) {
        failure_ = voxels.error();
        return chunk;
    }
    chunk.voxels = *std::move(voxels);
    chunk.rock = ChunkBits::of_signs(chunk.voxels->distance);
    chunk.anchors = anchors_in(chunk);
    return chunk;
}

CellGraph::Ground CellGraph::ground_at(const VolumeView& volume, VoxelPos voxel) {
    const GraphChunk& chunk = chunk_at(volume, chunk_of(voxel));
    const std::size_t index = index_in_chunk(voxel);
    if (!chunk.rock.has(index)) return Ground::air;
    return chunk.anchors.has(index) ? Ground::anchor : Ground::rock;
}

void CellGraph::add_cell(GraphChunk& chunk, const CellRock& rock, int side) {
    const VolumeView& volume = *chunk.volume;
    const std::vector<MaterialDef>& materials = volume.palette().materials();
    const auto label = static_cast<std::uint16_t>(std::ssize(cells_) - chunk.first_cell + 1);
    LoadCell& cell = cells_.emplace_back();
    Vec3 moment;
    rock.voxels.for_each([&](std::size_t i) {
        const MaterialDef& material = materials[chunk.voxels->material[i] - 1U];
        chunk.labels[i] = label;
        cell.mass += material.density;
        cell.has_strength = cell.has_strength || material.strength.has_value();
        moment = moment + centre_of(offset_in_chunk(i)) * material.density;
    });
    const Vec3 centre = moment / cell.mass;
    VoxelPos middle = voxel_at(centre);
    if (!rock.voxels.has(index_in_chunk(middle))) {
        double nearest = chunk_voxels;
        rock.voxels.for_each([&](std::size_t i) {
            const Vec3 away = centre_of(offset_in_chunk(i)) - centre;
            if (dot(away, away) >= nearest) return;
            nearest = dot(away, away);
            middle = offset_in_chunk(i);
        });
    }
    const VoxelPos first = voxels_of(chunk.position).min;
    const double size = volume.frame().voxel_size();
    cell.volume = &volume;
    cell.box = rock.voxels.box_in(chunk.position);
    cell.middle = first + middle;
    cell.span = rock.box.size();
    cell.centre = volume.frame().to_world(corner_of(first) + centre) - origin_;
    cell.mass *= size * size * size;
    cell.is_anchor = rock.is_anchor;
    cell.is_full = rock.voxels.count() == side * side * side;
}

CellGraph::GraphChunk& CellGraph::with_cells(const VolumeView& volume, ChunkPos position) {
    GraphChunk& chunk = chunk_at(volume, position);
    if (std::exchange(chunk.has_cells, true) || !chunk.rock.any()) return chunk;
    chunk.labels.resize(chunk_voxels);
    chunk.first_cell = static_cast<int>(cells_.size());
    const int side = cell_side(volume.frame().voxel_size()) /
                     (refined_.contains({volume.id(), position}) ? 2 : 1);
    for (const CellRock& rock : cells_of(chunk.rock, chunk.anchors, side))
        add_cell(chunk, rock, side);
    chunk.end_cell = static_cast<int>(cells_.size());
    return chunk;
}

std::array<int, 2> CellGraph::cells_in(const VolumeView& volume, ChunkPos position) {
    const GraphChunk& chunk = with_cells(volume, position);
    return {chunk.first_cell, chunk.end_cell};
}

int CellGraph::cell_at(const VolumeView& volume, VoxelPos voxel) {
    if (ground_at(volume, voxel) == Ground::air) return no_cell;
    return with_cells(volume, chunk_of(voxel)).cell_at(index_in_chunk(voxel));
}

}  // namespace karst::detail
