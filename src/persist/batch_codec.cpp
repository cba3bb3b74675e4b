#include "persist/batch_codec.hpp"

#include "core/hash.hpp"
#include "field/chunk_codec.hpp"
#include "persist/stored_volume.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

// What each key begins with. An asset sorts before the volumes, and a volume before its chunks.
constexpr char asset_tag = 'a', data_tag = 'g', note_tag = 'n', record_tag = 'r', volume_tag = 'v';
constexpr std::size_t volume_key_bytes = 5;

Error unreadable_changes() { return {ErrorCode::corrupt_data, "its changes are damaged"}; }

void write_voxel_box(ByteWriter& out, const VoxelBox& box) {
    for (const VoxelPos at : {box.min, box.max}) out.integer(at.x).integer(at.y).integer(at.z);
}

VoxelBox read_voxel_box(ByteReader& in) {
    const auto next = [&] { return static_cast<std::int32_t>(in.integer(INT32_MAX)); };
    return {{next(), next(), next()}, {next(), next(), next()}};
}

Bytes encode_volume(const SaveBatch::Volume& volume) {
    ByteWriter out;
    out.text(volume.name()).natural(volume.is_new ? 1 : 0).block(encode(volume.standing));
    out.block(volume.found ? encode(*volume.found) : Bytes{});
    out.natural(volume.chunks.rebased.size());
    for (const VoxelBox& box : volume.chunks.rebased) write_voxel_box(out, box);
    return out.natural(volume.plant_count).natural(volume.plant_revision).take();
}

void add_volume_blobs(const SaveBatch::Volume& volume, std::map<std::string, BatchBlob>& blobs) {
    for (const auto& [hash, asset] : volume.assets)
        blobs[asset_tag + hash] = {
            .write_rest = [&it = asset](auto& out) { write_asset(out, it); }};
    const std::string key = volume_tag + sortable(volume.serial);
    blobs[key] = {volume.definition, encode_volume(volume), [&volume](ByteWriter& out) {
                      write_layout(out, *volume.definition);
                      for (const auto& [id, listing] : volume.plants) {
                          write_plant_id(out, id, *volume.state);
                          write_listing(out, listing);
                      }
                  }};
    for (const ChunkStore::Snapshot::Item& item : volume.chunks.items) {
        ByteWriter position;
        write_chunk_position(position, item.position);
        ByteWriter changed;
        write_voxel_box(changed, item.changed);
        blobs[key + text_in(position.bytes())] = {
            item.chunk, changed.take(), [&item, &volume](ByteWriter& out) {
                if (!item.chunk) return;
                keep_encoding(item.chunk, volume.state->palette());
                write_chunk(out, *item.chunk, volume.state->palette());
            }};
    }
}

ByteView content_of(const SharedBytes& value) { return *value; }
ByteView content_of(const LazyBytes& value) { return value->get(); }

template <class Shared>
BatchBlob value_blob(const Shared& value, ByteView seen) {
    return {value, ByteWriter().block(seen).natural(value ? 1 : 0).take(),
            [value](ByteWriter& out) {
                if (value) out.raw(content_of(value));
            }};
}

SaveBatch::Value read_value(ByteReader& in) {
    const ByteView seen = in.block();
    const bool is_set = in.natural(1) == 1;
    const ByteView bytes = in.rest();
    return {is_set ? std::make_shared<const Bytes>(bytes.begin(), bytes.end()) : nullptr,
            {seen.begin(), seen.end()}};
}

Result<> read_volume_blob(ByteReader& in, Pager& pager, const Generators& generators,
                          const Assets& assets, SaveBatch::Volume& volume) {
    const std::string name = in.text();
    volume.is_new = in.natural(1) == 1;
    const std::optional<SavedVolumeState> standing = decode_standing(in.block());
    volume.found = decode_standing(in.block());
    for (std::size_t left = in.count(); left > 0; --left)
        volume.chunks.rebased.push_back(read_voxel_box(in));
    volume.plant_count = static_cast<std::int64_t>(in.natural(INT64_MAX));
    volume.plant_revision = in.natural();
    volume.definition = std::make_shared<const StoredLayout>(read_layout(in));
    if (in.failed() || !standing || volume.definition->volumes.size() != 1)
        return unreadable_changes();
    volume.standing = *standing;
    volume.lacks_definition = volume.lacks_standing = true;
    for (const std::string& hash : assets_of(volume.definition->volumes[0])) {
        if (const auto found = assets.find(hash); found != assets.end())
            volume.assets.insert(*found);
    }

    // Erasing a volume takes only its keys, and its assets may never have been stored.
    Result<CheckedVolumeDef> checked_def =
        standing->is_removed()
            ? CheckedVolumeDef::of({.name = name}, {*make_palette({})})
            : read_checked_def(pager.storage(), *volume.definition, &generators, assets);
    if (!checked_def) return checked_def.error();
    const auto state =
        std::make_shared<VolumeState>(VolumeId{1}, *std::move(checked_def), pager,
                                      VolumeKeys(name, standing->slot), EditTotals{});
    if (auto taken = take_standing(*state, *standing); !taken) return taken;
    volume.state = state;
    volume.base = state->shared_base();
    while (!in.at_end()) {
        const Result<PlantId> id = read_plant_id(in, *state);
        if (!id) return id.error();
        volume.plants.emplace_back(*id, read_listing(in, *id));
    }
    return {};
}

