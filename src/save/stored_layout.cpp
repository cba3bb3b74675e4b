#include "save/stored_layout.hpp"

#include "core/hash.hpp"
#include "save/layout_fields.hpp"

namespace karst::detail {
namespace {

Result<> check_all_read(const SettingsReader& reader) {
    if (reader.unread().empty()) return {};
    const auto& [key, value] = *reader.unread().begin();
    return Error{ErrorCode::incompatible, "the layout sets " + in_quotes(key) + " to " +
                                              in_quotes(value) +
                                              ", which this version of Karst does not know"};
}

Result<VolumeDef> restore_volume(const StoredLayout::Volume& stored, const Assets& assets) {
    Settings settings = stored.ground;
    settings.insert(stored.rules.begin(), stored.rules.end());
    SettingsReader reader(std::move(settings));
    VolumeDef def;
    ground_fields(reader, def);
    rule_fields(reader, def);
    std::optional<std::string> missing;
    asset_fields(def, [&]<class Shared>(const std::string& key, Shared& asset) {
        std::optional<std::string> name;
        reader.field(key, name);
        if (!name) return;
        const auto found = assets.find(*name);
        const Shared* const fitting =
            found != assets.end() ? std::get_if<Shared>(&found->second) : nullptr;
        if (fitting != nullptr) asset = *fitting;
        if (fitting == nullptr) missing = key + " " + in_quotes(*name);
    });
    if (missing) return Error{ErrorCode::corrupt_data, *missing + " is missing"};
    if (auto read = check_all_read(reader); !read) return read.error();
    return def;
}

std::string value_of(const Settings& settings, const std::string& key) {
    const auto found = settings.find(key);
    return found == settings.end() ? "not set" : in_quotes(found->second);
}

}  // namespace

Settings store_palette(std::span<const MaterialDef> materials) {
    SettingsWriter palette;
    const std::vector list(materials.begin(), materials.end());
    palette_fields(palette, list);
    return std::move(palette.settings);
}

StoredLayout::Volume store_volume(const VolumeDef& def, Assets& assets) {
    SettingsWriter ground;
    ground_fields(ground, def);
    SettingsWriter rules;
    rule_fields(rules, def);
    asset_fields(def, [&](const std::string& key, const auto& asset) {
        if (asset)
            (key == skin_key ? rules : ground)
                .field(key, assets.insert_or_assign(name_of(asset), asset).first->first);
    });
    return {std::move(ground.settings), std::move(rules.settings)};
}

void store_place(Settings& ground, const Transform& place) {
    SettingsWriter writer{std::move(ground)};
    place_fields(writer, place);
    ground = std::move(writer.settings);
}

void store_tiles(StoredLayout::Volume& volume, const Tiling& tiling) {
    SettingsWriter ground{std::move(volume.ground)};
    SettingsWriter rules{std::move(volume.rules)};
    for (SettingsWriter* writer : {&ground, &rules}) {
        std::erase_if(writer->settings,
                      [](const auto& it) { return it.first.starts_with(tiles_key); });
    }
    tile_place_fields(ground, tiling);
    tile_id_fields(rules, tiling);
    volume = {std::move(ground.settings), std::move(rules.settings)};
}

Result<Layout> restore_layout(const StoredLayout& stored, const Assets& assets) {
    Layout layout;
    SettingsReader shared(stored.shared);
    palette_fields(shared, layout.materials);
    if (auto read = check_all_read(shared); !read) return read.error();
    for (const StoredLayout::Volume& volume : stored.volumes) {
        auto def = restore_volume(volume, assets);
        if (!def) return def.error();
        layout.volumes.push_back(std::move(*def));
    }
    return layout;
}

std::vector<std::string> assets_of(const StoredLayout::Volume& volume) {
    std::vector<std::string> names;
    for (const auto& [key, value] : volume.ground) {
        if (is_asset_field(key)) names.push_back(value);
    }
    if (std::string skin = skin_of(volume); !skin.empty()) names.push_back(std::move(skin));
    return names;
}

std::string skin_of(const StoredLayout::Volume& volume) {
    const auto found = volume.rules.find(skin_key);
    return found != volume.rules.end() ? found->second : std::string();
}

void write_settings(ByteWriter& out, const Settings& settings) {
    out.natural(settings.size());
    for (const auto& [key, value] : settings) out.text(key).text(value);
}

Settings read_settings(ByteReader& in) {
    Settings settings;
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        std::string key = in.text();
        settings[std::move(key)] = in.text();
    }
    return settings;
}

void write_layout(ByteWriter& out, const StoredLayout& layout) {
    write_settings(out, layout.shared);
    out.natural(layout.volumes.size());
    for (const StoredLayout::Volume& volume : layout.volumes) {
        write_settings(out, volume.ground);
        write_settings(out, volume.rules);
    }
}

StoredLayout read_layout(ByteReader& in) {
    StoredLayout layout{.shared = read_settings(in)};
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        layout.volumes.push_back({read_settings(in), read_settings(in)});
    }
    return layout;
}

Assets read_assets(ByteReader& in, const StoredLayout& layout) {
    std::size_t named = 0;
    for (const StoredLayout::Volume& volume : layout.volumes) named += assets_of(volume).size();
    Assets assets;
    for (std::size_t left = in.natural(named); left > 0 && !in.failed(); --left) {
        const Asset asset = read_asset(in);
        assets[name_of(asset)] = asset;
    }
    return assets;
}

std::uint64_t hash_ground(Settings ground) {
    ground.erase("sculpting");
    ByteWriter out;
    write_settings(out, ground);
    return hash_bytes(out.bytes());
}

std::optional<std::string> difference_of(const Settings& then, const Settings& now) {
    // Those from which others are derived come first.
    std::vector<std::string> keys = {"kind",  "voxel_size", "heightmap", "mesh",   "fit",
                                     "scale", "preset",     "endless",   "size.y", "fill"};
    for (const Settings* settings : {&now, &then}) {
        for (const auto& setting : *settings) keys.push_back(setting.first);
    }
    for (const std::string& key : keys) {
        if (value_of(now, key) == value_of(then, key)) continue;
        return key + " of volume " + value_of(now, "name") + " is " + value_of(now, key) +
               ", but it was " + value_of(then, key);
    }
    return {};
}

}  // namespace karst::detail
