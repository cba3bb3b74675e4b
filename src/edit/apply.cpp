#include "edit/apply.hpp"

#include "edit/combine.hpp"

namespace karst::detail {
namespace {

ChunkShape shape_in(const VoxelBox& box, const std::vector<Solid>& solids) {
    ChunkShape shape;
    shape.fill(deep_air);
    for (const Solid& solid : solids) add_solid(solid, box, shape.data());
    return shape;
}

/// The part of the edit's shape into which rock may go.
void clip(ChunkShape& shape, const VoxelBox& box, const VoxelEdit& edit, const VoxelBox& bounds) {
    clip_distances(bounds, box, shape.data());
    if (edit.clips.empty()) return;
    const ChunkShape bodies = shape_in(box, edit.clips);
    for (int i = 0; i < chunk_voxels; ++i) {
        shape[i] = std::max(shape[i], static_cast<Steps>(~bodies[i]));
    }
}

}  // namespace

Record apply(const VoxelEdit& edit, const Field& field) {
    Record record;
    for (const ChunkPart& part : parts_of(edit, field.extent())) {
        const VoxelBox box = voxels_of(part.position);
        ChunkShape shape = shape_in(box, edit.solids);
        ChunkRef before = field.chunk(part.position);
        auto after = make_blank_chunk();
        if (edit.operation == Operation::remove) {
            remove_shape(*before, shape, *after);
        } else {
            clip(shape, box, edit, field.bounds());
            add_shape(*before, shape, edit.material, *after);
        }
        if (*after == *before) continue;
        record.push_back({part.position, std::move(before), std::move(after), part.box});
    }
    return record;
}

}  // namespace karst::detail
