#include "sandbox/world_presenter.hpp"

#include <algorithm>
#include <utility>

#include "game/creature_mark.hpp"
#include "game/walker.hpp"
#include "sandbox/ui/ui.hpp"

namespace karst::sandbox {
namespace {

using Srgb = std::array<double, 3>;
constexpr std::array<Srgb, 4> shirts = {
    {{0.85, 0.26, 0.23}, {0.9, 0.58, 0.17}, {0.79, 0.23, 0.58}, {0.9, 0.79, 0.2}}};
constexpr Srgb fur = {0.88, 0.85, 0.8};

Prop figure_of(const game::OtherPlayer& other) {
    if (game::is_creature(other))
        return {.model = "creature", .transform = {other.feet}, .colour = fur};
    return {.model = "person",
            .transform = {other.feet},
            .colour = shirts[other.author.value % shirts.size()]};
}

/// It has most of the ground in view.
VolumeDef widest_volume(const World& world) {
    const std::vector<Volume> volumes = world.volumes();
    const auto widest = std::ranges::max_element(volumes, {}, [](const Volume& volume) {
        return volume.def().size.x * volume.def().size.z;
    });
    return widest == volumes.end() ? VolumeDef{} : widest->def();
}

/// Takes out the plants right under the game's own ground, of which the world knows nothing. Those
/// that collide stay, or a player would walk into what is not there.
void drop_paved(FoliageBatch& batch, const game::MeshGround& ground, const World& world) {
    constexpr double clearance = 0.03, headroom = 1;
    for (Plot& plot : batch.plots) {
        const std::optional<Volume> volume = world.volume(plot.id.volume);
        if (!volume) continue;
        const auto* terrain = std::get_if<Terrain>(&volume->def().base);
        const FoliageDef& type = volume->def().foliage[plot.id.type.value - 1U];
        if (type.collides || (terrain != nullptr && terrain->patch)) continue;
        std::erase_if(plot.plants, [&](const Plant& plant) {
            const Vec3 up{0, 1, 0};
            const WorldPos start = plant.position + up * (type.depth * plant.scale + clearance);
            return ground.cast({start, up, headroom}).has_value();
        });
    }
}

}  // namespace

Result<WorldPresenter> WorldPresenter::create(World& world, const game::MeshGround* ground,
                                              const Quality& quality,
                                              std::optional<double> view_distance) {
    constexpr double least_view_voxels = 512;
    VolumeDef widest = widest_volume(world);
    if (ground != nullptr) {
        const Vec3 size = ground->bounds().max - ground->bounds().min;
        if (size.x * size.z > widest.size.x * widest.size.z) {
            widest.size = size;
            widest.levels_of_detail = true;
            widest.coarsest_level = VolumeDef{}.coarsest_level;
        }
    }
    const double voxel = widest.voxel_size;
    const int coarsest = widest.levels_of_detail ? widest.coarsest_level : 0;
    // Seen from the middle, the volume's sides are then lost in the haze.
    const double fitting = std::clamp(
        std::max(widest.size.x, widest.size.z) / 2, voxel * least_view_voxels,
        voxel * std::min<double>(quality.view_voxels, least_view_voxels * (1 << coarsest)));
    const ViewerDef viewer{.view_distance = view_distance.value_or(fitting),
                           .detail_distance = voxel * quality.detail_voxels};
    auto renderer = Renderer::create({quality, viewer.view_distance, voxel});
    if (!renderer) return renderer.error();
    return WorldPresenter(world, ground, viewer, quality, std::move(*renderer));
}

Result<> WorldPresenter::follow(WorldPos eye) {
    if (viewer_) return world_.move_viewer(viewer_, eye);
    def_.position = eye;
    const auto added = world_.add_viewer(def_);
    if (!added) return added.error();
    viewer_ = *added;
    return {};
}

Result<> WorldPresenter::pace(double seconds) {
    return world_.set_mesh_budget({.streaming = std::max(MeshBudget{}.streaming, seconds / 4)});
}

void WorldPresenter::draw(const Camera& camera, const RenderTarget& canvas, DebugDraw sketch) {
    present(camera, canvas,
            {.smoke = SmokeFrame::take(world_.smoke()), .sketch = std::move(sketch)});
}

void WorldPresenter::draw(const Camera& camera, const RenderTarget& canvas,
                          game::Session& session) {
    for (const game::OtherPlayer& other : session.others()) {
        // One who stands where the camera is would fill the picture.
        if (length(other.feet + Vec3{.y = game::player_body.eye_height} - camera.eye) >
            2 * game::player_body.radius)
            props_.push_back(figure_of(other));
    }
    for (const auto& [kind, position] : session.projectiles()) {
        if (length(position - camera.eye) <= game::player_body.radius) continue;
        props_.push_back({.model = "grenade",
                          .transform = {position},
                          .colour = kind == game::Act::smoke_grenade ? fur : shirts[0]});
    }
    set_sky(session.presentation().sky);
    // Smoke tells each change only once, so it is not asked while nothing would upload them.
    if (hides_world_) return present(camera, canvas, {.is_sky_alone = true});
    DrawList frame{.smoke = SmokeFrame::take(world_.smoke())};
    frame.sketch = debug_views_.sketch({session, frame.smoke});
    present(camera, canvas, std::move(frame));
}

void WorldPresenter::redraw(const Camera& camera, const RenderTarget& canvas, DebugDraw sketch) {
    renderer_.draw(View(camera, canvas.size(), def_.view_distance), canvas,
                   {.sketch = std::move(sketch)});
}

void WorldPresenter::present(const Camera& camera, const RenderTarget& canvas, DrawList frame) {
    if (std::exchange(is_ground_new_, false) && ground_) {
        const std::vector<Volume> volumes = world_.volumes();
        renderer_.add_ground(
            ground_->mesh(),
            (volumes.empty() ? default_materials()[0] : volumes[0].materials()[0]).look);
    }
    renderer_.follow_patches(world_);
    renderer_.apply(world_.take_batches(), world_);
    FoliageBatch foliage = world_.take_foliage();
    if (ground_) drop_paved(foliage, *ground_, world_);
    renderer_.apply(foliage, world_);
    renderer_.apply(world_.water().take_batch());
    const auto water = world_.water_at(camera.eye);
    frame.is_eye_wet = water && *water;
    frame.props = std::exchange(props_, {});
    frame.indoors = InteriorVisibility::at(camera.eye, world_);
    renderer_.draw(View(camera, canvas.size(), def_.view_distance), canvas, frame);
    labels_ = std::move(frame.sketch.labels);
}

void WorldPresenter::label(const Camera& camera, Extent size) const {
    Ui::add_labels(labels_, View(camera, size, def_.view_distance));
}

}  // namespace karst::sandbox
