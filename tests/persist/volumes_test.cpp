#include "support/foliage.hpp"
#include "support/held_jobs.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

VolumeDef boulder(std::string name, WorldPos position = {0, 10, 0}) {
    return {.name = std::move(name), .base = Block{}, .position = position, .size = {6, 6, 6}};
}

std::vector<std::string> names_of(const World& world) {
    std::vector<std::string> names;
    for (const Volume& volume : world.volumes()) names.push_back(volume.def().name);
    return names;
}

class VolumesInPlay : public testing::Test {
protected:
    Result<World> open(const std::string& shard = {}) {
        return World::create(layout, {.storage = &storage, .saves = {.shard = shard}});
    }

    Layout layout{.volumes = {flat_ground({32, 16, 32})}};
    TestStorage storage;
};

TEST_F(VolumesInPlay, ComeBackAsTheyWere) {
    layout.volumes.push_back(boulder("doomed", {20, 10, 0}));
    layout.volumes.push_back(boulder("replaced", {30, 10, 0}));
    std::uint64_t hash = 0;
    {
        World world = must(open());
        VolumeDef hill{.name = "z \"hill\" / 山", .position = {0, 50, 0}, .size = {16, 8, 16}};
        hill.base =
            Terrain{.heightmap = std::make_shared<Heightmap>(Heightmap{2, 2, {0, 1, 2, 3}})};
        hill.materials = {{"ice"}};
        must(world.add_volume(hill));
        const VolumeId rock = must(world.add_volume(boulder("a rock")));
        dig(world, {0, 12, 0}, 2);
        dig(world, {20, 12, 0}, 2);
        must(world.save());
        must(world.move_volume(rock, {{0, 20, 0}, Rotation::about({1, 0, 0}, 180)}));
        must(world.move_volume({1}, {{0, -1, 0}}));
        must(world.remove_volume({2}));
        must(world.remove_volume({3}));
        must(world.add_volume(boulder("replaced", {40, 10, 0})));
        hash = world.hash();
    }
    for (int run = 0; run < 2; ++run) {
        const World world = must(open());
        EXPECT_THAT(names_of(world),
                    ElementsAre("ground", "z \"hill\" / 山", "a rock", "replaced"));
        EXPECT_EQ(world.hash(), hash);
        EXPECT_FALSE(is_solid(world, {0, 18, 0}));
        EXPECT_TRUE(is_solid(world, {0, 22, 0}));
    }
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
}

TEST_F(VolumesInPlay, OneThatIsAddedAndRemovedLeavesNothingInTheSave) {
    World world = must(open());
    must(world.save());
    const Blobs before = storage.blobs;
    const VolumeId rock = must(world.add_volume(boulder("rock")));
    dig(world, {0, 12, 0}, 2);
    must(world.save());
    must(world.remove_volume(rock));
    must(world.save());
    EXPECT_EQ(storage.blobs, before);
}

TEST_F(VolumesInPlay, AreUnloadedAndLoadedWithOrWithoutASave) {
    for (Storage* const save : {static_cast<Storage*>(&storage), static_cast<Storage*>(nullptr)}) {
        World world = must(World::create(layout, {.storage = save}));
        VolumeDef hill = boulder("hill");
        hill.base =
            Terrain{.heightmap = std::make_shared<Heightmap>(Heightmap{2, 2, {0, 1, 2, 3}})};
        VolumeId id = must(world.add_volume(hill));
        for (const int updates : {0, 1, 10}) {
            dig(world, {0.2 * updates, 9, 0}, 1);
            const std::uint64_t hash = world.hash();
            must(world.unload_volume(id));
            for (int i = 0; i < updates; ++i) world.update(0);
            EXPECT_FALSE(is_solid(world, {-2, 7.5, -2}));
            EXPECT_TRUE(
                fails(world.add_volume(hill), ErrorCode::invalid_argument, "load that one"));
            const VolumeId before = std::exchange(id, must(world.load_volume("hill")));
            EXPECT_GT(id, before);
            EXPECT_EQ(must(world.hash({{}, 100})), hash);
        }
    }
}

TEST_F(VolumesInPlay, BadRequestsAreRefusedAndChangeNothing) {
    World world = must(open());
    const std::uint64_t hash = world.hash();
    EXPECT_TRUE(fails(world.add_volume(boulder("ground")), ErrorCode::invalid_argument, "already"));
    EXPECT_TRUE(fails(world.add_volume({.name = "flat", .voxel_size = 0}),
                      ErrorCode::invalid_argument, "voxel_size"));
    EXPECT_TRUE(fails(world.load_volume("nowhere"), ErrorCode::not_found, "nowhere"));
    EXPECT_TRUE(
        fails(world.move_volume({1}, {{NAN, 0, 0}}), ErrorCode::invalid_argument, "position"));
    EXPECT_TRUE(fails(world.remove_volume({7}), ErrorCode::not_found));
    EXPECT_EQ(world.hash(), hash);
    EXPECT_TRUE(storage.acquire("nowhere"));
}

