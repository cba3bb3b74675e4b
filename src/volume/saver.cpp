#include "volume/saver.hpp"

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"
#include "ground/heightmap_codec.hpp"
#include "save/format.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

Error damaged(const std::string& how) {
    return {ErrorCode::corrupt_data, "the save is damaged: " + how};
}

Storage::Write plant_write(const PlantId& id, const VolumeState& volume) {
    ByteWriter name;
    write_plant_id(name, id, volume);
    std::string key = plant_prefix(volume.def().name);
    for (const std::byte byte : name.bytes()) key += static_cast<char>(byte);
    if (!volume.plants().all().contains(id)) return {std::move(key), std::nullopt};
    ByteWriter out;
    write_listing(out, volume.plants().find(id));
    return sealed(std::move(key), out.take());
}

}  // namespace

Result<std::unique_ptr<Saver>> Saver::open(VolumeSet& volumes, Storage& storage) {
    auto saver = std::make_unique<Saver>(volumes, storage);
    if (auto loaded = saver->load(); !loaded) return loaded.error();
    saver->unsaved_.clear();
    saver->unsaved_plants_.clear();
    return saver;
}

Result<> Saver::save() {
    std::vector<Storage::Write> writes;
    if (!assets_saved_) {
        for (const auto& [hash, heightmap] : volumes().assets()) {
            ByteWriter out;
            write_heightmap(out, *heightmap);
            writes.push_back(sealed(std::string(asset_prefix) + hash, out.take()));
        }
    }
    if (!layout_saved_) {
        ByteWriter out;
        write_layout(out, volumes().layout());
        writes.push_back(sealed(std::string(layout_key), out.take()));
    }
    for (const auto& [id, position] : unsaved_) {
        const VolumeState& volume = volumes()[id];
        std::string key = chunk_key(volume.def().name, position);
        if (const ChunkRef& chunk = volume.chunks().find(position)) {
            ByteWriter out;
            write_chunk(out, *chunk, volume.palette());
            writes.push_back(sealed(std::move(key), out.take()));
        } else {
            writes.push_back({std::move(key), std::nullopt});
        }
    }
    for (const PlantId& id : unsaved_plants_)
        writes.push_back(plant_write(id, volumes()[id.volume]));
    if (writes.empty()) return {};
    writes.push_back(sealed(std::string(summary_key), summary()));
    if (auto written = storage_.commit(writes, {}); !written) return written;
    assets_saved_ = layout_saved_ = true;
    unsaved_.clear();
    unsaved_plants_.clear();
    return {};
}

void Saver::changed(const VolumeState& volume, const Record& record, const VoxelEdit* /*edit*/) {
    for (const ChunkChange& change : record) unsaved_.insert({volume.id(), change.position});
}

Result<> Saver::load() {
    const auto found = storage_.get(summary_key);
    if (!found) return found.error();
    if (!*found) {
        return storage_.scan({}, [](std::string_view, ByteView) -> Result<> {
            return damaged("it has no summary");
        });
    }
    const auto saved_summary = unsealed(summary_key, **found);
    if (!saved_summary) return damaged("its summary has the wrong checksum");
    if (const std::uint64_t version = ByteReader(*saved_summary).natural();
        version != save_version) {
        return Error{ErrorCode::incompatible, "the save has format " + std::to_string(version) +
                                                  "; this version of Karst reads format " +
                                                  std::to_string(save_version)};
    }
    if (auto loaded = load_layout(); !loaded) return loaded;
    for (const VolumeState& volume : volumes().all()) {
        if (auto loaded = load_chunks(volume); !loaded) return loaded;
        if (auto loaded = load_plants(volume); !loaded) return loaded;
    }
    if (!std::ranges::equal(*saved_summary, summary())) {
        return damaged("it does not have the chunks and plants that its summary counts");
    }
    assets_saved_ = true;
    return {};
}

Result<> Saver::load_layout() {
    const auto content = read(layout_key);
    if (!content) return content.error();
    ByteReader in(*content);
    const StoredLayout saved = read_layout(in);
    if (!in.done()) return damaged("its layout cannot be read");
    if (auto same = check_same_ground(saved, volumes().layout()); !same) return same;
    for (const auto& asset : volumes().assets()) {
        if (auto kept = read(std::string(asset_prefix) + asset.first); !kept) return kept.error();
    }
    return {};
}

Result<> Saver::load_chunks(const VolumeState& volume) {
    const std::string prefix = chunk_prefix(volume.def().name);
    const std::string subject = "a chunk of volume " + in_quotes(volume.def().name);
    return storage_.scan(prefix, [&](std::string_view key, ByteView value) -> Result<> {
        const auto content = unsealed(key, value);
        if (!content) return damaged(subject + " has the wrong checksum");
        const auto position = chunk_position(key.substr(prefix.size()));
        if (!position || !chunks_of(volume.extent()).contains(*position)) {
            return damaged(subject + " lies outside it");
        }
        ByteReader in(*content);
        auto chunk = read_chunk(in, volume.palette());
        if (!chunk)
            return within("the save has " + subject + " that cannot be loaded", chunk.error());
        volumes().replace(volume.id(), *position, std::move(*chunk));
        return {};
    });
}

Result<> Saver::load_plants(const VolumeState& volume) {
    const std::string prefix = plant_prefix(volume.def().name);
    const std::string subject = "a plant of volume " + in_quotes(volume.def().name);
    return storage_.scan(prefix, [&](std::string_view key, ByteView value) -> Result<> {
        const auto content = unsealed(key, value);
        if (!content) return damaged(subject + " has the wrong checksum");
        ByteReader name(bytes_of(key.substr(prefix.size())));
        const auto id = read_plant_id(name, volume);
        if (!id) return within("the save has " + subject + " that cannot be loaded", id.error());
        ByteReader in(*content);
        const Listing listing = read_listing(in, *id);
        if (!name.done() || !in.done()) return damaged(subject + " cannot be read");
        volumes().list_plant(*id, listing);
        return {};
    });
}

Result<Bytes> Saver::read(std::string_view key) {
    const auto found = storage_.get(key);
    if (!found) return found.error();
    if (!*found) return damaged(in_quotes(key) + " is missing");
    const auto content = unsealed(key, **found);
    if (!content) return damaged(in_quotes(key) + " has the wrong checksum");
    return Bytes(content->begin(), content->end());
}

Bytes Saver::summary() const {
    std::size_t chunks = 0;
    std::size_t plants = 0;
    for (const VolumeState& volume : volumes().all()) {
        chunks += volume.chunks().size();
        plants += volume.plants().all().size();
    }
    return ByteWriter().natural(save_version).natural(chunks).natural(plants).take();
}

}  // namespace karst::detail
