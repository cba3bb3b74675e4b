#include "apps/level_fixture.hpp"

namespace karst::test {
namespace {

constexpr const char* rolling_formula = "height = 9 * noise(x / 24, z / 24) - x / 8";

class RidingSculpting : public LevelFixture {
protected:
    using Heights = std::vector<std::vector<double>>;

    void begin_hills(const std::string& keys = {}) {
        begin("[[volume]]\nname = 'land'\nsize = [56, 64, 56]\nvoxel_size = 1\nformula = '" +
              std::string(rolling_formula) + "'\n" + keys);
    }
    void erode() {
        World& world = level->world();
        level->begin_stroke("Erode");
        must(world.finish_erosion(
            must(world.begin_erosion(thing("land").volume, {.depth = 3, .spacing = 12}))));
        must(level->end_stroke());
    }
    /// For each column off the rim, where it passes between air and rock, from the top down.
    Heights surfaces() {
        const VolumeId land = thing("land").volume;
        const VoxelGrid grid = must(level->world().voxel_grid(land));
        const VoxelData voxels = must(level->world().read_voxels(land, {{}, grid.size}));
        Heights all;
        for (int z = 2; z < grid.size.z - 2; ++z) {
            for (int x = 2; x < grid.size.x - 2; ++x) {
                std::vector<double>& column = all.emplace_back();
                for (int y = grid.size.y - 2; y >= 0; --y) {
                    const double own = voxels.distances[voxels.range.offset_of({x, y, z})];
                    const double above = voxels.distances[voxels.range.offset_of({x, y + 1, z})];
                    if ((own < 0) != (above < 0))
                        column.push_back(grid.centre_of({x, y, z}).y + own / (own - above));
                }
            }
        }
        return all;
    }
    std::string material_at(WorldPos point) {
        return level->world()
            .volume("land")
            ->material(must(level->world().sample(point)).material)
            .name;
    }
    std::string top_at(double x, double z) { return material_at({x, ground_at(x, z) - 0.1, z}); }
};

TEST_F(RidingSculpting, ErodedGroundRisesWithItsFormulaAndKeepsOneSurface) {
    begin_hills();
    erode();
    const Heights before = surfaces();
    for (const double rise : {2.0, -3.4}) {
        expect_one_step([&] { set("formula", rolling_formula + (" + " + std::to_string(rise))); });
        const Heights after = surfaces();
        for (std::size_t i = 0; i < after.size(); ++i) {
            ASSERT_EQ(after[i].size(), 1U) << i;
            ASSERT_NEAR(after[i][0], before[i][0] + rise, rise == 2 ? 0.06 : 0.35) << i;
        }
        must(level->undo());
    }
}

TEST_F(RidingSculpting, GulliesKeepTheirDepthInOtherHills) {
    begin_hills();
    const Heights old_ground = surfaces();
    erode();
    const Heights before = surfaces();
    set("seed", std::int64_t{7});
    const Heights after = surfaces();
    must(level->clear_sculpting("land"));
    const Heights ground = surfaces();
    EXPECT_NE(ground, old_ground);
    for (std::size_t i = 0; i < after.size(); ++i) {
        ASSERT_EQ(after[i].size(), 1U) << i;
        ASSERT_NEAR(after[i][0] - ground[i][0], before[i][0] - old_ground[i][0], 0.4) << i;
    }
}

TEST_F(RidingSculpting, HillsCavesAndPaintRideOnAnyKindOfTerrain) {
    for (const char* kind : {"size = [48, 48, 48]", "endless = true",
                             "tiling = {size = 48, bottom = -12, top = 30}"}) {
        SCOPED_TRACE(kind);
        begin("[[volume]]\nname = 'land'\nvoxel_size = 1\nposition = [100, 0, 0]\n" +
              std::string(kind) + "\n");
        stroke(Sculpt{.centre = {90, 0, 0}, .radius = 8, .strength = 4});
        stroke(Dig{{Sphere{{110, -6, 0}, 3}}});
        stroke(Paint{{Sphere{{100, 0, 12}, 3}}, "gold"});
        const double hill = ground_at(90, 0);
        expect_one_step([&] {
            must(level->change("Set", [](editor::Document& text) {
                must(
                    text.set({{"volume", 0}}, "layers", editor::Literal{"[{material = 'stone'}]"}));
                return text.set({{"volume", 0}}, "base_level", 10.25);
            }));
        });
        EXPECT_NEAR(ground_at(90, 0), hill + 10.25, 0.1);
        EXPECT_EQ(top_at(90, 0), "stone");
        EXPECT_EQ(top_at(100, 12), "gold");
        EXPECT_NE(material_at({100, -0.5, 12}), "gold");
        EXPECT_FALSE(is_solid({110, 4.25, 0}));
        EXPECT_TRUE(is_solid({110, 8.5, 0}) && is_solid({110, -6, 0}));
    }
}

TEST_F(RidingSculpting, PlantsStayOnErodedGroundAndOutOfPits) {
    begin_hills("foliage = [{name = 'grass', density = 0.3}]\n");
    erode();
    stroke(Dig{{Sphere{{0, ground_at(0, 0), 0}, 7}}});
    const auto plants_within = [&](double reach) {
        return must(level->world().plants({{-reach, -32, -reach}, {reach, 32, reach}})).size();
    };
    const auto plants = static_cast<double>(plants_within(28));
    ASSERT_GT(plants, 300);
    const Heights before = surfaces();
    expect_one_step([&] { set("base_level", 2.0); });
    EXPECT_NEAR(static_cast<double>(plants_within(28)), plants, plants / 8);
    EXPECT_EQ(plants_within(3), 0U);
    const Heights after = surfaces();
    for (std::size_t i = 0; i < after.size(); ++i) {
        const std::size_t row = i / 52;
        const double from_pit =
            std::hypot(static_cast<double>(i % 52) - 25.5, static_cast<double>(row) - 25.5);
        // On the pit's upright wall, a small move sideways is a large one in height.
        const double slack = std::abs(from_pit - 7) < 1 ? 0.5 : 0.15;
        ASSERT_NEAR(after[i].back(), before[i].back() + 2, slack) << i;
    }
}

TEST_F(RidingSculpting, AChangeThatMovesNoHeightMovesNoSculpting) {
    begin_hills();
    erode();
    const Heights before = surfaces();
    set("formula", rolling_formula + std::string(" + 0"));
    EXPECT_EQ(surfaces(), before);
}

}  // namespace
}  // namespace karst::test
