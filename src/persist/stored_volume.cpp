#include "persist/stored_volume.hpp"

#include "persist/edits_codec.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

Result<> list_plants(VolumeState& volume, const StoredSummary& summary, std::int64_t expected) {
    Pager& pager = volume.chunks().pager();
    const std::size_t prefix = volume.edits().keys().plant_prefix().size();
    for (const auto& [key, value] : summary.plants) {
        const std::optional<ByteView> content = unsealed(key, value);
        if (!content) continue;
        ByteReader name(bytes_of(key).subspan(prefix));
        const Result<PlantId> id = read_plant_id(name, volume);
        if (!id && id.error().code == ErrorCode::incompatible) return id.error();
        if (!id) continue;
        ByteReader in(*content);
        const Listing listing = read_listing(in, *id);
        if (name.done() && in.done()) volume.list_plant(*id, listing);
    }
    const std::int64_t blobs = std::ssize(summary.plants);
    const std::int64_t lost = std::max(expected, blobs) - std::ssize(volume.plants().all());
    if (lost == 0) return {};
    pager.report({SaveEvent::Kind::damaged, volume.def().name,
                  damaged_save(std::to_string(lost) + " planted or removed plants of volume " +
                               in_quotes(volume.def().name) + " cannot be read")
                      .message});
    return {};
}

}  // namespace

Result<KeyValues> read_all(Storage& storage, const std::string& prefix) {
    KeyValues all;
    const Result<> scanned = storage.scan(prefix, [&](std::string_view key, ByteView value) {
        all.emplace_back(key, Bytes(value.begin(), value.end()));
        return Result<>{};
    });
    if (!scanned && scanned.error().code != ErrorCode::corrupt_data) return scanned.error();
    return all;
}

Result<StoredSummary> read_summary(Storage& storage, const VolumeKeys& volume_keys) {
    Result<Blob> totals = read_blob(storage, volume_keys.totals_key());
    if (!totals) return totals.error();
    Result<KeyValues> plants = read_all(storage, volume_keys.plant_prefix());
    if (!plants) return plants.error();
    return StoredSummary{*std::move(totals), *std::move(plants)};
}

Result<SharedVolume> begin_volume(VolumeId id, const CheckedVolumeDef& checked_def, Pager& pager,
                                  std::optional<std::uint32_t> slot) {
    const std::string& name = checked_def.def.name;
    Result<VolumeKeys> volume_keys =
        slot ? Result<VolumeKeys>(VolumeKeys(name, *slot)) : free_keys(pager.storage(), name);
    if (!volume_keys) return volume_keys.error();
    const auto volume = std::make_shared<VolumeState>(id, checked_def, pager,
                                                      *std::move(volume_keys), EditTotals{});
    const Result<VolumeEdits> sculpting = read_sculpting(*volume);
    if (!sculpting) return sculpting.error();
    for (const auto& [at, chunk] : sculpting->chunks)
        volume->take({{at, chunk, chunk, voxels_of(at)}});
    for (const auto& [plant, listing] : sculpting->plants) volume->list_plant(plant, listing);
    return volume;
}

Result<SharedTiles> tiles_in_play(const VolumeState& volume, const SavedVolumeState& standing) {
    if (!standing.tiles || !volume.traits().has_tiles) return SharedTiles{};
    Result<SharedTiles> tiles = volume.first_tiles()->with(*standing.tiles);
    return tiles
               ? tiles
               : within("the saved tiles of volume " + in_quotes(volume.def().name), tiles.error());
}

Result<> take_standing(VolumeState& volume, const SavedVolumeState& standing) {
    const Result<SharedTiles> tiles = tiles_in_play(volume, standing);
    if (!tiles) return tiles.error();
    if (*tiles) volume.set_tiles(*tiles, standing.last_tile);
    if (standing.moved_to) volume.move_to(*standing.moved_to);
    const VolumeTraits& traits = volume.traits();
    if (standing.is_held && traits.is_object) volume.set_held(true);
    if (!standing.pose || !(standing.is_released ? traits.is_object : traits.is_movable)) return {};
    const auto [velocity, spin, centre] = standing.flight.value_or(std::array<Vec3, 3>{});
    volume.set_motion(Motion{{volume.id(), *standing.pose, velocity, spin}, centre});
    return {};
}

Result<SharedVolume> open_volume(VolumeId id, const CheckedVolumeDef& checked_def, Pager& pager,
                                 std::uint32_t slot, const StoredSummary& summary) {
    const VolumeKeys volume_keys(checked_def.def.name, slot);
    const std::string subject = "volume " + in_quotes(volume_keys.volume());
    const Result<EditTotals> totals =
        totals_in(summary.totals, pager, volume_keys, *checked_def.palette);
    if (!totals) return within(subject, totals.error());
    for (const std::string& material : totals->materials) {
        if (checked_def.palette->find(material)) continue;
        return Error{
            ErrorCode::incompatible,
            subject + " has rock of material " + in_quotes(material) + ", which its palette lacks"};
    }
    auto volume = std::make_shared<VolumeState>(id, checked_def, pager, volume_keys, *totals);
    if (auto read = list_plants(*volume, summary, totals->plants); !read)
        return within(subject, read.error());
    return volume;
}

Result<CheckedVolumeDef> read_checked_def(Storage& storage, const StoredLayout& definition,
                                          const Generators* generators, Assets assets) {
    if (auto loaded = load_assets(storage, definition, assets); !loaded) return loaded.error();
    Result<Layout> layout = restore_layout(definition, assets);
    if (!layout) return layout.error();
    const auto palette = make_palette(layout->materials);
    if (!palette) return palette.error();
    VolumeDef& def = layout->volumes[0];
    auto* terrain = std::get_if<Terrain>(&def.base);
    if (terrain != nullptr && generators == nullptr) terrain->generator.clear();
    return CheckedVolumeDef::of(def,
                                {*palette, generators != nullptr ? *generators : Generators{}});
}

Result<SharedVolume> open_volume(const VolumeHeader& head, Pager& pager,
                                 const Generators* generators) {
    Result<CheckedVolumeDef> checked_def =
        read_checked_def(pager.storage(), head.definition, generators);
    if (!checked_def) return checked_def.error();
    const auto summary = read_summary(pager.storage(), {checked_def->def.name, head.standing.slot});
    if (!summary) return summary.error();
    Result<SharedVolume> volume =
        open_volume({1}, *checked_def, pager, head.standing.slot, *summary);
    if (auto taken = volume ? take_standing(**volume, head.standing) : Result<>{}; !taken)
        return taken.error();
    return volume;
}

}  // namespace karst::detail
