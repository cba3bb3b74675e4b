#include "save/catalogue.hpp"

namespace karst::detail {
namespace {

/// Added to the origin of a standing.
constexpr std::uint64_t has_tiles = 8, has_pose = 16, has_flight = 32, has_run = 64,
                        has_parent = 128, is_released = 256, is_held = 512;

Error unreadable(std::string_view key) {
    return damaged_save(in_quotes(key, false) + " cannot be read");
}

Result<Asset> load_asset(Storage& storage, const std::string& hash) {
    const auto content = read_sealed(storage, asset_prefix + hash);
    if (!content) return content.error();
    if (!*content) return unreadable(asset_prefix + hash);
    ByteReader in(**content);
    Asset asset = read_asset(in);
    if (!in.done()) return unreadable(asset_prefix + hash);
    return asset;
}

std::array<Vec3, 3> read_flight(ByteReader& in) {
    std::array<Vec3, 3> flight;
    for (Vec3& part : flight) {
        part = {in.real(), in.real(), in.real()};
        if (Checks().position({}, WorldPos{} + part).failed()) in.fail();
    }
    return flight;
}

// Format 1 names a fragment's parent only in its definition.
void take_parent(const StoredLayout& definition, SavedVolumeState& standing) {
    const Settings& ground = definition.volumes[0].ground;
    if (const auto origin = ground.find("origin"); origin != ground.end())
        standing.parent = origin->second;
}

std::optional<StoredLayout> decode_definition(const std::optional<Bytes>& content,
                                              const std::string& name) {
    ByteReader in(content ? ByteView(*content) : ByteView{});
    StoredLayout definition = read_layout(in);
    const bool is_sound =
        in.done() && definition.volumes.size() == 1 && definition.volumes[0].ground["name"] == name;
    return is_sound ? std::optional(std::move(definition)) : std::nullopt;
}

}  // namespace

void write_place(ByteWriter& out, const Transform& place) {
    const auto& [at, turn] = place;
    for (const double part : {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w}) out.real(part);
}

Transform read_place(ByteReader& in) {
    const Transform place{{in.real(), in.real(), in.real()},
                          {in.real(), in.real(), in.real(), in.real()}};
    if (Checks().position({}, place.position).rotation({}, place.rotation).failed()) in.fail();
    return place;
}

void write_tiles(ByteWriter& out, std::span<const Tile> tiles) {
    out.natural(tiles.size());
    for (const Tile& tile : tiles) out.integer(tile.x).integer(tile.z).natural(tile.id.value);
}

std::vector<Tile> read_tiles(ByteReader& in) {
    std::vector<Tile> tiles(static_cast<std::size_t>(in.natural(Tiling::max_tiles)));
    for (Tile& tile : tiles) {
        tile = {static_cast<std::int32_t>(in.integer(INT32_MAX)),
                static_cast<std::int32_t>(in.integer(INT32_MAX)),
                {static_cast<std::uint32_t>(in.natural(UINT32_MAX))}};
    }
    return tiles;
}

Bytes encode(const SavedVolumeState& standing) {
    ByteWriter out;
    out.natural(static_cast<std::uint64_t>(standing.origin) + (standing.tiles ? has_tiles : 0) +
                (standing.pose ? has_pose : 0) + (standing.flight ? has_flight : 0) +
                (standing.run != 0 ? has_run : 0) + (standing.parent.empty() ? 0 : has_parent) +
                (standing.is_released ? is_released : 0) + (standing.is_held ? is_held : 0));
    out.natural(static_cast<std::uint64_t>(standing.state));
    out.natural(standing.slot).natural(standing.order).text(standing.shard);
    if (standing.tiles) write_tiles(out.natural(standing.last_tile.value), *standing.tiles);
    if (standing.pose) write_place(out, *standing.pose);
    if (standing.flight) {
        for (const Vec3 part : *standing.flight) out.real(part.x).real(part.y).real(part.z);
    }
    if (standing.run != 0) out.fixed(standing.run);
    if (!standing.parent.empty()) out.text(standing.parent);
    if (standing.moved_to) write_place(out, *standing.moved_to);
    return out.take();
}

std::optional<SavedVolumeState> decode_standing(ByteView content) {
    ByteReader in(content);
    const std::uint64_t origin = in.natural(2 * is_held - 1);
    if (origin % has_tiles > static_cast<std::uint64_t>(SavedVolumeState::Origin::on_demand))
        return {};
    SavedVolumeState standing{static_cast<SavedVolumeState::Origin>(origin % has_tiles),
                              in.choice(SavedVolume::State::removed),
                              static_cast<std::uint32_t>(in.natural(UINT32_MAX)),
                              static_cast<std::uint32_t>(in.natural(UINT32_MAX)), in.text()};
    if ((origin & has_tiles) != 0) {
        standing.last_tile = {static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
        standing.tiles = read_tiles(in);
    }
    if ((origin & has_pose) != 0) standing.pose = read_place(in);
    if ((origin & has_flight) != 0) standing.flight = read_flight(in);
    if ((origin & has_run) != 0) standing.run = in.fixed();
    if ((origin & has_parent) != 0) standing.parent = in.text();
    standing.is_released = (origin & is_released) != 0;
    standing.is_held = (origin & is_held) != 0;
    if (!in.at_end()) standing.moved_to = read_place(in);
    return in.done() ? std::optional(std::move(standing)) : std::nullopt;
}

Storage::Write format_write() {
    return sealed(format_key, ByteWriter().natural(save_version).take());
}

Storage::Write definition_write(const std::string& name, const StoredLayout& definition) {
    ByteWriter out;
    write_layout(out, definition);
    return sealed(definition_prefix + name, out.take());
}

Storage::Write standing_write(const std::string& name, const SavedVolumeState& standing) {
    return sealed(standing_prefix + name, encode(standing));
}

void add_asset_writes(const Assets& assets, std::vector<Storage::Write>& writes) {
    for (const auto& [hash, asset] : assets) {
        ByteWriter out;
        write_asset(out, asset);
        writes.push_back(sealed(asset_prefix + hash, out.take()));
    }
}

Result<> add_erasures(Storage& storage, std::string_view prefix,
                      std::vector<Storage::Write>& writes) {
    return storage.scan(prefix, [&](std::string_view key, ByteView /*value*/) -> Result<> {
        writes.push_back({std::string(key), std::nullopt});
        return {};
    });
}

Result<std::optional<Bytes>> read_sealed(Storage& storage, const std::string& key) {
    Result<std::optional<Bytes>> found = storage.get(key);
    if (!found) return found;
    std::optional<Bytes>& value = *found;
    if (!value) return found;
    const std::optional<ByteView> content = unsealed(key, *value);
    if (!content) return unreadable(key);
    value->resize(content->size());
    return found;
}

Result<int> read_format(Storage& storage) {
    // In this order, since another world's first save may land between the two.
    const Result<> is_empty = storage.scan({}, [](std::string_view, ByteView) -> Result<> {
        return damaged_save("it does not say which format it has");
    });
    if (is_empty) return 0;
    const auto content = read_sealed(storage, format_key);
    if (!content) return content.error();
    if (!*content) return is_empty.error();
    const std::uint64_t version = ByteReader(**content).natural();
    if (auto known = check_version(version, save_version, "the save"); !known) return known.error();
    return static_cast<int>(version);
}

Result<SavedVolumeStates> read_standings(Storage& storage, const std::string& group,
                                         const std::string& start) {
    const std::string prefix = group + standing_prefix;
    SavedVolumeStates standings;
    const auto add = [&](std::string_view key, ByteView value) -> Result<> {
        const std::optional<ByteView> content = unsealed(key, value);
        std::optional<SavedVolumeState> standing =
            content ? decode_standing(*content) : std::nullopt;
        if (!standing) return unreadable(key);
        standings.emplace(key.substr(prefix.size()), *std::move(standing));
        return {};
    };
    if (auto scanned = storage.scan(prefix + start, add); !scanned) return scanned.error();
    const std::string definitions = group + definition_prefix;
    for (auto& [name, standing] : standings) {
        if (!name.starts_with(fragment_prefix) || standing.run != 0) continue;
        const auto content = read_sealed(storage, definitions + name);
        if (!content) return content.error();
        if (const auto definition = decode_definition(*content, name))
            take_parent(*definition, standing);
    }
    return standings;
}

Result<std::vector<std::string>> read_fragment_names(Storage& storage, const std::string& parent) {
    const Result<SavedVolumeStates> standings = read_standings(storage, {}, fragment_prefix);
    if (!standings) return standings.error();
    std::vector<std::string> names;
    for (const auto& [name, standing] : *standings) {
        if (standing.parent == parent && !standing.is_removed()) names.push_back(name);
    }
    std::ranges::stable_sort(names, {}, [&](const auto& it) { return standings->at(it).order; });
    return names;
}

Result<std::vector<std::string>> read_names(Storage& storage, const std::string& prefix) {
    std::vector<std::string> names;
    const auto add = [&](std::string_view key, ByteView /*value*/) -> Result<> {
        names.emplace_back(key.substr(prefix.size()));
        return {};
    };
    if (auto scanned = storage.scan(prefix, add); !scanned) return scanned.error();
    return names;
}

Result<std::optional<VolumeHeader>> read_head(Storage& storage, const std::string& name) {
    const auto definition = read_sealed(storage, definition_prefix + name);
    if (!definition) return definition.error();
    const auto standing = read_sealed(storage, standing_prefix + name);
    if (!standing) return standing.error();
    if (!*definition && !*standing) return std::optional<VolumeHeader>();
    const std::optional<SavedVolumeState> decoded = decode_standing(standing->value_or(Bytes{}));
    if (!decoded) return unreadable(standing_prefix + name);
    std::optional<StoredLayout> layout = decode_definition(*definition, name);
    if (!layout) return unreadable(definition_prefix + name);
    VolumeHeader head{*std::move(layout), *decoded};
    take_parent(head.definition, head.standing);
    return std::optional(std::move(head));
}

Result<std::string> read_lease_name(Storage& storage, const std::string& name) {
    if (!name.starts_with(fragment_prefix)) return name;
    const auto head = read_head(storage, name);
    if (!head && head.error().code != ErrorCode::corrupt_data) return head.error();
    return head && *head ? (*head)->standing.lease(name) : name;
}

Result<> load_assets(Storage& storage, const StoredLayout& definition, Assets& assets) {
    for (const std::string& hash : assets_of(definition.volumes[0])) {
        if (assets.contains(hash)) continue;
        auto asset = load_asset(storage, hash);
        if (!asset) return asset.error();
        assets[hash] = *std::move(asset);
    }
    return {};
}

}  // namespace karst::detail
