#include <set>

#include "save/stored_layout.hpp"
#include "schema/row.hpp"
#include "support/field_samples.hpp"
#include "support/match.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const VolumeDef small{.name = "small", .size = {16, 16, 16}};

const Generators generators = {{sample_text, [](const VolumeDef&, std::span<const MaterialDef>) {
                                    return make_generator([](Vec3 at) { return at.y; });
                                }}};

/// With the assets that the sample needs.
VolumeDef volume_with(const FieldSample& sample) {
    VolumeDef def = small;
    def.name = sample.path;
    def = sample.applied_to(def);
    const auto map = std::make_shared<Heightmap>(Heightmap{2, 2, {0, 1, 2, 3}});
    if (sample.is_in("mesh.")) std::get<MeshSolid>(def.base).mesh = TriangleMesh::box();
    if (sample.is_in("mesh.")) def.voxel_size = 0.25;
    if (sample.is_in("terrain.height_")) std::get<Terrain>(def.base).heightmap = map;
    if (sample.is_in("terrain.weight_maps."))
        std::get<Terrain>(def.base).weight_maps[0].weights = map;
    if (sample.is_in("terrain.formula_maps."))
        std::get<Terrain>(def.base).formula_maps[0].heights = map;
    return def;
}

/// A game cannot make a remnant, so those are left to the test of settings.
std::vector<FieldSample> volume_samples() {
    std::vector<FieldSample> samples = samples_of(small);
    std::erase_if(samples, [](const FieldSample& it) { return it.is_in("remnant."); });
    return samples;
}

/// Adds a volume for each sample, and gives the texts of each by its name.
auto add_all(World& world) {
    std::map<std::string, std::map<std::string, std::string>> texts;
    for (const FieldSample& sample : volume_samples()) {
        const VolumeDef def = world.volume(must(world.add_volume(volume_with(sample))))->def();
        texts[def.name] = texts_of(def);
        // The cells have become the voxel size.
        EXPECT_EQ(texts[def.name][sample.path],
                  sample.path == "object.cells" ? "none" : sample.value)
            << sample.path;
    }
    return texts;
}

TEST(Fields, EachRowIsAMemberOfItsOwn) {
    const auto expect_distinct = [](const auto& def) {
        std::set<std::map<std::string, std::string>> seen = {texts_of(def)};
        for (const FieldSample& sample : samples_of(def)) {
            auto texts = texts_of(sample.applied_to(def));
            EXPECT_EQ(texts[sample.path], sample.value) << sample.path;
            EXPECT_TRUE(seen.insert(texts).second) << sample.path;
            EXPECT_THAT(std::string(sample.field->help), testing::EndsWith(".")) << sample.path;
        }
    };
    expect_distinct(small);
    expect_distinct(DiggerDef{});
    expect_distinct(SmokeDef{});
}

TEST(Fields, APathReachesListsOptionsAndAlternatives) {
    VolumeDef def;
    const FieldRef fields(def);
    EXPECT_TRUE(fails(fields.find("terrain.caves.radius"), ErrorCode::not_found, "in caves"));
    must(must(fields.make("terrain.caves.radius")).set(3.0));
    must(must(fields.make("terrain.layers.0.material")).set("dirt"));
    must(must(fields.make("collapse.faces.1")).set_text("top"));
    must(must(fields.find("size")).set_text("1, 2, 3"));
    EXPECT_EQ(std::get<Terrain>(def.base).caves->radius, 3);
    EXPECT_EQ(std::get<Terrain>(def.base).layers.at(0).material, "dirt");
    EXPECT_THAT(def.collapse.faces, ElementsAre(Face::bottom, Face::top));
    EXPECT_EQ(def.size, (Vec3{1, 2, 3}));
    EXPECT_EQ(must(fields.find("size")).defaults().get(), FieldValue(VolumeDef{}.size));

    must(must(fields.find("terrain.caves")).set_text("none"));
    EXPECT_FALSE(std::get<Terrain>(def.base).caves);
    must(must(fields.make("block.shape")).set_text("cylinder"));
    EXPECT_EQ(std::get<Block>(def.base).shape, BlockShape::cylinder);
    EXPECT_TRUE(must(fields.find("terrain")).fields().empty());
}

TEST(Fields, TheTextOfAnItemNeverResizesItsList) {
    VolumeDef def{.veins = {{}, {}}};
    const FieldRef second = must(FieldRef(def).find("veins.1"));
    must(second.set_text(second.text()));
    EXPECT_TRUE(fails(second.set_text("0"), ErrorCode::invalid_argument, "resize the list"));
    EXPECT_FALSE(second.item(5).set_text("1"));
    EXPECT_EQ(def.veins.size(), 2U);
}

