#include "nodes/volume_sync.hpp"

#include "fields/assets.hpp"
#include "fields/script_generator.hpp"

namespace karst::godot {
namespace {

/// Marks a volume whose saved definition is not the layout's, since a script has changed it.
std::string redefined_key(const std::string& name) {
    return "karst/godot/" + gd::to_string(gd::String(name).md5_text());
}

}  // namespace

// Godot's own names for nodes that have none differ from run to run, so those are numbered here.
std::string VolumeSync::name_of(const VolumeNode& node) {
    std::string path;
    for (auto step = node.self<gd::Node>(); step != owner_.self(); step = step.get_parent()) {
        const auto name = gd::Variant(step.get_name()).as<std::string>();
        path.insert(0, (name.starts_with('@') ? gd::to_string(step.get_class()) : name) +
                           (path.empty() ? "" : "/"));
    }
    std::string name = path;
    for (int number = 2; is_taken(name); ++number) name = path + "@" + std::to_string(number);
    return name;
}

bool VolumeSync::is_taken(const std::string& name) {
    const auto found = absent_.find(name);
    if (found == absent_.end()) return nodes_.contains(name);
    const auto away = gd::object_of<gd::Node>(found->second.node);
    auto* const node = Instance::of<VolumeNode>(away);
    if (node != nullptr && node->state.home == owner_.self().id()) {
        if (!gd::is_being_freed(away)) return true;
        forget(*node);
    }
    absent_.erase(name);
    return false;
}

void VolumeSync::add(VolumeNode& node) {
    VolumeNode::State& state = node.state;
    const auto left = absent_.find(state.name);
    if (left != absent_.end() && left->second.node == node.self().id()) {
        // A node that only gets a new parent is back before its volume has gone.
        if (std::erase(gone_, left->second.volume) != 0) state.id = left->second.volume;
        absent_.erase(left);
    } else {
        state.name = name_of(node);
        state.is_spawned = world_ != nullptr;
    }
    if (!gd::is_editor()) state.home = owner_.self().id();
    nodes_[state.name] = &node;
    (state.id && state.is_defined ? moved_ : changed_).insert(state.name);
}

void VolumeSync::remove(VolumeNode& node) {
    if (world_ != nullptr && gd::is_editor()) node.sculpting.capture(*world_);
    if (!gd::is_editor()) absent_[node.state.name] = {node.self().id(), node.state.id};
    if (node.state.id) gone_.push_back(std::exchange(node.state.id, {}));
    nodes_.erase(node.state.name);
}

void VolumeSync::redefine(VolumeNode& node) {
    if (gd::is_editor()) {
        remove(node);
        add(node);
    }
    changed_.insert(node.state.name);
}

void VolumeSync::move(VolumeNode& node) { moved_.insert(node.state.name); }

void VolumeSync::forget(VolumeNode& node) {
    VolumeNode::State& state = node.state;
    state.home = 0;
    absent_.erase(state.name);
    // What goes with its world stays in the save.
    if (world_ == nullptr || node.is_interior()) return;
    // The scene's own volumes are back in the next run, and ground may be streamed in again.
    if (state.is_spawned && !node.is_ground()) {
        discarded_.insert(state.name);
    } else {
        freed_[state.name] = {state.transform, node.is_ground()};
    }
}

void VolumeSync::discard(const std::string& name) {
    const std::optional<Volume> present = world_->volume(name);
    const Result<VolumeId> id = present ? present->id() : world_->load_volume(name);
    const Result<> removed = id ? world_->remove_volume(*id) : id.error();
    if (!removed && removed.error().code != ErrorCode::not_found)
        gd::print_error("KarstWorld cannot remove \"" + name + "\": " + removed.error().message);
}

Result<VolumeDef> VolumeSync::define(VolumeNode& node) {
    node.state.is_defined = true;
    node.state.transform = node.self<gd::Node3D>().get_global_transform();
    Result<VolumeDef> def = node.define();
    node.report(def ? "" : def.error().message);
    if (def && !gd::is_editor()) def->sculpting = node.sculpting.joined();
    return def;
}

Layout VolumeSync::define_all(const std::vector<MaterialDef>& materials) {
    Layout layout{materials};
    // In the order of the tree, since the later of two volumes that overlap counts.
    std::vector<VolumeNode*> nodes;
    nodes.reserve(nodes_.size());
    for (const auto& [name, node] : nodes_) nodes.push_back(node);
    std::ranges::sort(nodes, [](const VolumeNode* a, const VolumeNode* b) {
        return b->self<gd::Node>().is_greater_than(a->self<gd::Node>());
    });
    for (VolumeNode* const node : nodes) {
        if (Result<VolumeDef> def = define(*node))
            (node->is_interior() ? layout.interiors : layout.volumes).push_back(*std::move(def));
    }
    return layout;
}

Result<World> VolumeSync::create(const std::vector<MaterialDef>& materials, const WaterDef& water,
                                 WorldOptions& options) {
    options.generators = generators();
    gone_.clear();
    discarded_.clear();
    freed_.clear();
    for (const auto& [name, node] : nodes_) {
        changed_.insert(name);
        if (const auto own = std::exchange(node->state.own_transform, {}))
            node->self<gd::Node3D>().set_transform(*own);
    }
    if (gd::is_editor()) return World::create({materials}, options);

    Layout layout = define_all(materials);
    layout.water = water;
    if (layout.volumes.size() + layout.interiors.size() < nodes_.size()) options.storage = nullptr;
    Result<World> world = World::create(layout, options);
    if (world) return world;
    options.storage = nullptr;
    const auto is_faulty = [&](const VolumeDef& def) {
        const Result<World> alone = World::create({materials, {def}}, {.generators = generators()});
        if (!alone) nodes_.at(def.name)->report(alone.error().message);
        return !alone;
    };
    if (std::erase_if(layout.volumes, is_faulty) + std::erase_if(layout.interiors, is_faulty) == 0)
        gd::print_error("KarstWorld: " + world.error().message);
    return World::create(layout, options);
}

void VolumeSync::attach(World* world) {
    for (const auto& [name, node] : nodes_) {
        if (world_ != nullptr && gd::is_editor()) node->sculpting.capture(*world_);
        node->state.id = {};
    }
    world_ = world;
    if (world_ == nullptr || gd::is_editor()) return;
    for (const Volume& volume : world_->volumes()) {
        const std::string name = volume.def().name;
        const auto found = nodes_.find(name);
        // A script added it in an earlier run, and may do so again.
        if (found == nodes_.end()) {
            gone_.push_back(volume.id());
        } else if (const auto mark = world_->data(redefined_key(name)); mark && !*mark) {
            found->second->state.id = volume.id();
            changed_.erase(name);
            if (!volume.is_body()) follow_node(*found->second);
        }
    }
}

void VolumeSync::update() {
    if (world_ == nullptr) return;
    for (const std::string& name : std::exchange(discarded_, {})) discard(name);
    for (const VolumeId id : std::exchange(gone_, {})) {
        static_cast<void>(gd::is_editor() ? world_->remove_volume(id) : world_->unload_volume(id));
    }
    for (const std::string& name : std::exchange(moved_, {})) {
        const auto found = nodes_.find(name);
        if (found == nodes_.end()) continue;
        VolumeNode& node = *found->second;
        if (node.self<gd::Node3D>().get_global_transform() == node.state.transform) continue;
        if (node.is_reshaped() || !node.state.id) {
            changed_.insert(name);
        } else if (!changed_.contains(name)) {
            follow_node(node);
        }
    }
    for (const std::string& name : std::exchange(changed_, {})) {
        const auto found = nodes_.find(name);
        if (found == nodes_.end()) continue;
        VolumeNode& node = *found->second;
        if (gd::is_editor()) {
            place_in_editor(node);
        } else if (const Result<VolumeDef> def = define(node); def && !node.is_interior()) {
            const Result<VolumeId> id = place_in_game(node, *def);
            if (id) node.state.id = *id;
            if (!id) node.report(id.error().message);
        }
    }
}

void VolumeSync::place_in_editor(VolumeNode& node) {
    node.sculpting.capture(*world_);
    if (node.state.id) static_cast<void>(world_->remove_volume(std::exchange(node.state.id, {})));
    const Result<VolumeDef> def = define(node);
    if (!def) return;
    const Result<VolumeId> id = node.sculpting.add_volume(*world_, *def);
    if (!id) return node.report(id.error().message);
    node.state.id = *id;
}

Result<VolumeId> VolumeSync::place_in_game(VolumeNode& node, const VolumeDef& def) {
    if (const auto old = freed_.extract(def.name);
        old && !(old.mapped().is_ground && node.is_ground() &&
                 old.mapped().transform == node.state.transform))
        discard(def.name);
    const std::optional<Volume> present = world_->volume(def.name);
    Result<VolumeId> old = present ? present->id() : world_->load_volume(def.name);
    if (!old && old.error().code != ErrorCode::not_found) return old;
    // A body that comes back from the save stays where it lay.
    if (old && !node.state.id && world_->volume(*old)->is_body()) return old;
    Result<VolumeId> id = old ? world_->redefine_volume(*old, def) : world_->add_volume(def);
    if (id) static_cast<void>(world_->set_data(redefined_key(def.name), Bytes(1)));
    return id;
}

void VolumeSync::follow_node(VolumeNode& node) {
    node.state.transform = node.self<gd::Node3D>().get_global_transform();
    const std::optional<Volume> volume = world_->volume(node.state.id);
    if (!volume || node.is_patch()) return;
    const Transform now = volume->transform();
    const Transform wanted = node.place();
    const Rotation turn = now.rotation.inverse() * wanted.rotation;
    if (now.position == wanted.position && length({turn.x, turn.y, turn.z}) < 1e-9) return;
    if (const Result<> moved = world_->move_volume(node.state.id, wanted); !moved)
        node.report(moved.error().message);
}

void VolumeSync::follow_volume(const Volume& volume) {
    const auto found = nodes_.find(volume.def().name);
    if (found == nodes_.end() || std::holds_alternative<Remnant>(volume.def().base)) return;
    VolumeNode& node = *found->second;
    if (node.is_patch()) return;
    if (world_ == nullptr) {
        // A client has no other cause to find where the volume's centre is in the node.
        if (!node.state.is_defined) static_cast<void>(define(node));
        if (!node.state.own_transform)
            node.state.own_transform = node.self<gd::Node3D>().get_transform();
    }
    node.follow(volume.transform());
}

VolumeNode* VolumeSync::node_of(const Volume& volume) const {
    const VolumeDef& def = volume.def();
    const auto* const remnant = std::get_if<Remnant>(&def.base);
    const std::string& name = remnant != nullptr ? remnant->origin : def.name;
    // No node's name has a colon, and an interior's is its type's before one.
    const auto found = nodes_.find(name.substr(0, name.find(':')));
    return found != nodes_.end() ? found->second : nullptr;
}

VolumeNode* VolumeSync::node_of(const World& world, VolumeId id) const {
    const std::optional<Volume> volume = world.volume(id);
    return volume ? node_of(*volume) : nullptr;
}

const Instance* VolumeSync::look_of(const Volume& volume, const std::string& material) const {
    const VolumeNode* const node = node_of(volume);
    const Instance* palette = node != nullptr ? node->get<Instance*>("palette") : nullptr;
    if (palette == nullptr) palette = owner_.get<Instance*>("palette");
    return palette != nullptr ? find_named(palette->value("materials"), material) : nullptr;
}

bool VolumeSync::has_generator() const {
    return std::ranges::any_of(
        nodes_, [](const auto& entry) { return !entry.second->value("generator").is_nil(); });
}

Generators VolumeSync::generators() const {
    const auto set_up =
        [this](const VolumeDef& def,
               std::span<const MaterialDef> palette) -> Result<std::shared_ptr<const Generator>> {
        const auto found = nodes_.find(def.name);
        const auto resource =
            found != nodes_.end() ? found->second->get<gd::Resource>("generator") : gd::Resource();
        if (resource) return script_generator(resource, palette);
        return Error{ErrorCode::not_found, "no KarstTerrain \"" + def.name + "\" has a generator"};
    };
    return {{script_generator_name, set_up}};
}

}  // namespace karst::godot
