#include "console/command.hpp"
#include "scene/tool_keys.hpp"

namespace karst::console {
namespace {

Result<Fields> restyle(game::Session& session, Arguments& arguments) {
    const Result<Volume> volume = find_volume(session.world(), arguments.text(0));
    if (!volume) return volume.error();
    MeshStyle style = volume->def().style;
    scene::read_style(arguments.settings(), style);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return no_fields(session.world().set_style(volume->id(), style));
}

/// The console has one viewer of its own, from the first time that it is placed.
class ViewerCommand {
public:
    Result<Fields> operator()(game::Session& session, Arguments& arguments) {
        ViewerDef def = def_;
        def.position = arguments.position(0);
        bool wait = true;
        scene::Table& settings = arguments.settings();
        settings.read("view_distance", def.view_distance, scene::lengths);
        settings.read("detail_distance", def.detail_distance, scene::lengths);
        settings.read("visuals", def.visuals);
        settings.read("collision", def.collision);
        settings.read("wait", wait);
        if (const Result<> finished = arguments.finish(); !finished) return finished.error();
        if (const Result<> placed = place(session.world(), def); !placed) return placed.error();
        def_ = def;
        if (!wait) return Fields{};
        session.world().finish_meshing();
        return no_fields(session.catch_up());
    }

private:
    Result<> place(World& world, const ViewerDef& def) {
        if (id_) return world.set_viewer(id_, def);
        const Result<ViewerId> added = world.add_viewer(def);
        if (!added) return added.error();
        id_ = *added;
        return {};
    }

    ViewerId id_;
    ViewerDef def_ = ViewerDef::player({});
};

Result<Fields> ready(game::Session& session, const Arguments& arguments) {
    const Result<bool> is_ready =
        session.world().is_ready({arguments.position(0), arguments.number(3)});
    if (!is_ready) return is_ready.error();
    return Fields{{"ready", *is_ready}};
}

}  // namespace

std::vector<Command> mesh_commands() {
    return {
        {"restyle VOLUME", "Change how a volume is meshed here", Needs::nothing, restyle,
         "style sharpness shading"},
        {"viewer X Y Z", "Mesh the ground around a place", Needs::nothing, ViewerCommand{},
         "view_distance detail_distance visuals collision wait"},
        {"ready X Y Z RADIUS", "Tell whether the collision there has been meshed", Needs::nothing,
         ready},
    };
}

}  // namespace karst::console
