#include "c/c_calls.hpp"

namespace karst::test {
namespace {

/// The game's own storage, which hands every call on to a database in memory.
struct Relay {
    Owned<karst_database> inner = memory_database();
    bool is_away = false;

    static karst_database* of(void* user) { return static_cast<Relay*>(user)->inner; }

    Owned<karst_database> open() {
        const karst_storage calls{
            .size = sizeof calls,
            .user = this,
            .get =
                [](void* user, karst_bytes key, karst_bytes_fn found, void* context) {
                    const karst_status status = karst_database_get(of(user), key, found, context);
                    return status == KARST_NOT_FOUND ? KARST_OK : status;
                },
            .scan =
                [](void* user, karst_bytes prefix, karst_entry_fn visit, void* context) {
                    return karst_database_scan(of(user), prefix, visit, context);
                },
            .transact =
                [](void* user, const karst_transaction* transaction) {
                    if (!static_cast<Relay*>(user)->is_away)
                        return karst_database_commit(of(user), transaction);
                    karst_set_last_error("the disk is unplugged");
                    return KARST_IO;
                },
            .acquire =
                [](void* user, const char* name, std::uint64_t* token) {
                    return karst_database_acquire(of(user), name, token);
                },
            .release =
                [](void* user, const char* name, std::uint64_t token) {
                    return karst_database_release(of(user), name, token);
                }};
        return {answer_of(karst_database_create, &calls), karst_database_destroy};
    }
};

TEST(CSaves, TheGamesStorageHasConditionsLeasesAndMessages) {
    Relay relay;
    const auto database = relay.open();
    const karst_write write{{"key", 3}, {"value", 5}};
    const karst_write absent{.key = write.key, .erases = 1};
    const karst_lease lease{"door", answer_of(karst_database_acquire, database, "door")};
    const karst_transaction once{sizeof once, &write, 1, &absent, 1, &lease, 1};
    ok(karst_database_commit(database, &once));
    EXPECT_EQ(karst_database_commit(database, &once), KARST_CONFLICT);
    EXPECT_EQ(bytes_from(karst_database_get, database, write.key), "value");
    std::uint64_t token = 0;
    EXPECT_EQ(karst_database_acquire(database, "door", &token), KARST_IN_USE);
    ok(karst_database_release(database, "door", lease.token));
    const karst_transaction late{.size = sizeof late, .leases = &lease, .lease_count = 1};
    EXPECT_EQ(karst_database_commit(database, &late), KARST_LEASE_LOST);
    relay.is_away = true;
    EXPECT_EQ(karst_database_commit(database, &late), KARST_IO);
    EXPECT_STREQ(karst_last_error(), "the disk is unplugged");
}

TEST(CSaves, AreCopiedSetAsideRestoredAndPruned) {
    const auto save = memory_database();
    auto world = world_with({}, {.database = save, .save_interval = INFINITY});
    edit_ball(world, {}, 2);
    ok(karst_world_set_data(world, "score", {"7", 1}));
    EXPECT_EQ(answer_of(karst_world_stats, world).is_unsaved, 1);
    const std::uint64_t id = answer_of(karst_world_save_in_background, world);
    update_until(world, [&] { return !events_of(world, KARST_EVENT_SAVE).empty(); });
    EXPECT_EQ(events_of(world, KARST_EVENT_SAVE)[0].save, id);
    const std::uint64_t dug = world_hash(world);
    world = {};
    const auto backup = memory_database();
    ok(karst_database_copy(save, backup));
    EXPECT_THAT(all_of<std::string>(karst_database_verify, backup), testing::IsEmpty());
    each(
        [](const karst_save_contents* contents) {
            EXPECT_STREQ(contents->volumes[0].name, "field");
            EXPECT_STREQ(contents->data_keys[0], "score");
        },
        karst_database_list, backup);

    ok(karst_world_save(world_with({{"voxel_size", "1"}}, {.database = save, .sets_aside = 1})));
    each(
        [](const karst_save_contents* contents) {
            EXPECT_GT(contents->set_aside[0].volumes[0].chunks, 0);
        },
        karst_database_list, save);
    ok(karst_database_restore(save, 1));
    EXPECT_EQ(world_hash(world_with({}, {.database = save})), dug);
    edit_ball(world_with({}, {.database = save}), {8, 0, 0}, 2);
    ok(karst_database_restore_backup(save, backup));
    EXPECT_EQ(world_hash(world_with({}, {.database = save})), dug);
    EXPECT_EQ(answer_of(karst_database_prune, save, nullptr).set_aside, 0);
    const karst_prune_options all{.size = sizeof all, .keep_set_aside = KARST_ZERO_INT};
    EXPECT_GT(answer_of(karst_database_prune, save, &all).set_aside, 0);
}

TEST(CSaves, AJournalIsAdoptedOrItsChangesAreKeptAndImported) {
    Relay relay;
    const auto journal = memory_database();
    {
        const auto world = world_with({}, {.database = relay.open(), .journal = journal});
        ok(karst_world_save(world));
        relay.is_away = true;
        ok(karst_world_set_data(world, "bag", {"gold", 4}));
    }
    EXPECT_EQ(answer_of(karst_database_adopt_journal, relay.inner, journal, memory_database()), 1);

    const auto other = memory_database();
    ok(karst_world_save(world_with({}, {.database = other, .journal = journal})));
    std::uint32_t number = 0;
    each(
        [&](const karst_kept_changes* kept) {
            if (kept->data_key_count == 1 && kept->data_keys[0] == std::string("bag"))
                number = kept->number;
        },
        karst_database_list_kept, journal);
    ok(karst_database_import_kept(other, journal, number, nullptr, 0));
    EXPECT_EQ(bytes_from(karst_world_data, world_with({}, {.database = other}), "bag"), "gold");
}

}  // namespace
}  // namespace karst::test
