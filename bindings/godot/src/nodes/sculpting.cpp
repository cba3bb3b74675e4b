#include "nodes/sculpting.hpp"

#include "nodes/volume_node.hpp"

namespace karst::godot {
namespace {

constexpr const char* resource_class = "KarstSculpting";

std::size_t hash_of(const Bytes& edits) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(edits.data()), edits.size()});
}

/// Empty for a volume with no edits.
Result<Bytes> edits_of(const World& world, const Volume& volume, TileId tile = {}) {
    const VolumeStats stats = volume.stats();
    return stats.chunks + stats.plants == 0 ? Bytes() : world.export_edits(volume.id(), tile);
}

gd::Resource resource_of(const gd::Variant& tile, const gd::Variant& edits) {
    auto resource = gd::make(resource_class).as<gd::Resource>();
    Instance::of(resource)->store("tile", tile);
    Instance::of(resource)->store("edits", edits);
    return resource;
}

/// Without the tile and the extension. Empty while the scene has no file.
std::string stem_of(const gd::Node& node) {
    const gd::Node scene = node.get_owner();
    // One with an owner is an instance in the scene that is being saved.
    if (!scene || scene.get_owner() || scene.get_scene_file_path().is_empty()) return {};
    const auto path = gd::Variant(scene.get_path_to(node)).as<gd::String>();
    return gd::to_string(scene.get_scene_file_path().get_basename()) + "_karst/" +
           gd::to_string(path.replace("/", ".").validate_filename());
}

}  // namespace

std::shared_ptr<const Bytes> Sculpting::joined() const {
    std::vector<Bytes> parts;
    for (const Instance* part : instances_in(node_.value("sculpting")))
        parts.push_back(part->get<Bytes>("edits"));
    return parts.empty() ? nullptr : std::make_shared<const Bytes>(join_edits(parts));
}

Result<VolumeId> Sculpting::add_volume(World& world, const VolumeDef& def) {
    const bool is_loaded = origin_ == nullptr;
    const std::shared_ptr<const Bytes> stored = is_loaded ? joined() : nullptr;
    const auto origin =
        is_loaded ? std::make_shared<const Origin>(Origin{def, stored ? *stored : Bytes()})
                  : origin_;
    Result<VolumeId> id = world.add_volume(def);
    if (!id) return id;
    const Result<EditResult> imported =
        origin->edits.empty() ? EditResult() : world.import_edits(*id, origin->edits);
    if (!imported && is_loaded) {
        node_.report("its sculpting does not fit, and is lost if you sculpt: " +
                     imported.error().message);
    } else if (!imported) {
        static_cast<void>(world.remove_volume(*id));
        VolumeDef old = origin->def;
        std::tie(old.name, old.position, old.rotation) =
            std::tie(def.name, def.position, def.rotation);
        const Result<VolumeId> before = world.add_volume(old);
        const Result<EditResult> laid =
            before ? world.import_edits(*before, origin->edits) : before.error();
        id = laid ? world.redefine_volume(*before, def) : laid.error();
        if (!id && before) static_cast<void>(world.remove_volume(*before));
        if (!id) return id;
    }
    def_ = def;
    revision_ = world.volume(*id)->stats().revision;
    if (imported || !is_loaded) origin_ = origin;
    if (is_loaded) return id;
    revision_.reset();
    if (const Result<Bytes> now = edits_of(world, *world.volume(*id)))
        moved_[hash_of(*now)] = origin;
    return id;
}

void Sculpting::capture(const World& world) {
    const std::optional<Volume> volume = world.volume(node_.state.id);
    if (!volume || !def_ || revision_ == volume->stats().revision) return;
    const auto fail = [&](const Error& error) {
        gd::print_error("The sculpting of \"" + node_.state.name +
                        "\" cannot be kept: " + error.message);
    };
    Result<Bytes> whole = edits_of(world, *volume);
    if (!whole) return fail(whole.error());
    const std::vector<Instance*> before = instances_in(node_.value("sculpting"));
    const gd::Array resources = node_.get<gd::Array>("sculpting").duplicate();
    resources.clear();
    std::vector<Tile> tiles(volume->tiles().begin(), volume->tiles().end());
    if (tiles.empty()) tiles.emplace_back();
    for (const Tile& tile : tiles) {
        const Result<Bytes> edits = tile.id ? edits_of(world, *volume, tile.id) : *whole;
        if (!edits) return fail(edits.error());
        if (edits->empty()) continue;
        const gd::Vector2i square{tile.x, tile.z};
        const auto same = std::ranges::find_if(before, [&](const Instance* it) {
            return it->get<gd::Vector2i>("tile") == square && it->get<Bytes>("edits") == *edits;
        });
        resources.append(same != before.end() ? (*same)->self<gd::Resource>()
                                              : resource_of(square, *edits));
    }
    for (const Instance* part : before)
        files_.push_back(gd::to_string(part->self<gd::Resource>().get_path()));
    node_.store("sculpting", resources);
    revision_ = volume->stats().revision;

    if (auto* terrain = std::get_if<Terrain>(&def_->base); terrain != nullptr && terrain->tiling)
        terrain->tiling->tiles.assign(volume->tiles().begin(), volume->tiles().end());
    const auto known = moved_.find(hash_of(*whole));
    origin_ = known != moved_.end()
                  ? known->second
                  : std::make_shared<const Origin>(Origin{*def_, *std::move(whole)});
}

