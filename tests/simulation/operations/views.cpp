// Views that are asked long after they were taken, batches of queries, and prefetching.

#include <algorithm>

#include "simulation/fork.hpp"
#include "simulation/operations/table.hpp"
#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation::op {
namespace {

constexpr std::size_t most_views = 4;
/// More than a world gives to one job.
constexpr int batch_size = 300;
constexpr int map_columns = 20, map_rows = 15;

Bounds box_around(WorldPos centre, double reach) {
    return {centre - Vec3{1, 1, 1} * reach, centre + Vec3{1, 1, 1} * reach};
}

std::string words_for(const std::optional<Hit>& hit) {
    if (!hit) return "no hit";
    return text(hit->point, ' ', hit->normal, ' ', hit->volume.value, ' ',
                int{hit->material.value});
}

std::string words_for(const Sample& it) {
    return text(it.distance, ' ', it.normal, ' ', it.volume.value, ' ', int{it.material.value});
}

std::string words_for(const Amounts& amounts) { return text(amounts); }
std::string words_for(std::uint64_t hash) { return text(hash); }
std::string words_for(const std::vector<Plant>& plants) { return text(plants.size(), " plants"); }

template <class T>
std::string words_for_bytes(const std::vector<T>& values) {
    return text(std::hash<std::string>{}(text_in(std::as_bytes(std::span(values)))));
}

std::string words_for(const VoxelData& voxels) {
    return text(words_for_bytes(voxels.distances), ' ', words_for_bytes(voxels.materials), ' ',
                words_for_bytes(voxels.paint));
}

template <class T>
Result<std::string> in_words(const Result<T>& answer) {
    return answer ? Result(words_for(*answer)) : answer.error();
}

/// What a world or a view says of a place, and of the middle of a volume.
std::vector<Result<std::string>> ask_about(const WorldQueries& world, WorldPos place,
                                           VolumeId volume) {
    std::vector answers{in_words(world.sample(place)),
                        in_words(world.ray({place + Vec3{.y = 20}, {0.1, -1, 0.1}})),
                        in_words(world.count(box_around(place, 4))),
                        in_words(world.plants(box_around(place, 4))),
                        in_words(world.hash({place, 12})),
                        in_words(world.hash({place, 500}))};
    if (const Result<VoxelGrid> grid = world.voxel_grid(volume)) {
        const auto [x, y, z] = grid->size;
        answers.emplace_back(text(grid->transform.position));
        answers.push_back(in_words(
            world.read_voxels(volume, {{x / 2 - 12, y / 2 - 12, z / 2 - 12}, {24, 24, 24}})));
    }
    return answers;
}

std::vector<VolumeId> ids_in(const World& world) {
    std::vector<VolumeId> ids;
    for (const Volume& volume : world.volumes()) ids.push_back(volume.id());
    for (const Fragment& fragment : world.fragments()) {
        if (!fragment.is_cosmetic) ids.push_back(fragment.id);
    }
    return ids;
}

bool has_lost_a_volume(Game& game, const KeptView& kept) {
    return kept.start != game.starts ||
           std::ranges::any_of(kept.volumes, [&](VolumeId id) { return !game.world().volume(id); });
}

/// `single` gives the answer at an index.
template <class Answer, class Single>
void compare_with_singles(Game& game, const Result<std::vector<Answer>>& batch, Single&& single) {
    if (!game.asked(game.sound(batch))) return;
    require(batch->size() == batch_size, "a batch has an answer for each query");
    for (std::size_t i = 0; i < batch->size(); ++i) {
        const Result<std::string> expected = game.sound(in_words(single(i)));
        if (!expected) return static_cast<void>(game.asked(expected));
        require(words_for((*batch)[i]) == *expected, "a batch answers as single queries do",
                text(i, ": expected ", *expected, "; found ", words_for((*batch)[i])));
    }
}

}  // namespace

