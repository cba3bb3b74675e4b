#include "nodes/world_node.hpp"

#include "nodes/digger_node.hpp"
#include "physics/characters.hpp"

namespace karst::godot {
namespace {

enum class Role { alone, server, client };

Role role_of(const gd::Node& node) {
    const gd::MultiplayerAPI network = node.get_multiplayer();
    const gd::MultiplayerPeer peer =
        network ? network.get_multiplayer_peer() : gd::MultiplayerPeer();
    if (!peer || peer.is_a("OfflineMultiplayerPeer") ||
        peer.get_connection_status() != gd::MultiplayerPeer::CONNECTION_CONNECTED)
        return Role::alone;
    return network.is_server() ? Role::server : Role::client;
}

}  // namespace

std::uint64_t WorldNode::id_above(const gd::Node& node) {
    for (gd::Node above = node.get_parent(); above; above = above.get_parent()) {
        if (of<WorldNode>(above) != nullptr) return above.id();
    }
    return 0;
}

Stage* WorldNode::stage() const {
    return guest_ && guest_->stage() != nullptr ? guest_->stage() : own_.get();
}

Result<World*> WorldNode::world() {
    if (!is_in_tree_) return Error{.message = "the KarstWorld is not in the scene tree"};
    if (std::exchange(must_restart_, false)) close_own();
    if (stage() == nullptr && !problem_) {
        // Until the server's world has come, a client stands on the level as it was made.
        const bool is_client = get<bool>("replicated") && role_of(self<gd::Node>()) == Role::client;
        auto opened = std::make_unique<Stage>(*this);
        const Result<> done =
            opened->open(get<bool>("saves_digs") && !is_client && !gd::is_editor());
        if (done) own_ = std::move(opened);
        water_.redefine();
        if (!done) problem_ = done.error();
        if (!done && !gd::is_editor()) gd::print_error("KarstWorld: " + problem_->message);
        self<gd::Node>().update_configuration_warnings();
    }
    if (stage() == nullptr) return Error{ErrorCode::not_found, problem_->message};
    volumes_.update();
    if (stage() == own_.get()) water_.update(own_->world()->water());
    return stage()->world();
}

void WorldNode::close_own() {
    host_.reset();
    own_.reset();
    problem_.reset();
    ++stage_number_;
}

void WorldNode::follow_network(Signals& signals) {
    const Role role = get<bool>("replicated") ? role_of(self<gd::Node>()) : Role::alone;
    peer_ = role == Role::alone ? 0 : self<gd::Node>().get_multiplayer().get_unique_id();
    if (role != Role::server) host_.reset();
    if (role != Role::client && guest_) {
        if (guest_->is_admitted()) signals.add(*this, "left", {"the connection has ended"});
        guest_.reset();
        close_own();
    }
    if (role == Role::client && !guest_) guest_ = std::make_unique<Guest>(*this);
    if (role != Role::server || host_) return;
    const Result<World*> running = world();
    if (!running) return;
    Result<std::unique_ptr<Host>> started = Host::start(*this, **running);
    if (started) {
        host_ = *std::move(started);
        return;
    }
    gd::print_error("KarstWorld cannot serve: " + started.error().message);
    store("replicated", false);
}

void WorldNode::before_physics() {
    if (!self<gd::Node>().can_process()) return;
    const auto start = std::chrono::steady_clock::now();
    Signals signals;
    // A slow frame has several steps of physics, and each must see the edits before it.
    if (world() && (stage()->move_viewers() || has_stepped_)) advance(0, signals);
    has_stepped_ = true;
    this_frame_ += std::chrono::steady_clock::now() - start;
    signals.emit();
}

void WorldNode::process() {
    const auto start = std::chrono::steady_clock::now();
    Signals signals;
    advance(self<gd::Node>().get_process_delta_time(), signals);
    has_stepped_ = false;
    last_frame_ = std::exchange(this_frame_, {}) + (std::chrono::steady_clock::now() - start);
    signals.emit();
}

void WorldNode::advance(double seconds, Signals& signals) {
    jobs_.collect();
    if (!gd::is_editor()) follow_network(signals);
    if (stage() != nullptr) stage()->remove_freed_bodies();
    if (guest_ && guest_->update(seconds, signals)) {
        close_own();
        for (const gd::CharacterBody3D& body : scene_.characters())
            lift_out_of_rock(body, *stage()->world());
        stage()->move_viewers();
    }
    if (const Result<World*> running = world()) {
        if (gd::is_editor()) stage()->move_viewers();
        if (host_) host_->update(seconds, signals);
        stage()->update(seconds);
        if (gd::is_editor()) water_.follow_ground(**running, seconds);
        if (std::exchange(must_show_, false)) stage()->show_visible_volumes();
        add_event_signals(*this, **running, signals);
    }
}

void WorldNode::receive(std::int64_t head, const Bytes& bytes) {
    if (host_) host_->transport().receive(head, bytes);
    if (guest_) guest_->transport().receive(head, bytes);
}

std::vector<DiggerNode*> WorldNode::diggers() const {
    auto all = gd::items_of<DiggerNode*>(
        self<gd::Node>().get_tree().get_nodes_in_group(DiggerNode::group));
    std::erase_if(all, [&](const DiggerNode* it) { return it == nullptr || it->world() != this; });
    return all;
}

DiggerNode* WorldNode::local_digger() const {
    const std::vector<DiggerNode*> all = diggers();
    if (const auto own = std::ranges::find_if(all, &DiggerNode::is_own); own != all.end())
        return *own;
    // A game that replicates no character has one on each machine, all under the server's
    // authority.
    const gd::Node3D camera = guest_ ? Viewers::camera_of(*this) : gd::Node3D();
    for (DiggerNode* const digger : all) {
        if (camera && (all.size() == 1 || digger->character().is_ancestor_of(camera)))
            return digger;
    }
    return nullptr;
}

DiggerNode* WorldNode::digger_of(AuthorId author) const {
    if (!author) return nullptr;
    for (DiggerNode* const digger : diggers()) {
        if (digger->author() == author) return digger;
    }
    return nullptr;
}

gd::Node WorldNode::node_of(VolumeId id) const {
    const std::optional<Volume> volume = stage()->world()->volume(id);
    if (!volume) return {};
    if (std::holds_alternative<Remnant>(volume->def().base)) return stage()->physics().body_of(id);
    const VolumeNode* const node = volumes_.node_of(*volume);
    return node != nullptr ? node->self<gd::Node>() : gd::Node();
}

VolumeId WorldNode::id_of(const gd::Node& node) const {
    if (const VolumeNode* const own = of<VolumeNode>(node)) {
        const std::optional<Volume> volume = stage()->world()->volume(own->state.name);
        return volume && own->world() == this ? volume->id() : VolumeId();
    }
    if (!node || !node.has_meta(fragment_meta)) return {};
    const auto id = node.get_meta(fragment_meta).as<VolumeId>();
    return stage()->physics().body_of(id) == node ? id : VolumeId();
}

void WorldNode::changed(const std::string& property) {
    if (property == "palette" || property == "ground_material" || property == "save_path" ||
        property == "saves_digs")
        must_restart_ = own_ != nullptr || problem_;
    if (property == "water_cell_size") water_.redefine();
    if (property == "bulk_channel")
        RpcTransport::configure(self<gd::Node>(), get<std::int64_t>(property));
}

void WorldNode::enter() {
    const auto node = self<gd::Node3D>();
    is_in_tree_ = true;
    node.add_to_group(group);
    node.set_process_internal(true);
    if (gd::is_editor()) return;
    changed("bulk_channel");
    scene_.start(node);
    node.get_tree().connect("node_added", gd::callable_of(node, "_node_added"));
    node.get_tree().connect("physics_frame", gd::callable_of(node, "_before_physics"));
}

void WorldNode::notify(std::int64_t what) {
    const auto node = self<gd::Node>();
    switch (what) {
        case gd::Node::NOTIFICATION_ENTER_TREE: return enter();
        case gd::Node::NOTIFICATION_INTERNAL_PROCESS: return process();
        case gd::Node3D::NOTIFICATION_VISIBILITY_CHANGED: return show_visible_volumes();
        case gd::Node::NOTIFICATION_PAUSED:
        case gd::Node::NOTIFICATION_APPLICATION_PAUSED:
            // No autosave runs until it goes on. That reports a failure.
            if (own_ && !own_->save_path().empty()) static_cast<void>(own_->world()->save());
            return;
        case gd::Node::NOTIFICATION_EXIT_TREE:
            guest_.reset();
            close_own();
            jobs_.finish();
            is_in_tree_ = false;
            if (gd::is_editor()) return;
            node.get_tree().disconnect("node_added", gd::callable_of(node, "_node_added"));
            node.get_tree().disconnect("physics_frame", gd::callable_of(node, "_before_physics"));
            return;
        default: return;
    }
}

std::vector<std::string> WorldNode::warnings() const {
    if (problem_) return {"It cannot start: " + problem_->message + "."};
    if (!is_in_tree_ || !volumes_.nodes().empty()) return {};
    return {"It has no ground. Add a KarstTerrain or another KarstVolume under it."};
}

void describe_world(ClassList& classes) {
    ClassInfo& info = classes.add<WorldNode>(
        WorldNode::class_name, "Node3D", "Ground that players dig, blow up and build on.",
        "It draws the [KarstVolume] nodes under it, gives them collision and navigation, saves "
        "what is dug, and shares that over [member Node.multiplayer]. All points are global.\n"
        "Most methods reply with a [Dictionary]. Its [code]ok[/code] is false if the call failed "
        "and changed nothing; it then has a [code]code[/code] and an [code]error[/code].");
    const auto metres = [](const char* range) {
        return TypeInfo::number(std::string(range) + ",1,or_greater,suffix:m");
    };
    info.property("palette", "The materials. None: grass, dirt, stone and gold.", {},
                  TypeInfo::resource("KarstPalette"));
    info.property("viewer", "The ground is drawn around it. None: the current camera.", {},
                  TypeInfo::node("Node3D"))
        .group = "View";
    info.property("view_distance", "How far the ground is drawn.", 4000.0, metres("1,10000"));
    info.property("detail_distance", "How far it has full detail.", 40.0, metres("1,200"));
    info.property("ground_material",
                  "In place of Karst's own. COLOR has the weights of four materials. UV.x has the "
                  "number of the first in the palette, from 1, plus 256 times that of the second. "
                  "UV.y has the other two.",
                  {}, TypeInfo::resource("Material"));
    info.property("chips", "Whether digs and blasts throw particles.", true);
    info.property("collision_distance",
                  "How far from the viewer the ground has collision. It also has some around each "
                  "CharacterBody3D and RigidBody3D.",
                  32.0, metres("0,200"))
        .group = "Physics";
    info.property("navigation", "Whether it bakes the ground around each NavigationAgent3D.", true);
    info.property("navigation_mesh",
                  "The settings for that. None: for an agent of a person's size.", {},
                  TypeInfo::resource("NavigationMesh"));
    info.property("wading_depth", "Navigation keeps out of deeper water.", 1.0,
                  TypeInfo::number("0,10,0.1,or_greater,suffix:m"));
    info.property("water_cell_size",
                  "The width of one column of water. A save that has water keeps its own.",
                  WaterDef().cell_size, TypeInfo::number("0.1,4,0.05,suffix:m"))
        .group = "Water";
    info.property("water_material",
                  "In place of Karst's own. UV has the flow along X and Z in metres a second, "
                  "UV2.x that along Y, and UV2.y the depth in metres.",
                  {}, TypeInfo::resource("Material"));
    info.property("saves_digs", "Whether it keeps its edits from one run to the next.", true)
        .group = "Saving";
    info.property("save_path",
                  "Empty: a file in [code]user://karst[/code] that is named for the scene.", "");
    info.property("replicated",
                  "Whether it serves or joins once [member Node.multiplayer] is connected.", true)
        .group = "Multiplayer";
    info.property("bytes_per_second", "The most that the server sends to each peer.", 250000.0,
                  TypeInfo::number("1000,1000000,1000,or_greater"));
    info.property("bulk_channel", "The transfer channel that streams ground. Edits take channel 0.",
                  1);
    info.property(
            "identify",
            "On the server it gets a peer's id, and returns the player's account, under which "
            "their supply and interiors are saved. None: each machine is one player.",
            gd::Callable())
        .usage = gd::PROPERTY_USAGE_NONE;

    for (const char* const name : RpcTransport::methods)
        info.method(name, {"head", "bytes"}, "", &WorldNode::receive);
    info.method("_before_physics", {}, "", &WorldNode::before_physics);
    info.method("_node_added", {"node"}, "",
                [](WorldNode& world, const gd::Node& node) { world.scene().consider(node); });
    info.method("rebake_navigation", {}, "Call it when the game's own static bodies have changed.",
                [](WorldNode& world) {
                    if (world.stage() != nullptr) world.stage()->navigation().invalidate();
                });
    describe_edits(classes, info);
    describe_queries(info);
    describe_events(info);
    describe_water(info);
    describe_smoke(classes, info);
}

}  // namespace karst::godot
