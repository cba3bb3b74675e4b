#include "api/world_parts.hpp"

#include "core/checks.hpp"

namespace karst::detail {

WorldParts::WorldParts(std::unique_ptr<VolumeSet> volume_set, const WorldOptions& options)
    : volumes(std::move(volume_set)),
      threads(options.threads > 0 ? std::make_unique<ThreadPool>(options.threads) : nullptr),
      streamer(*volumes, threads ? threads.get() : options.jobs, options.mesh_materials),
      editor(*volumes, options.max_edit_voxels),
      diggers(*volumes, editor) {}

Result<> WorldParts::check_authority() const {
    if (!is_replica) return {};
    return Error{ErrorCode::not_authority,
                 "only the server changes this world; a client acts through its player's tools"};
}

Result<> check_options(const WorldOptions& options) {
    return Checks()
        .range("threads", options.threads, 0, 256)
        .that(options.threads == 0 || options.jobs == nullptr, "give threads or jobs, not both")
        .range("max_edit_voxels", static_cast<double>(options.max_edit_voxels), 1,
               VoxelEdit::max_voxels)
        .result();
}

}  // namespace karst::detail