void take_view(Game& game, Choices& choose) {
    KeptView kept{game.world().view(), choose.place(), game.id_of(choose.volume_name()),
                  ids_in(game.world()), game.starts};
    comment("the game takes a view, to ask it about ", kept.place);
    // In a fork, so that the view has none of the ground that its answers need.
    kept.answers = in_fork([&] {
        print_script(false);
        game.storages.heal();
        std::vector<std::string> answers;
        for (const auto& answer : ask_about(game.world(), kept.place, kept.volume))
            answers.push_back(test::must(answer));
        return answers;
    });
    if (game.views.size() == most_views)
        game.views.erase(game.views.begin() + choose.below(most_views));
    game.views.push_back(std::move(kept));
}

void query_view(Game& game, Choices& choose) {
    if (game.views.empty()) return take_view(game, choose);
    const KeptView kept = choose.one_of(game.views);
    comment("the game asks its view about ", kept.place);
    const std::vector<Result<std::string>> answers = ask_about(kept.view, kept.place, kept.volume);
    require(answers.size() == kept.answers.size(), "a view keeps its volumes");
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const Result<std::string>& answer = answers[i];
        const bool is_excused = !answer && answer.error().code == ErrorCode::not_loaded &&
                                has_lost_a_volume(game, kept);
        if (!game.asked(is_excused ? answer : game.sound(answer))) continue;
        require(*answer == kept.answers[i], "a view answers as its world did, or fails",
                text(i, ": expected ", kept.answers[i], "; found ", *answer));
    }
}

void query_batch(Game& game, Choices& choose) {
    const World& world = game.world();
    const WorldPos centre = choose.place();
    std::vector<WorldPos> points;
    std::vector<Ray> rays;
    for (int i = 0; i < batch_size; ++i) {
        points.push_back(choose.near(centre, 6));
        rays.push_back({points.back(), choose.vector(-1, 1) - Vec3{.y = 1.5}, 12});
    }
    if (choose.one_in(2)) {
        comment("a batch of samples around ", centre);
        compare_with_singles(game, world.samples(points),
                             [&](std::size_t i) { return world.sample(points[i]); });
    } else {
        comment("a batch of rays around ", centre);
        compare_with_singles(game, world.rays(rays),
                             [&](std::size_t i) { return world.ray(rays[i]); });
    }
}

void query_map(Game& game, Choices& choose) {
    const Bounds box = box_around(choose.place(), 7.5);
    command("map ", box.min, ' ', box.max, ' ', map_columns, ' ', map_rows);
    const auto cells = game.sound(game.world().top_down_map(box, map_columns, map_rows));
    if (!game.asked(cells)) return;
    const Vec3 size = box.max - box.min;
    for (int i = 0; i < map_columns * map_rows; ++i) {
        const int row = i / map_columns;
        const WorldPos top{box.min.x + size.x * (i % map_columns + 0.5) / map_columns, box.max.y,
                           box.min.z + size.z * (row + 0.5) / map_rows};
        const auto hit = game.sound(game.world().ray({top, {0, -1, 0}, size.y}));
        if (!game.asked(hit)) return;
        const Hit found = hit->value_or(Hit{box.min});
        require(cells->at(i) == MapCell{found.point.y, found.volume, found.material},
                "a map has what single rays find", text("from ", top));
    }
}

void prefetch(Game& game, Choices& choose) {
    const Bounds box = box_around(choose.place(), 4);
    command("prefetch ", box.min, ' ', box.max);
    const int calls_before = game.storages.traffic().calls;
    // A worker's failure in an earlier step may be reported now.
    const Result<Loading> loading = game.world().prefetch(box);
    const int calls = game.storages.traffic().calls;
    require(!game.setup.has_jobs || calls == calls_before,
            "with workers, prefetch calls no storage");
    if (!game.asked(loading) || *loading == Loading::waiting) return;
    command("count ", box.min, ' ', box.max);
    require(game.asked(game.world().count(box)) && game.storages.traffic().calls == calls,
            "a query calls no storage where prefetch is ready");
}

}  // namespace karst::simulation::op