TEST_F(VolumesInPlay, RaiseEventsAndTakeTheirStepsAlong) {
    World world = must(open());
    const VolumeId rock = must(world.add_volume(boulder("rock")));
    const Volume view = world.volume(rock).value();
    dig(world, {}, 2);
    must(world.begin_record());
    dig(world, {0, 12, 0}, 2);
    const EditRecord record = must(world.end_record());
    must(world.move_volume(rock, {{0, 11, 0}}));
    must(world.remove_volume(rock));
    world.update(0);
    std::vector<VolumeEvent::Kind> kinds;
    for (const VolumeEvent& event : world.events().volumes) kinds.push_back(event.kind);
    using enum VolumeEvent::Kind;
    EXPECT_THAT(kinds, ElementsAre(added, moved, removed));

    EXPECT_TRUE(fails(world.apply(record, Direction::backward), ErrorCode::incompatible));
    must(world.undo());
    EXPECT_TRUE(is_solid(world, {0, -1, 0}));
    EXPECT_EQ(view.def().name, "rock");
    EXPECT_TRUE(fails(view.surface(), ErrorCode::not_found));
}

TEST(VolumesOnShow, AreWhatANewWorldOfThemWouldShow) {
    for_all_seeds(10, [](Random& random) {
        HeldJobs jobs;
        World world = must(World::create({}, {.jobs = &jobs, .mesh_budget = least_budget}));
        must(world.add_viewer({}));
        Screen screen;
        ShownFoliage foliage;
        for (int i = 0; i < 12; ++i) {
            VolumeDef def = random_garden(random).volumes[0];
            def.name = std::to_string(i);
            def.fill = {};
            const std::vector<Volume> volumes = world.volumes();
            if (volumes.empty() || random.below(2) == 0) {
                must(world.add_volume(def));
            } else {
                const VolumeId id = volumes[random.below(static_cast<int>(volumes.size()))].id();
                must(random.below(2) == 0 ? world.remove_volume(id)
                                          : world.move_volume(id, {def.position, def.rotation}));
            }
            for (int update = random.below(30); update > 0; --update) {
                world.update(0);
                screen.show(world);
                foliage.apply(world.take_foliage());
                jobs.run_one(random);
            }
        }
        screen.finish(world);
        foliage.settle(world);
        EXPECT_EQ(foliage.plants(), plants_of(world));
        Layout now;
        for (const Volume& volume : world.volumes()) now.volumes.push_back(volume.def());
        World fresh = must(World::create(now));
        must(fresh.add_viewer({}));
        Screen expected;
        expected.finish(fresh);
        const auto places = [](const Screen& of) {
            std::vector<std::pair<WorldPos, std::size_t>> list;
            for (const auto& [id, piece] : of.pieces())
                list.emplace_back(piece.transform.position, piece.mesh.indices.size());
            return list;
        };
        EXPECT_EQ(places(screen), places(expected));
    });
}

TEST_F(VolumesInPlay, ShardsShareAStorageAndHandVolumesOver) {
    World east = must(open("east"));
    dig(east, {}, 2);
    must(east.save());
    World west = must(open("west"));
    EXPECT_THAT(next_events(west, SaveEvent::Kind::held_elsewhere), ElementsAre(HasSubstr("east")));
    EXPECT_TRUE(fails(open("east"), ErrorCode::in_use));
    EXPECT_TRUE(fails(west.load_volume("ground"), ErrorCode::in_use));

    dig(east, {5, 0, 0}, 2);
    const std::uint64_t hash = east.hash();
    must(east.unload_volume({1}));
    for (int i = 0; i < 2; ++i) east.update(0);
    must(west.load_volume("ground"));
    EXPECT_EQ(west.hash(), hash);
    must(west.add_volume(boulder("west's")));
    west = must(World::create({}));

    layout = {.volumes = {boulder("north's")}};
    EXPECT_THAT(names_of(must(open("north"))), ElementsAre("north's"));
}

TEST_F(VolumesInPlay, NothingThatWasReadAheadOutlivesAHandOver) {
    for (int updates = 0; updates < 8; ++updates) {
        storage.blobs.clear();
        {
            World first = must(open("west"));
            dig(first, {-4, -4, -4}, 1);
        }
        HeldJobs jobs;
        World west = must(World::create(
            layout, {.jobs = &jobs, .storage = &storage, .saves = {.shard = "west"}}));
        World east = must(open("east"));
        must(west.add_viewer({.visuals = false}));
        for (int i = 0; i < updates; ++i) {
            west.update(0);
            jobs.run_all();
        }
        must(west.unload_volume({1}));
        west.update(0);
        must(west.save());
        const VolumeId id = must(east.load_volume("ground"));
        dig(east, {-2, -2, -2}, 1);
        dig(east, {4, -2, 4}, 1);
        const std::uint64_t hash = east.hash();
        must(east.unload_volume(id));
        must(east.save());
        must(west.load_volume("ground"));
        EXPECT_EQ(must(west.hash({{}, 100})), hash) << updates;
    }
}

