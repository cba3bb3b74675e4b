#include "api/world_parts.hpp"

#include "core/checks.hpp"

namespace karst::detail {

WorldParts::WorldParts(std::unique_ptr<VolumeSet> volume_set, const WorldOptions& options)
    : volumes(std::move(volume_set)),
      threads(options.threads > 0 ? std::make_unique<ThreadPool>(options.threads) : nullptr),
      streamer(*volumes, threads ? threads.get() : options.jobs, options.mesh_output.materials),
      foliage(*volumes, options.visuals),
      mesh_budget(options.mesh_budget),
      editor(*volumes, journal, options.max_edit_voxels, options.history_steps),
      diggers(*volumes, editor, journal) {}

Result<> check_options(const WorldOptions& options) {
    return Checks()
        .range("threads", options.threads, 0, 256)
        .that(options.threads == 0 || options.jobs == nullptr, "give threads or jobs, not both")
        .range("max_edit_voxels", static_cast<double>(options.max_edit_voxels), 1,
               VoxelEdit::max_voxels)
        .range("history_steps", options.history_steps, 0, 10'000)
        .result();
}

}  // namespace karst::detail