Result<> read_chunk_blob(std::string_view key, ByteReader& in, SaveBatch& batch) {
    if (batch.volumes.empty() || batch.volumes.back().serial != sortable_number(key.substr(1)))
        return unreadable_changes();
    SaveBatch::Volume& volume = batch.volumes.back();
    ByteReader place(bytes_of(key.substr(volume_key_bytes)));
    const ChunkPos position = read_chunk_position(place, volume.state->edits().extent());
    const VoxelBox changed = read_voxel_box(in);
    const auto chunk = in.at_end() ? ChunkRef{} : read_chunk(in, volume.state->palette());
    if (!chunk || !place.done()) return unreadable_changes();
    volume.chunks.items.push_back({position, *chunk, changed & voxels_of(position)});
    return {};
}

}  // namespace

Storage::Write BatchBlob::write(std::string key) const {
    ByteWriter out;
    out.raw(start);
    if (write_rest) write_rest(out);
    return sealed(std::move(key), out.take());
}

std::map<std::string, BatchBlob> blobs_of(const SaveBatch& batch, const std::string& reason) {
    std::map<std::string, BatchBlob> blobs;
    ByteWriter note;
    note.natural(save_version).text(batch.mark.shard).fixed(batch.mark.run);
    note.natural(batch.mark.save).fixed(batch.stored_run).text(reason);
    blobs[{note_tag}] = {.start = note.take()};
    for (const SaveBatch::Volume& volume : batch.volumes) add_volume_blobs(volume, blobs);
    for (const auto& [key, value] : batch.data)
        blobs[data_tag + key] = value_blob(value.bytes, value.seen);
    for (const auto& [key, value] : batch.records) blobs[record_tag + key] = value_blob(value, {});
    return blobs;
}

Result<std::optional<StoredBatch>> StoredBatch::read(Storage& storage, const std::string& prefix) {
    StoredBatch stored;
    const auto add = [&](std::string_view key, ByteView value) -> Result<> {
        const std::optional<ByteView> content = unsealed(key, value);
        if (!content || key == prefix) return unreadable_changes();
        stored.blobs_[std::string(key.substr(prefix.size()))].assign(content->begin(),
                                                                     content->end());
        return {};
    };
    if (auto scanned = storage.scan(prefix, add); !scanned) return scanned.error();
    if (stored.blobs_.empty()) return std::optional<StoredBatch>();
    const auto note = stored.blobs_.extract({note_tag});
    if (!note) return unreadable_changes();
    ByteReader in(note.mapped());
    if (auto known = check_version(in.natural(), save_version, "it"); !known) return known.error();
    stored.blank_ = {{in.text(), in.fixed(), in.natural()}, in.fixed()};
    stored.reason_ = in.text();
    if (!in.done()) return unreadable_changes();
    return std::optional(std::move(stored));
}

KeptChanges StoredBatch::describe() const {
    KeptChanges summary{.reason = reason_};
    for (const auto& [key, content] : blobs_) {
        if (key[0] == data_tag) summary.data_keys.push_back(key.substr(1));
        if (key[0] == volume_tag && key.size() == volume_key_bytes)
            summary.volumes.push_back(ByteReader(content).text());
    }
    return summary;
}

std::uint64_t StoredBatch::hash() const {
    std::uint64_t hash = combine(mark().run, static_cast<std::int64_t>(mark().save));
    for (const auto& [key, content] : blobs_)
        hash = hash_bytes(content, hash_bytes(bytes_of(key), hash));
    return hash;
}

Result<SaveBatch> StoredBatch::decode(Pager& pager, const Generators& generators) const {
    SaveBatch batch = blank_;
    Assets assets;
    for (const auto& [key, content] : blobs_) {
        ByteReader in(content);
        Result<> read;
        if (key[0] == asset_tag) {
            assets[key.substr(1)] = read_asset(in);
        } else if (key[0] == data_tag) {
            batch.data[key.substr(1)] = read_value(in);
        } else if (key[0] == record_tag) {
            const SharedBytes bytes = read_value(in).bytes;
            batch.records[key.substr(1)] =
                bytes ? std::make_shared<const Lazy<Bytes>>(*bytes) : nullptr;
        } else if (key.size() == volume_key_bytes) {
            batch.volumes.push_back({.serial = sortable_number(std::string_view(key).substr(1))});
            read = read_volume_blob(in, pager, generators, assets, batch.volumes.back());
        } else {
            read = read_chunk_blob(key, in, batch);
        }
        if (!read) return read.error();
        if (!in.done()) return unreadable_changes();
    }
    return batch;
}

}  // namespace karst::detail
