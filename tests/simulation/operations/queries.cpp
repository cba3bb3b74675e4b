// What changes nothing that is saved: queries, viewers, meshes, packs and smoke.

#include "simulation/operations/table.hpp"
#include "simulation/scene.hpp"
#include "simulation/script.hpp"

namespace karst::simulation::op {
namespace {

std::string hit_words(const std::optional<Hit>& hit) { return hit ? text(hit->point) : "no hit"; }

Ray any_ray(Choices& choose) {
    return {choose.place() + Vec3{.y = 6}, choose.vector(-1, 1) - Vec3{.y = 1.5}, 40};
}

Bounds any_box(Choices& choose) {
    const WorldPos centre = choose.place();
    return {centre - Vec3{3, 3, 3}, centre + Vec3{3, 3, 3}};
}

}  // namespace

void query_point(Game& game, Choices& choose) {
    const WorldPos at = choose.place();
    const World& world = game.world();
    command("density ", at);
    game.asked(game.sound(world.sample(at)), [](const Sample& it) { return text(it.distance); });
    command("height ", at.x, ' ', at.z);
    game.asked(game.sound(world.ground_height(at.x, at.z)),
               [](std::optional<double> height) { return height ? text(*height) : "no hit"; });
    command("patch-at ", at);
    game.asked(game.sound(world.patch_at(at)), [](VolumeId id) { return text(id.value); });
}

void query_load(Game& game, Choices& choose) {
    const WorldPos at = choose.place();
    Structure structure = game.world().structure();
    command("load-at ", at);
    game.asked(game.sound(structure.load_at(at)), [](const Load& it) { return text(it.share); });
    comment("the game surveys the loads around it");
    static_cast<void>(structure.survey({at - Vec3{3, 3, 3}, at + Vec3{3, 3, 3}}));
}

void query_ray(Game& game, Choices& choose) {
    const Ray ray = any_ray(choose);
    const std::string words = text(ray.origin, ' ', ray.direction, ' ', ray.max_distance);
    const Server& server = *game.program->server;
    switch (choose.below(3)) {
        case 0:
            command("ray ", words);
            game.asked(game.sound(game.world().ray(ray)), hit_words);
            break;
        case 1:
            comment("the server casts, as of a second ago: ray ", words);
            game.asked(game.sound(server.ray(ray, server.time() - 1)), hit_words);
            break;
        default:
            command("pierce ", words, " thickness=20");
            game.asked(game.sound(game.world().pierce(ray, 20)), [](const auto& passages) {
                return passages.empty() ? "no hit" : hit_words(passages.back().exit);
            });
    }
}

void query_body(Game& game, Choices& choose) {
    const Sphere body{choose.place() + Vec3{.y = 2}, choose.number(0.3, 1)};
    const Vec3 motion = choose.vector(-6, 6);
    command("sweep ", body.centre, ' ', body.radius, ' ', motion);
    game.asked(game.sound(game.world().sweep(body, motion)), hit_words);
    command("overlap ", body.centre, ' ', body.radius);
    game.asked(game.sound(game.world().overlap(body)),
               [](const std::optional<Overlap>& it) { return it ? text(it->depth) : "no hit"; });
}

void query_region(Game& game, Choices& choose) {
    const Bounds box = any_box(choose);
    command("count ", box.min, ' ', box.max);
    game.asked(game.sound(game.world().count(box)), [](const Amounts& it) { return text(it); });
    command("hash ", box.min, " 8");
    game.asked(game.sound(game.world().hash({box.min, 8})), [](auto hash) { return text(hash); });
}

void snapshot(Game& game, Choices& choose) {
    const Bounds box = any_box(choose);
    comment("mesh a snapshot from ", box.min, " to ", box.max);
    game.asked(game.sound(game.world().snapshot(box)), [](const Snapshot& it) {
        std::size_t indices = 0;
        for (const Piece& piece : it.mesh()) indices += piece.mesh.indices.size();
        return text(indices / 3, " triangles");
    });
}

void mesh_volume(Game& game, Choices& choose) {
    const std::optional<Volume> volume = game.world().volume(choose.volume_name());
    if (!volume || volume->def().name == "land") return;
    comment("mesh the surface of ", volume->def().name);
    game.asked(game.sound(volume->surface()),
               [](const Surface& it) { return text(it.indices.size() / 3, " triangles"); });
}

void move_viewer(Game& game, Choices& choose) {
    World& world = game.world();
    ViewerId& viewer = game.program->viewer;
    const ViewerDef def{choose.place(), 24, 6, choose.one_in(2), choose.one_in(2)};
    if (viewer && choose.one_in(3)) {
        comment("the viewer is removed");
        game.asked(game.sound(world.remove_viewer(std::exchange(viewer, {}))));
    } else if (viewer && choose.one_in(2)) {
        command("viewer ", def.position, " wait=false");
        game.asked(game.sound(world.move_viewer(viewer, def.position)));
    } else {
        command("viewer ", def.position,
                " view_distance=24 detail_distance=6 visuals=", def.visuals,
                " collision=", def.collision, " wait=false");
        if (!viewer) viewer = test::must(world.add_viewer(def));
        game.asked(game.sound(world.set_viewer(viewer, def)));
    }
}

void take_meshes(Game& game, Choices& choose) {
    World& world = game.world();
    const bool finishes = choose.one_in(2);
    comment(finishes ? "finish meshing" : "make the viewer ready", ", and take the batches");
    if (finishes) world.finish_meshing();
    if (!finishes) game.asked(world.make_ready(game.program->viewer));
    world.take_batches();
    world.take_collision_batches();
    world.take_foliage();
    world.water().take_batch();
}

void restyle(Game& game, Choices& choose) {
    const std::string name = choose.volume_name();
    const int style = choose.below(3);
    command("restyle ", name, " style=", std::array{"contoured", "smooth", "blocky"}[style]);
    game.asked(game.world().set_style(game.id_of(name), {static_cast<Style>(style)}));
}

void bake(Game& game, Choices& /*choose*/) {
    comment("bake a pack, and make a world of it");
    game.asked(game.sound(game.world().bake()), [](const Bytes& pack) {
        return text(test::must(World::create(test::must(read_pack(pack)).layout)).hash());
    });
}

void add_smoke(Game& game, Choices& choose) {
    const WorldPos place = choose.place() + Vec3{.y = 2};
    command("smoke ", place, " max_voxels=200 extent=8,8,8");
    SmokeDef smoke{.extent = {8, 8, 8}, .max_voxels = 200};
    if (choose.one_in(3)) {
        comment("  with curves of points");
        smoke.expansion_points = smoke.dissipation_points = {{0.2, 0.9}, {0.6, 0.3}};
    }
    game.asked(game.world().smoke().add({place, smoke}));
}

void change_smoke(Game& game, Choices& choose) {
    Smoke smoke = game.world().smoke();
    if (smoke.clouds().empty()) return add_smoke(game, choose);
    const CloudId id = choose.one_of(smoke.clouds());
    const int action = choose.below(5);
    if (action == 4) {
        const WorldPos at = choose.place();
        command("smoke-hole ", at, " 1");
        game.asked(game.sound(smoke.open_hole({{at, at, 1}})));
        return;
    }
    command("cloud ", id.value, ' ', std::array{"start", "stop", "reset", "remove"}[action]);
    game.asked(action == 0   ? smoke.start(id)
               : action == 1 ? smoke.stop(id)
               : action == 2 ? smoke.reset(id)
                             : smoke.remove(id));
}

void query_smoke(Game& game, Choices& choose) {
    Smoke smoke = game.world().smoke();
    if (smoke.clouds().empty()) return add_smoke(game, choose);
    const Bounds box = any_box(choose);
    const CloudId id = choose.one_of(smoke.clouds());
    command("sight ", box.min, ' ', box.max);
    game.asked(smoke.sight(box.min, box.max),
               [](const SmokeSight& sight) { return text(sight.thickness); });
    command("smoke-boxes ", id.value);
    game.asked(smoke.boxes(id), [](const auto& boxes) { return text(boxes.size(), " boxes"); });
    game.asked(smoke.take_grid(id));
}

}  // namespace karst::simulation::op
