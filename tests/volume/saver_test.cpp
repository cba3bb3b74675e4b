#include <algorithm>

#include "save/format.hpp"
#include "support/memory_storage.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

class Saves : public testing::Test {
protected:
    Result<World> open() { return World::create(layout, {.storage = &storage}); }

    std::uint64_t save_a_crater() {
        World world = must(open());
        dig(world, {10, 0, 10}, 4);
        build(world, {10, -3, 10}, 2, "gold");
        must(world.save());
        return world.hash();
    }

    Layout layout{.volumes = {{.name = "it's / é", .base = Terrain{Preset::hills, 1}}}};
    MemoryStorage storage;
};

TEST_F(Saves, BringBackTheLastSavedState) {
    for_all_seeds(15, [&](Random& random) {
        layout = random_layout(random);
        storage.blobs.clear();
        std::uint64_t saved = must(open()).hash();
        for (int run = 0; run < 3; ++run) {
            World world = must(open());
            ASSERT_EQ(world.hash(), saved);
            for (int i = 0; i < 4; ++i) must(world.edit(random_edit(random)));
            must(world.save());
            saved = world.hash();
            must(world.edit(random_edit(random)));
        }
    });
}

TEST_F(Saves, WriteOnlyWhatChangedAndDropWhatEqualsTheBase) {
    save_a_crater();
    World world = must(open());
    must(world.save());
    const std::size_t blobs = storage.blobs.size();
    build(world, {4, 28, 4}, 1);
    must(world.save());
    EXPECT_EQ(storage.last_writes, 2U);
    dig(world, {4, 28, 4}, 4);
    must(world.save());
    EXPECT_EQ(storage.blobs.size(), blobs);
}

TEST_F(Saves, AFailedWriteIsTriedAgain) {
    World world = must(open());
    dig(world, {0, -20, 0}, 3);
    storage.is_full = true;
    EXPECT_TRUE(fails(world.save(), ErrorCode::io, "full"));
    storage.is_full = false;
    must(world.save());
    EXPECT_EQ(must(open()).hash(), world.hash());
}

TEST_F(Saves, ChangedSettingsAreNamedAndNothingIsOverwritten) {
    save_a_crater();
    const auto blobs = storage.blobs;
    const Layout saved = layout;
    layout.volumes[0].voxel_size = 0.25;
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "voxel_size"));
    layout = saved;
    layout.volumes[0].base = Terrain{Preset::hills, 2};
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "seed"));
    layout = saved;
    layout.volumes[0].name = "other";
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "it's / é"));
    layout = saved;
    layout.materials = {{"grass"}, {"dirt"}, {"stone"}};
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "gold"));
    EXPECT_EQ(storage.blobs, blobs);
}

TEST_F(Saves, AReorderedPaletteIsHarmless) {
    const std::uint64_t hash = save_a_crater();
    const Ledger count = count_of(must(open()));
    layout.materials = default_materials();
    std::ranges::reverse(layout.materials);
    const World world = must(open());
    EXPECT_EQ(world.hash(), hash);
    EXPECT_EQ(count_of(world), count);
}

TEST_F(Saves, AChangedOrMissingBlobIsNeverTakenForUntouchedGround) {
    const auto map = std::make_shared<Heightmap>(Heightmap{2, 2, {0, 1, 2, 3}});
    layout.volumes[0].base = Terrain{.heightmap = map, .height_scale = 1};
    save_a_crater();
    const auto blobs = storage.blobs;
    for (const auto& [key, value] : blobs) {
        storage.blobs[key][value.size() / 2] ^= std::byte{1};
        EXPECT_TRUE(fails(open(), ErrorCode::corrupt_data, "damaged"));
        storage.blobs.erase(key);
        EXPECT_TRUE(fails(open(), ErrorCode::corrupt_data, "damaged"));
        storage.blobs = blobs;
    }
}

TEST_F(Saves, ANewerFormatIsRefused) {
    save_a_crater();
    storage.blobs["summary"] = *detail::sealed("summary", {std::byte{99}}).value;
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "format 99"));
}

}  // namespace
}  // namespace karst::test
