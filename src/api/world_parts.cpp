#include "api/world_parts.hpp"

#include "core/checks.hpp"

namespace karst::detail {

WorldParts::WorldParts(std::unique_ptr<VolumeSet> volume_set, const WorldOptions& options)
    : volumes(std::move(volume_set)),
      threads(options.threads > 0 ? std::make_unique<ThreadPool>(options.threads) : nullptr),
      streamer(*volumes, threads ? threads.get() : options.jobs, options),
      foliage(*volumes, options.visuals),
      editor(*volumes, journal, options.max_edit_voxels, options.history_steps),
      diggers(*volumes, editor, journal) {}

Result<> check_options(const WorldOptions& options) {
    if (auto checked = check(options.mesh_budget); !checked) return checked;
    return Checks()
        .range("threads", options.threads, 0, 256)
        .that(options.threads == 0 || options.jobs == nullptr, "give threads or jobs, not both")
        .range("max_edit_voxels", static_cast<double>(options.max_edit_voxels), 1,
               VoxelEdit::max_voxels)
        .choice("the meshes' materials", options.mesh_output.materials, MeshMaterials::weights)
        .choice("the up axis", options.mesh_output.up, UpAxis::z)
        .choice("the handedness", options.mesh_output.handedness, Handedness::left)
        .choice("the winding", options.mesh_output.winding, Winding::clockwise)
        .range("units_per_metre", options.mesh_output.units_per_metre, 1e-6, 1e6)
        .range("history_steps", options.history_steps, 0, 10'000)
        .result();
}

}  // namespace karst::detail
