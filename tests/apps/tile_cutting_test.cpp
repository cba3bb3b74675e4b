#include "editor/tile_cutting.hpp"

#include "apps/level_fixture.hpp"

namespace karst::test {
namespace {

class TileCutting : public LevelFixture {
protected:
    std::vector<double> heights(double width, double length) {
        std::vector<double> all;
        for (const double x : {-0.49, -0.3, 0.0, 0.2, 0.49}) {
            for (const double z : {-0.49, -0.1, 0.3, 0.49})
                all.push_back(ground_at(x * width, z * length));
        }
        return all;
    }
};

TEST_F(TileCutting, ATerrainOfAnySizeKeepsItsGroundAndItsSculpting) {
    for (const auto& [width, length] :
         {std::pair(384.0, 473.0), {512, 512}, {384, 384}, {64.5, 200.5}, {20, 31}}) {
        const std::string size = std::to_string(width) + ", 64, " + std::to_string(length);
        SCOPED_TRACE(size);
        begin("[[volume]]\nname = 'land'\nheightmap = 'gorge.png'\nsize = [" + size + "]\n");
        const WorldPos rim{0.49 * width, ground_at(0.49 * width, 0.49 * length), 0.49 * length};
        stroke(Dig{{Sphere{rim, 2}}, 255});
        const Bounds box = thing("land").box;
        const std::vector<double> before = heights(width, length);
        expect_one_step([&] { must(cut_into_tiles(*level, thing("land"))); });
        EXPECT_FALSE(level->world().volume("land")->tiles().empty());
        EXPECT_EQ(thing("land").box.min, box.min);
        EXPECT_EQ(thing("land").box.max, box.max);
        EXPECT_THAT(heights(width, length), testing::Pointwise(testing::DoubleNear(0.01), before));
    }
}

TEST_F(TileCutting, AnEndlessTerrainKeepsTheGroundAroundItsMiddle) {
    begin("[[volume]]\nname = 'land'\npreset = 'mountains'\nendless = true\nsize = [1, 300, 1]\n");
    const std::vector<double> before = heights(2000, 2000);
    must(cut_into_tiles(*level, thing("land")));
    EXPECT_THAT(heights(2000, 2000), testing::Pointwise(testing::DoubleNear(0.01), before));
}

TEST_F(TileCutting, ATileBeyondTheRimJoinsTheGroundWithNoGap) {
    begin("[[volume]]\nname = 'land'\nsize = [40, 16, 30]\n");
    must(cut_into_tiles(*level, thing("land")));
    EXPECT_FALSE(is_solid({0, -1, 17}));
    EXPECT_FALSE(is_past_trim(thing("land"), {0, 0}));
    ASSERT_TRUE(is_past_trim(thing("land"), {0, 1}));
    expect_one_step([&] { must(grow_past_trim(*level, thing("land"), Tile{0, 1})); });
    for (int z = -14; z < 60; ++z) EXPECT_TRUE(is_solid({0, -1, z + 0.0})) << z;
}

}  // namespace
}  // namespace karst::test