TEST_F(VolumesInPlay, AVolumeThatWasHandedOverStaysThereAndStaysRemoved) {
    const auto open_east = [&] {
        return must(World::create({}, {.storage = &storage, .saves = {.shard = "east"}}));
    };
    must(must(open("west")).unload_volume({1}));
    must(open_east().load_volume("ground"));
    EXPECT_THAT(names_of(must(open("west"))), IsEmpty());
    {
        World east = open_east();
        must(east.remove_volume(east.volume("ground").value().id()));
    }
    EXPECT_THAT(names_of(must(open("west"))), IsEmpty());
}

TEST_F(VolumesInPlay, AShardWithANewNameHearsOfWhatItLeavesBehind) {
    must(must(open("old")).add_volume(boulder("hut")));
    World world = must(open("new"));
    EXPECT_THAT(next_events(world, SaveEvent::Kind::held_elsewhere), ElementsAre(HasSubstr("hut")));
    must(world.load_volume("hut"));
}

TEST_F(VolumesInPlay, AWorldThatHasLostALeaseCannotWriteThatVolumeAndSavesTheOthers) {
    layout.volumes.push_back(boulder("rock"));
    World frozen = must(open("frozen"));
    must(frozen.save());
    storage.expire("ground");
    layout.volumes.pop_back();
    World other = must(open("other"));
    dig(other, {5, 0, 0}, 2);
    must(other.save());

    must(frozen.set_data("bag", bytes_from("gold")));
    dig(frozen, {}, 2);
    dig(frozen, {0, 12, 0}, 2);
    EXPECT_TRUE(fails(frozen.save(), ErrorCode::lease_lost, "ground"));
    EXPECT_THAT(next_events(frozen, SaveEvent::Kind::kept), ElementsAre(HasSubstr("ground")));
    EXPECT_THAT(names_of(frozen), ElementsAre("rock"));
    EXPECT_EQ(must(other.data("bag")), bytes_from("gold"));
    const KeptChanges kept = must(list_kept(storage)).at(0);
    EXPECT_TRUE(fails(import_kept(storage, storage, kept.number), ErrorCode::in_use));
    layout.volumes.push_back(boulder("rock"));
    EXPECT_EQ(hash_after_restart(layout, storage), frozen.hash() + other.hash());

    storage.expire("rock");
    EXPECT_THAT(next_events(frozen, SaveEvent::Kind::held_elsewhere, 5),
                ElementsAre(HasSubstr("rock")));
    must(frozen.save());

    must(other.unload_volume({1}));
    must(other.save());
    must(import_kept(storage, storage, kept.number));
    must(other.load_volume("ground"));
    EXPECT_FALSE(is_solid(other, {0, -1, 0}) || is_solid(other, {5, -1, 0}));
}

TEST(Edits, GoFromOneVolumeIntoALiveOneAsAStep) {
    for_all_seeds(10, [](Random& random) {
        Layout layout = random_garden(random);
        layout.volumes.resize(1);
        World from = must(World::create(layout));
        World to = must(World::create(layout));
        for (int i = 0; i < 10; ++i) tend_at_random(from, random);
        for (int i = 0; i < 5; ++i) tend_at_random(to, random);
        const std::uint64_t before = to.hash();
        Ledger ledger = count_of(to);
        const EditResult result = must(to.import_edits({1}, must(from.export_edits({1}))));
        add_to(ledger, result);
        EXPECT_EQ(to.hash(), from.hash());
        EXPECT_EQ(ledger, count_of(from));
        EXPECT_EQ(plants_of(to), plants_of(from));
        if (result.changed) must(to.undo());
        EXPECT_EQ(to.hash(), before);
    });
}

TEST(Edits, FitAnyNameAndPlaceButNoOtherGround) {
    VolumeDef fine = boulder("fine", {0, 30, 0});
    fine.voxel_size = 0.25;
    World world =
        must(World::create({.volumes = {boulder("mine"), boulder("yours", {0, 20, 0}), fine}}));
    dig(world, {0, 12, 0}, 2);
    Bytes edits = must(world.export_edits({1}));
    must(world.import_edits({2}, edits));
    EXPECT_FALSE(is_solid(world, {0, 22, 0}));
    EXPECT_TRUE(fails(world.import_edits({3}, edits), ErrorCode::incompatible, "voxel_size"));
    edits[edits.size() / 2] ^= std::byte{1};
    EXPECT_TRUE(fails(world.import_edits({2}, edits), ErrorCode::corrupt_data));
}

}  // namespace
}  // namespace karst::test
