#include <karst/formula.hpp>

#include "formula/bounds.hpp"
#include "formula/evaluate.hpp"
#include "ground/terrain_formulas.hpp"
#include "support/property.hpp"
#include "support/random_formula.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;
using formula::Program;
using testing::HasSubstr;

Terrain terrain_with_map(const std::string& text) {
    return {.formula = text,
            .formula_maps = {{"m", std::make_shared<const Heightmap>(
                                       Heightmap{3, 2, {10, 30, 50, 10, 20, 50}})}}};
}

TerrainFormulas compiled(const Terrain& terrain) {
    return must(compile_formulas({.base = terrain}, must(Palette::create(default_materials()))));
}

Program density_of(const std::string& expression) {
    return compiled(terrain_with_map("density = " + expression)).density;
}

float value_at(const Program& program, Vec3 at) {
    float value = 0;
    evaluate(program, {{&at.x, 1}, {&at.y, 1}, {&at.z, 1}}, &value);
    return value;
}

float value_of(const std::string& expression, Vec3 at = {3, 4, 12}) {
    return value_at(density_of(expression), at);
}

/// As "line:column: message".
std::string mistake_in(const std::string& text) {
    constexpr std::array<std::string_view, 2> materials = {"stone", "gold"};
    const std::optional<FormulaMistake> mistake = check_formulas(terrain_with_map(text), materials);
    if (!mistake) return "none";
    return std::to_string(mistake->line) + ":" + std::to_string(mistake->column) + ": " +
           mistake->error.message;
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) {
        for (const char letter : text)
            all += letter == '@'   ? std::to_string(i + 1)
                   : letter == '%' ? std::to_string(i)
                                   : std::string(1, letter);
    }
    return all;
}

TEST(FormulaLanguage, OperatorsAndFunctionsGiveWhatTheManualSays) {
    const std::vector<std::pair<std::string, double>> cases = {
        {"1 + x * y - z / 4", 10},
        {"-x^2", -9},
        {"2^3^2", 512},
        {"y^-1.5", 0.125},
        {"z - y - x", 5},
        {"z / y / x", 1},
        {"x < y and not z <= 11 or 0", 1},
        {"(x == 3) + (y != 4) * 2 + (z >= 12) * 4 + (x > 3) * 8", 5},
        {"if(x - 3, 1, 2) + if(y, 10, 20)", 12},
        {"min(z, x, y) + max(x, z, y)", 15},
        {"clamp(z, x, y)", 4},
        {"abs(x - z) + sqrt(y)", 11},
        {"length(x, y) + length(x, y, z)", 18},
        {"floor(-x / 2) + fract(-x / 4)", -1.75},
        {"mod(-z, 5) + repeat(z, 10)", 0},
        {"mix(x, z, 0.25)", 5.25},
        {"smoothstep(2, 6, x) + smoothstep(13, 12, z)", 1.15625},
        {"terrace(z + 1, 5, 0.2)", 10},
        {"smooth_min(x, y, 2)", 2.875},
        {"smooth_max(x, z, 2)", 12},
        {"sin(x)", std::sin(3.0)},
        {"cos(z) + sin(pi / 6)", std::cos(12.0) + 0.5},
        {"sphere(x, y, z, 10)", 3},
        {"box(x, y, z, 8, 2, 16)", 5},
        {"box(x, y, z, 8, 20, 30)", -1},
        {"cylinder(x, z, y, 2, 16)", 5},
        {"capsule(x, z, 0, 1, 16)", 4},
        {"cone(x, y - 1, 0, 3, 4)", 1.8},
        {"torus(x, z, y, 10, 2)", 12},
        {"map('m', 0.5, 0) + map('m', x, y)", 1.5},
        {"map('m', 0.5, 1, raw = 1)", 20},
        {"map('m')", value_of("map('m', x / 128 + 0.5, z / 128 + 0.5)")}};
    for (const auto& [text, expected] : cases) EXPECT_NEAR(value_of(text), expected, 1e-5) << text;
}

TEST(FormulaLanguage, NothingIsEverNaNOrInfinite) {
    EXPECT_EQ(value_of("x / (y - 4)"), 0);
    EXPECT_EQ(value_of("0 / 0"), 0);
    EXPECT_EQ(value_of("sqrt(-x) + (-x)^0.5"), 0);
    EXPECT_EQ(value_of("z^64"), 1e18F);
    EXPECT_EQ(value_of("z^64 - z^63"), 0);
    EXPECT_EQ(value_of("-x / (y * 1e-38)"), -1e18F);
}

