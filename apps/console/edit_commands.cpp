#include <karst/import.hpp>

#include "console/command.hpp"
#include "console/shape_reader.hpp"
#include "game/names.hpp"
#include "game/throwables.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

using scene::Table;

/// The settings that every edit has.
struct Scope {
    std::optional<std::string> volume;
    std::optional<AuthorId> player;
    bool preview = false;

    void read(Table& settings) {
        settings.read("volume", volume);
        if (const std::optional<AuthorId> named = read_player(settings)) player = named;
        settings.read("preview", preview);
    }
};

void read_own_settings(Table& settings, Dig& dig) {
    settings.read("power", dig.power, scene::powers);
    settings.nest("smoothing", dig.smoothing, scene::read_smoothing);
}

void read_own_settings(Table& /*settings*/, Build& /*build*/) {}

void read_own_settings(Table& settings, Paint& paint) {
    settings.read("weight", paint.weight, {1, 255});
}

/// For `paint`, whose MATERIAL gives way to `automatic=true`.
void read_automatic(Arguments& arguments, Paint& paint) {
    arguments.settings().read("automatic", paint.automatic);
    for (Arguments& part : arguments.more()) part.settings().read("automatic", paint.automatic);
    if (arguments.has(4) != paint.automatic) return;
    arguments.settings().fail("automatic",
                              {.message = "paint needs either a MATERIAL or automatic=true"});
}

/// A command for an edit of shapes. Its own settings may stand after any of them.
template <class Shaped>
Command shaped(std::string usage, std::string help, const std::string& settings,
               const std::shared_ptr<ShapeReader>& reader,
               void (*read_rest)(Arguments&, Shaped&) = nullptr) {
    auto run = [reader, read_rest](game::Session& session, Arguments& arguments) {
        Shaped edit;
        if constexpr (!std::is_same_v<Shaped, Dig>) {
            if (arguments.has(4)) edit.material = arguments.text(4);
        }
        const auto add = [&](Arguments& part) {
            edit.shapes.push_back(reader->read(part));
            read_own_settings(part.settings(), edit);
        };
        add(arguments);
        for (Arguments& part : arguments.more()) add(part);
        if (read_rest != nullptr) read_rest(arguments, edit);
        return submit_edit(session, arguments, edit);
    };
    return {std::move(usage),
            std::move(help),
            Needs::authority,
            std::move(run),
            settings + "shape mesh scale rotation to volume player preview",
            "and X Y Z RADIUS"};
}

void read_brush_shape(Table& settings, Sculpt& edit) {
    std::filesystem::path file;
    if (!settings.read("image", file)) return;
    settings.read("turn", edit.image_turn);
    settings.read("normal", edit.normal);
    Result<Heightmap> image = read_brush_image(file);
    if (!image) return settings.fail("image", image.error());
    edit.image = std::make_shared<const Heightmap>(*std::move(image));
}

Result<Fields> sculpt(game::Session& session, Arguments& arguments) {
    const Result<std::size_t> brush = find_word("brush", arguments.text(4), game::brush_names);
    if (!brush) return brush.error();
    Sculpt edit{static_cast<Brush>(*brush), arguments.position(0), arguments.number(3)};
    Table& settings = arguments.settings();
    settings.read("strength", edit.strength);
    settings.read("falloff", edit.falloff);
    settings.read("held", edit.held);
    settings.read("material", edit.material);
    read_brush_shape(settings, edit);
    if (edit.brush == Brush::flatten) {
        settings.read("normal", edit.normal);
        settings.read("height", edit.height);
    } else if (edit.brush == Brush::noise) {
        settings.read("wavelength", edit.wavelength);
        settings.read("seed", edit.seed);
        settings.read("octaves", edit.octaves, {1, 8});
    } else if (edit.brush == Brush::erode) {
        settings.read("seed", edit.seed);
    } else if (edit.brush == Brush::slump) {
        settings.read("angle", edit.angle);
    } else if (edit.brush == Brush::terrace) {
        settings.read("height", edit.height);
        settings.read("step_height", edit.step_height);
    } else if (edit.brush == Brush::ramp && !settings.read("to", edit.end)) {
        settings.fail("to", {.message = "a ramp needs its other end: to=X,Y,Z"});
    }
    return submit_edit(session, arguments, edit);
}

Result<Fields> explode(game::Session& session, Arguments& arguments) {
    Explosion edit{arguments.position(0), arguments.number(3)};
    edit.rubble = game::rubble_lumps;
    if (arguments.has(4)) {
        const Result<int> power = arguments.count(4, static_cast<int>(scene::powers.most));
        if (!power) return power.error();
        edit.power = *power;
    }
    Table& settings = arguments.settings();
    settings.read("speed", edit.speed);
    settings.read("rubble", edit.rubble);
    settings.read("damage", edit.damage);
    settings.read("damage_radius", edit.damage_radius);
    std::vector<double> targets;
    if (settings.read("targets", targets) && targets.size() % 3 != 0) {
        settings.fail("targets", {.message = "targets needs three numbers for each: X,Y,Z,X,Y,Z"});
    }
    for (std::size_t i = 0; i + 2 < targets.size(); i += 3) {
        edit.targets.push_back({targets[i], targets[i + 1], targets[i + 2]});
    }
    return submit_edit(session, arguments, edit);
}

}  // namespace

Result<Fields> submit_edit(game::Session& session, Arguments& arguments, const Edit& edit) {
    Scope scope;
    scope.read(arguments.settings());
    for (Arguments& part : arguments.more()) scope.read(part.settings());
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();

    World& world = session.world();
    EditOptions options{.author = scope.player.value_or(AuthorId{})};
    if (scope.volume) {
        const Result<Volume> volume = find_volume(world, *scope.volume);
        if (!volume) return volume.error();
        options.volume = volume->id();
    }
    return edit_fields(scope.preview ? world.preview(edit, options) : world.edit(edit, options));
}

std::vector<Command> edit_commands() {
    const auto reader = std::make_shared<ShapeReader>();
    return {
        shaped<Dig>("dig X Y Z RADIUS", "Hit the rock in a shape", "power smoothing ", reader),
        shaped<Build>("build X Y Z RADIUS MATERIAL", "Fill the air in a shape", "", reader),
        shaped<Paint>("paint X Y Z RADIUS [MATERIAL]", "Change the rock's material",
                      "weight automatic ", reader, read_automatic),
        shaped<Paint>("unpaint X Y Z RADIUS", "Bring back the scene's material", "weight ", reader),
        {"sculpt X Y Z RADIUS BRUSH", "Move the surface with a brush", Needs::authority, sculpt,
         "strength falloff held material normal height wavelength seed octaves angle step_height "
         "image turn to volume player preview"},
        {"explode X Y Z RADIUS [POWER]", "Blast the rock in a sphere", Needs::authority, explode,
         "speed rubble damage damage_radius targets volume player preview"},
    };
}

}  // namespace karst::console
