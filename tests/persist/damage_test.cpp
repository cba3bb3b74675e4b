#include "save/format.hpp"
#include "support/foliage.hpp"
#include "support/meshes.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class DamagedSaves : public testing::Test {
protected:
    DamagedSaves() {
        World world = must(open());
        dig(world, {-4, -4, -4}, 2);
        dig(world, {20, -4, 4}, 2);
        must(world.add_plant({"bush", {6, 0, 6}}));
        must(world.set_data("bag", bytes_from("gold")));
        hash = world.hash();
        count = count_of(world);
        must(world.save());
        sound = storage.blobs;
    }

    Result<World> open() { return World::create(layout, {.storage = &storage}); }

    /// Reads all of the save, and says whether the world then knows of damage or is as it was.
    void expect_reported_or_harmless() {
        const Blobs damaged = storage.blobs;
        if (Result<World> world = open(); !world) {
            EXPECT_TRUE(fails(world, ErrorCode::corrupt_data, "damaged"));
        } else {
            const bool is_whole = count_of(*world) == count && plants_of(*world).size() == 1;
            const Surface far = must(world->volumes()[0].closed_surface(WorldPos{0, 0, 300}));
            EXPECT_EQ(open_edges(far), 0U);
            EXPECT_EQ(must(world->hash({{}, 100})), world->hash());
            const bool is_reported = !next_events(*world, SaveEvent::Kind::damaged).empty();
            EXPECT_TRUE(is_reported || (is_whole && world->hash() == hash));
        }
        EXPECT_EQ(storage.blobs, damaged);
    }

    std::string first_chunk() { return storage.under(volume_keys.chunk_prefix(0)).begin()->first; }

    Layout layout{
        .volumes = {with_foliage(flat_ground({64, 16, 16}), {{.name = "bush", .density = 0}})}};
    detail::VolumeKeys volume_keys{"ground", 0};
    TestStorage storage;
    Blobs sound;
    std::uint64_t hash = 0;
    Ledger count;
};

TEST_F(DamagedSaves, C12AChangedOrMissingBlobIsNeverTakenForUntouchedGround) {
    for (const auto& [key, value] : sound) {
        SCOPED_TRACE(testing::PrintToString(key));
        storage.blobs[key][value.size() / 2] ^= std::byte{1};
        EXPECT_THAT(must(verify_save(storage)), Not(IsEmpty()));
        expect_reported_or_harmless();
        storage.blobs.erase(key);
        expect_reported_or_harmless();
        storage.blobs = sound;
    }
}

TEST_F(DamagedSaves, TheRestLoadsAndTheOriginalOutlivesNewEdits) {
    const std::string key = first_chunk();
    storage.blobs[key][3] ^= std::byte{1};
    const Bytes original = storage.blobs[key];
    {
        World world = must(open());
        EXPECT_TRUE(is_solid(world, {-4, -4, -4}));
        EXPECT_FALSE(is_solid(world, {20, -4, 4}));
        EXPECT_THAT(next_events(world, SaveEvent::Kind::damaged),
                    Contains(HasSubstr("(-1, -1, -1)")));
        dig(world, {-4, -4, -4}, 2);
        EXPECT_EQ(world.hash(), hash);
    }
    EXPECT_EQ(storage.blobs.at(detail::damaged_prefix + key), original);
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    EXPECT_EQ(count_of(must(open())), count);
}

TEST_F(DamagedSaves, ADamagedIndexOrTallyCostsNoChunk) {
    for (auto& [key, value] : storage.blobs) {
        if (key.starts_with(volume_keys.prefix() + 'i') || key == volume_keys.totals_key())
            value[0] ^= std::byte{1};
    }
    World world = must(open());
    EXPECT_EQ(count_of(world), count);
    EXPECT_EQ(world.hash(), hash);
    dig(world, {0, -4, 0}, 2);
    must(world.save());
    EXPECT_EQ(hash_after_restart(layout, storage), world.hash());
}

TEST_F(DamagedSaves, ADamagedValueOfTheGamesIsAnError) {
    storage.blobs["game/bag"][0] ^= std::byte{1};
    EXPECT_TRUE(fails(must(open()).data("bag"), ErrorCode::corrupt_data, "bag"));
}

TEST_F(DamagedSaves, ANewerFormatIsRefusedWhateverTheOptions) {
    storage.blobs["format"] = detail::sealed("format", {std::byte{99}}).value.value();
    const Blobs blobs = storage.blobs;
    for (const auto change :
         {LayoutChange::refuse, LayoutChange::set_aside, LayoutChange::migrate}) {
        EXPECT_TRUE(fails(
            World::create(layout, {.storage = &storage, .saves = {.on_layout_change = change}}),
            ErrorCode::incompatible, "format 99"));
    }
    TestStorage backup(sound);
    EXPECT_TRUE(fails(restore_save(storage, backup), ErrorCode::incompatible, "format 99"));
    EXPECT_EQ(storage.blobs, blobs);
}

TEST_F(DamagedSaves, ABackupMendsOneThatIsRefusedAndKeepsIt) {
    TestStorage backup;
    must(copy_save(storage, backup));
    EXPECT_EQ(backup.blobs, sound);
    EXPECT_TRUE(fails(copy_save(storage, backup), ErrorCode::invalid_argument, "there is a save"));

    storage.blobs["standing/ground"][0] ^= std::byte{1};
    EXPECT_TRUE(fails(open(), ErrorCode::corrupt_data));
    must(restore_save(storage, backup));
    const World world = must(open());
    EXPECT_EQ(count_of(world), count);
    EXPECT_EQ(must(world.data("bag")), bytes_from("gold"));
    EXPECT_EQ(must(list_save(storage)).set_aside.size(), 1U);
    EXPECT_TRUE(storage.blobs.contains(first_chunk()));
}

TEST_F(DamagedSaves, NoWorldOpensACopyThatWasCutShort) {
    TestStorage copy;
    int commits = 0;
    copy.gate = [&](TestStorage::Step step, std::string_view) {
        return step != TestStorage::Step::commit || commits++ == 0;
    };
    EXPECT_TRUE(fails(copy_save(storage, copy), ErrorCode::io));
    EXPECT_TRUE(fails(World::create(layout, {.storage = &copy}), ErrorCode::corrupt_data));
}

}  // namespace
}  // namespace karst::test
