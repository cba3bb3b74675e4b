#include "nodes/stage.hpp"

#include "fields/assets.hpp"
#include "nodes/world_node.hpp"
#include "physics/own_ground.hpp"

namespace karst::godot {
namespace {

/// After this much of an update, streamed ground waits for the next. A piece may then be under way.
constexpr std::chrono::microseconds frame_budget(2000);

/// The game's own walls stop smoke.
SmokeObstacles static_bodies(const gd::Node3D& node) {
    const auto ray = gd::make<gd::PhysicsRayQueryParameters3D>();
    ray.set_hit_from_inside(true);
    return [node, ray](WorldPos from, WorldPos to) {
        ray.set_from(gd::narrowed(from));
        ray.set_to(gd::narrowed(from == to ? to + Vec3{0, 0.01, 0} : to));
        const auto hit = node.get_world_3d().get_direct_space_state().intersect_ray(ray);
        const auto collider = hit.get("collider").as<gd::Object>();
        return collider && (collider.is_a("StaticBody3D") || collider.is_a("CSGShape3D") ||
                            collider.is_a("GridMap"));
    };
}

}  // namespace

Stage::Stage(WorldNode& node)
    : node_(node),
      physics_(
          node.self<gd::Node3D>(),
          [this](VolumeId id) {
              return gd::Conversion<VolumeNode*>::to_godot(node_.volumes().node_of(*world(), id));
          }),
      pieces_(node, node.volumes()),
      foliage_(node.self<gd::Node3D>(), node.volumes()),
      water_(node),
      smoke_(node.self<gd::Node3D>()),
      patches_(node.volumes()),
      effects_(node, node.volumes()),
      navigation_(node, node.jobs()),
      is_drawn_(!gd::singleton<gd::OS>().has_feature("dedicated_server")) {}

Stage::~Stage() {
    if (!own_) return;
    remove_freed_bodies();
    node_.volumes().attach(nullptr);
    if (!save_.storage) return;
    if (const Result<> saved = own_->save(); !saved)
        gd::print_error("KarstWorld cannot save " + save_.path + ": " + saved.error().message);
}

WorldOptions Stage::options() {
    // The editor reloads a script without asking who runs it.
    const bool has_workers = !gd::is_editor() || !node_.volumes().has_generator();
    return {.jobs = has_workers ? &node_.jobs() : nullptr,
            .saves = {.on_layout_change = LayoutChange::migrate},
            .mesh_output = {.materials = Materials::needs_sections(node_, node_.volumes())
                                             ? MeshMaterials::sections
                                             : MeshMaterials::weights,
                            .winding = Winding::clockwise},
            .visuals = is_drawn_,
            .collision = !gd::is_editor(),
            .generators = node_.volumes().generators(),
            .physics = gd::is_editor() ? nullptr : &physics_,
            .debris = is_drawn_,
            .own_ground = own_ground_of(node_.volumes())};
}

Result<> Stage::open(bool saves) {
    const auto materials = materials_of(node_.get<Instance*>("palette"));
    if (!materials) return materials.error();
    if (saves) {
        Result<OpenSave> save = open_save(node_);
        if (!save) gd::print_error("KarstWorld cannot open its save: " + save.error().message);
        if (save) save_ = *std::move(save);
    }
    WorldOptions wanted = options();
    wanted.storage = saves || gd::is_editor() ? save_.storage.get() : &node_.memory();
    Result<World> made = node_.volumes().create(*materials, node_.water().define(), wanted);
    if (!made) return made.error();
    if (wanted.storage == nullptr) save_ = {};
    if (saves && wanted.storage == nullptr)
        gd::print_error(
            "KarstWorld saves no digs until that is mended. Its save is left as it is.");
    own_ = *std::move(made);
    node_.volumes().attach(&*own_);
    return {};
}

Result<> Stage::join(Transport& transport, const std::string& credentials) {
    Result<Client> made =
        Client::create(transport, {.world = options(), .credentials = credentials});
    if (!made) return made.error();
    client_ = *std::move(made);
    return {};
}

bool Stage::move_viewers() { return viewers_.update(*world(), node_, node_.scene()); }

void Stage::remove_freed_bodies() {
    for (const VolumeId id : physics_.freed()) {
        const std::optional<Volume> volume = own_ ? own_->volume(id) : std::nullopt;
        const VolumeNode* const object =
            volume && !std::holds_alternative<Remnant>(volume->def().base)
                ? node_.volumes().node_of(*volume)
                : nullptr;
        if (object != nullptr) {
            object->self<gd::Node>().queue_free();
        } else if (!volume || !own_->remove_volume(id)) {
            physics_.restore(id);
        }
    }
}

void Stage::update(double seconds) {
    World& running = *world();
    if (is_new_ && !gd::is_editor())
        running.smoke().set_obstacles(static_bodies(node_.self<gd::Node3D>()));
    const auto start = std::chrono::steady_clock::now();
    running.update(seconds);
    physics_.build_ground(viewers_.take_urgent(), start + frame_budget / 2);
    if (client_) follow_server(running);
    if (std::exchange(is_new_, false) || !running.events().volumes.empty()) patches_.find(running);
    draw(running, seconds, start + frame_budget);
    if (gd::is_editor()) return;
    physics_.wake(node_.scene().rigid_bodies());
    if (node_.get<bool>("navigation")) navigation_.update(running, node_.scene().agents());
    if (is_drawn_) effects_.play(running);
    follow_bodies(running);
}

void Stage::draw(World& world, double seconds, std::chrono::steady_clock::time_point deadline) {
    pieces_.fade(world, seconds);
    for (MeshBatch& batch : world.take_batches()) pieces_.add(std::move(batch));
    for (const Holes& holes : pieces_.upload(world, deadline)) patches_.apply(holes);
    const FoliageBatch plants = world.take_foliage();
    for (const PlotId& id : plants.removed) {
        foliage_.remove_plot(id);
        physics_.remove_plot(id);
    }
    for (const Plot& plot : plants.plots) {
        const std::optional<Volume> volume = world.volume(plot.id.volume);
        if (!volume) continue;
        foliage_.set_plot(*volume, plot);
        physics_.set_plot(plot, volume->def().foliage.at(plot.id.type.value - 1),
                          volume->def().collision_layer);
    }
    if (!is_drawn_) return;
    water_.update(world, Viewers::camera_of(node_));
    const std::vector<gd::DirectionalLight3D> suns = node_.scene().suns();
    smoke_.update(world.smoke(), suns.empty() ? gd::DirectionalLight3D() : suns.front());
}

void Stage::follow_server(const World& world) {
    if (is_new_) {
        for (const Volume& volume : world.volumes()) node_.volumes().follow_volume(volume);
    }
    for (const VolumeEvent& event : world.events().volumes) {
        if (const std::optional<Volume> volume = world.volume(event.volume))
            node_.volumes().follow_volume(*volume);
    }
}

void Stage::follow_bodies(const World& world) {
    for (const VolumeId id : physics_.take_moved()) {
        if (const std::optional<Volume> volume = world.volume(id))
            node_.volumes().follow_volume(*volume);
    }
}

}  // namespace karst::godot
