#include <gmock/gmock.h>

#include <karst/scene.hpp>

#include "support/field_samples.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string toml_of(const FieldInfo& field, const std::string& text) {
    switch (field.type) {
        case FieldType::choice:
        case FieldType::material:
        case FieldType::text: return "'" + text + "'";
        case FieldType::vector:
        case FieldType::colour: return "[" + text + "]";
        case FieldType::rotation: return "[" + text_by(sample_degrees, "position") + "]";
        default: return text;
    }
}

/// The keys of a record that the sample sets, each followed by `end`.
std::string keys_of(const FieldSample& sample, const FieldView& record, const std::string& prefix,
                    const std::string& end) {
    std::string keys;
    for (const FieldView& view : record.fields()) {
        const std::string name(view.field().name);
        const std::string path = prefix + name + (view.is_list() ? ".0" : "");
        std::string value;
        for (const auto& [at, text] : sample.settings) {
            if (at == path && view.field().type != FieldType::record)
                value = toml_of(view.field(), text);
        }
        const bool is_kind =
            view.field().count == FieldCount::alternative || name == "object" || name == "patch";
        if (is_kind) {
            keys += keys_of(sample, view, path + ".", end);
        } else if (sample.is_in(path + ".")) {
            value = keys_of(sample, view, path + ".", ",");
            if (sample.is_in("terrain.weight_maps.") || sample.is_in("terrain.formula_maps."))
                value += "file = 'gorge.png',";
            value = "{" + value.substr(0, value.size() - 1) + "}";
        }
        if (!value.empty())
            keys.append(name)
                .append(" = ")
                .append(view.is_list() ? "[" + value + "]" : value)
                .append(end);
    }
    return keys;
}

/// The keys that say which kind of volume has the sample's field, and give it its files.
std::string head_of(const FieldSample& sample) {
    std::string head = sample.path == "name" ? "[[volume]]\n" : "[[volume]]\nname = 'v'\n";
    for (const std::string kind : {"block", "mesh", "interior", "object"}) {
        if (sample.is_in(kind + ".")) head += "kind = '" + kind + "'\n";
    }
    if (sample.is_in("terrain.patch.")) head += "kind = 'patch'\n";
    if (sample.is_in("mesh.")) head += "mesh = 'obelisk.obj'\n";
    if (sample.is_in("terrain.height_")) head += "heightmap = 'gorge.png'\n";
    if (sample.is_in("terrain.biomes.0.plants")) head += "foliage = [{name = 'some, text'}]\n";
    return head;
}

/// `pick` finds the definition in the scene.
template <class Head, class Pick>
void expect_each_is_a_key(const FieldView& def, Head head, Pick pick) {
    for (FieldSample sample : samples_of(def)) {
        if (sample.is_in("remnant.")) continue;
        const auto text = [&] { return head(sample) + keys_of(sample, def, {}, "\n"); };
        const auto read = [&] { return parse_scene(text(), source_path("scenes/test.toml")); };
        const Result<Scene> scene = read();
        ASSERT_TRUE(scene) << text() << scene.error().message;
        EXPECT_EQ(must(pick(*scene).find(sample.path)).text(), sample.value) << text();
        if (!sample.has_limit()) continue;

        sample.settings.back().second = sample.excess();
        const Result<Scene> refused = read();
        const std::string line = std::to_string(std::ranges::count(text(), '\n'));
        const FieldRange& range = sample.field->range;
        EXPECT_THAT(refused ? text() : refused.error().message,
                    AllOf(HasSubstr("test.toml:" + line + ": " + std::string(sample.field->name)),
                          HasSubstr(" must be "),
                          testing::EndsWith(range.allows_infinity ? range.text()
                                                                  : std::string(range.unit))));
    }
}

TEST(FieldKeys, EachFieldOfAVolumeIsAKey) {
    expect_each_is_a_key(VolumeDef{}, head_of, [](const Scene& scene) {
        const Layout& layout = scene.layout;
        return FieldView(layout.volumes.empty() ? layout.interiors.at(0) : layout.volumes[0]);
    });
}

TEST(FieldKeys, EachFieldOfAMaterialADiggerAndSmokeIsAKey) {
    const auto under = [](const std::string& header) {
        return [=](const FieldSample& sample) {
            const bool needs_name = header == "[[material]]" && sample.path != "name";
            return "[[volume]]\nname = 'v'\n" + header + (needs_name ? "\nname = 'm'\n" : "\n");
        };
    };
    expect_each_is_a_key(MaterialDef{}, under("[[material]]"), [](const Scene& scene) {
        return FieldView(scene.layout.materials.at(0));
    });
    expect_each_is_a_key(Scene{}.digger, under("[player]"),
                         [](const Scene& scene) { return FieldView(scene.digger); });
    expect_each_is_a_key(SmokeDef{}, under("[smoke]"),
                         [](const Scene& scene) { return FieldView(scene.smoke); });
}

}  // namespace
}  // namespace karst::test
