#include <karst/import.hpp>
#include <karst/scene.hpp>

#include "adapters/import/table_file.hpp"
#include "support/paths.hpp"
#include "support/worlds.hpp"

// Files that other people made, with facts that other programs measured.
namespace karst::test {
namespace {

namespace fs = std::filesystem;
using Row = std::map<std::string, std::string>;

struct Corpus : testing::Test {
    void SetUp() override {
        if (!fs::exists(folder)) GTEST_SKIP() << "there is no corpus at " << folder;
    }

    /// In voxels of 1 m.
    World world(const std::string& keys) const {
        const Scene scene = must(
            parse_scene("[[volume]]\nname = 'v'\nvoxel_size = 1\n" + keys, folder / "scene.toml"));
        return must(World::create(scene.layout));
    }

    fs::path folder = test::source_path("../shared/corpus");
};

struct Probe {
    int column = 0, row = 0;
    double value = 0;
};

std::vector<Probe> probes_of(const Row& row) {
    std::vector<Probe> probes(5);
    std::istringstream text(row.at("probes"));
    char separator = 0;
    for (Probe& probe : probes)
        text >> probe.column >> separator >> probe.row >> separator >> probe.value >> separator;
    return probes;
}

float steepest_step(const Heightmap& map) {
    float step = 0;
    for (std::size_t i = map.columns; i < map.samples.size(); ++i) {
        step = std::max(step, std::abs(map.samples[i] - map.samples[i - map.columns]));
        if (i % map.columns > 0)
            step = std::max(step, std::abs(map.samples[i] - map.samples[i - 1]));
    }
    return step;
}

double enclosed_by(const Surface& surface) {
    double sum = 0;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) {
            return surface.positions[surface.indices[i + n]] - WorldPos{};
        };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return sum / 6;
}

TEST_F(Corpus, EveryHeightmapHasItsListedSamplesAndGround) {
    const auto rows = read_table(folder / "heightmaps.tsv");
    EXPECT_GE(rows.size(), 13U);
    for (const Row& row : rows) {
        SCOPED_TRACE(row.at("file"));
        const HeightmapFile map =
            must(read_heightmap(folder / row.at("file"), {.smooth_steps = false}));
        ASSERT_EQ(map.columns, std::stoi(row.at("width")));
        ASSERT_EQ(map.rows, std::stoi(row.at("height")));
        EXPECT_EQ(map.voids, std::stoi(row.at("voids")));
        const auto [least, most] = std::ranges::minmax(map.samples);
        EXPECT_EQ(least, std::stof(row.at("min")));
        EXPECT_EQ(most, std::stof(row.at("max")));

        // Four voxels a sample, and no slope past one in two.
        const double scale = 2 / steepest_step(map);
        std::ostringstream keys;
        keys.precision(17);
        keys << "heightmap = '" << row.at("file") << "'\nheight_scale = " << scale << "\nsize = ["
             << 4 * (map.columns - 1) << ", " << 2 * scale * most + 16 << ", " << 4 * (map.rows - 1)
             << "]";
        const World ground = world(keys.str());
        for (const Probe& probe : probes_of(row)) {
            EXPECT_EQ(map.samples.at(probe.row * map.columns + probe.column),
                      static_cast<float>(probe.value));
            const auto height = ground.ground_height(4 * probe.column - 2 * (map.columns - 1),
                                                     4 * probe.row - 2 * (map.rows - 1));
            EXPECT_NEAR(must(height).value(), scale * probe.value, 0.1)
                << probe.column << "," << probe.row;
        }
    }
}

TEST_F(Corpus, ElevationFilesHaveTheirTrueSize) {
    for (const auto& [file, across, down] : {std::tuple{"N44W072.hgt", 79535, 111122},
                                             {"gabon_utm_voids.tif", 111378, 110638},
                                             {"rocky_mountain_np.tif", 35274, 43579}}) {
        const Vec3 size =
            world(std::string("heightmap = 'heightmaps/") + file + "'").volumes().at(0).def().size;
        EXPECT_NEAR(size.x, across, 10) << file;
        EXPECT_NEAR(size.z, down, 10) << file;
    }
}

TEST_F(Corpus, AListOfTilesAndAnEncodingAreKeysOfATerrain) {
    const auto samples = [&](const std::string& keys) {
        return std::get<Terrain>(world(keys).volumes().at(0).def().base).heightmap->samples;
    };
    EXPECT_EQ(samples("heightmap = ['awkward/south_up.tif']"),
              samples("heightmap = 'awkward/north_up.tif'"));
    EXPECT_EQ(std::ranges::max(samples("heightmap = 'awkward/fuji.png'\nencoding = 'terrain-rgb'")),
              3751);
}

TEST_F(Corpus, EveryMeshIsASolidOfItsListedVolume) {
    const auto rows = read_table(folder / "meshes.tsv");
    EXPECT_GE(rows.size(), 13U);
    for (const Row& row : rows) {
        SCOPED_TRACE(row.at("file"));
        const bool listed = !row.at("volume").empty();
        const World solid = world("kind = 'mesh'\nmesh = '" + row.at("file") +
                                  "'\nfit = " + (listed ? "256" : "64"));
        // Not by counting voxels: a cube of 42⅔ holds 42³ or 43³ of them.
        const double enclosed = enclosed_by(must(solid.volumes().at(0).surface()));
        EXPECT_GT(enclosed, 100);
        if (!listed) continue;
        const double longest = std::max({std::stod(row.at("size_x")), std::stod(row.at("size_y")),
                                         std::stod(row.at("size_z"))});
        const double volume = enclosed * std::pow(longest / 256, 3);
        EXPECT_NEAR(volume / std::stod(row.at("volume")), 1, 0.02);
    }
}

}  // namespace
}  // namespace karst::test
