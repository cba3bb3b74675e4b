#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "rules/tiles.hpp"

namespace karst {
namespace {

using detail::VolumeState;

template <class Plan>
Result<EditResult> change_tiles(detail::WorldParts& parts, VolumeId volume, Plan&& plan) {
    return parts.as_authority([&]() -> Result<EditResult> {
        if (auto found = parts.volumes.require(volume); !found) return found.error();
        Result<detail::UndoStep> change = plan(parts.volumes[volume]);
        if (!change) return change.error();
        return parts.editor.make_step(*std::move(change));
    });
}

Result<> report_to(EditResult* amounts, Result<EditResult> result) {
    if (!result) return result.error();
    if (amounts != nullptr) *amounts = *std::move(result);
    return {};
}

}  // namespace

Result<TileId> World::add_tile(VolumeId volume, std::int32_t x, std::int32_t z,
                               EditResult* amounts) {
    const auto added =
        report_to(amounts, change_tiles(*parts_, volume, [&](const VolumeState& state) {
                      return plan_new_tile(state, x, z);
                  }));
    if (!added) return added.error();
    return parts_->volumes[volume].last_tile();
}

Result<> World::remove_tile(VolumeId volume, TileId tile, EditResult* amounts) {
    return report_to(amounts, change_tiles(*parts_, volume, [&](const VolumeState& state) {
                         return plan_tile_removal(state, tile);
                     }));
}

Result<> World::move_tile(VolumeId volume, TileId tile, std::int32_t x, std::int32_t z,
                          EditResult* amounts) {
    return report_to(amounts, change_tiles(*parts_, volume, [&](const VolumeState& state) {
                         return plan_tile_move(state, {x, z, tile});
                     }));
}

Result<EditResult> World::generate_tile(VolumeId volume, TileId tile, std::string_view generator,
                                        std::string_view settings) {
    return change_tiles(*parts_, volume, [&](const VolumeState& state) {
        return plan_generated_tile(state, tile, generator, settings, parts_->volumes.shared_defs());
    });
}

}  // namespace karst
