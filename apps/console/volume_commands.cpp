#include <algorithm>

#include <fmt/format.h>

#include "console/command.hpp"
#include "console/serve_until.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

Fields volume_fields(const Volume& volume) {
    return {{"volume", volume.def().name},
            {"position", volume.transform().position},
            {"min", volume.bounds().min},
            {"max", volume.bounds().max},
            {"voxel_size", volume.def().voxel_size},
            {"chunks", volume.stats().chunks}};
}

Result<Fields> arrival(game::Session& session, const Result<VolumeId>& id) {
    if (!id) return id.error();
    Fields fields = volume_fields(*session.world().volume(*id));
    // The log of events must learn the name before the next command can take the volume away.
    session.authority()->update();
    return fields;
}

/// With that scene's palette, which need not be this world's.
Result<VolumeDef> volume_of_scene(const std::filesystem::path& file,
                                  const std::optional<std::string>& name) {
    const Result<Scene> scene = read_scene(file);
    if (!scene) return scene.error();
    const auto& materials = scene->layout.materials;
    const auto& volumes = scene->layout.volumes;
    if (volumes.empty())
        return Error{ErrorCode::not_found, printable_path(file) + " has only interiors"};
    const auto found = name ? std::ranges::find(volumes, *name, &VolumeDef::name) : volumes.begin();
    if (found == volumes.end()) {
        std::vector<std::string_view> names(volumes.size());
        std::ranges::transform(volumes, names.begin(), &VolumeDef::name);
        return Error{ErrorCode::not_found,
                     fmt::format("{} has no volume {}; {}", printable_path(file), in_quotes(*name),
                                 suggest(*name, names))};
    }
    VolumeDef def = *found;
    if (def.materials.empty()) def.materials = materials.empty() ? default_materials() : materials;
    return def;
}

/// The settings of `add` and `redefine`. Without a place in them, it has that of `old`, if any.
Result<VolumeDef> read_definition(game::Session& session, Arguments& arguments,
                                  std::optional<Transform> old = {}) {
    scene::Table& settings = arguments.settings();
    VolumeDef def;
    if (std::filesystem::path file; settings.read("scene", file)) {
        std::optional<std::string> name;
        if (std::string given; settings.read("from", given)) name = given;
        Result<VolumeDef> model = volume_of_scene(file, name);
        if (!model) return model.error();
        def = *std::move(model);
        settings.read("position", def.position, scene::coordinates);
        settings.read("rotation", def.rotation);
    } else {
        scene::read_volume(settings, def, session.authority()->materials());
    }
    if (old && !settings.has("position")) def.position = old->position;
    if (old && !settings.has("rotation")) def.rotation = old->rotation;
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    def.name = arguments.text(0);
    return def;
}

Result<Fields> add(game::Session& session, Arguments& arguments) {
    const Result<VolumeDef> def = read_definition(session, arguments);
    if (!def) return def.error();
    return arrival(session, session.world().add_volume(*def));
}

Result<Fields> redefine(game::Session& session, Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    const Result<VolumeDef> def = read_definition(session, arguments, volume->transform());
    if (!def) return def.error();
    return arrival(session, session.world().redefine_volume(volume->id(), *def));
}

Result<Fields> move(game::Session& session, Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    Transform transform{arguments.position(1), volume->transform().rotation};
    arguments.settings().read("rotation", transform.rotation);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return no_fields(session.world().move_volume(volume->id(), transform));
}

template <Result<> (World::*TakeAway)(VolumeId)>
Result<Fields> take_away(game::Session& session, const Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    return no_fields((session.world().*TakeAway)(volume->id()));
}

Result<Fields> load(game::Session& session, const Arguments& arguments) {
    if (session.role() != game::Role::local) {
        Result<Loading> loading;
        const Result<> served = serve_until(session, [&] {
            loading = session.world().prepare_volume(arguments.text(0));
            return !loading || *loading == Loading::ready;
        });
        if (!served) return served.error();
        if (!loading) return loading.error();
    }
    return arrival(session, session.world().load_volume(arguments.text(0)));
}

Result<Fields> list(game::Session& session, const Arguments& /*arguments*/) {
    Rows rows;
    for (const Volume& volume : session.world().volumes()) rows.push_back(volume_fields(volume));
    return Fields{{"volumes", std::move(rows)}};
}

}  // namespace

std::vector<Command> volume_commands() {
    return {
        {"volumes", "List the volumes", Needs::nothing, list},
        {"add VOLUME", "Add a volume", Needs::authority, add,
         "those of a scene's volume; or scene from position rotation"},
        {"redefine VOLUME", "Give a volume other ground, under its edits", Needs::authority,
         redefine, "those of add"},
        {"move VOLUME X Y Z", "Put a volume's centre there", Needs::authority, move, "rotation"},
        {"remove VOLUME", "Erase a volume, from the save too", Needs::authority,
         take_away<&World::remove_volume>},
        {"unload VOLUME", "Save a volume, and let go of it", Needs::authority,
         take_away<&World::unload_volume>},
        {"load VOLUME", "Take up a saved volume", Needs::authority, load},
    };
}

}  // namespace karst::console
