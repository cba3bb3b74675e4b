// Volumes, tiles, plants and bodies.

#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"

namespace karst::simulation::op {
namespace {

/// Mostly one that the world lacks.
std::string absent_volume(Game& game, Choices& choose) {
    std::string name = choose.volume_name();
    for (int tries = 0; tries < 12 && game.world().volume(name); ++tries)
        name = choose.volume_name();
    return name;
}

/// Seldom the land, on which most of the play rests. A crowd's land stays.
std::string small_volume(Game& game, Choices& choose) {
    std::string name = choose.volume_name();
    return name != "land" || (choose.one_in(3) && !game.setup.is_crowd) ? name : "boulder";
}

/// The call must succeed if the world had the volume.
template <class Change>
void change_volume(Game& game, const std::string& name, const Change& change) {
    const bool exists = game.world().volume(name).has_value();
    const auto result = change(game.id_of(name));
    game.did(exists ? game.sound(result) : result);
}

/// Mostly an object, and else any volume or the first fragment.
VolumeId any_body(Game& game, Choices& choose, std::string_view verb,
                  const std::string& rest = {}) {
    const std::string name =
        choose.one_in(5) ? choose.volume_name() : choose.one_of(std::array{"crate", "statue"});
    const std::vector<Fragment> fragments = game.world().fragments();
    if (choose.one_in(3) && !fragments.empty()) {
        comment(verb, " the first fragment", rest);
        return fragments[0].id;
    }
    command(verb, ' ', name, rest);
    return game.id_of(name);
}

TileId any_tile(Game& game, Choices& choose) {
    const std::optional<Volume> volume = game.world().volume("tiles");
    return volume && !volume->tiles().empty() ? choose.one_of(volume->tiles()).id : TileId{1};
}

Tile any_square(Choices& choose) { return {choose.below(3) - 1, choose.below(3) - 1}; }

Bounds around(WorldPos centre, double reach) {
    return {centre - Vec3{reach, reach, reach}, centre + Vec3{reach, reach, reach}};
}

}  // namespace

void add_volume(Game& game, Choices& choose) {
    VolumeDef def = volume_called(absent_volume(game, choose));
    if (choose.one_in(2)) def.position = choose.near(def.position, 3);
    command("add ", def.name, settings_of(def));
    game.did(game.world().add_volume(def));
}

void move_volume(Game& game, Choices& choose) {
    const std::string name = small_volume(game, choose);
    const Transform to{choose.near(volume_called(name).position, 4), choose.rotation()};
    command("move ", name, ' ', to.position, " rotation=", listed(to.rotation));
    change_volume(game, name, [&](VolumeId id) { return game.world().move_volume(id, to); });
}

void redefine_volume(Game& game, Choices& choose) {
    VolumeDef def = volume_called(small_volume(game, choose));
    if (choose.one_in(2)) def.fill = choose.material();
    if (choose.one_in(2)) def.size.y += 2;
    if (choose.one_in(4) && def.name != "land") def.voxel_size *= 2;
    auto* terrain = std::get_if<Terrain>(&def.base);
    if (terrain != nullptr && choose.one_in(4)) terrain->formula = "height=ground+sin(x/3)/2";
    command("redefine ", def.name, settings_of(def));
    if (game.did(game.world().redefine_volume(game.id_of(def.name), def)))
        game.outcome.replaced.insert(def.name);
}

void remove_volume(Game& game, Choices& choose) {
    const std::string name = small_volume(game, choose);
    command("remove ", name);
    change_volume(game, name, [&](VolumeId id) { return game.world().remove_volume(id); });
}

void unload_volume(Game& game, Choices& choose) {
    const std::string name = small_volume(game, choose);
    command("unload ", name);
    if (game.world().volume(name)) game.unloaded.insert(name);
    change_volume(game, name, [&](VolumeId id) { return game.world().unload_volume(id); });
}

void load_volume(Game& game, Choices& choose) {
    if (game.unloaded.empty() && !choose.one_in(4)) return unload_volume(game, choose);
    const std::string name = game.unloaded.empty() || choose.one_in(5)
                                 ? absent_volume(game, choose)
                                 : choose.one_of(game.unloaded);
    command("load ", name);
    if (game.did(game.world().load_volume(name))) game.unloaded.erase(name);
}

void prepare_volume(Game& game, Choices& choose) {
    const std::string name = game.unloaded.empty() || choose.one_in(3)
                                 ? "mine:" + choose.one_of(game.player_names())
                                 : choose.one_of(game.unloaded);
    comment("prepare ", name);
    game.asked(game.world().prepare_volume(name));
}

void add_tile(Game& game, Choices& choose) {
    const Tile to = any_square(choose);
    command("add-tile tiles ", to.x, ' ', to.z);
    EditResult amounts;
    const Result<TileId> added = game.world().add_tile(game.id_of("tiles"), to.x, to.z, &amounts);
    game.did(added ? Result(amounts) : added.error());
}

void remove_tile(Game& game, Choices& choose) {
    const TileId tile = any_tile(game, choose);
    command("remove-tile tiles ", tile.value);
    EditResult amounts;
    const Result<> removed = game.world().remove_tile(game.id_of("tiles"), tile, &amounts);
    game.did(removed ? Result(amounts) : removed.error());
}

void move_tile(Game& game, Choices& choose) {
    const Tile to = any_square(choose);
    const TileId tile = any_tile(game, choose);
    command("move-tile tiles ", tile.value, ' ', to.x, ' ', to.z);
    EditResult amounts;
    const Result<> moved = game.world().move_tile(game.id_of("tiles"), tile, to.x, to.z, &amounts);
    game.did(moved ? Result(amounts) : moved.error());
}

void generate_tile(Game& game, Choices& choose) {
    const TileId tile = any_tile(game, choose);
    comment("generate-tile tiles ", tile.value, ", from the generator y = x / 8");
    game.did(game.world().generate_tile(game.id_of("tiles"), tile, "slope"));
}

void plant(Game& game, Choices& choose) {
    const WorldPos place{choose.number(-14, 12), choose.number(-0.5, 1), choose.number(4, 20)};
    command("plant ", place, " bush");
    game.did(game.world().add_plant({"bush", place}));
}

void uproot(Game& game, Choices& choose) {
    const Bounds box = around(choose.place(), 6);
    command("plants ", box.min, ' ', box.max);
    const Result<std::vector<Plant>> found = game.sound(game.world().plants(box));
    if (!game.asked(found, [](const auto& all) { return text(all.size(), " plants"); })) return;
    if (found->empty()) return;
    const Plant chosen = choose.one_of(*found);
    comment("uproot the one at ", chosen.position);
    game.did(game.sound(game.world().remove_plant(chosen.id)));
}

void release(Game& game, Choices& choose) {
    game.did(game.world().release(any_body(game, choose, "release")));
}

void hold(Game& game, Choices& choose) {
    game.did(game.world().hold(any_body(game, choose, "hold")));
}

void push(Game& game, Choices& choose) {
    const Vec3 impulse = choose.vector(-50, 50);
    game.did(game.world().push(any_body(game, choose, "push", text(' ', impulse)), impulse));
}

void push_bodies(Game& game, Choices& choose) {
    test::ToyPhysics& physics = game.program->physics;
    physics.is_calm = choose.one_in(2);
    if (physics.is_calm) return comment("the physics lays each body to rest");
    const Vec3 velocity = choose.vector(-1, 1);
    comment("the physics pushes each body to ", velocity, " m/s");
    for (auto& [id, state] : physics.states) {
        if (state.mode != BodyState::Mode::held)
            state = {id, state.transform, velocity, {0, 1, 0}, BodyState::Mode::moving};
    }
}

}  // namespace karst::simulation::op