TEST(FormulaLanguage, NamesAndFunctionsMeanWhatTheyDidWhereTheyWereWritten) {
    const std::string text =
        "\xEF\xBB\xBF# A comment.\r\nh\xC3\xB6he = 2; twice(x) = x * h\xC3\xB6he  # Another.\r\n"
        "h\xC3\xB6he = h\xC3\xB6he + 100\r\n\tnoise(a) = 7\r\n"
        "height = twice(5)\r\n    + h\xC3\xB6he + noise(0)\r\ndensity = density * 2\r\n";
    EXPECT_EQ(value_at(compiled({.formula = text}).density, {0, 120, 0}), 2);
}

TEST(FormulaLanguage, AMistakeHasItsLineAndColumn) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"a = 1\nheight = a + b", "2:14: there is no value \"b\""},
        {"\xC3\xA4 = 1 $ 2", "1:7: expected an operator or a new line, but found \"$\""},
        {"height = (1 + 2  # open\n\n",
         "1:16: expected an operator or \")\", but the formula ends"},
        {"height = 2x", "1:10: \"2x\" is not a number"},
        {"10 * x", "1:1: expected a line such as"},
        {"hill = 3", "1:1: the formula sets no height, density or material"},
        {"height = nois(x, z)", "1:10: there is no function \"nois\""},
        {"height = noise", "1:10: \"noise\" is a function"},
        {"height = noise(x)", "1:10: \"noise\" takes 2 to 3 numbers, and has 1"},
        {"height = noise(x, z, octave = 2)", "it has octaves, gain, seed"},
        {"height = noise(x, z, octaves = x)", "octaves must be a constant whole number from 1"},
        {"height = noise(x, z, seed = 1, seed = 2)", "seed is given twice"},
        {"height = 2^x", "1:11: an exponent must be a constant"},
        {"p(n) = 2^n\nheight = 1 + p(x)", "2:14: an exponent"},
        {"f(a) = f(a)", "1:8: there is no function \"f\""},
        {"height = 1 < x < 2", "1:16: join two comparisons"},
        {"\n height = y", "2:2: height can rest only on x and z"},
        {"density = depth", "only material can"},
        {"x = 1", "1:1: \"x\" cannot be set"},
        {"heigth = 1", "1:1: \"heigth\" is never read; did you mean \"height\"?"},
        {"a = 1\ndensty = y", "2:1: \"densty\" is never read"},
        {"heights = 1; height = heights", "none"},
        {"material = 2", "material must be a name in quotes"},
        {"material = 'gold' + 1", "1:19: \"+\" takes numbers"},
        {"material = if(x, 'gold', 1)", "two numbers or two materials"},
        {"material = 'mud'", "1:12: there is no material \"mud\"; the palette has \"stone\""},
        {"material = \"gold\nheight = 1", "1:12: the quote is not closed"},
        {"height = map('n')", "has none called \"n\""},
        {"# Nothing yet.", "none"}};
    for (const auto& [text, expected] : cases) EXPECT_THAT(mistake_in(text), HasSubstr(expected));

    const Terrain terrain{.formula = "a = 1",
                          .biomes = {{"one", "b = a\nweight = b"}, {"two", "weight = b"}}};
    EXPECT_TRUE(fails(World::create({.volumes = {{.name = "v", .base = terrain}}}),
                      ErrorCode::not_found, "biome \"two\", line 1, column 10: there is no value"));
}

