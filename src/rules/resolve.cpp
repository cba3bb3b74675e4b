#include "rules/resolve.hpp"

#include "core/checks.hpp"
#include "rules/shapes.hpp"

namespace karst::detail {
namespace {

const std::vector<Shape>& shapes_of(const Edit& edit) {
    return std::visit([](const auto& kind) -> const auto& { return kind.shapes; }, edit);
}

Error too_large(double voxels, std::int64_t limit) {
    return {ErrorCode::too_large, "the edit is too large: it covers " + text_of(voxels) +
                                      " voxels, and the limit is " + std::to_string(limit) +
                                      " (max_edit_voxels)"};
}

Result<> check_size(const std::vector<Shape>& shapes, const VolumeSet& volumes,
                    std::int64_t limit) {
    if (volumes.all().empty()) return {};
    // Bounds would cut a radius of a kilometre down to a world's size and hide the mistake, so the
    // shapes are measured whole, in the largest voxels that there are.
    const VolumeState& coarsest = *std::ranges::max_element(
        volumes.all(), {}, [](const VolumeState& volume) { return volume.def().voxel_size; });
    double voxels = 0;
    for (const Shape& shape : shapes) voxels += to_solid(shape, coarsest.frame()).box().count();
    if (voxels > static_cast<double>(limit)) return too_large(voxels, limit);
    return {};
}

Result<> check_material(const Edit& edit, const VolumeSet& volumes) {
    const auto* build = std::get_if<Build>(&edit);
    if (build == nullptr || volumes.all().empty()) return {};
    if (auto id = volumes.all()[0].palette().require(build->material); !id) return id.error();
    return {};
}

VoxelEdit resolve_for(const Edit& edit, const VolumeState& volume, const Setting& setting) {
    VoxelEdit resolved;
    VoxelBox box;
    for (const Shape& shape : shapes_of(edit)) {
        const Solid solid = to_solid(shape, volume.frame());
        if ((solid.box() & volume.extent()).empty()) continue;
        resolved.solids.push_back(solid);
        box = box | solid.box();
    }
    if (const auto* build = std::get_if<Build>(&edit)) {
        resolved.operation = Operation::add;
        resolved.material = volume.palette().find(build->material);
        for (const Capsule& body : setting.bodies) {
            const Solid clip = to_solid(body, volume.frame());
            if (!(clip.box() & box).empty()) resolved.clips.push_back(clip);
        }
    }
    return resolved;
}

}  // namespace

Result<std::vector<ResolvedEdit>> resolve(const Edit& edit, const VolumeSet& volumes,
                                          const Setting& setting) {
    if (setting.only_volume && volumes.find(setting.only_volume) == nullptr) {
        return Error{ErrorCode::not_found,
                     "there is no volume " + std::to_string(setting.only_volume.value)};
    }
    const std::vector<Shape>& shapes = shapes_of(edit);
    if (auto checked = check_shapes(shapes); !checked) return checked.error();
    if (auto checked = check_size(shapes, volumes, setting.max_voxels); !checked)
        return checked.error();
    if (auto checked = check_material(edit, volumes); !checked) return checked.error();

    std::vector<ResolvedEdit> edits;
    double voxels = 0;
    for (const VolumeState& volume : volumes.all()) {
        if (setting.only_volume && volume.id() != setting.only_volume) continue;
        VoxelEdit resolved = resolve_for(edit, volume, setting);
        if (resolved.solids.empty()) continue;
        voxels += voxels_covered(resolved, volume.extent());
        edits.push_back({volume.id(), std::move(resolved)});
    }
    if (voxels > static_cast<double>(setting.max_voxels))
        return too_large(voxels, setting.max_voxels);
    return edits;
}

}  // namespace karst::detail
