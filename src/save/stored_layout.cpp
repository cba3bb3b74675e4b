#include "save/stored_layout.hpp"

#include "core/hash.hpp"
#include "save/released_imports.hpp"

namespace karst::detail {
namespace {

/// The one asset among the rules.
const std::string skin_key = "skin";
constexpr std::string_view tiles_path = "terrain.tiling.tiles";

/// Visits each pointer to an asset, with its key.
template <class Def, class Visit>
void visit_assets(Def& volume, Visit&& visit) {
    visit("sculpting", volume.sculpting);
    if (volume.object) visit(skin_key, volume.object->skin);
    if (auto* solid = std::get_if<MeshSolid>(&volume.base)) visit("mesh", solid->mesh);
    auto* terrain = std::get_if<Terrain>(&volume.base);
    if (terrain == nullptr) return;
    visit("heightmap", terrain->heightmap);
    for (std::size_t i = 0; i < terrain->weight_maps.size(); ++i) {
        visit("weight_maps." + std::to_string(i) + ".weights", terrain->weight_maps[i].weights);
    }
    for (std::size_t i = 0; i < terrain->formula_maps.size(); ++i) {
        visit("formula_maps." + std::to_string(i) + ".heights", terrain->formula_maps[i].heights);
    }
}

bool is_asset_field(std::string_view key) {
    return key == "mesh" || key == "heightmap" || key == "sculpting" || key.ends_with(".weights") ||
           key.ends_with(".heights");
}

Error unknown_setting(const Settings& unread) {
    const auto& [key, value] = *unread.begin();
    return {ErrorCode::incompatible, "the layout sets " + in_quotes(key) + " to " +
                                         in_quotes(value) +
                                         ", which this version of Karst does not know"};
}

Result<VolumeDef> restore_volume(const StoredLayout::Volume& stored, const Assets& assets) {
    Settings settings = stored.ground;
    settings.insert(stored.rules.begin(), stored.rules.end());
    VolumeDef def;
    Settings unread = restore_fields(def, std::move(settings));
    std::optional<std::string> missing;
    visit_assets(def, [&]<class Shared>(const std::string& key, Shared& asset) {
        const auto name = unread.extract(key);
        if (!name) return;
        const auto found = assets.find(name.mapped());
        const Shared* const fitting =
            found != assets.end() ? std::get_if<Shared>(&found->second) : nullptr;
        if (fitting != nullptr) asset = *fitting;
        if (fitting == nullptr) missing = key + " " + in_quotes(name.mapped());
    });
    if (missing) return Error{ErrorCode::corrupt_data, *missing + " is missing"};
    if (!unread.empty()) return unknown_setting(unread);
    return def;
}

std::string value_of(const Settings& settings, const std::string& key) {
    const auto found = settings.find(key);
    return found == settings.end() ? "not set" : in_quotes(found->second);
}

}  // namespace

Settings store_palette(std::span<const MaterialDef> materials) {
    const VolumeDef def{.materials = {materials.begin(), materials.end()}};
    Settings palette;
    store_fields(*FieldView(def).find("material"), palette, palette);
    return palette;
}

StoredLayout::Volume store_volume(const VolumeDef& def, Assets& assets) {
    StoredLayout::Volume stored;
    store_fields(def, stored.ground, stored.rules);
    visit_assets(def, [&](const std::string& key, const auto& asset) {
        Settings& settings = key == skin_key ? stored.rules : stored.ground;
        if (asset) settings[key] = assets.insert_or_assign(name_of(asset), asset).first->first;
    });
    return stored;
}

void store_place(Settings& ground, const Transform& place) {
    const VolumeDef def{.position = place.position, .rotation = place.rotation};
    for (const char* name : {"position", "rotation"})
        store_fields(*FieldView(def).find(name), ground, ground);
}

void store_tiles(StoredLayout::Volume& volume, const Tiling& tiling) {
    for (Settings* settings : {&volume.ground, &volume.rules})
        std::erase_if(*settings, [](const auto& it) { return it.first.starts_with(tiles_key); });
    const VolumeDef def{.base = Terrain{.tiling = tiling}};
    store_fields(*FieldView(def).find(tiles_path), volume.ground, volume.rules);
}

Tiling restore_tiles(const Settings& ground) {
    VolumeDef def{.base = Terrain{.tiling = Tiling{}}};
    restore_fields(*FieldRef(def).find(tiles_path), ground);
    return *std::get<Terrain>(def.base).tiling;
}

Result<Layout> restore_layout(const StoredLayout& stored, const Assets& assets) {
    VolumeDef shared;
    Settings unread = restore_fields(*FieldRef(shared).find("material"), stored.shared);
    unread.erase(imports_key);
    if (!unread.empty()) return unknown_setting(unread);
    Layout layout{.materials = std::move(shared.materials)};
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
    for (std::uint64_t left = in.natural(named); left > 0 && !in.failed(); --left) {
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
        constexpr std::size_t longest_shown = 120;
        if (std::max(value_of(now, key).size(), value_of(then, key).size()) > longest_shown)
            return "the text of " + key + " of volume " + value_of(now, "name") + " has changed";
        return key + " of volume " + value_of(now, "name") + " is " + value_of(now, key) +
               ", but it was " + value_of(then, key);
    }
    return {};
}

}  // namespace karst::detail