void Sculpting::keep_tiles(const World& world) {
    const std::optional<Volume> volume = world.volume(node_.state.id);
    Instance* const tiling = node_.get<Instance*>("tiling");
    if (!gd::is_editor() || !volume || tiling == nullptr) return;
    const gd::Array squares = tiling->get<gd::Array>("tiles").duplicate();
    squares.clear();
    for (const Tile& tile : volume->tiles()) squares.append(gd::Vector2i{tile.x, tile.z});
    tiling->store("tiles", squares);
    tiling->self().notify_property_list_changed();
}

void Sculpting::forget() {
    origin_.reset();
    def_.reset();
    moved_.clear();
}

bool Sculpting::assign_files() {
    const std::string stem = stem_of(node_.self<gd::Node>());
    if (stem.empty()) return false;
    const gd::Array resources = node_.get<gd::Array>("sculpting").duplicate();
    bool is_changed = false;
    for (std::int64_t i = 0; i < resources.size(); ++i) {
        const Instance* const part = resources.get(i).as<Instance*>();
        if (part == nullptr) continue;
        const auto [x, z] = part->get<gd::Vector2i>("tile");
        const std::string file = stem + "." + std::to_string(x) + "_" + std::to_string(z) + ".res";
        if (gd::to_string(part->self<gd::Resource>().get_path()) == file) continue;
        // Another node or scene may have the same resource.
        const gd::Resource own = resource_of(part->value("tile"), part->value("edits"));
        own.take_over_path(file);
        own.set_meta("_unwritten", true);
        resources.set(i, own);
        is_changed = true;
    }
    node_.store("sculpting", resources);
    return is_changed;
}

// A scene learns its new file only once it has been saved there. It is then saved again.
void Sculpting::write_files() {
    const std::string stem = stem_of(node_.self<gd::Node>());
    if (stem.empty()) return;
    if (assign_files() && node_.self<gd::Node>().is_inside_tree()) {
        const gd::SceneTree tree = node_.self<gd::Node>().get_tree();
        const gd::Callable save =
            gd::callable_of(gd::singleton<gd::EditorInterface>(), "save_scene");
        if (!tree.is_connected("process_frame", save))
            tree.connect("process_frame", save, gd::Object::CONNECT_ONE_SHOT);
    }
    for (const Instance* part : instances_in(node_.value("sculpting"))) {
        const auto resource = part->self<gd::Resource>();
        const gd::String file = resource.get_path();
        std::erase(files_, gd::to_string(file));
        if (!resource.has_meta("_unwritten")) continue;
        resource.remove_meta("_unwritten");
        gd::DirAccess::make_dir_recursive_absolute(file.get_base_dir());
        if (gd::singleton<gd::ResourceSaver>().save(resource, file) == 0) continue;
        resource.set_meta("_unwritten", true);
        gd::print_error("Cannot write the sculpting to " + gd::to_string(file) + ". Save again.");
    }
    for (const std::string& file : std::exchange(files_, {})) {
        if (file.starts_with(stem + ".")) gd::DirAccess::remove_absolute(file);
    }
}

void describe_sculpting(ClassList& classes) {
    ClassInfo& info = classes.add(resource_class, "Resource", "What was sculpted in one tile.",
                                  "The editor writes these into a folder beside the scene.");
    info.property("tile", "Its square.", gd::Vector2i()).usage = gd::PROPERTY_USAGE_STORAGE;
    info.property("edits", "As [method KarstVolume.export_edits] gives them.",
                  gd::PackedByteArray())
        .usage = gd::PROPERTY_USAGE_STORAGE;
}

}  // namespace karst::godot
