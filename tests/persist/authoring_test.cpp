#include "support/foliage.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

VolumeDef tiled_field(std::vector<Tile> tiles) {
    VolumeDef def = with_foliage(flat_ground(), {{.name = "bush"}});
    def.base = Terrain{.tiling = Tiling{20, -8, 8, std::move(tiles)}};
    return def;
}

std::vector<Bytes> edits_by_tile(const World& world) {
    std::vector<Bytes> parts;
    const Volume volume = world.volumes()[0];
    for (const Tile& tile : volume.tiles()) parts.push_back(must(world.export_edits({1}, tile.id)));
    return parts;
}

TEST(Authoring, TheEditsOfTilesJoinToThoseOfTheVolumeAndStayAsTheyAreApart) {
    VolumeDef def = tiled_field({{0, 0}, {1, 0}, {5, 0}});
    World world = make_world(def);
    for (const WorldPos at : {WorldPos{10, 0, 0}, {-10, 0, 0}, {22, 0, 10}}) dig(world, at, 3);
    must(world.add_plant({"bush", {0, 0, 5}}));
    const std::vector<Bytes> parts = edits_by_tile(world);
    EXPECT_TRUE(parts[2].empty());
    def.sculpting = std::make_shared<const Bytes>(join_edits(parts));
    EXPECT_EQ(must(make_world(def).export_edits({1})), must(world.export_edits({1})));

    must(world.add_tile({1}, 9, 9));
    dig(world, {100, 0, 0}, 2);
    EXPECT_EQ(edits_by_tile(world)[0], parts[0]);
}

TEST(Authoring, ATileThatSomeoneElseAddedBesideASculptedOneIsWhole) {
    World world = make_world(tiled_field({{0, 0}}));
    dig(world, {9, 0, 0}, 3);
    VolumeDef merged = tiled_field({{0, 0}, {1, 0}});
    merged.sculpting = std::make_shared<const Bytes>(join_edits(edits_by_tile(world)));
    const World both = make_world(merged);
    EXPECT_FALSE(is_solid(both, {8, -1, 0}));
    for (const double x : {10.4, 11.0, 14.0}) EXPECT_TRUE(is_solid(both, {x, -1, 0}));
}

TEST(Authoring, ARecordOutlastsItsWorldAndHoldsPlants) {
    const Bounds all{{-10, -8, -10}, {10, 8, 10}};
    VolumeDef def = tiled_field({{0, 0}});
    EditRecord record;
    {
        World first = make_world(def);
        must(first.begin_record());
        dig(first, {}, 2);
        must(first.remove_plant(must(first.plants(all)).at(0).id));
        must(first.add_plant({"bush", {5, 0, 5}}));
        record = must(first.end_record());
        def.sculpting = std::make_shared<const Bytes>(must(first.export_edits({1})));
    }
    World second =
        must(World::create({.volumes = {{.name = "before it", .position = {0, 500, 0}}, def}}));
    must(second.apply(record, Direction::backward));
    EXPECT_EQ(must(second.export_edits({2})),
              must(make_world(tiled_field({{0, 0}})).export_edits({1})));
    must(second.apply(record, Direction::forward));
    EXPECT_EQ(must(second.export_edits({2})), *def.sculpting);
}

}  // namespace

}  // namespace karst::test
