#include <gmock/gmock.h>
#include <fstream>
#include <sstream>

#include "editor/clipboard.hpp"
#include "editor/level.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using namespace editor;
namespace fs = std::filesystem;

template <class T>
T granted(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

constexpr std::string_view written_by_hand = R"(# Höhle, by hand
[[volume]]  # the ground
name = "länd"  # its name
tool = { power = 2, offset = 1 }
layers = [{ material = "dirt" }, { material = "gold" }]
collapse.max_voxels = 5

[[volume.veins]]
material = "gold"

[volume.caves]

# A block
[[volume]]
name = 'block')";

std::string after(std::string text, const std::function<Result<>(Document&)>& patch) {
    Document document = granted(Document::parse(std::move(text)));
    granted(patch(document));
    return document.text();
}

TEST(Document, AKeyAtTheTopGoesBelowTheOpeningComment) {
    const auto add = [](Document& text) { return text.set({}, "ground", table_of({})); };
    EXPECT_EQ(after("# A level\n\n# Who\n[player]\n", add),
              "# A level\n\nground = {}\n# Who\n[player]\n");
    EXPECT_EQ(after("\uFEFF# Who\n[player]\n", add), "\uFEFFground = {}\n# Who\n[player]\n");
    EXPECT_EQ(after("", add), "ground = {}\n");
}

TEST(Document, ChangesOnlyWhatItIsAskedTo) {
    const Place land = {{"volume", 0}};
    const auto within = [&](TableStep turn) { return Place{land[0], std::move(turn)}; };
    const std::string changed = after(std::string(written_by_hand), [&](Document& text) {
        granted(text.set(land, "name", "a \"b\""));
        granted(text.set(land, "seed", std::int64_t{3}));
        granted(text.erase(within({"tool"}), "power"));
        granted(text.set(within({"tool"}), "size", Vec3{1, 0.1F, 2.5}));
        granted(text.set(within({"collapse"}), "faces", std::vector<std::string>{"top"}));
        granted(text.set(within({"caves"}), "radius", 2.0));
        granted(text.remove(within({"layers", 0})));
        granted(text.append(land, "layers", {{"material", "stone"}}));
        granted(text.duplicate(within({"veins", 0})));
        granted(text.append({{"volume", 1}}, "veins", {{"share", 0.5}}));
        return text.set({{"player"}}, "may_undo", true);
    });
    EXPECT_EQ(changed, R"(# Höhle, by hand
[[volume]]  # the ground
name = "a \"b\""  # its name
tool = { offset = 1, size = [1, 0.1, 2.5] }
layers = [ { material = "gold" }, { material = "stone" }]
collapse.max_voxels = 5
seed = 3
collapse.faces = ["top"]

[[volume.veins]]
material = "gold"

[[volume.veins]]
material = "gold"

[volume.caves]
radius = 2

# A block
[[volume]]
name = 'block'
veins = [{ share = 0.5 }]
[player]
may_undo = true
)");
}

TEST(Document, TakesOutAnyFormAndKeepsAByteOrderMarkAndLineEnds) {
    EXPECT_EQ(
        after(std::string(written_by_hand),
              [](Document& text) {
                  for (const char* key : {"name", "tool", "layers", "collapse", "veins", "caves"})
                      granted(text.erase({{"volume", 0}}, key));
                  return text.remove({{"volume", 1}});
              }),
        "# Höhle, by hand\n[[volume]]  # the ground\n# its name\n\n# A block\n");
    EXPECT_EQ(
        after("\xEF\xBB\xBF[[volume]]\r\nname = 'a'\r\n",
              [](Document& text) {
                  granted(text.duplicate({{"volume", 0}}));
                  return text.set({{"volume", 0}}, "seed", std::int64_t{1});
              }),
        "\xEF\xBB\xBF[[volume]]\r\nname = 'a'\r\nseed = 1\r\n\r\n[[volume]]\r\nname = 'a'\r\n");
}

class EditMode : public testing::Test {
protected:
    Level open() const { return granted(Level::open(granted(read_scene(file)), file, {})); }
    Level begin() const {
        std::ofstream(file)
            << "# Mine\n[[volume]]\nname = 'land'\ntiling = { size = 16, bottom = -8, top = 8 }\n";
        return open();
    }
    static void dig(Level& level, WorldPos at) {
        level.begin_stroke("Dig");
        granted(level.world().edit(Dig{{Sphere{at, 3}}}));
        granted(level.end_stroke());
    }
    static Result<> set(Level& level, const Place& place, std::string_view key,
                        const Value& value) {
        return level.change("Set", [&](Document& text) { return text.set(place, key, value); });
    }
    static bool is_solid(Level& level, WorldPos at) {
        return granted(level.world().sample(at)).solid();
    }

    ScratchFolder folder;
    fs::path file = folder.path() / "mine.toml";
    Place land = {{"volume", 0}};
};

TEST_F(EditMode, ProtectedRegionsOutlastASave) {
    std::ofstream(file) << "[[volume]]\nname = 'land'\n"
                           "[[protected]]\nname = 'gate'\nposition = [0, 0, 0]\nsize = [9, 9, 9]\n";
    Level level = open();
    dig(level, {});
    granted(level.save());
    EXPECT_EQ(granted(read_scene(file)).layout.protected_regions.at(0).name, "gate");
}

