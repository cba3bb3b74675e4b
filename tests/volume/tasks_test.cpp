#include <future>

#include "support/worlds.hpp"

namespace karst::test {
namespace {

TEST(Tasks, GiveTheGroundAsItWasWhileTheWorldIsDugSavedAndEvicted) {
    const auto storage = make_memory_storage();
    World world = must(World::create({.volumes = {flat_ground({96, 16, 96})}},
                                     {.storage = storage.get(), .chunk_budget = 0}));
    const Volume ground = world.volumes().front();
    const auto dig_row = [&](double z) {
        for (int x = -40; x <= 40; x += 8) {
            must(world.edit(Dig{{Sphere{{static_cast<double>(x), 0, z}, 2}}}));
            must(world.save());
            world.update(1);
        }
    };
    dig_row(0);
    const WorldPos far{0, 90, 0};
    const Surface whole = must(ground.closed_surface()), coarse = must(ground.closed_surface(far));
    const Bytes edits = must(world.export_edits(ground.id()));
    for (int i = 0; i < 20; ++i) world.update(1);

    const Task<Surface> whole_task = ground.closed_surface_task();
    const Task<Surface> coarse_task = ground.closed_surface_task(far);
    const Task<Bytes> edits_task = world.export_edits_task(ground.id());
    dig_row(1);
    auto meshing = std::async(std::launch::async, whole_task);
    dig_row(2);
    EXPECT_TRUE(must(meshing.get()).positions == whole.positions);
    EXPECT_TRUE(must(coarse_task()).positions == coarse.positions);
    EXPECT_EQ(must(edits_task()), edits);
    EXPECT_NE(must(world.export_edits(ground.id())), edits);
}

TEST(Tasks, FailWhenTheyAreRunIfTheirVolumeIsUnknown) {
    const World world = must(World::create({}));
    EXPECT_EQ(world.export_edits_task({7})().error().code, ErrorCode::not_found);
}

}  // namespace
}  // namespace karst::test
