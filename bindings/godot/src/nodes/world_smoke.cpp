#include "fields/field_properties.hpp"
#include "nodes/world_node.hpp"

namespace karst::godot {

void describe_smoke(ClassList& classes, ClassInfo& world) {
    const SmokeDef defaults;
    add_field_properties(
        classes,
        classes.add("KarstSmoke", "Resource",
                    "The size, look and timing of a cloud, for [method KarstWorld.add_smoke]."),
        defaults);
    world.method(
        "add_smoke", {"point", {"smoke", gd::Variant()}},
        "Starts a cloud that fills the space which rock and static bodies leave. Without a "
        "[KarstSmoke] it is a grenade's. Replies with the number of the [code]cloud[/code].",
        [](WorldNode& node, WorldPos point, const gd::Resource& smoke) {
            CloudDef def{point};
            const Instance* const given = Instance::of(smoke);
            if (smoke && !smoke.is_a("KarstSmoke"))
                return reply_of(Error{.message = "the smoke must be a KarstSmoke"});
            if (const Result<> read =
                    given != nullptr ? read_fields(*given, def.smoke) : Result<>();
                !read)
                return reply_of(read);
            return node.with_authority([&](const World& running) {
                return reply_of(running.smoke().add(def),
                                [](CloudId id) { return gd::dictionary_of({{"cloud", id}}); });
            });
        });
    const auto change = [](auto call) {
        return [call](WorldNode& node, CloudId id) {
            return node.with_authority(
                [&](const World& running) { return reply_of(call(running.smoke(), id)); });
        };
    };
    world.method("start_smoke", {"cloud"}, "Starts a cloud again.",
                 change([](Smoke all, CloudId id) { return all.start(id); }));
    world.method("stop_smoke", {"cloud"}, "Makes a cloud begin to clear.",
                 change([](Smoke all, CloudId id) { return all.stop(id); }));
    world.method("remove_smoke", {"cloud"}, "Removes a cloud at once.",
                 change([](Smoke all, CloudId id) { return all.remove(id); }));
    world.method(
        "open_smoke_hole", {"from", "to", "radius", {"seconds", 2.0}},
        "Opens a hole through all clouds, such as a bullet leaves.",
        [](WorldNode& node, WorldPos from, WorldPos to, double radius, double seconds) {
            return node.with_authority([&](const World& running) {
                return reply_of(running.smoke().open_hole({{from, to, radius}, {}, seconds}));
            });
        });
    world.method("report_smoke_walls", {"box"},
                 "Tells the clouds that the game's own bodies have changed, as when a door opens.",
                 [](WorldNode& node, const Bounds& box) {
                     return node.with_world([&](const World& running) {
                         return reply_of(running.smoke().report_change(box));
                     });
                 });
    world.method("sight", {"from", "to"},
                 "Replies with the [code]thickness[/code] of the smoke between two points, and "
                 "whether the view is [code]blocked[/code].",
                 [](WorldNode& node, WorldPos from, WorldPos to) {
                     return node.with_world([&](const World& running) {
                         return reply_of(running.smoke().sight(from, to), [](const SmokeSight& it) {
                             return gd::dictionary_of(
                                 {{"thickness", it.thickness}, {"blocked", it.is_blocked}});
                         });
                     });
                 });
    world.method("get_clouds", {}, "The numbers of all clouds.", [](WorldNode& node) {
        const Result<World*> running = node.world();
        return running ? gd::array_of((*running)->smoke().clouds(), std::identity()) : gd::Array();
    });
}

}  // namespace karst::godot
