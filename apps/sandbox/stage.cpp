#include "sandbox/stage.hpp"

#include <algorithm>

namespace karst::sandbox {
namespace {

/// Of the widest volume, which has most of the ground in view.
double main_voxel_size(const World& world) {
    const std::vector<Volume> volumes = world.volumes();
    const auto widest = std::ranges::max_element(volumes, {}, [](const Volume& volume) {
        return volume.def().size.x * volume.def().size.z;
    });
    return widest == volumes.end() ? VolumeDef{}.voxel_size : widest->def().voxel_size;
}

}  // namespace

Result<Stage> Stage::create(World& world, const Quality& quality,
                            std::optional<double> view_distance) {
    const double voxel_size = main_voxel_size(world);
    const double distance = view_distance.value_or(voxel_size * quality.view_voxels);
    auto renderer = Renderer::create({quality, distance, voxel_size});
    if (!renderer) return renderer.error();
    return Stage(world, distance, quality, std::move(*renderer));
}

Result<> Stage::follow(WorldPos eye) {
    if (viewer_) return world_.move_viewer(viewer_, eye);
    const auto added = world_.add_viewer({eye, view_distance_});
    if (!added) return added.error();
    viewer_ = *added;
    return {};
}

void Stage::draw(const Camera& camera, const Canvas& canvas) {
    for (const MeshBatch& batch : world_.take_batches()) renderer_.apply(batch, world_);
    renderer_.apply(world_.take_foliage(), world_);
    renderer_.draw(camera, canvas);
}

}  // namespace karst::sandbox
