#include "game/hosted_scene.hpp"

#include <karst/saves.hpp>

#include "game/save_place.hpp"
#include "scene/stand_ins.hpp"

namespace karst::game {

Result<Scene> read_scene_for(const SaveDef& save, const std::filesystem::path& file) {
    Result<Scene> scene = read_scene(file);
    // With any other choice, the shape that stands in would become the saved ground.
    if (scene || scene.error().code != ErrorCode::incompatible || save.place.empty() ||
        save.on_layout_change != LayoutChange::refuse)
        return scene;
    const Result<SavePlace> place = SavePlace::parse(save.place);
    const auto snapshot = place ? place->open_snapshot() : place.error();
    const Result<SaveContents> contents = snapshot ? list_save(**snapshot) : snapshot.error();
    if (!contents) return scene;
    std::set<std::string> volumes;
    for (const SavedVolume& volume : contents->volumes) volumes.insert(volume.name);
    return scene::read_scene_for_saved(file, std::move(volumes));
}

}  // namespace karst::game
