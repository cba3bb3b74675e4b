#include "persist/edits_codec.hpp"

#include "field/channels.hpp"
#include "field/chunk_codec.hpp"
#include "save/released_imports.hpp"
#include "volume/plant_codec.hpp"
#include "volume/retile.hpp"

#include <algorithm>
#include <functional>

namespace karst::detail {
namespace {

/// They begin with it, and it is the key of their checksum.
const std::string magic = "karst edits";

Error damaged() { return {ErrorCode::corrupt_data, "the edits are damaged, or are not Karst's"}; }

Error too_many(std::uint64_t chunks) {
    return {ErrorCode::too_large, "the edits are of " + std::to_string(chunks) +
                                      " chunks; the limit is " +
                                      std::to_string(VolumeEdits::max_chunks)};
}

/// Edits fit ground of any name, place and sculpting.
Settings bare(Settings ground, const std::string& name) {
    ground["name"] = name;
    ground.erase("sculpting");
    store_place(ground, {});
    return ground;
}

bool is_of_tiles(const Settings::value_type& setting) {
    return setting.first.starts_with(tiles_key);
}

Result<> check_ground(Settings ground, Settings now) {
    std::erase_if(ground, is_of_tiles);
    std::erase_if(now, is_of_tiles);
    const bool is_released = ground.erase(imports_key) == 0;
    ground = bare(ground, now.at("name"));
    now = bare(now, now.at("name"));
    const auto how = difference_of(ground, now);
    if (!how || (is_released && are_nearly_equal(ground, without_blending(now)))) return {};
    const bool may_be_misread = is_released && differ_as_imports(ground, now);
    return Error{ErrorCode::incompatible,
                 "the edits are of other ground: " + *how +
                     (may_be_misread ? "; if release 1 misread the file, see \"Saves from release "
                                       "1\" in docs/heightmaps.md"
                                     : "")};
}

Result<> read_chunks(ByteReader& in, const VolumeState& volume, VolumeEdits& edits) {
    const std::size_t count = in.count();
    if (count > VolumeEdits::max_chunks) return too_many(count);
    while (edits.chunks.size() < count) {
        const ChunkPos position = read_chunk_position(in, volume.edits().extent());
        Result<ChunkRef> chunk = read_chunk(in, volume.palette());
        if (!chunk) return chunk.error();
        if (!edits.chunks.emplace(position, share_if_uniform(*std::move(chunk))).second)
            return damaged();
    }
    return {};
}

/// Lays chunks that were made among other tiles over the ground as it is.
Result<> adapt(VolumeEdits& edits, const Settings& ground, const TiledBase& now) {
    Tiling tiling = restore_tiles(ground);
    std::uint32_t last = 0;
    for (Tile& tile : tiling.tiles) tile.id = {++last};
    const Result<SharedTiles> then = now.with(tiling.tiles);
    if (!then) return damaged();
    const std::vector<VoxelBox> boxes = now.differences(**then);
    for (auto& [at, chunk] : edits.chunks) {
        const VoxelBox voxels = voxels_of(at);
        if (std::ranges::all_of(boxes, [&](const VoxelBox& box) { return (box & voxels).empty(); }))
            continue;
        const ChunkRef before = (*then)->chunk(at);
        auto laid = std::make_shared<Chunk>(*now.chunk(at));
        if (*laid == *before) continue;
        const ChunkBits kept =
            ChunkBits::of_signs(room_in(now, at)) & ChunkBits::of_signs(room_in(**then, at));
        const Chunk& edited = *chunk;
        (ChangedChunk{at, before, chunk}.differences() & kept).for_each([&](std::size_t i) {
            copy_voxel(edited, i, *laid);
        });
        drop_unused_channels(*laid);
        chunk = std::move(laid);
    }
    return {};
}

/// Gives `read` each part's ground, and a reader at its chunks. Joined edits have no ground.
template <class Read>
Result<> for_each_part(ByteView bytes, Read&& read, bool may_be_joined = true) {
    ByteReader in(unsealed(magic, bytes).value_or(ByteView{}));
    if (in.text() != magic) return damaged();
    if (auto known = check_version(in.natural(), file_version, "the file of edits"); !known)
        return known;
    const Settings ground = read_settings(in);
    if (!ground.empty()) return read(ground, in);
    while (may_be_joined && !in.at_end()) {
        if (auto done = for_each_part(in.block(), read, false); !done) return done;
    }
    return may_be_joined && in.done() ? Result<>{} : damaged();
}

Result<VolumeEdits> decode(ByteView bytes, const VolumeState& volume, const SharedTiles& tiles) {
    VolumeEdits all;
    const Result<> decoded =
        for_each_part(bytes, [&](const Settings& ground, ByteReader& in) -> Result<> {
            if (auto same = check_ground(ground, volume.checked_def().stored.ground); !same)
                return same;
            VolumeEdits edits;
            if (auto read = read_chunks(in, volume, edits); !read) return read;
            for (std::size_t left = in.count(); left > 0; --left) {
                const Result<PlantId> id = read_plant_id(in, volume);
                if (!id) return id.error();
                all.plants[*id] = read_listing(in, *id);
            }
            if (!in.done()) return damaged();
            if (auto adapted = tiles ? adapt(edits, ground, *tiles) : Result<>{}; !adapted)
                return adapted;
            all.chunks.merge(edits.chunks);
            return all.chunks.size() > VolumeEdits::max_chunks ? too_many(all.chunks.size())
                                                               : Result<>{};
        });
    if (!decoded) return decoded.error();
    return all;
}

/// The first tile that the chunk lies in; or if there is none, beside.
TileId owner_of(ChunkPos position, const TiledBase& tiles, std::span<const Tile> candidates) {
    for (const int margin : {0, 2 * band}) {
        for (const Tile& tile : candidates) {
            if (!(tiles.box_of(tile).grown(margin) & voxels_of(position)).empty()) return tile.id;
        }
    }
    return {};
}

/// Those that can share a chunk with it. Its edits name no other, so that a change far away leaves
/// their bytes as they are.
std::vector<Tile> tiles_around(TileId id, const TiledBase& tiles) {
    std::vector<Tile> near;
    const auto own = std::ranges::find(tiles.tiles(), id, &Tile::id);
    if (own == tiles.tiles().end()) return near;
    const VoxelBox reach = tiles.box_of(*own).grown(chunk_side + 4 * band);
    std::ranges::copy_if(tiles.tiles(), std::back_inserter(near),
                         [&](const Tile& tile) { return !(tiles.box_of(tile) & reach).empty(); });
    return near;
}

}  // namespace

namespace {

Result<Bytes> write_edits(const VolumeView& volume, StoredLayout::Volume stored,
                          const SharedTiles& tiles, TileId tile) {
    const std::vector<Tile> near = tile && tiles ? tiles_around(tile, *tiles) : std::vector<Tile>();
    if (tile && near.empty())
        return Error{ErrorCode::not_found, "volume " + in_quotes(volume.name()) + " has no tile " +
                                               std::to_string(tile.value)};
    if (tile) store_tiles(stored, {.tiles = near});
    const auto is_wanted = [&](ChunkPos at) { return !tile || owner_of(at, *tiles, near) == tile; };

    if (auto known = volume.edits().require_known(volume.edits().extent()); !known)
        return known.error();
    Result<std::vector<ChunkPos>> edited = volume.edits().positions_in(volume.edits().extent());
    if (!edited) return edited.error();
    std::vector<ChunkPos>& positions = *edited;
    std::ranges::sort(positions);
    std::erase_if(positions, std::not_fn(is_wanted));
    if (positions.size() > VolumeEdits::max_chunks) return too_many(positions.size());
    ByteWriter chunks;
    std::size_t count = 0;
    for (const ChunkPos position : positions) {
        const Result<ChunkRef> chunk = volume.edits().peek(position);
        if (!chunk) return chunk.error();
        if (!*chunk) continue;
        write_chunk_position(chunks, position);
        write_chunk(chunks, **chunk, volume.palette());
        ++count;
    }
    std::map<PlantId, Listing> plants = volume.plants().all();
    std::erase_if(plants, [&](const auto& it) { return !is_wanted(chunk_of(it.first)); });
    if (tile && count == 0 && plants.empty()) return Bytes();

    Settings ground = bare(stored.ground, {});
    mark_imports(stored.ground, ground);
    ByteWriter out;
    write_settings(out.text(magic).natural(file_version), ground);
    out.natural(count).raw(chunks.bytes()).natural(plants.size());
    for (const auto& [id, listing] : plants) {
        write_plant_id(out, id, volume);
        write_listing(out, listing);
    }
    return sealed(magic, out.take()).value.value_or(Bytes{});
}

}  // namespace

Result<Bytes> write_edits(const VolumeState& volume, TileId tile) {
    volume.chunks().settle();
    return write_edits(volume, volume.checked_def().stored, volume.tiled(), tile);
}

Task<Bytes> write_edits_task(const VolumeState& volume, TileId tile) {
    volume.chunks().settle();
    return [view = volume.snapshot(), stored = volume.checked_def().stored, tiles = volume.tiled(),
            tile] { return write_edits(*view, stored, tiles, tile); };
}

Bytes write_joined(std::span<const Bytes> parts) {
    ByteWriter out;
    write_settings(out.text(magic).natural(file_version), {});
    for (const Bytes& part : parts) {
        if (!part.empty()) out.block(part);
    }
    return sealed(magic, out.take()).value.value_or(Bytes{});
}

Result<VolumeEdits> read_edits(ByteView bytes, const VolumeState& volume) {
    return decode(bytes, volume, volume.tiled());
}

Result<std::map<ChunkPos, ByteView>> index_edits(ByteView bytes, const VolumeState& volume) {
    std::map<ChunkPos, ByteView> chunks;
    const Result<> indexed =
        for_each_part(bytes, [&](const Settings& /*ground*/, ByteReader& in) -> Result<> {
            for (std::size_t left = in.count(); left > 0; --left) {
                const ChunkPos position = read_chunk_position(in, volume.edits().extent());
                const ByteView from = ByteReader(in).rest();
                if (const Result<ChunkRef> chunk = read_chunk(in, volume.palette()); !chunk)
                    return chunk.error();
                chunks[position] = from.first(from.size() - ByteReader(in).rest().size());
            }
            return {};
        });
    if (!indexed) return indexed.error();
    return chunks;
}

Result<VolumeEdits> read_sculpting(const VolumeState& volume) {
    if (!volume.def().sculpting) return VolumeEdits{};
    Result<VolumeEdits> edits = decode(*volume.def().sculpting, volume, volume.first_tiles());
    if (edits) return edits;
    // Not `incompatible`, which would blame the save.
    return Error{ErrorCode::invalid_argument,
                 "the sculpting of volume " + in_quotes(volume.def().name) +
                     " does not fit: " + edits.error().message +
                     "; put the ground back as it was, or take the sculpting out"};
}

}  // namespace karst::detail
