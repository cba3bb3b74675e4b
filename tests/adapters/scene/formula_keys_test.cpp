#include <gmock/gmock.h>

#include <karst/scene.hpp>
#include <karst/world.hpp>

#include "support/must.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

/// `keys` begin on line 3.
Result<Scene> with_formula_keys(const std::string& keys) {
    return parse_scene("[[volume]]\nname = 'v'\n" + keys, source_path("scenes/test.toml"));
}

TEST(FormulaKeys, AMistakeHasTheLineAndColumnOfTheFile) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"formula = 'height = oops'", ":3:21: there is no value \"oops\""},
        {"formula = '''\n# \xC3\xA4\n\xC3\xA4 = 1 + oops\n'''", ":5:9: "},
        {"formula = '''\r\na = 1\r\n\r\nheight = oops\r\n'''", ":6:10: "},
        {R"(formula = "\u00e4 = \"gold\"\nheight = oops")", ":3:40: "},
        {"formula = \"\"\"height = 1 + \\\n     oops\"\"\"", ":4:6: "},
        {"formula = 'height = 1 +'", ":3:24: expected a number"},
        {"[[volume.biomes]]\nname = 'a'\n[[volume.biomes]]\nname = 'b'\nformula = 'weight = y'",
         ":7:12: weight can rest only on x and z"},
        {"biomes = [{name = 'a', plants = ['fern']}]", ":3: the volume has no foliage called"},
        {"biomes = [{name = 'a'}, {name = 'a'}]", ":3: two biomes are called"},
        {"formula = 'height = 1'\ngenerator = 'arches'", ":4: a generator takes no formula"},
        {"formula_maps = [{name = 'm'}]", "needs the key \"file\""}};
    for (const auto& [keys, expected] : cases) {
        const Result<Scene> scene = with_formula_keys(keys);
        EXPECT_THAT(scene ? keys : scene.error().message, HasSubstr(expected));
    }
}

TEST(FormulaKeys, AMapGivesTheHeightsOfItsFileAndLineEndsChangeNothing) {
    const auto world_of = [](const std::string& keys) {
        return must(World::create(must(with_formula_keys(keys)).layout));
    };
    const std::string map = "formula_maps = [{name = 'g', file = 'gorge.png'}]\n";
    const World plain = world_of("heightmap = 'gorge.png'\nheight_scale = 0.0002");
    const World written =
        world_of(map + "formula = '''\na = 0.0002\nheight = a * map('g', raw = 1)'''");
    for (const double x : {-50, -7, 31})
        EXPECT_NEAR(*must(written.ground_height(x, x)), *must(plain.ground_height(x, x)), 0.01);
    EXPECT_EQ(
        written.hash(),
        world_of(map + "formula = '''\r\na = 0.0002\r\nheight = a * map('g', raw = 1)'''").hash());
}

}  // namespace
}  // namespace karst::test
