#include "persist/edits_codec.hpp"

#include "field/chunk_codec.hpp"
#include "volume/plant_codec.hpp"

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

Result<> check_ground(const Settings& ground, const Settings& now) {
    const auto how = difference_of(bare(ground, now.at("name")), bare(now, now.at("name")));
    if (how) return Error{ErrorCode::incompatible, "the edits are of other ground: " + *how};
    return {};
}

Result<> read_chunks(ByteReader& in, const VolumeState& volume, VolumeEdits& edits) {
    const std::size_t count = in.count();
    if (count > VolumeEdits::max_chunks) return too_many(count);
    UniformChunks uniform;
    while (edits.chunks.size() < count) {
        const ChunkPos position = read_chunk_position(in, volume.chunks().extent());
        Result<ChunkRef> chunk = read_chunk(in, volume.palette());
        if (!chunk) return chunk.error();
        if (!edits.chunks.emplace(position, uniform.share(*std::move(chunk))).second)
            return damaged();
    }
    return {};
}

Result<VolumeEdits> decode(ByteView bytes, const VolumeState& volume, const Settings& ground) {
    ByteReader in(unsealed(magic, bytes).value_or(ByteView{}));
    if (in.text() != magic) return damaged();
    if (auto known = check_version(in.natural()); !known) return known.error();
    if (auto same = check_ground(read_settings(in), ground); !same) return same.error();
    VolumeEdits edits;
    if (auto read = read_chunks(in, volume, edits); !read) return read.error();
    for (std::size_t left = in.count(); left > 0; --left) {
        const Result<PlantId> id = read_plant_id(in, volume);
        if (!id) return id.error();
        edits.plants[*id] = read_listing(in, *id);
    }
    if (!in.done()) return damaged();
    return edits;
}

}  // namespace

Result<Bytes> write_edits(const VolumeState& volume) {
    if (volume.chunks().size() > VolumeEdits::max_chunks) return too_many(volume.chunks().size());
    ByteWriter chunks;
    std::size_t count = 0;
    for (const ChunkPos position : volume.chunks().positions()) {
        const ChunkRef chunk = volume.chunks().peek(position);
        if (!chunk) continue;
        write_chunk_position(chunks, position);
        write_chunk(chunks, *chunk, volume.palette());
        ++count;
    }
    ByteWriter out;
    write_settings(out.text(magic).natural(save_version),
                   bare(volume.blueprint().stored.ground, {}));
    out.natural(count).raw(chunks.bytes()).natural(volume.plants().all().size());
    for (const auto& [id, listing] : volume.plants().all()) {
        write_plant_id(out, id, volume);
        write_listing(out, listing);
    }
    return sealed(magic, out.take()).value.value_or(Bytes{});
}

Result<VolumeEdits> read_edits(ByteView bytes, const VolumeState& volume) {
    return decode(bytes, volume, volume.blueprint().stored.ground);
}

Result<std::map<ChunkPos, ByteView>> index_edits(ByteView bytes, const VolumeState& volume) {
    ByteReader in(unsealed(magic, bytes).value_or(ByteView{}));
    if (in.text() != magic || !check_version(in.natural())) return damaged();
    read_settings(in);
    std::map<ChunkPos, ByteView> chunks;
    for (std::size_t left = in.count(); left > 0; --left) {
        const ChunkPos position = read_chunk_position(in, volume.chunks().extent());
        const ByteView from = ByteReader(in).rest();
        if (const Result<ChunkRef> chunk = read_chunk(in, volume.palette()); !chunk)
            return chunk.error();
        chunks[position] = from.first(from.size() - ByteReader(in).rest().size());
    }
    return chunks;
}

Result<VolumeEdits> read_sculpting(const VolumeState& volume) {
    if (!volume.def().sculpting) return VolumeEdits{};
    StoredLayout::Volume first = volume.blueprint().stored;
    if (volume.first_tiles()) store_tiles(first, {.tiles = volume.first_tiles()->tiles()});
    Result<VolumeEdits> edits = decode(*volume.def().sculpting, volume, first.ground);
    if (edits) return edits;
    // Not `incompatible`, which would blame the save.
    return Error{ErrorCode::invalid_argument, "the sculpting of volume " +
                                                  in_quotes(volume.def().name) +
                                                  " does not fit: " + edits.error().message};
}

}  // namespace karst::detail
