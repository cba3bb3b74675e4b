#include <gmock/gmock.h>

#include <set>

#include "sandbox/edit/fields.hpp"
#include "support/field_samples.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using namespace sandbox::edit;

constexpr std::string_view one_of_each = R"(
player.spawn = [0, 0, 0]
cloud = [{position = [0, 9, 0]}]
volume = [
    {name = "preset", preset = "island", size = [16, 16, 16], tiling = {size = 8}},
    {name = "mapped", kind = "patch", heightmap = "gorge.png", size = [16, 16, 16]},
    {name = "made", generator = "flat", size = [16, 16, 16]},
    {name = "crate", kind = "object"},
    {name = "fitted", kind = "mesh", mesh = "obelisk.obj", fit = 8},
    {name = "scaled", kind = "mesh", mesh = "obelisk.obj", scale = 1},
    {name = "mine", kind = "interior", size = [16, 16, 16]},
])";

Level open_level() {
    const std::string file = source_path("scenes/test.toml");
    const GeneratorSetUp flat = [](const VolumeDef&, std::span<const MaterialDef>) {
        return make_generator([](Vec3 at) { return at.y; });
    };
    return must(
        Level::open(must(parse_scene(one_of_each, file)), file, {.generators = {{"flat", flat}}}));
}

/// The sample's key, from its volume's table.
std::string key_of(std::string path) {
    for (const std::string kind :
         {"terrain.", "patch.", "block.", "mesh.", "interior.", "object."}) {
        if (path.starts_with(kind)) path.erase(0, kind.size());
    }
    for (std::size_t at = path.find(".0"); at != std::string::npos; at = path.find(".0"))
        path.erase(at, 2);
    return path;
}

TEST(Form, ShowsEveryFieldForSomeThing) {
    Level level = open_level();
    std::map<SceneItem::Kind, std::set<std::string>> shown;
    for (const SceneItem& thing : list_things(level)) {
        for (const auto& section : sections_of(thing, level.document(), level.scene())) {
            for (const FormKey& field : section.fields)
                shown[thing.kind].insert((section.key.empty() ? "" : section.key + ".") +
                                         field.key);
            for (const auto& option : section.options) {
                for (const FormKey& field : option.fields)
                    shown[thing.kind].insert(section.key + "." + option.key + "." + field.key);
            }
        }
    }
    const auto expect_shown = [&](SceneItem::Kind kind, const FieldView& def) {
        for (const FieldSample& sample : samples_of(def)) {
            if (sample.is_in("remnant.") || sample.is_in("terrain.tiling.tiles.")) continue;
            EXPECT_TRUE(shown[kind].contains(key_of(sample.path))) << sample.path;
        }
    };
    expect_shown(SceneItem::Kind::volume, VolumeDef{});
    expect_shown(SceneItem::Kind::spawn, DiggerDef{});
    expect_shown(SceneItem::Kind::cloud, SmokeDef{});
}

TEST(Form, ListsAreWrittenOutAsTheyWereAndTakeANewItem) {
    Level level = open_level();
    for (const SceneItem& thing : list_things(level)) {
        for (const auto& section : sections_of(thing, level.document(), level.scene())) {
            const bool is_nested = section.key.find('.') != std::string::npos;
            if (section.shape != sandbox::edit::Section::Shape::list || is_nested) continue;
            Document document = level.document();
            for (const Keys& keys : section.implied)
                must(document.append(thing.place, section.key, keys));
            must(document.append(thing.place, section.key, section.fresh));
            const Scene scene = must(parse_scene(document.text(), level.file()));
            if (thing.kind == SceneItem::Kind::cloud) {
                EXPECT_EQ(must(FieldView(scene.clouds.at(0).smoke).find(section.key)).size(), 1U);
                continue;
            }
            const Layout& layout = scene.layout;
            const VolumeDef& def =
                thing.moves() ? layout.volumes.at(thing.place[0].index) : layout.interiors.at(0);
            const std::string path =
                FieldView(def).find(section.key) ? section.key : "terrain." + section.key;
            const FieldView list = must(FieldView(def).find(path));
            ASSERT_EQ(list.size(), section.implied.size() + 1) << path;
            const FieldView before = must(FieldView(thing.def).find(path));
            for (std::size_t i = 0; i < before.size(); ++i)
                EXPECT_EQ(texts_of(list.item(i)), texts_of(before.item(i)));
        }
    }
}

}  // namespace
}  // namespace karst::test