TEST(Fields, AMistakeIsNamedAndChangesNothing) {
    VolumeDef def = small;
    const auto set = [&](std::string_view path, std::string_view text) {
        const Result<FieldRef> field = FieldRef(def).make(path);
        return field ? field->set_text(text) : field.error();
    };
    using enum ErrorCode;
    EXPECT_TRUE(fails(set("voxelsize", "1"), not_found, "name, position"));
    EXPECT_TRUE(fails(set("", "1"), not_found));
    EXPECT_TRUE(fails(set("size.x", "1"), not_found, "no fields"));
    EXPECT_TRUE(fails(set("veins.1.size", "1"), not_found, "0 items"));
    EXPECT_TRUE(fails(set("veins", "17"), too_large, "the limit is 16"));
    EXPECT_TRUE(fails(set("terrain", "0"), invalid_argument, "left out"));
    EXPECT_TRUE(fails(set("voxel_size", "0,5"), invalid_argument, "must be a number"));
    EXPECT_TRUE(fails(set("voxel_size", "nan"), invalid_argument, "voxel_size is nan m"));
    EXPECT_TRUE(fails(set("size", "1,2"), invalid_argument, "3 numbers"));
    EXPECT_TRUE(fails(set("tool.power", "1.5"), invalid_argument, "a whole number"));
    EXPECT_TRUE(fails(set("terrain.seed", "-1"), invalid_argument, "0 or more"));
    EXPECT_TRUE(fails(set("style", "cubist"), invalid_argument, "contoured, smooth, blocky"));
    EXPECT_TRUE(fails(set("rotation", "0,0,0,0"), invalid_argument, "length 1"));
    EXPECT_TRUE(fails(set("name", ""), invalid_argument, "1 to 255 bytes"));
    EXPECT_TRUE(fails(must(FieldRef(def).find("streamed")).set(1.0), invalid_argument, "type"));
    EXPECT_TRUE(fails(must(FieldRef(def).find("collapse.faces")).set(1.0), invalid_argument));
    EXPECT_EQ(texts_of(def), texts_of(small));
}

/// `use` gives the definition to a world.
template <class Def, class Use>
void expect_excess_refused(const FieldSample& sample, Def def, Use use) {
    if (!sample.has_limit()) return;
    const FieldRange& range = sample.field->range;
    const auto names_it = AllOf(HasSubstr(std::string(sample.field->name)), HasSubstr(range.text()),
                                HasSubstr(std::string(range.unit)));
    const FieldRef field = must(FieldRef(def).find(sample.path));
    const Result<> set = field.set_text(sample.excess());
    EXPECT_THAT(set ? sample.path : set.error().message, names_it);
    // The member itself holds no more.
    if (sample.field->type == FieldType::whole && range.most >= INT32_MAX) return;

    const std::vector<double> excess(3, range.most + 1);
    detail::FieldRow::overwrite(field, detail::with_numbers(field.get(), excess));
    const auto used = use(def);
    EXPECT_THAT(used ? sample.path : used.error().message,
                AllOf(HasSubstr(std::string(sample.field->name)), HasSubstr(field.range().text())));
}

TEST(Fields, AValueOutOfRangeIsRefusedWithItsNameUnitAndRange) {
    World world = make_world(small);
    for (const FieldSample& sample : samples_of(small))
        expect_excess_refused(sample, volume_with(sample), [&](const VolumeDef& def) {
            return World::create({.volumes = {def}});
        });
    for (const FieldSample& sample : samples_of(DiggerDef{}))
        expect_excess_refused(sample, sample.applied_to(DiggerDef{}),
                              [&](const DiggerDef& def) { return world.add_digger(def); });
    for (const FieldSample& sample : samples_of(SmokeDef{}))
        expect_excess_refused(sample, sample.applied_to(SmokeDef{}), [&](const SmokeDef& def) {
            return world.smoke().add({.smoke = def});
        });

    EXPECT_TRUE(
        fails(world.add_volume({.name = "v", .base = Terrain{.layers = {{"dirt"}, {"gold", -1}}}}),
              ErrorCode::invalid_argument,
              "terrain.layers.1.thickness is -1 m; it must be above 0 and at most 10000000 m"));
    EXPECT_TRUE(fails(world.add_volume({.name = "v", .base = Block{static_cast<BlockShape>(3)}}),
                      ErrorCode::invalid_argument, "block.shape is 3"));
}

