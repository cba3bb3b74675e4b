#include <gmock/gmock.h>

#include "adapters/bullet/crates.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

/// Ground of that material. "stone" has no strength.
Layout quarry(const std::string& ground) {
    VolumeDef floor = flat_ground({48, 16, 48});
    floor.base = Terrain{.layers = {{.material = ground, .thickness = 4}}};
    floor.fill = "stone";
    return {.materials = {{.name = "stone"},
                          {.name = "concrete", .strength = Strength{}},
                          {.name = "soil", .strength = Strength{0.1, 0.2}}},
            .volumes = {floor}};
}

Yard yard_on(const Layout& layout) {
    return Yard(layout, {.structure_budget = std::numeric_limits<double>::infinity()});
}

/// 12 m long, and tilted, with its lower end at that height.
VolumeDef girder(double height, const std::string& material = "concrete") {
    VolumeDef def = loose_block("girder", {0, height + 1.3, 0}, {12, 0.5, 1});
    def.rotation = Rotation::from_degrees({0, 0, 10});
    def.fill = material;
    def.object = Object{.cells = 48};
    return def;
}

VolumeDef boulder(double height) {
    VolumeDef def = loose_block("boulder", {0, height + 1, 0}, {2, 2, 2});
    def.fill = "stone";
    return def;
}

double depth_under_origin(const World& world) {
    return -*must(world.ground_height(0, 0, {.volumes = {world.volumes()[0].id()}}));
}

TEST(Landings, AHardOneBreaksAGirderIntoLargePieces) {
    Yard yard = yard_on(quarry("stone"));
    const VolumeId id = drop(yard.world, girder(10));
    std::vector<StressEvent> events;
    for (int i = 0; i < 240; ++i) {
        yard.world.update(frame);
        std::ranges::copy(yard.world.events().stress, std::back_inserter(events));
    }
    ASSERT_THAT(events, testing::SizeIs(testing::Ge(2)));
    EXPECT_EQ(events[0].volume, id);
    EXPECT_EQ(events[0].kind, StressEvent::Kind::warning);
    EXPECT_EQ(events.back().kind, StressEvent::Kind::broke);
    ASSERT_THAT(yard.world.fragments(), testing::Not(testing::IsEmpty()));
    const double whole = 12 * 0.5 * MaterialDef{}.density;
    EXPECT_GT(std::ranges::max(yard.world.fragments(), {}, &Fragment::mass).mass, whole / 8);
    EXPECT_NEAR(depth_under_origin(yard.world), 0, 0.01);
}

TEST(Landings, BreakNothingThatIsLaidDownOrHasNoStrength) {
    VolumeDef level = girder(0);
    level.rotation = {};
    level.position.y = 0.5;
    for (const VolumeDef& def : {level, girder(10, "stone")}) {
        Yard yard = yard_on(quarry("stone"));
        drop(yard.world, def);
        yard.play(4);
        EXPECT_THAT(yard.world.fragments(), testing::IsEmpty());
    }
}

TEST(Landings, DentSoftGroundByTheirEnergyAndThenRest) {
    const auto dent_from = [](double height) {
        Yard yard = yard_on(quarry("soil"));
        const VolumeId id = drop(yard.world, boulder(height));
        yard.play(6);
        const double depth = depth_under_origin(yard.world);
        yard.play(2);
        EXPECT_EQ(depth_under_origin(yard.world), depth);
        EXPECT_TRUE(is_in_the_open(yard.world, id));
        return depth;
    };
    EXPECT_NEAR(dent_from(0.2), 0, 0.01);
    const double shallow = dent_from(6), deep = dent_from(40);
    EXPECT_GT(shallow, 0.2);
    EXPECT_GT(deep, shallow * 1.4);
    EXPECT_LT(deep, 3);
}

TEST(Landings, DentNeitherHardRockUnderThinSoilNorTheLowestLayer) {
    Layout thin = quarry("soil");
    std::get<Terrain>(thin.volumes[0].base).layers[0].thickness = 0.5;
    Layout shallow = quarry("soil");
    shallow.volumes[0].size.y = 2;
    for (const Layout& layout : {thin, shallow}) {
        Yard yard = yard_on(layout);
        const std::int64_t stone = total_voxels(must(yard.world.count()), "stone");
        drop(yard.world, boulder(80));
        const std::int64_t with_boulder = total_voxels(must(yard.world.count()), "stone");
        yard.play(6);
        EXPECT_GT(with_boulder, stone);
        EXPECT_EQ(total_voxels(must(yard.world.count()), "stone"), with_boulder);
        EXPECT_LT(depth_under_origin(yard.world), 0.8);
    }
}

TEST(Landings, SpareAProtectedRegionThoughThePlayersBodyFellAcrossARestart) {
    Layout layout = quarry("soil");
    layout.volumes.push_back(boulder(20));
    layout.protected_regions = {{"lawn", {{0, -2, 0}, {12, 6, 12}}}};
    TestStorage storage;
    {
        Yard yard(layout, {.storage = &storage});
        const Digger digger = must(yard.world.add_digger({}, "ann"));
        must(yard.world.edit(Dig{{Sphere{{0, 22, 0}, 0.4}}}, {.author = digger.author()}));
        yard.play(0.5);
        must(yard.world.save());
    }
    Yard yard(layout, {.storage = &storage});
    yard.play(4);
    EXPECT_LT(place_of(yard.world, yard.world.volume("boulder")->id()).y, 2);
    EXPECT_NEAR(depth_under_origin(yard.world), 0, 0.01);
}

TEST(Landings, BreakABodyThoughTheProgramStoppedAsItStruck) {
    Layout layout = quarry("stone");
    layout.volumes.push_back(girder(10));
    TestStorage storage;
    {
        Yard yard(layout, {.storage = &storage});
        must(yard.world.release(yard.world.volume("girder")->id()));
        for (int i = 0; i < 240 && yard.world.events().impacts.empty(); ++i)
            yard.world.update(frame);
        ASSERT_TRUE(yard.world.structure().is_solving());
        must(yard.world.save());
    }
    // With no physics, nothing strikes again.
    World world = must(World::create(layout, {.storage = &storage}));
    const std::int64_t whole = total_voxels(must(world.count()), "concrete");
    for (int i = 0; i < 1000 && world.structure().is_solving(); ++i) world.update(frame);
    EXPECT_LT(total_voxels(must(world.count()), "concrete"), whole);
}

TEST(Landings, AHeavyBodyAtRestDoesNotCrackTheSoilUnderIt) {
    Layout layout = quarry("soil");
    layout.materials[0].density = 20'000;
    Yard yard = yard_on(layout);
    drop(yard.world, boulder(0.02));
    const std::int64_t soil = total_voxels(must(yard.world.count()), "soil");
    yard.play(8);
    EXPECT_EQ(total_voxels(must(yard.world.count()), "soil"), soil);
}

TEST(Landings, AreUndoneWithTheDigThatCausedThem) {
    Layout layout = quarry("soil");
    VolumeDef tower = pillar({}, {2, 14, 2});
    tower.fill = "stone";
    tower.voxel_size = 0.25;
    layout.volumes.push_back(tower);
    Yard yard = yard_on(layout);
    const auto before = yard.world.hash();
    cut(yard.world, {0, 5, 0}, {3, 10, 3});
    yard.play(4);
    EXPECT_GT(depth_under_origin(yard.world), 0.2);
    must(yard.world.undo());
    EXPECT_EQ(yard.world.hash(), before);
}

}  // namespace
}  // namespace karst::test
