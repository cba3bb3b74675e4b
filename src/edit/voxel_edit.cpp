#include "edit/voxel_edit.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// The boxes of the solids and the models.
std::vector<VoxelBox> shape_boxes(const VoxelEdit& edit) {
    std::vector<VoxelBox> boxes;
    boxes.reserve(edit.solids.size() + edit.models.size());
    for (const Solid& solid : edit.solids) boxes.push_back(solid.box());
    for (const PlacedModel& model : edit.models) boxes.push_back(model.box());
    return boxes;
}

bool smooths(const VoxelEdit& edit) {
    const auto* remove = std::get_if<Remove>(&edit.operation);
    return remove != nullptr && remove->smoothing.radius > 0;
}

std::vector<ChunkPart> split(const std::vector<VoxelBox>& boxes, int margin,
                             const VoxelBox& extent) {
    std::vector<ChunkPart> parts;
    for (const VoxelBox& whole : boxes) {
        const VoxelBox box = whole.grown(margin) & extent;
        const auto [low, high] = chunks_of(box);
        // With X and Z swapped, the chunks come in order.
        ChunkBox{{low.z, low.y, low.x}, {high.z, high.y, high.x}}.for_each([&](ChunkPos swapped) {
            const ChunkPos at{swapped.z, swapped.y, swapped.x};
            parts.push_back({at, box & voxels_of(at)});
        });
    }
    if (boxes.size() == 1) return parts;
    std::ranges::sort(parts, {}, &ChunkPart::position);
    std::vector<ChunkPart> merged;
    merged.reserve(parts.size());
    for (const ChunkPart& part : parts) {
        if (merged.empty() || merged.back().position != part.position) merged.push_back(part);
        merged.back().box = merged.back().box | part.box;
    }
    return merged;
}

}  // namespace

std::vector<VoxelBox> boxes_of(const VoxelEdit& edit, const VoxelBox& extent) {
    std::vector<VoxelBox> boxes = shape_boxes(edit);
    for (std::size_t i = 0; smooths(edit) && i < edit.solids.size(); ++i) {
        boxes[i] = boxes[i] | std::get<Remove>(edit.operation).smoothing.box_around(edit.solids[i]);
    }
    if (const auto* stroke = std::get_if<Stroke>(&edit.operation)) boxes.push_back(stroke->box());
    for (VoxelBox& box : boxes) box = box & extent;
    std::erase_if(boxes, [](const VoxelBox& box) { return box.empty(); });
    return boxes;
}

double voxels_covered(const VoxelEdit& edit, const VoxelBox& extent) {
    double voxels = 0;
    for (const VoxelBox& box : boxes_of(edit, extent)) voxels += box.count();
    return voxels;
}

bool reads_around(const VoxelEdit& edit) {
    return smooths(edit) || std::holds_alternative<Stroke>(edit.operation);
}

std::vector<ChunkPart> shape_parts(const VoxelEdit& edit, const VoxelBox& extent) {
    return split(shape_boxes(edit), 0, extent);
}

std::vector<ChunkPart> parts_read(const VoxelEdit& edit, const VoxelBox& extent) {
    return split(boxes_of(edit, extent), reads_around(edit) ? Stroke::margin : 0, extent);
}

}  // namespace karst::detail