TEST(Fields, WhatAnotherFieldOverridesNeedNotBeInRange) {
    World world = make_world(small);
    must(world.add_volume({.name = "a", .base = Terrain{.endless = true}, .size = {0, 16, 0}}));
    must(world.add_volume({.name = "b", .base = MeshSolid{TriangleMesh::box(), 4}, .size = {}}));
    EXPECT_TRUE(
        world.add_volume({.name = "c", .base = Block{}, .voxel_size = 0, .object = Object{8}}));
}

TEST(Fields, EachOfAVolumeComesBackFromItsSettings) {
    for (const FieldSample& sample : samples_of(small)) {
        const VolumeDef def = sample.applied_to(small);
        detail::Assets assets;
        const Layout back =
            must(detail::restore_layout({.volumes = {detail::store_volume(def, assets)}}, assets));
        EXPECT_EQ(texts_of(back.volumes.at(0)), texts_of(def)) << sample.path;
    }
}

TEST(Fields, EachOfAVolumeComesBackFromASave) {
    TestStorage storage;
    const WorldOptions options{.storage = &storage, .generators = generators};
    std::optional<World> world = make_world(small, options);
    const auto texts = add_all(*world);
    const std::uint64_t hash = world->hash();
    must(world->save());
    world.reset();
    world = make_world(small, options);
    for (const auto& [name, expected] : texts)
        EXPECT_EQ(texts_of(world->volume(name).value().def()), expected);
    EXPECT_EQ(world->hash(), hash);
}

TEST(Fields, EachOfAVolumeReachesAClient) {
    Match match({.volumes = {small}}, {}, {.generators = generators});
    const auto texts = add_all(match.world);
    Player& player = match.join({.world = {.generators = generators}});
    for (const auto& [name, expected] : texts)
        EXPECT_EQ(texts_of(player.world().volume(name).value().def()), expected);
}

TEST(Fields, EachOfADiggerComesBackFromASave) {
    TestStorage storage;
    for (const FieldSample& sample : samples_of(DiggerDef{})) {
        const DiggerDef def = sample.applied_to(DiggerDef{});
        {
            World world = make_world(small, {.storage = &storage});
            must(must(world.add_digger({}, sample.path)).set_def(def));
            must(world.save());
        }
        World world = make_world(small, {.storage = &storage});
        EXPECT_EQ(texts_of(must(world.add_digger({}, sample.path)).def()), texts_of(def));
    }
}

TEST(Fields, EachOfADiggerAToolAndSmokeReachesAClient) {
    Match match({.volumes = {small}});
    Player& player = match.join();
    for (const FieldSample& sample : samples_of(DiggerDef{})) {
        const DiggerDef def = sample.applied_to(DiggerDef{});
        must(match.digger(player).set_def(def));
        match.step(10);
        const bool stays_on_server = sample.path == "throw_reach";
        EXPECT_EQ(texts_of(player.client.rules()), texts_of(stays_on_server ? DiggerDef{} : def));
    }
    for (const FieldSample& sample : samples_of(ToolShape{})) {
        must(match.world.set_tool({1}, sample.applied_to(ToolShape{})));
        match.step(10);
        EXPECT_EQ(texts_of(player.world().volume("small")->def().tool),
                  texts_of(sample.applied_to(ToolShape{})));
    }
    for (const FieldSample& sample : samples_of(SmokeDef{})) {
        const SmokeDef def = sample.applied_to(SmokeDef{});
        const CloudId id = must(match.world.smoke().add({{0, 4, 0}, def, {}, true}));
        match.step(10);
        EXPECT_EQ(must(player.world().smoke().cloud(id)).smoke, def) << sample.path;
    }
}

TEST(Fields, AFieldThatASaveLacksHasItsDefaultAndAnUnknownOneIsRefused) {
    detail::Assets assets;
    detail::StoredLayout stored{.volumes = {detail::store_volume(small, assets)}};
    stored.volumes[0].rules.clear();
    EXPECT_EQ(texts_of(must(restore_layout(stored, assets)).volumes.at(0)), texts_of(small));
    for (const auto& [key, value] : detail::Settings{{"novelty", "1"},
                                                     {"tool.power", "999"},
                                                     {"style", "cubist"},
                                                     {"materials", "4000000000"},
                                                     {"collapse.faces", "-1"},
                                                     {"tool.size.x", "1"}}) {
        stored.volumes[0].rules = {{key, value}};
        EXPECT_TRUE(fails(restore_layout(stored, assets), ErrorCode::incompatible, key));
    }
}

}  // namespace
}  // namespace karst::test
