#include "rules/tiles.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "field/channels.hpp"
#include "persist/edit_transfer.hpp"
#include "volume/retile.hpp"
#include "volume/unedited_field.hpp"

namespace karst::detail {
namespace {

Result<Tile> find_tile(const VolumeState& volume, TileId id) {
    const Result<SharedTiles> tiled = require_tiles(volume);
    if (!tiled) return tiled.error();
    const auto found = std::ranges::find((*tiled)->tiles(), id, &Tile::id);
    if (found != (*tiled)->tiles().end()) return *found;
    return Error{ErrorCode::not_found, "volume " + in_quotes(volume.def().name) + " has no tile " +
                                           std::to_string(id.value)};
}

Result<UndoStep> plan_tiles(const VolumeState& volume, TileId gone,
                            const std::optional<Tile>& come) {
    const Result<SharedTiles> after = volume.tiled()->with(gone, come);
    if (!after) return after.error();
    const Result<ChunkChanges> refitted = refit_edits(volume, **after);
    if (!refitted) return refitted.error();
    UndoStep change;
    change.append(volume.id(), *refitted);
    change.tiles[volume.id()] = {volume.tiled(), *after};
    return change;
}

}  // namespace

Result<UndoStep> plan_new_tile(const VolumeState& volume, std::int32_t x, std::int32_t z) {
    if (const auto tiled = require_tiles(volume); !tiled) return tiled.error();
    return plan_tiles(volume, {}, Tile{x, z, {volume.last_tile().value + 1}});
}

Result<UndoStep> plan_tile_removal(const VolumeState& volume, TileId id) {
    if (const auto tile = find_tile(volume, id); !tile) return tile.error();
    return plan_tiles(volume, id, {});
}

Result<UndoStep> plan_tile_move(const VolumeState& volume, const Tile& tile) {
    const Result<Tile> old = find_tile(volume, tile.id);
    if (!old) return old.error();
    if (*old == tile) return UndoStep{};
    Result<UndoStep> change = plan_tiles(volume, tile.id, tile);
    if (!change) return change;

    const TiledBase& after = *change->tiles.at(volume.id()).after;
    const VoxelBox from = after.box_of(*old).grown(band);
    const VoxelPos shift = after.whole_box_of(tile).min - after.whole_box_of(*old).min;
    const UneditedField was(volume);
    const EditTransfer overlay(volume, was, volume, after, corner_of(shift));
    const auto sources = volume.edits().positions_in(chunks_of(from));
    if (!sources) return sources.error();
    for (const ChunkPos source : *sources) {
        const VoxelBox box =
            VoxelBox{voxels_of(source).min + shift, voxels_of(source).max + shift} &
            after.box_of(tile);
        const Result<PinnedVoxels> voxels = volume.pin(box);
        Result<> status = voxels ? Result<>{} : voxels.error();
        chunks_of(box).for_each([&](ChunkPos at) {
            if (!status) return;
            const ChunkKey key{volume.id(), at};
            if (!change->chunks.contains(key))
                change->chunks[key] = {at, voxels->chunk(at), after.chunk(at), voxels_of(at)};
            const auto laid = std::make_shared<Chunk>(*change->chunks[key].after);
            status = overlay.lay(box & voxels_of(at), *laid);
            change->chunks[key].after = laid;
        });
        if (!status) return status.error();
    }
    return change;
}

Result<UndoStep> plan_generated_tile(const VolumeState& volume, TileId id,
                                     std::string_view generator, std::string_view settings,
                                     const SharedDefs& shared_defs) {
    const Result<Tile> tile = find_tile(volume, id);
    if (!tile) return tile.error();
    if (auto checked = Checks().name("the generator", generator).result(); !checked)
        return checked.error();
    const VoxelBox box = volume.tiled()->box_of(*tile);
    if (box.count() > 1 << 27)
        return Error{ErrorCode::too_large, "the tile has " + text_of(box.count()) +
                                               " voxels; one to generate may have " +
                                               text_of(1 << 27)};

    VolumeDef def = volume.def();
    auto& terrain = std::get<Terrain>(def.base);
    terrain.heightmap.reset();
    terrain.height_scale = terrain.height_offset = terrain.relief = terrain.feature_size =
        std::nullopt;
    terrain.detail = {};
    terrain.formula.clear();
    terrain.biomes.clear();
    terrain.generator = generator;
    terrain.generator_settings = settings;
    const Result<CheckedVolumeDef> generated = CheckedVolumeDef::of(def, shared_defs);
    if (!generated) return generated.error();

    const Result<PinnedVoxels> voxels = volume.pin(box);
    if (!voxels) return voxels.error();
    UndoStep change;
    chunks_of(box).for_each([&](ChunkPos at) {
        const ChunkRef before = share_if_uniform(voxels->chunk(at));
        const ChunkRef wanted = generated->base->chunk(at);
        if (*wanted == *before) return;
        const auto after = std::make_shared<Chunk>(*before);
        ChunkBits::of_box(at, box).for_each([&](std::size_t i) { copy_voxel(*wanted, i, *after); });
        drop_unused_channels(*after);
        if (*after != *before)
            change.append(volume.id(),
                          {{at, before, share_if_uniform(after), box & voxels_of(at)}});
    });
    return change;
}

Result<SharedTiles> require_tiles(const VolumeState& volume) {
    if (volume.traits().has_tiles) return volume.tiled();
    return Error{.message =
                     "volume " + in_quotes(volume.def().name) + " is not a terrain of tiles"};
}

}  // namespace karst::detail
