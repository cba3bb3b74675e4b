#include <fmt/format.h>

#include "editor/level.hpp"
#include "editor/level_files.hpp"
#include "editor/level_volumes.hpp"

namespace karst::editor {
namespace {

/// Nothing for a volume that has no edits.
Result<std::map<std::string, Bytes>> sculpting_of(const World& world, const Volume& volume) {
    std::map<std::string, Bytes> files;
    const auto* terrain = std::get_if<Terrain>(&volume.def().base);
    const bool is_tiled = terrain != nullptr && terrain->tiling;
    for (const Tile& tile : is_tiled ? std::vector(volume.tiles().begin(), volume.tiles().end())
                                     : std::vector{Tile{}}) {
        Result<Bytes> edits = world.export_edits(volume.id(), tile.id);
        if (!edits) return edits.error();
        const VolumeStats stats = volume.stats();
        const bool has_none = is_tiled ? edits->empty() : stats.chunks == 0 && stats.plants == 0;
        if (!has_none)
            files[is_tiled ? fmt::format("tile_{}_{}.edits", tile.x, tile.z) : "all.edits"] =
                *std::move(edits);
    }
    return files;
}

}  // namespace

std::string Level::name_for(const std::filesystem::path& file) const {
    return relative_name(file, state_->file.parent_path());
}

Result<> Level::save_as(const std::filesystem::path& file) {
    if (auto ended = end_stroke(); !ended) return ended;
    Document written = document();
    if (auto moved = move_paths(written, state_->file, file); !moved) return moved;
    LevelFiles files;
    for (const Volume& volume : world_.volumes()) {
        const auto sculpting = sculpting_of(world_, volume);
        if (!sculpting) return sculpting.error();
        const std::filesystem::path folder = folder_name_for(volume.def().name);
        for (const auto& [name, bytes] : *sculpting) files.sculpting[folder / name] = bytes;
        const Place place = place_of(volume.def().name).value_or(Place{});
        const std::u8string name =
            (sculpting_folder_of(file).filename() / folder).generic_u8string();
        const Result<> named =
            sculpting->empty()
                ? written.erase(place, "sculpting")
                : written.set(place, "sculpting", std::string(name.begin(), name.end()));
        if (!named) return named.error();
    }
    files.text = written.text();
    if (auto done = write_level(file, files); !done) return done;
    file_ = file;
    saved_at_ = version();
    return {};
}

Result<Scene> Level::playable() {
    if (auto ended = end_stroke(); !ended) return ended.error();
    Scene played = scene();
    for (std::vector<VolumeDef>* defs : {&played.layout.volumes, &played.layout.interiors}) {
        for (VolumeDef& def : *defs) {
            const Result<VolumeDef> sculpted = with_sculpting(world_, def.name);
            if (!sculpted) return sculpted.error();
            def.sculpting = sculpted->sculpting;
        }
    }
    return played;
}

}  // namespace karst::editor
