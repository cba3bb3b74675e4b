#include <gmock/gmock.h>

#include <karst/scene.hpp>

#include "support/must.hpp"
#include "support/paths.hpp"
#include "volume/checked_volume_def.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// The rock of a box as upright runs of voxels, which are joined where they share a face.
class RockRuns {
public:
    RockRuns(const Base& base, const VoxelBox& box)
        : box_(box), columns_(static_cast<std::size_t>(box.size().x) * box.size().z) {
        for (std::int32_t z = box.min.z; z < box.max.z; z += tile) {
            for (std::int32_t x = box.min.x; x < box.max.x; x += tile)
                read(base, VoxelBox{{x, box.min.y, z}, {x + tile, box.max.y, z + tile}} & box);
        }
        const std::size_t width = box.size().x;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (i % width > 0) join(columns_[i], columns_[i - 1]);
            if (i >= width) join(columns_[i], columns_[i - width]);
        }
    }

    /// A voxel of each run that no way through rock leads down from. What reaches a side of an
    /// open box may stand on ground outside it.
    std::vector<VoxelPos> loose(bool is_open) {
        std::vector<bool> is_held(parents_.size());
        const VoxelBox inner = box_.grown(-1);
        for_each_run([&](VoxelPos foot, std::size_t id) {
            if (foot.y == box_.min.y || (is_open && !inner.contains(foot)))
                is_held[root(id)] = true;
        });
        std::vector<VoxelPos> found;
        for_each_run([&](VoxelPos foot, std::size_t id) {
            if (root(id) == id && !is_held[id]) found.push_back(foot);
        });
        return found;
    }

    /// The columns that have air under rock.
    std::ptrdiff_t overhangs() const {
        return std::ranges::count_if(columns_, [](const Column& it) { return it.size() > 1; });
    }

private:
    static constexpr std::int32_t tile = 32;

    struct Run {
        std::int32_t from, to;
        std::size_t id;
    };
    using Column = std::vector<Run>;

    /// From the bottom up.
    void read(const Base& base, const VoxelBox& part) {
        const Side side = base.side(part);
        if (side == Side::air) return;
        if (side == Side::either && part.size().y > 24) {
            std::array halves = {part, part};
            halves[0].max.y = halves[1].min.y = part.min.y + part.size().y / 2;
            for (const VoxelBox& half : halves) read(base, half);
            return;
        }
        if (side == Side::either) {
            grid_.reset(part);
            base.sample(grid_.view());
        }
        const std::int32_t width = part.size().x;
        for (std::int32_t z = part.min.z; z < part.max.z; ++z) {
            for (std::int32_t x = part.min.x; x < part.max.x; ++x) {
                Column& column = columns_[(z - box_.min.z) * box_.size().x + (x - box_.min.x)];
                if (side == Side::rock) {
                    add(column, part.min.y, part.max.y);
                    continue;
                }
                const Steps* const steps = grid_.distance() + part.index({x, part.min.y, z});
                for (std::int32_t y = 0, rows = part.size().y; y < rows; ++y) {
                    if (steps[y * width] < 0) add(column, part.min.y + y, part.min.y + y + 1);
                }
            }
        }
    }

    void add(Column& column, std::int32_t from, std::int32_t to) {
        if (column.empty() || column.back().to != from) {
            column.push_back({from, to, parents_.size()});
            parents_.push_back(parents_.size());
        }
        column.back().to = to;
    }

    void join(const Column& one, const Column& other) {
        for (const Run& a : one) {
            for (const Run& b : other) {
                if (a.from < b.to && b.from < a.to) parents_[root(a.id)] = root(b.id);
            }
        }
    }

    std::size_t root(std::size_t id) {
        while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
        return id;
    }

    template <class Visit>
    void for_each_run(Visit&& visit) const {
        const std::int32_t width = box_.size().x;
        for (std::int32_t i = 0; i < std::ssize(columns_); ++i) {
            for (const Run& run : columns_[i])
                visit({box_.min.x + i % width, run.from, box_.min.z + i / width}, run.id);
        }
    }

    VoxelBox box_;
    std::vector<Column> columns_;
    std::vector<std::size_t> parents_;
    Grid grid_;
};

/// Without its veins, which take time and move no rock.
std::shared_ptr<const Base> rock_of(const Scene& scene) {
    VolumeDef def = scene.layout.volumes.at(0);
    def.veins.clear();
    return must(CheckedVolumeDef::of(def, {must(make_palette(scene.layout.materials))})).base;
}

std::string listed(const std::vector<VoxelPos>& voxels) {
    std::string text;
    for (const auto& [x, y, z] : voxels)
        text += std::to_string(x) + " " + std::to_string(y) + " " + std::to_string(z) + "; ";
    return text;
}

TEST(RockInTheSky, IsFoundWhereAFormulaPutsIt) {
    const auto base = rock_of(must(parse_scene(R"([[volume]]
name = "v"
size = [40, 40, 40]
formula = 'density = min(y, sphere(x, y - 9, z, 2), torus(x - 9, z, y, 7, 3))')",
                                               "test.toml")));
    EXPECT_EQ(RockRuns(*base, base->bounds()).loose(false).size(), 1U);
}

TEST(RockInTheSky, TheSceneOfBiomesHasNoneButHasOverhangs) {
    const Scene scene = must(read_scene(source_path("scenes/biomes.toml")));
    EXPECT_EQ(std::get<Terrain>(scene.layout.volumes[0].base).biomes.size(), 3U);
    const auto base = rock_of(scene);
    RockRuns runs(*base, base->bounds());
    EXPECT_EQ(listed(runs.loose(false)), "");
    EXPECT_GT(runs.overhangs(), 5000);
}

TEST(RockInTheSky, TheEndlessSceneHasNoneButHasArches) {
    const auto base = rock_of(must(read_scene(source_path("scenes/endless.toml"))));
    const VoxelBox all = base->bounds();
    for (const std::int32_t away : {0, 3'000'000}) {
        const std::int32_t middle = all.min.x + all.size().x / 2 + away;
        RockRuns runs(*base, {{middle - 320, all.min.y, middle - 320},
                              {middle + 320, all.max.y, middle + 320}});
        EXPECT_EQ(listed(runs.loose(true)), "");
        EXPECT_GT(runs.overhangs(), 5000);
    }
}

}  // namespace
}  // namespace karst::test
