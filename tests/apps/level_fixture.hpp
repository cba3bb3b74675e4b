#pragma once

#include <gmock/gmock.h>
#include <fstream>

#include "editor/scene_item.hpp"
#include "support/must.hpp"
#include "support/paths.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {

/// A level in a folder that has obelisk.obj and gorge.png.
class LevelFixture : public testing::Test {
protected:
    LevelFixture() {
        for (const char* name : {"scenes/obelisk.obj", "scenes/gorge.png"})
            std::filesystem::copy(source_path(name), folder.path());
    }

    editor::Level open(std::string_view text, const std::string& name = "level.toml") const {
        const std::filesystem::path file = folder.path() / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file) << text;
        return must(editor::Level::open(must(read_scene(file)), file, {}));
    }
    void begin(std::string_view text) { level.emplace(open(text)); }

    editor::SceneItem thing(std::string_view name) { return things({name}).at(0); }
    std::vector<editor::SceneItem> things(std::initializer_list<std::string_view> names) {
        std::vector<editor::SceneItem> found = list_things(*level);
        std::erase_if(found,
                      [&](const auto& it) { return std::ranges::count(names, it.name) == 0; });
        EXPECT_EQ(found.size(), names.size());
        return found;
    }
    WorldPos at(std::string_view name) { return thing(name).transform.position; }
    /// Of the first volume.
    double ground_at(double x, double z) {
        const QueryFilter land{.volumes = {list_things(*level).at(0).volume}};
        return must(level->world().ground_height(x, z, land)).value();
    }
    bool is_solid(WorldPos point) { return must(level->world().sample(point)).solid(); }

    void set(std::string_view key, const editor::Value& value, int volume = 0) {
        must(level->change("Set", [&](editor::Document& text) {
            return text.set({{"volume", volume}}, key, value);
        }));
    }
    void stroke(const Edit& edit, std::string_view volume = "land") {
        level->begin_stroke("Stroke");
        must(level->world().edit(edit, {.volume = thing(volume).volume}));
        must(level->end_stroke());
    }

    /// The text, the hash and each volume's edits.
    auto bytes() {
        std::map<std::string, Bytes> edits;
        for (const Volume& volume : level->world().volumes())
            edits[volume.def().name] = must(level->world().export_edits(volume.id()));
        return std::tuple(level->document().text(), level->world().hash(), edits);
    }
    /// It is one step, which is undone and redone exactly, and whose save has the editor's hash.
    void expect_one_step(const std::function<void()>& work) {
        const auto before = bytes();
        work();
        const auto after = bytes();
        EXPECT_TRUE(after != before);
        must(level->undo());
        EXPECT_TRUE(bytes() == before) << level->document().text();
        must(level->redo());
        EXPECT_TRUE(bytes() == after) << level->document().text();
        must(level->save());
        EXPECT_EQ(must(World::create(must(read_scene(level->file())).layout)).hash(),
                  level->world().hash());
        EXPECT_EQ(must(World::create(must(level->playable()).layout)).hash(),
                  level->world().hash());
    }

    ScratchFolder folder;
    std::optional<editor::Level> level;
};

}  // namespace karst::test
