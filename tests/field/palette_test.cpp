#include "field/palette.hpp"

#include <map>

#include "support/property.hpp"

namespace karst::test {
namespace {

using namespace detail;

std::vector<MaterialDef> shuffled_materials(Random& random, int count) {
    std::vector<MaterialDef> materials;
    for (int i = 0; i < count; ++i) {
        materials.push_back({.name = "rock " + std::to_string(i), .hardness = random.below(6)});
        std::swap(materials.back(), materials[random.below(i + 1)]);
    }
    return materials;
}

TEST(Palette, NumbersMaterialsByOrderAndRanksThemByName) {
    for_all_seeds(10, [](Random& random) {
        const int count = random.below(3) == 0 ? 255 : 1 + random.below(20);
        const std::vector<MaterialDef> materials = shuffled_materials(random, count);
        const Palette palette = must(Palette::create(materials));
        std::map<std::string, std::uint8_t> ids;
        for (std::uint8_t id = 0; const MaterialDef& material : materials) {
            ids[material.name] = ++id;
            EXPECT_EQ(must(palette.require(material.name)).value, id);
            EXPECT_EQ(palette[{id}].name, material.name);
            EXPECT_EQ(palette.hardness(id), material.hardness);
        }
        for (int rank = 0; const auto& [name, id] : ids) EXPECT_EQ(palette.rank(id), ++rank);
    });
}

TEST(Palette, YieldsToADigOnlyIfEveryMaterialDoes) {
    for_all_seeds(50, [](Random& random) {
        const std::vector<MaterialDef> materials = shuffled_materials(random, 1 + random.below(4));
        const Palette palette = must(Palette::create(materials));
        const int power = 1 + random.below(5);
        const auto breaks = [&](const MaterialDef& material) {
            return material.hardness != 0 && material.hardness <= power;
        };
        EXPECT_EQ(palette.yields_to(power), std::ranges::all_of(materials, breaks));
        EXPECT_FALSE(palette.is_bedrock(0));
    });
}

TEST(Palette, SaysWhatIsWrongWithAListOrAName) {
    Random random(1);
    EXPECT_TRUE(fails(Palette::create(shuffled_materials(random, 256)), ErrorCode::too_large));
    EXPECT_TRUE(fails(Palette::create({{"clay"}, {"sand"}, {"clay"}}), ErrorCode::invalid_argument,
                      "\"clay\""));
    EXPECT_TRUE(fails(Palette::create({{.name = "clay", .hardness = 256}}),
                      ErrorCode::invalid_argument, "hardness"));
    const Palette palette = must(Palette::create({{"clay"}, {"sand"}}));
    EXPECT_FALSE(palette.find("Clay"));
    EXPECT_TRUE(fails(palette.require("iron"), ErrorCode::not_found, "\"clay\", \"sand\""));
}

}  // namespace
}  // namespace karst::test
