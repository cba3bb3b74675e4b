#include "nodes/water_nodes.hpp"

#include "fields/field_properties.hpp"
#include "nodes/world_node.hpp"

namespace karst::godot {
namespace {

struct WaterKind {
    const char* class_name;
    const char* list;  ///< Its field in a WaterDef.
    const char *brief, *help;
};

constexpr WaterKind water_kinds[] = {
    {"KarstLake", "lakes", "A hollow that is full of water at the start.",
     "Put it on the lake's surface. It fills the air below it that is joined to it, once."},
    {"KarstSpring", "springs", "A place where water comes in.",
     "Put it on or above the ground. The water runs downhill from there."},
    {"KarstDrain", "drains", "A place where water leaves.", "It takes only the water above it."}};

}  // namespace

WorldNode* WaterNode::world() const { return of<WorldNode>(gd::object_of<gd::Node>(world_)); }

Result<> WaterNode::append_to(WaterDef& def) const {
    const WorldPos place = gd::point_of(self<gd::Node3D>().get_global_position());
    const auto* const kind = std::ranges::find_if(
        water_kinds, [&](const WaterKind& it) { return info().name == it.class_name; });
    if (kind == std::end(water_kinds)) {
        if (def.sea_level) return Error{.message = "a KarstWorld has only one sea"};
        return FieldRef(def).find("sea_level")->set(place.y);
    }
    const FieldRef list = *FieldRef(def).find(kind->list);
    const std::size_t count = list.size();
    Result<> done = list.resize(count + 1);
    if (done) done = read_fields(*this, list.item(count));
    if (done) done = list.item(count).find("position")->set(place - WorldPos{});
    if (!done) static_cast<void>(list.resize(count));
    return done;
}

void WaterNode::add_to(WaterDef& def) {
    const Result<> added = append_to(def);
    const std::string problem = added ? "" : added.error().message;
    if (std::exchange(problem_, problem) == problem) return;
    if (!added && !gd::is_editor()) gd::print_error(info().name + ": " + problem);
    self<gd::Node>().update_configuration_warnings();
}

void WaterNode::changed(const std::string& /*property*/) {
    if (WorldNode* const owner = world()) owner->water().redefine();
}

void WaterNode::notify(std::int64_t what) {
    if (what == gd::Node::NOTIFICATION_ENTER_TREE) {
        world_ = WorldNode::id_above(self<gd::Node>());
        self<gd::Node3D>().set_notify_transform(true);
    }
    WorldNode* const owner = world();
    if (owner == nullptr) return;
    if (what == gd::Node::NOTIFICATION_ENTER_TREE) owner->water().add(*this);
    if (what == gd::Node3D::NOTIFICATION_TRANSFORM_CHANGED) owner->water().redefine();
    if (what != gd::Node::NOTIFICATION_EXIT_TREE) return;
    owner->water().remove(*this);
    world_ = 0;
}

std::vector<std::string> WaterNode::warnings() const {
    if (world() == nullptr) return {"It does nothing unless it is under a KarstWorld."};
    if (problem_.empty()) return {};
    return {"It is left out: " + problem_ + "."};
}

void WaterSync::add(WaterNode& node) {
    nodes_.push_back(&node);
    redefine();
}

void WaterSync::remove(WaterNode& node) {
    std::erase(nodes_, &node);
    redefine();
}

WaterDef WaterSync::define() const {
    WaterDef def{.cell_size = owner_.get<double>("water_cell_size")};
    for (WaterNode* const node : nodes_) node->add_to(def);
    return def;
}

void WaterSync::update(Water water) {
    if (!std::exchange(is_changed_, false)) return;
    if (gd::is_editor()) {
        until_reset_ = 0;
        return;
    }
    WaterDef def = define();
    const WaterDef present = water.def();
    // A script may add the same lake in each run, and it must not be filled again.
    for (const Lake& lake : present.lakes) {
        if (std::ranges::count(def.lakes, lake) == 0) def.lakes.push_back(lake);
    }
    // Another size would take away the water that players have left.
    if (water.totals().amount != 0) def.cell_size = present.cell_size;
    if (const Result<> set = def == present ? Result<>() : water.set_def(def); !set)
        gd::print_error("KarstWorld: " + set.error().message);
}

Result<> WaterSync::reset(Water water) const {
    const Result<> set = water.set_def(define());
    return set ? water.reset() : set;
}

void WaterSync::follow_ground(const World& world, double seconds) {
    constexpr double pause = 0.3;
    if (!nodes_.empty() && (!world.events().edited.empty() || !world.events().volumes.empty()))
        until_reset_ = pause;
    if (!until_reset_) return;
    *until_reset_ -= seconds;
    if (*until_reset_ > 0) return;
    until_reset_.reset();
    if (const Result<> done = reset(world.water()); !done)
        gd::print_error("KarstWorld: " + done.error().message);
}

void describe_water_nodes(ClassList& classes) {
    classes.add<WaterNode>("KarstSea", "Node3D", "A sea at the height of the node.",
                           "Open ground below it lies under water that never runs dry, and costs "
                           "nothing for its size. Caves that are sealed from it are dry.");
    const WaterDef def;
    for (const WaterKind& kind : water_kinds) {
        add_field_properties(
            classes, classes.add<WaterNode>(kind.class_name, "Node3D", kind.brief, kind.help),
            *FieldView(def).find(kind.list), {"position"});
    }
}

}  // namespace karst::godot
