#include <cstdlib>
#include <fstream>

#include "core/bytes.hpp"
#include "support/foliage.hpp"
#include "support/meshes.hpp"
#include "support/paths.hpp"
#include "support/saved_world.hpp"

// The files in formats/ never change. Each new version adds its own, made by the test that writes
// them, with KARST_WRITE_FORMAT set.
namespace karst::test {
namespace {

using testing::IsEmpty;

std::string path_of(const std::string& name) {
    return test::source_path("tests/persist/formats/") + name + ".blobs";
}

Blobs read_blobs(const std::string& name) {
    std::ostringstream file;
    file << std::ifstream(path_of(name), std::ios::binary).rdbuf();
    const Bytes bytes = bytes_from(file.str());
    Blobs blobs;
    for (detail::ByteReader in(bytes); !in.at_end();) {
        const std::string key = in.text();
        blobs[key] = bytes_from(in.text());
    }
    return blobs;
}

Layout sample_layout() {
    const auto map = std::make_shared<Heightmap>(Heightmap{3, 2, {0, 1, 2.5, 3, 1, 0}});
    return {
        hard_materials(),
        {with_foliage({.name = "hills", .base = Terrain{Preset::hills, 7}, .size = {32, 32, 32}},
                      {{.name = "bush", .density = 0.1}}),
         {.name = "map",
          .base = Terrain{.heightmap = map},
          .position = {40, 0, 0},
          .size = {12, 8, 12}},
         {.name = "gone", .base = Block{}, .position = {-40, 0, 0}, .size = {4, 4, 4}}}};
}

/// Leaves one of each thing that a save can hold.
void play_sample(Storage& storage) {
    Layout first = sample_layout();
    first.volumes[1].voxel_size = 1;
    {
        World world = must(World::create(first, {.storage = &storage}));
        must(world.edit(Explosion{{40, -1, 0}, 3, 3}));
    }
    World world = must(
        World::create(sample_layout(),
                      {.storage = &storage, .saves = {.on_layout_change = LayoutChange::migrate}}));
    const WorldPos top{0, ground_height(world, 0, 0), 0};
    must(world.edit(Explosion{top, 3, 3}));
    dig(world, {0, -13, 0}, 1.5);
    must(world.edit(Paint{{Sphere{top + Vec3{3, 0, 0}, 2}}, "gold", 90}));
    must(world.edit(Sculpt{.brush = Brush::raise, .centre = top + Vec3{-5, 0, 0}, .radius = 2}));
    must(world.remove_plant(plants_of(world).at(0).id));
    must(world.add_plant({"bush", {9, ground_height(world, 9, 9), 9}, 30, 1.5}));
    must(world.remove_volume({3}));
    for (const char* name : {"added", "unloaded"}) {
        const VolumeId id = must(world.add_volume({.name = name,
                                                   .base = Block{BlockShape::cylinder},
                                                   .position = {0, 60, 0},
                                                   .size = {4, 4, 4}}));
        must(world.edit(Explosion{{0, 62, 0}, 1, 3}));
        must(world.move_volume(id, {{0, 40, 0}, Rotation::about({0, 0, 1}, 90)}));
    }
    must(world.unload_volume(world.volume("unloaded").value().id()));
    must(world.set_data("edits", must(world.export_edits({1}))));
}

void expect_sample(Storage& storage) {
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    EXPECT_EQ(must(list_save(storage)).set_aside.size(), 1U);
    World world = must(World::create(sample_layout(), {.storage = &storage}));
    EXPECT_EQ(world.volumes().size(), 3U);
    EXPECT_EQ(total_voxels(must(world.count())), 137249);
    EXPECT_EQ(plants_of(world).size(), 98U);
    EXPECT_EQ(open_edges(must(world.volumes()[0].closed_surface(WorldPos{0, 0, 200}))), 0U);
    EXPECT_FALSE(must(world.import_edits({1}, must(world.data("edits")).value())).changed);
    must(world.load_volume("unloaded"));
    EXPECT_EQ(world.hash(), 0xac7855518aeaffddU);
    EXPECT_EQ(must(world.hash({{}, 200})), world.hash());
    EXPECT_THAT(next_events(world, SaveEvent::Kind::damaged), IsEmpty());
}

TEST(SaveFormat, ThisVersionWritesTheSampleWhole) {
    TestStorage storage;
    play_sample(storage);
    if (std::getenv("KARST_WRITE_FORMAT") != nullptr) {
        detail::ByteWriter out;
        for (const auto& [key, value] : storage.blobs) out.text(key).block(value);
        std::ofstream(path_of(std::to_string(must(list_save(storage)).format)), std::ios::binary)
            << detail::text_in(out.bytes());
    }
    expect_sample(storage);
}

TEST(SaveFormat, ASaveOfEachVersionOpensWhole) {
    TestStorage latest;
    play_sample(latest);
    for (int version = 1; version <= must(list_save(latest)).format; ++version) {
        TestStorage storage(read_blobs(std::to_string(version)));
        ASSERT_EQ(must(list_save(storage)).format, version);
        expect_sample(storage);
        EXPECT_EQ(must(list_save(storage)).format, must(list_save(latest)).format);
        EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    }
}

TEST(SaveFormat, TheFragmentsOfFormatOneFindTheirParent) {
    const std::vector<std::int64_t> voxels = {76, 128};
    for (const bool is_handed_over : {false, true}) {
        TestStorage storage(read_blobs("1-fragments"));
        for (int run = 0; run < 2; ++run) {
            World world =
                must(World::create({.volumes = is_handed_over ? std::vector<VolumeDef>()
                                                              : std::vector{breakable_pillar()}},
                                   {.storage = &storage, .saves = {.shard = "east"}}));
            if (is_handed_over && run == 0) must(world.load_volume("pillar"));
            EXPECT_EQ(WorldSummary(world).fragments, voxels);
        }
        EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    }
}

}  // namespace
}  // namespace karst::test
