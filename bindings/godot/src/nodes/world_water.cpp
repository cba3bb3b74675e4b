#include "nodes/world_node.hpp"

// The methods of a KarstWorld that pour water, and ask about it.
namespace karst::godot {
namespace {

gd::Dictionary describe_sample(const std::optional<WaterSample>& water) {
    if (!water) return gd::dictionary_of({{"wet", false}});
    return gd::dictionary_of({{"wet", true},
                              {"surface", water->surface},
                              {"depth", water->depth},
                              {"flow", water->flow},
                              {"sea", water->is_sea}});
}

}  // namespace

void describe_water(ClassInfo& world) {
    world.method("pour", {"point", "cubic_metres"},
                 "Adds water below a point, or with a negative amount takes some away. Replies "
                 "with what was [code]poured[/code].",
                 [](WorldNode& node, WorldPos point, double amount) {
                     return node.with_authority([&](const World& running) {
                         return reply_of(running.water().pour(point, amount), [](double poured) {
                             return gd::dictionary_of({{"poured", poured}});
                         });
                     });
                 });
    world.method("water_at", {"point"},
                 "Replies whether a point is [code]wet[/code], and if so with the Y of the "
                 "[code]surface[/code], the [code]depth[/code] from there to the ground, the "
                 "[code]flow[/code], and whether it is the [code]sea[/code].",
                 [](WorldNode& node, WorldPos point) {
                     return node.with_world([&](const World& running) {
                         return reply_of(running.water_at(point), describe_sample);
                     });
                 });
    world.method("water", {},
                 "Replies with the [code]cubic_metres[/code] of all water but the sea, whether it "
                 "is [code]resting[/code], and its [code]hash[/code].",
                 [](WorldNode& node) {
                     return node.with_world([](const World& running) {
                         const WaterTotals totals = running.water().totals();
                         return success(gd::dictionary_of({{"cubic_metres", totals.cubic_metres()},
                                                           {"resting", totals.is_resting},
                                                           {"hash", running.water().hash()}}));
                     });
                 });
    world.method("reset_water", {}, "Takes all water away, and fills each [KarstLake] again.",
                 [](WorldNode& node) {
                     return node.with_authority([&](const World& running) {
                         return reply_of(node.water().reset(running.water()));
                     });
                 });
}

}  // namespace karst::godot