TEST(FormulaLanguage, WhatIsPastALimitIsRefused) {
    const auto nested = [](int depth) {
        return "height = " + repeated("(", depth) + "x" + repeated(")", depth);
    };
    EXPECT_EQ(mistake_in(nested(63)), "none");
    EXPECT_THAT(mistake_in(nested(30'000)), HasSubstr("1:74: the formula nests more than 64"));
    EXPECT_THAT(mistake_in("height = " + repeated("-", 30'000)), HasSubstr("nests"));
    EXPECT_THAT(mistake_in(repeated("#", 65'537)), HasSubstr("the limit is 65536"));
    EXPECT_EQ(mistake_in("height = x" + repeated("+abs(x-@)", 1500)), "none");
    EXPECT_THAT(mistake_in("height = x" + repeated("+abs(x-@)", 3000)),
                HasSubstr("8192 different"));
    EXPECT_THAT(mistake_in("height = x" + repeated("+noise(x/@,z,octaves=16)", 33)),
                HasSubstr("512 octaves"));
    EXPECT_THAT(mistake_in("f0(a) = a\n" + repeated("f@(a) = f%(a) + f%(a)\n", 50)),
                HasSubstr("with their functions written out"));
}

TEST(FormulaCompiler, FoldsConstantsAndSharesEqualTerms) {
    EXPECT_EQ(density_of("sqrt(2 + 2) * noise(0.3, 0.4) + 0 * x").terms().size(), 1U);
    EXPECT_EQ(density_of("(x - 3) / 7 + 2 * z - y").terms().size(), 1U);
    EXPECT_EQ(density_of("noise(x / 4, z) * abs(noise(0.25 * x, z))").terms().size(), 3U);
}

TEST(FormulaCompiler, ADensityThatIsYLessAHeightIsThatHeight) {
    const TerrainFormulas formulas =
        compiled({.base_level = 10, .formula = "density = 2 * (y - x / 2 - abs(z))"});
    ASSERT_TRUE(formulas.height);
    EXPECT_EQ(value_at(*formulas.height, {4, 0, -3}), 15);
    EXPECT_FALSE(compiled({.formula = "density = y - noise(x, y, z)"}).height);
    EXPECT_FALSE(compiled({.formula = "density = 3 - y"}).height);
}

TEST(FormulaCompiler, PruningLeavesOnlyWhatMattersInARegion) {
    const Program all = density_of("min(y, sphere(x - 50, y, z, 5 + noise(x, y, z)))");
    EXPECT_EQ(pruned(all, {{0, -4, 0}, {8, 4, 8}}).terms().size(), 1U);
    EXPECT_EQ(pruned(all, {{40, -4, 0}, {48, 4, 8}}).terms().size(), all.terms().size());
}

TEST(FormulaCompiler, NoiseAndRepeatsAreAsFineFarOutAsAtTheCentre) {
    for (const char* text : {"noise(x / 3 + sin(z), z / 3)", "mod(x, 7)", "sin(x / 2)"}) {
        const Program program = density_of(text);
        float before = value_at(program, {4.9e6 + 1, 0, 0});
        for (int i = 1; i < 20; ++i) {
            const float value = value_at(program, {4.9e6 + 1 + i * 0.01, 0, 0});
            EXPECT_NE(value, before) << text;
            EXPECT_NEAR(value, std::exchange(before, value), 0.02) << text;
        }
    }
}

TEST(FormulaProperties, BoundsHoldValuesAndAllWaysToAValueAgree) {
    for_all_seeds(600, [](Random& random) {
        Terrain terrain = terrain_with_map("density = " + random_expression(random, 4));
        terrain.preset = Preset::hills;
        SCOPED_TRACE(terrain.formula);
        const Program program = compiled(terrain).density;
        const Vec3 corner = random.offset(random.below(8) == 0 ? 4e6 : 30);
        const double step = std::array{0.001, 0.1, 0.5, 8.0}[random.below(4)];
        std::array<std::vector<double>, 3> places = {{{corner.x}, {corner.y}, {corner.z}}};
        for (std::vector<double>& axis : places) {
            for (int i = random.below(&axis == places.data() ? 40 : 7); i > 0; --i)
                axis.push_back(axis.back() + step);
        }
        const auto& [xs, ys, zs] = places;
        const formula::Points points{xs, ys, zs};
        const formula::Region region{corner, {xs.back(), ys.back(), zs.back()}};
        const auto values_of = [&](const Program& which) {
            std::vector<float> values(points.size());
            evaluate(which, points, values.data());
            return values;
        };
        const std::vector<float> values = values_of(program);
        const auto [least, most] = bounds_of(program, region);
        for (const float value : values) ASSERT_TRUE(value >= least && value <= most) << value;
        EXPECT_LE(size_of(Interval{least, most}).most, formula::max_value);
        EXPECT_EQ(values_of(pruned(program, region)), values);
        for_each_vector_target([&] { EXPECT_EQ(values_of(program), values); });
        const auto i = static_cast<std::size_t>(random.below(static_cast<int>(values.size())));
        EXPECT_EQ(value_at(program, {xs[i % xs.size()], ys[i / xs.size() % ys.size()],
                                     zs[i / xs.size() / ys.size()]}),
                  values[i]);
    });
}

TEST(FormulaProperties, NoiseAtScatteredPointsIsThatOfAGrid) {
    // A hidden zero makes each coordinate vary along all axes.
    const std::string with_zero = "noise(x / 3 + floor(abs(x * y * z) / 1e9), ";
    std::vector<double> places;
    for (double at = -9; at < 9; at += 0.7) places.push_back(at);
    const formula::Points points{places, places, places};
    for (const std::string& rest : {std::string("y / 2, z / 4"), std::string("z / 4")}) {
        std::vector<float> on_grid(points.size());
        std::vector<float> scattered(points.size());
        evaluate(density_of("noise(x / 3, " + rest + ", octaves = 3)"), points, on_grid.data());
        evaluate(density_of(with_zero + rest + ", octaves = 3)"), points, scattered.data());
        EXPECT_EQ(scattered, on_grid);
        EXPECT_GT(std::ranges::max(on_grid), 0.3);
    }
}

}  // namespace
}  // namespace karst::test
