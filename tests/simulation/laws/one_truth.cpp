#include "simulation/laws/one_truth.hpp"

#include "simulation/script.hpp"
#include "simulation/violation.hpp"

namespace karst::simulation {
namespace {

/// A mesh may need one for each level, and a ray for each cell.
constexpr int most_fetches = 30;

using Question = std::function<Result<std::string>(const World&)>;

template <class T>
std::size_t hash_of_all(const std::vector<T>& values) {
    return std::hash<std::string>{}(text_in(std::as_bytes(std::span(values))));
}

/// In an order of their own, since that of a mesh follows how its empty pieces are split.
std::vector<std::array<double, 9>> triangles_of(const Surface& surface) {
    std::vector<std::array<double, 9>> triangles;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        std::array<double, 9> least{}, turned{};
        for (std::size_t first = 0; first < 3; ++first) {
            for (std::size_t k = 0; k < 3; ++k) {
                const WorldPos corner = surface.positions[surface.indices[i + (first + k) % 3]];
                std::ranges::copy(std::array{corner.x, corner.y, corner.z}, &turned[3 * k]);
            }
            least = first == 0 ? turned : std::min(least, turned);
        }
        triangles.push_back(least);
    }
    std::ranges::sort(triangles);
    return triangles;
}

Question mesh_from(VolumeId volume, WorldPos viewer) {
    return [=](const World& world) -> Result<std::string> {
        const Result<Surface> surface = world.volume(volume)->closed_surface(viewer);
        if (!surface) return surface.error();
        return text("from ", viewer, ", ", surface->indices.size() / 3, " triangles with hash ",
                    hash_of_all(triangles_of(*surface)));
    };
}

Question ray_along(VolumeId volume, const Ray& ray) {
    return [=](const World& world) -> Result<std::string> {
        const auto hit = world.ray(ray, {{volume}});
        if (!hit) return hit.error();
        return *hit ? text("a hit at ", (*hit)->point) : "no hit";
    };
}

Question edits_of(VolumeId volume) {
    return [=](const World& world) -> Result<std::string> {
        // Voxels, since an export has the definition too.
        const Result<VoxelGrid> grid = world.voxel_grid(volume);
        const auto voxels = grid ? world.read_voxels(volume, {{}, grid->size}) : grid.error();
        if (!voxels) return voxels.error();
        return text("voxels ", hash_of_all(voxels->distances), ' ', hash_of_all(voxels->materials));
    };
}

}  // namespace

void check_one_truth(Game& game, RemotePlayer& player, const std::function<void()>& catch_up) {
    World& own = *player.client.world();
    const std::optional<Volume> land = own.volume("land");
    if (!land || !game.world().volume(land->id())) return;
    const VolumeId id = land->id();
    // Each machine has a style of its own.
    test::must(own.set_style(id, game.world().volume(id)->def().style));
    const WorldPos middle = land->transform().position;
    // Each needs finer ground than the one before.
    for (const Question& ask :
         {mesh_from(id, middle + Vec3{.y = 200}), mesh_from(id, middle + Vec3{130, 0, 0}),
          ray_along(id, {middle + Vec3{-110, -11, 0.5}, {1, 0, 0}}), edits_of(id)}) {
        Result<std::string> answer = ask(own);
        for (int i = 0; !answer && answer.error().code == ErrorCode::not_loaded; ++i) {
            require(i < most_fetches, "a client fetches what a query lacks", player.name);
            catch_up();
            answer = ask(own);
        }
        const std::string expected = test::must(ask(game.world()));
        require(answer && *answer == expected, "a client draws and answers as its server does",
                text(player.name, ": expected ", expected, "; found ",
                     answer ? *answer : answer.error().message));
    }
}

}  // namespace karst::simulation