TEST_F(EditMode, ALakeFollowsTheGroundAndItsKeysThroughUndo) {
    Level level = begin();
    const auto cubic_metres = [&] { return level.world().water().totals().cubic_metres(); };
    dig(level, {});
    granted(level.change("Add", [](Document& text) -> Result<> {
        granted(text.append({{"water"}}, "lakes", {{"position", Vec3{0, -1, 0}}}));
        return {};
    }));
    const double first = cubic_metres();
    EXPECT_NEAR(first, 29.3, 1.5);
    dig(level, {3, 0, 0});
    EXPECT_GT(cubic_metres(), first + 15);
    EXPECT_FALSE(set(level, {{"water"}}, "sea_level", 1e6));
    granted(level.undo());
    EXPECT_EQ(cubic_metres(), first);
    granted(level.save());
    EXPECT_EQ(granted(World::create(granted(read_scene(file)).layout)).water().hash(),
              level.world().water().hash());
    granted(level.undo());
    EXPECT_EQ(cubic_metres(), 0);
}

TEST_F(EditMode, EveryKindOfStepIsUndoneAndRedoneExactly) {
    Level level = begin();
    std::vector<std::pair<std::uint64_t, std::string>> states;
    const auto state = [&] { return std::pair(level.world().hash(), level.document().text()); };
    const std::vector<std::function<void()>> steps = {
        [&] { dig(level, {}); },
        [&] { granted(set(level, land, "voxel_size", 0.25)); },
        [&] {
            EXPECT_FALSE(is_solid(level, {0, -2, 0}));
            dig(level, {4, 0, 0});
        },
        [&] {
            level.begin_stroke("Tile");
            granted(level.world().add_tile(level.world().volumes()[0].id(), 1, 0));
            granted(level.end_stroke());
        },
        [&] { granted(set(level, land, "position", Vec3{0, 50, 0})); },
        [&] { granted(set(level, land, "name", "renamed")); },
        [&] {
            granted(
                granted(Clipboard::copy(level, list_things(level))).duplicate(level, {.y = -50}));
        },
        [&] {
            EXPECT_FALSE(is_solid(level, {0, -2, 0}) || is_solid(level, {0, 48, 0}));
            granted(level.clear_sculpting("renamed 2"));
        },
        [&] {
            EXPECT_TRUE(is_solid(level, {0, -2, 0}));
            granted(level.change("Remove", [&](Document& text) { return text.remove(land); }));
        }};
    for (const auto& step : steps) {
        states.push_back(state());
        step();
    }
    const auto last = state();
    EXPECT_FALSE(set(level, land, "fill", "cheese"));
    EXPECT_FALSE(set(level, land, "voxel_size", 100.0));
    EXPECT_EQ(state(), last);
    for (std::size_t i = states.size(); i-- > 0;) {
        granted(level.undo());
        EXPECT_EQ(state(), states[i]) << i;
    }
    EXPECT_TRUE(level.is_saved());
    while (level.redo()) {
    }
    EXPECT_EQ(state(), last);
}

TEST_F(EditMode, ASaveHasAFileForEachSculptedTileAndIsReadAsItWas) {
    Level level = begin();
    const VolumeId id = level.world().volumes()[0].id();
    level.begin_stroke("Tiles");
    const TileId second = granted(level.world().add_tile(id, 2, 0));
    granted(level.world().add_tile(id, 4, 0));
    dig(level, {});
    dig(level, {32, 0, 0});
    granted(level.save());
    const fs::path sculpting = folder.path() / "mine.sculpt" / "land";
    EXPECT_EQ(std::distance(fs::directory_iterator(sculpting), {}), 2);
    EXPECT_EQ(granted(World::create(granted(read_scene(file)).layout)).hash(),
              level.world().hash());
    EXPECT_EQ(granted(World::create(granted(level.playable()).layout)).hash(),
              level.world().hash());

    const fs::path in_the_way = fs::path(file) += ".saving";
    fs::create_directory(in_the_way);
    const std::array own = {sculpting / "notes.txt", sculpting / ".." / "a.edits",
                            in_the_way / "a"};
    for (const fs::path& each : own) std::ofstream(each) << "mine";
    std::ofstream(sculpting / "monday.edits") << "mine";
    level.begin_stroke("Remove");
    granted(level.world().remove_tile(id, second));
    granted(level.save());
    EXPECT_FALSE(fs::exists(sculpting / "tile_2_0.edits"));
    EXPECT_TRUE(fs::exists(sculpting / "monday.edits.old") && level.is_saved());
    for (const fs::path& each : own) EXPECT_TRUE(fs::exists(each)) << each;
    Level again = open();
    EXPECT_EQ(again.world().hash(), level.world().hash());
    EXPECT_TRUE(again.document().text().starts_with("# Mine\n"));
}

TEST_F(EditMode, ASaveElsewhereStillFindsItsFilesAndOneThatWasCutShortIsFinished) {
    fs::copy(test::source_path("scenes/obelisk.obj"), folder.path());
    std::ofstream(file)
        << "[[volume]]\nname = 'An obelisk!'\nkind = 'mesh'\nmesh = 'obelisk.obj'\nfit = 8\n";
    Level level = open();
    dig(level, {0, 4, 0});
    const fs::path copy = folder.path() / "other" / "copy.toml";
    EXPECT_FALSE(level.save_as(copy));
    fs::create_directory(copy.parent_path());
    granted(level.save_as(copy));

    // As it is when the sculpting has been moved into place and the scene has not.
    const fs::path staged = fs::path(copy) += ".saving";
    fs::create_directory(staged);
    fs::rename(copy, staged / "scene");
    std::ofstream(staged / "whole") << "";
    granted(finish_interrupted_save(copy));
    EXPECT_EQ(granted(World::create(granted(read_scene(copy)).layout)).hash(),
              level.world().hash());
    EXPECT_FALSE(fs::exists(staged));
}

}  // namespace

}  // namespace karst::test
