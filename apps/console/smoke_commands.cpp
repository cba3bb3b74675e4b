#include <fmt/format.h>
#include <climits>

#include "console/command.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

Result<CloudId> cloud_id(const Arguments& arguments) {
    const Result<int> number = arguments.count(0, INT_MAX);
    if (!number) return number.error();
    return CloudId{static_cast<std::uint32_t>(*number)};
}

Result<Fields> add_cloud(game::Session& session, Arguments& arguments) {
    CloudDef def{arguments.position(0), session.authority()->smoke_def()};
    read_cloud(arguments.settings(), def);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    const Result<CloudId> id = session.world().smoke().add(def);
    if (!id) return id.error();
    return Fields{{"id", std::int64_t{id->value}}};
}

Result<Fields> look_through(game::Session& session, Arguments& arguments) {
    const Smoke smoke = session.world().smoke();
    SightOptions options;
    arguments.settings().read("holes", options.counts_holes);
    if (double ago = 0; arguments.settings().read("ago", ago, {0, 2}))
        options.time = smoke.time() - ago;
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    const WorldPos from = arguments.position(0);
    const WorldPos to = arguments.position(3);
    const Result<SmokeSight> sight = smoke.sight(from, to, options);
    if (!sight) return sight.error();
    const Vec3 direction = from == to ? Vec3{0, 1, 0} : normalized(to - from);
    const bool rock =
        session.land().cast(from, direction, std::max(length(to - from), 1e-6)).has_value();
    return Fields{{"clear", !rock && sight->thickness <= 0},
                  {"rock", rock},
                  {"thickness", sight->thickness},
                  {"blocked", sight->is_blocked}};
}

Result<Fields> list_clouds(game::Session& session, Arguments& arguments) {
    const Smoke smoke = session.world().smoke();
    double time = smoke.time();
    arguments.settings().read("time", time, {-1e12, 1e12});
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    Rows rows;
    for (const CloudId id : smoke.clouds()) {
        const Result<Cloud> cloud = smoke.cloud(id, time);
        if (!cloud) return cloud.error();
        rows.push_back({{"id", std::int64_t{id.value}},
                        {"position", cloud->position},
                        {"phase", name_of(cloud->phase)},
                        {"age", cloud->age},
                        {"voxels", cloud->voxels},
                        {"checksum", fmt::format("{:08x}", cloud->checksum)}});
    }
    return Fields{{"time", time}, {"clouds", std::move(rows)}};
}

Result<Fields> steer_cloud(game::Session& session, Arguments& arguments) {
    constexpr std::array<std::string_view, 4> actions = {"start", "stop", "reset", "remove"};
    const Result<CloudId> id = cloud_id(arguments);
    if (!id) return id.error();
    const Result<std::size_t> index = find_word("action", arguments.text(1), actions);
    if (!index) return index.error();
    const std::string_view action = actions[*index];
    double age = 0;
    if (action == "start") arguments.settings().read("age", age);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    Smoke smoke = session.world().smoke();
    if (action == "start") return no_fields(smoke.start(*id, age));
    if (action == "stop") return no_fields(smoke.stop(*id));
    return no_fields(action == "reset" ? smoke.reset(*id) : smoke.remove(*id));
}

Result<Fields> pierce_smoke(game::Session& session, Arguments& arguments) {
    SmokeHole hole{{arguments.position(0), arguments.position(0), arguments.number(3)}};
    arguments.settings().read("to", hole.shape.to);
    arguments.settings().read("end_radius", hole.end_radius);
    arguments.settings().read("seconds", hole.seconds);
    if (const Result<> finished = arguments.finish(); !finished) return finished.error();
    return no_fields(session.world().smoke().open_hole(hole));
}

Result<Fields> list_smoke_boxes(game::Session& session, const Arguments& arguments) {
    const Result<CloudId> id = cloud_id(arguments);
    const Result<std::vector<Bounds>> boxes = id ? session.world().smoke().boxes(*id) : id.error();
    if (!boxes) return boxes.error();
    Rows rows;
    for (const Bounds& box : *boxes) rows.push_back({{"min", box.min}, {"max", box.max}});
    return Fields{{"boxes", std::move(rows)}};
}

Result<Fields> throw_thing(game::Session& session, const Arguments& arguments) {
    const Result<std::size_t> kind = find_word("act", arguments.text(0), scene::act_names);
    if (!kind) return kind.error();
    const auto act = static_cast<Act>(*kind);
    if (act == Act::grenade || act == Act::boulder) {
        if (const Result<> waited = session.wait_for_cap(); !waited) return waited.error();
    }
    return no_fields(session.act(act, arguments.vector(1)));
}

Result<Fields> list_projectiles(game::Session& session, const Arguments& /*arguments*/) {
    Rows rows;
    for (const auto& [kind, position] : session.projectiles()) {
        rows.push_back({{"kind", std::string(scene::act_names[static_cast<std::size_t>(kind)])},
                        {"position", position}});
    }
    return Fields{{"projectiles", std::move(rows)}};
}

}  // namespace

std::string name_of(SmokePhase phase) {
    constexpr std::array<const char*, 5> names = {"idle", "expanding", "sustained", "dissipating",
                                                  "finished"};
    return names[static_cast<std::size_t>(phase)];
}

std::vector<Command> smoke_commands() {
    return {
        {"smoke X Y Z", "Start a cloud of smoke", Needs::authority, add_cloud,
         "seed idle, and those of a scene's [smoke]"},
        {"sight X1 Y1 Z1 X2 Y2 Z2", "Tell what rock and smoke lie between two points",
         Needs::nothing, look_through, "holes ago"},
        {"clouds", "List the clouds", Needs::nothing, list_clouds, "time"},
        {"cloud NUMBER ACTION", "Start, stop, reset or remove a cloud", Needs::authority,
         steer_cloud, "age"},
        {"smoke-hole X Y Z RADIUS", "Open a hole in all smoke", Needs::authority, pierce_smoke,
         "to end_radius seconds"},
        {"smoke-boxes NUMBER", "List boxes that hold a cloud", Needs::nothing, list_smoke_boxes},
        {"throw KIND DX DY DZ", "Throw a grenade, smoke_grenade, shot or boulder", Needs::player,
         throw_thing},
        {"projectiles", "List the grenades that have yet to go off", Needs::nothing,
         list_projectiles},
    };
}

}  // namespace karst::console
