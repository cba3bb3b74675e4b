#include "editor/new_level.hpp"

#include <gmock/gmock.h>
#include <fstream>

#include "editor/folder_listing.hpp"
#include "editor/level.hpp"
#include "editor/recent_files.hpp"
#include "scene/user_text.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

class LevelFolder : public testing::Test {
protected:
    std::filesystem::path at(std::string_view name) const {
        return canonical(scratch_.path()) / path_from_text(name);
    }
    std::filesystem::path put(std::string_view name, const std::string& text) const {
        std::ofstream(at(name), std::ios::binary) << text;
        return at(name);
    }

private:
    ScratchFolder scratch_;
};

TEST_F(LevelFolder, EachPresetGivesGroundWithinItsVolumeAtAnyWidth) {
    using editor::NewLevelDef;
    for (std::size_t preset = 0; preset < editor::preset_names.size(); ++preset) {
        for (const double width : {NewLevelDef::least_width, 256.0, NewLevelDef::most_width}) {
            SCOPED_TRACE(editor::preset_names[preset] + std::to_string(width));
            const Result<Scene> scene =
                editor::new_level({static_cast<Preset>(preset), {}, width}, at("new.toml"));
            ASSERT_TRUE(scene) << scene.error().message;
            const Result<World> world = World::create(scene->layout);
            ASSERT_TRUE(world) << world.error().message;
            const auto hit = world->ray({{0, 1000, 0}, {0, -1, 0}, 2000});
            ASSERT_TRUE(hit && *hit);
            EXPECT_LT((*hit)->point.y, scene->layout.volumes[0].size.y / 2 - 0.1);
        }
    }
    EXPECT_FALSE(editor::new_level({.width = std::nan("")}, at("new.toml")).ok());
    EXPECT_FALSE(exists(at("new.toml")));
}

TEST_F(LevelFolder, AHeightmapHasRockOnItsSteepSlopesAndGrassElsewhere) {
    const Result<Scene> scene =
        editor::new_level({.heightmap = source_path("scenes/gorge.png")}, at("new.toml"));
    ASSERT_TRUE(scene) << scene.error().message;
    const Result<World> world = World::create(scene->layout);
    std::map<std::string, int> steep, level;
    for (int i = 0; i < 900; ++i) {
        const int row = i / 30;
        const auto hit = world->ray({{i % 30 * 8 - 120.0, 100, row * 8 - 120.0}, {0, -1, 0}});
        ASSERT_TRUE(hit && *hit);
        const std::string name = world->volume("ground")->material((*hit)->material).name;
        if ((*hit)->normal.y < 0.7) ++steep[name];
        if ((*hit)->normal.y > 0.99) ++level[name];
    }
    EXPECT_GT(steep["stone"], 20 * (steep["grass"] + 1));
    EXPECT_GT(level["grass"], 20 * (level["stone"] + 1));
}

TEST_F(LevelFolder, AFileWithNoKeysStartsANewLevelAndKeepsItsComments) {
    EXPECT_TRUE(editor::is_blank_level(at("new.toml")));
    EXPECT_TRUE(editor::is_blank_level(put("empty.toml", "")));
    EXPECT_FALSE(editor::is_blank_level(at("no folder/new.toml")));
    EXPECT_FALSE(editor::is_blank_level(at("new.pack")));
    EXPECT_FALSE(editor::is_blank_level(put("broken.toml", "[[volume")));
    EXPECT_FALSE(editor::is_blank_level(put("some.toml", "[player]\n")));
    for (const char* text : {"", "# Höhle", "\uFEFF# Höhle\r\n\t\r\n"}) {
        const Result<Scene> scene = editor::read_level(put("blank.toml", text));
        ASSERT_TRUE(scene) << scene.error().message;
        EXPECT_THAT(scene->text, testing::StartsWith(text));
        EXPECT_EQ(scene->layout.volumes.size(), 1U);
    }
}

TEST_F(LevelFolder, TheHistoryListsUndoneStepsAndGoesToAnyOfThem) {
    Result<editor::Level> level =
        editor::Level::open(*editor::new_level({.width = 32}, at("new.toml")), at("new.toml"), {});
    std::vector<std::pair<std::uint64_t, std::uint64_t>> states;
    const auto state = [&] { return std::pair(level->world().hash(), level->version()); };
    for (const char* label : {"One", "Two", "Three"}) {
        states.push_back(state());
        level->begin_stroke(label);
        const Sphere ball{{4.0 * static_cast<double>(states.size()), -10, 0}, 2};
        ASSERT_TRUE(level->world().edit(Dig{{ball}, 255}));
        ASSERT_TRUE(level->end_stroke());
    }
    states.push_back(state());
    for (const std::size_t count : {1, 3, 0, 2}) {
        ASSERT_TRUE(level->go_to_step(count));
        EXPECT_EQ(state(), states[count]);
        EXPECT_THAT(level->history(), testing::ElementsAre("One", "Two", "Three"));
    }
}

TEST_F(LevelFolder, RecentFilesAreTheLatestThatAreThereEachOnce) {
    const std::filesystem::path store = at("recent.txt");
    EXPECT_THAT(editor::recent_files(store), testing::IsEmpty());
    for (int i = 0; i < 12; ++i)
        ASSERT_TRUE(editor::add_recent_file(store, put("höhle " + std::to_string(i), "")));
    ASSERT_TRUE(editor::add_recent_file(store, at("./höhle 5")));
    remove(at("höhle 11"));
    const std::vector<std::filesystem::path> files = editor::recent_files(store);
    ASSERT_EQ(files.size(), editor::max_recent_files - 1);
    EXPECT_EQ(files[0], at("höhle 5"));
    EXPECT_EQ(files[1], at("höhle 10"));
    EXPECT_EQ(files.back(), at("höhle 2"));
}

TEST_F(LevelFolder, AListingHasFoldersFirstAndTypedPathsStartFromIt) {
    put("B.toml", "12");
    put("a.PNG", "");
    create_directory(at("z"));
    const auto entries = editor::list_folder(at(""));
    ASSERT_TRUE(entries);
    std::string names;
    for (const editor::FolderEntry& entry : *entries) names += entry.name.string() + ' ';
    EXPECT_EQ(names, "z a.PNG B.toml ");
    EXPECT_EQ(entries->back().bytes, 2U);
    EXPECT_FALSE(editor::list_folder(at("none")).ok());
    EXPECT_EQ(editor::typed_path("\"../a b.png\"", at("z")), at("a b.png"));
    EXPECT_EQ(editor::typed_path("z/", at("")), at("z"));
    EXPECT_EQ(editor::typed_path(editor::text_of(at("a.PNG")), at("z")), at("a.PNG"));
}

}  // namespace
}  // namespace karst::test
