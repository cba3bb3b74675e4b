#include "save/stored_layout.hpp"

#include "core/hash.hpp"
#include "ground/heightmap_codec.hpp"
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
    if (auto* terrain = std::get_if<Terrain>(&def.base)) {
        std::optional<std::string> hash;
        reader.field("heightmap", hash);
        if (hash && !assets.contains(*hash)) {
            return Error{ErrorCode::corrupt_data, "heightmap " + in_quotes(*hash) + " is missing"};
        }
        if (hash) terrain->heightmap = assets.at(*hash);
    }
    if (auto read = check_all_read(reader); !read) return read.error();
    return def;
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

std::string value_of(const Settings& settings, const std::string& key) {
    const auto found = settings.find(key);
    return found == settings.end() ? "not set" : in_quotes(found->second);
}

/// The first setting that differs. Those from which others are derived come first.
std::optional<std::string> first_difference(const Settings& a, const Settings& b) {
    std::vector<std::string> keys = {"kind", "voxel_size", "heightmap", "size.y", "fill"};
    for (const Settings* settings : {&a, &b}) {
        for (const auto& setting : *settings) keys.push_back(setting.first);
    }
    for (const std::string& key : keys) {
        if (value_of(a, key) != value_of(b, key)) return key;
    }
    return {};
}

const Settings* find_ground(const StoredLayout& layout, const std::string& name) {
    for (const StoredLayout::Volume& volume : layout.volumes) {
        if (value_of(volume.ground, "name") == name) return &volume.ground;
    }
    return nullptr;
}

Error differs(const std::string& how) {
    return {ErrorCode::incompatible, "the save is of another layout: " + how};
}

}  // namespace

StoredLayout store_layout(const Layout& layout, Assets& assets) {
    SettingsWriter shared;
    palette_fields(shared, layout.materials);
    StoredLayout stored{.shared = std::move(shared.settings)};
    for (const VolumeDef& def : layout.volumes) {
        SettingsWriter ground;
        ground_fields(ground, def);
        if (const auto* terrain = std::get_if<Terrain>(&def.base); terrain && terrain->heightmap) {
            const std::string hash = hash_text(hash_heightmap(*terrain->heightmap));
            ground.field("heightmap", hash);
            assets[hash] = terrain->heightmap;
        }
        SettingsWriter rules;
        rule_fields(rules, def);
        stored.volumes.push_back({std::move(ground.settings), std::move(rules.settings)});
    }
    return stored;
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

std::uint64_t hash_layout(const StoredLayout& layout) {
    std::uint64_t sum = 0;
    for (const StoredLayout::Volume& volume : layout.volumes) {
        ByteWriter out;
        write_settings(out, volume.ground);
        sum += hash_bytes(out.bytes());
    }
    return sum;
}

Result<> check_same_ground(const StoredLayout& saved, const StoredLayout& now) {
    for (const StoredLayout::Volume& volume : saved.volumes) {
        const std::string name = value_of(volume.ground, "name");
        const Settings* ground = find_ground(now, name);
        if (ground == nullptr) return differs("only the save has a volume " + name);
        if (const auto key = first_difference(*ground, volume.ground)) {
            return differs(*key + " of volume " + name + " is " + value_of(*ground, *key) +
                           ", but in the save it is " + value_of(volume.ground, *key));
        }
    }
    for (const StoredLayout::Volume& volume : now.volumes) {
        const std::string name = value_of(volume.ground, "name");
        if (find_ground(saved, name) == nullptr) return differs("the save has no volume " + name);
    }
    return {};
}

}  // namespace karst::detail
