#include "nodes/digger_node.hpp"

#include "fields/field_properties.hpp"
#include "nodes/world_node.hpp"
#include "physics/characters.hpp"

namespace karst::godot {
namespace {

/// In the order of Tool. All but the last two have an input action.
constexpr std::array<std::string_view, 8> tool_names{"dig",  "build", "paint", "sculpt",
                                                     "undo", "redo",  "enter", "leave"};
constexpr std::size_t tools_with_actions = 6;

std::string action_property(std::size_t tool) {
    return std::string(tool_names.at(tool)) + "_action";
}

Rule rule_of(const gd::Callable& callable) {
    if (callable.is_null()) return {};
    return [callable](const Attempt& attempt) {
        return callable.is_valid() && callable.callv(gd::array_of({attempt.bounds})).as<bool>();
    };
}

bool is_mouse_on_interface(const gd::Node& node) {
    return gd::singleton<gd::Input>().get_mouse_mode() != gd::Input::MOUSE_MODE_CAPTURED &&
           node.get_viewport().gui_get_hovered_control();
}

}  // namespace

WorldNode* DiggerNode::world() const {
    if (auto* const given = get<WorldNode*>("world")) return given;
    const auto node = self<gd::Node>();
    return node.is_inside_tree()
               ? of<WorldNode>(node.get_tree().get_first_node_in_group(WorldNode::group))
               : nullptr;
}

gd::Node3D DiggerNode::character() const {
    const auto node = self<gd::Node3D>();
    for (gd::Node above = node.get_parent(); above; above = above.get_parent()) {
        if (above.is_a("PhysicsBody3D")) return above.as<gd::Node3D>();
    }
    return node.get_parent_node_3d() ? node.get_parent_node_3d() : node;
}

gd::Node3D DiggerNode::eye() const {
    if (auto given = get<gd::Node3D>("eye"); given && given.is_inside_tree()) return given;
    const gd::Node3D body = character();
    gd::Node3D current = body.get_viewport().get_camera_3d();
    if (current && (current == body || body.is_ancestor_of(current))) return current;
    const gd::Array cameras = body.find_children("*", "Camera3D", true, false);
    return cameras.is_empty() ? self<gd::Node3D>() : cameras.get(0).as<gd::Node3D>();
}

Placement DiggerNode::placement() const {
    return {capsule_of(character()), gd::point_of(eye().get_global_position())};
}

Result<DiggerDef> DiggerNode::rules() const {
    DiggerDef def{.can_dig = rule_of(get<gd::Callable>("can_dig")),
                  .can_build = rule_of(get<gd::Callable>("can_build"))};
    if (const Result<> read = read_fields(*this, def); !read) return read.error();
    // To give a tool an input action is to allow it.
    const auto has_action = [&](Tool tool) {
        return !get<std::string>(action_property(static_cast<std::size_t>(tool))).empty();
    };
    def.may_build |= has_action(Tool::build);
    def.may_paint |= has_action(Tool::paint);
    def.may_sculpt |= has_action(Tool::sculpt);
    def.may_undo |= has_action(Tool::undo) || has_action(Tool::redo);
    return def;
}

bool DiggerNode::is_own() const {
    const WorldNode* const owner = world();
    return owner != nullptr &&
           (owner->peer() == 0 || owner->peer() == self<gd::Node>().get_multiplayer_authority());
}

std::string DiggerNode::controls() const {
    std::string all = eye().is_a("Camera3D") ? "camera" : "";
    for (std::size_t i = 0; i < tools_with_actions; ++i) {
        if (const auto action = get<std::string>(action_property(i)); !action.empty())
            all += " " + action;
    }
    return all;
}

AuthorId DiggerNode::author() const {
    const WorldNode* const owner = world();
    if (owner == nullptr || owner->guest() == nullptr) return author_;
    const Client* const client = owner->guest()->client();
    return client != nullptr && owner->local_digger() == this ? client->author() : AuthorId();
}

Digger* DiggerNode::serve() {
    WorldNode* const owner = world();
    const auto node = self<gd::Node>();
    if (owner == nullptr || !node.is_inside_tree() || owner->guest() != nullptr) return nullptr;
    const Result<World*> running = owner->world();
    if (stage_number_ != owner->stage_number() || (own_ && !is_own())) {
        stage_number_ = owner->stage_number();
        own_.reset();
        author_ = {};
    }
    if (running && is_own() && !own_) {
        Result<Digger> made = (*running)->add_digger(
            {}, owner->local_players().id_of(*this, owner->diggers(), **running));
        if (made) own_ = *std::move(made);
    }
    Digger* const digger = own_ ? &*own_
                           : owner->host() != nullptr
                               ? owner->host()->digger_of(node.get_multiplayer_authority())
                               : nullptr;
    if (digger == nullptr) return nullptr;
    if (stale_rules_ || author_ != digger->author()) {
        stale_rules_ = false;
        author_ = digger->author();
        const Result<DiggerDef> def = rules();
        if (const Result<> set = def ? digger->set_def(*def) : def.error(); !set)
            gd::print_error("KarstDigger: " + set.error().message);
    }
    const Placement now = placement();
    static_cast<void>(digger->place(now.body, now.eye));
    return digger;
}

ToolRequest DiggerNode::request_for(Tool tool) const {
    return {.tool = tool,
            .aim = -gd::axis_of(eye().get_global_transform(), 2),
            .material = tool == Tool::dig ? "" : get<std::string>("material"),
            .brush = static_cast<Brush>(get<std::size_t>("sculpt_brush") % brush_names.size())};
}

gd::Dictionary DiggerNode::use(Tool tool, const std::string& interior, const std::string& owner) {
    const WorldNode* const place = world();
    if (place == nullptr || !self<gd::Node>().is_inside_tree())
        return reply_of(Error{.message = "the KarstDigger is in no scene with a KarstWorld"});
    ToolRequest request = request_for(tool);
    request.interior = interior;
    request.owner = owner;
    const Error foreign{ErrorCode::not_authority, "the KarstDigger is another peer's"};
    gd::Dictionary reply;
    if (Guest* const guest = place->guest()) {
        const Result<RequestId> sent =
            place->local_digger() == this ? guest->use(*this, request) : foreign;
        if (sent) return success(gd::dictionary_of({{"pending", true}}));
        reply = reply_of(sent.error());
    } else {
        Digger* const digger = serve();
        reply = reply_of(digger != nullptr ? digger->use(request) : foreign);
    }
    self().call_deferred(
        {gd::StringName("emit_signal"), gd::StringName("used"), static_cast<int>(tool), reply});
    return reply;
}

gd::Dictionary DiggerNode::target(Tool tool) {
    const Digger* const digger = serve();
    if (digger == nullptr)
        return reply_of(Error{ErrorCode::not_authority,
                              "only the server knows the target; use KarstWorld.ray"});
    return reply_of(digger->target(request_for(tool)), [&](const Target& it) {
        const std::optional<Volume> volume = world()->stage()->world()->volume(it.volume);
        return gd::dictionary_of({{"point", it.point},
                                  {"normal", it.normal},
                                  {"volume", world()->node_of(it.volume)},
                                  {"material", volume ? volume->material(it.material).name : ""},
                                  {"outcome", reply_of(it.outcome)}});
    });
}

double DiggerNode::supply() {
    if (const Digger* const digger = serve()) return digger->supply();
    return author() && world()->guest() != nullptr ? world()->guest()->client()->supply() : 0;
}

void DiggerNode::teleport(const Capsule& body) const {
    const gd::Node3D moved = character();
    moved.set_global_position(gd::narrowed(gd::point_of(moved.get_global_position()) +
                                           (body.from - capsule_of(moved).from)));
    moved.reset_physics_interpolation();
}

void DiggerNode::pay(const Amounts& dug, const Amounts& fell, const Amounts& built,
                     Signals& signals) const {
    std::map<std::string, std::int64_t> gains;
    for (const Amounts* const amounts : {&dug, &fell, &built}) {
        for (const Amount& it : *amounts)
            gains[it.name] += amounts == &built ? -it.voxels : it.voxels;
    }
    for (const auto& [material, voxels] : gains) {
        if (voxels != 0)
            signals.add(*this, voxels > 0 ? "dug" : "built", {material, std::abs(voxels)});
    }
}

void DiggerNode::follow_input(double seconds) {
    const auto input = gd::singleton<gd::Input>();
    until_repeat_ -= seconds;
    for (std::size_t i = 0; i < tools_with_actions; ++i) {
        const auto action = get<gd::StringName>(action_property(i));
        if (action.is_empty() || !gd::singleton<gd::InputMap>().has_action(action)) continue;
        const auto tool = static_cast<Tool>(i);
        const bool repeats =
            tool < Tool::undo && until_repeat_ <= 0 && input.is_action_pressed(action);
        if (!repeats && !input.is_action_just_pressed(action)) continue;
        if (is_mouse_on_interface(self<gd::Node>())) return;
        until_repeat_ = std::max(get<double>("repeat"), get<double>("interval"));
        use(tool);
        return;
    }
}

void DiggerNode::changed(const std::string& property) {
    if (property != "material" && property != "sculpt_brush") stale_rules_ = true;
    if (property == "world") stage_number_ = -1;
    self<gd::Node>().update_configuration_warnings();
}

void DiggerNode::notify(std::int64_t what) {
    const auto node = self<gd::Node>();
    if (gd::is_editor()) return;
    if (what == gd::Node::NOTIFICATION_ENTER_TREE) {
        node.add_to_group(group);
        node.set_physics_process_internal(true);
    } else if (what == gd::Node::NOTIFICATION_EXIT_TREE) {
        own_.reset();
        author_ = {};
    } else if (what == gd::Node::NOTIFICATION_INTERNAL_PHYSICS_PROCESS) {
        if (!std::exchange(has_warned_, true)) {
            for (const std::string& warning : warnings())
                gd::print_error("KarstDigger: " + warning);
        }
        const WorldNode* const owner = world();
        if (owner == nullptr) return;
        serve();
        if (owner->guest() != nullptr ? owner->local_digger() == this : is_own())
            follow_input(node.get_physics_process_delta_time());
    }
}

std::vector<std::string> DiggerNode::warnings() const {
    std::vector<std::string> all;
    if (const Result<DiggerDef> def = rules(); !def) all.push_back(def.error().message + ".");
    for (std::size_t i = 0; i < tools_with_actions; ++i) {
        const auto action = get<std::string>(action_property(i));
        if (action.empty() || gd::singleton<gd::InputMap>().has_action(action) ||
            gd::singleton<gd::ProjectSettings>().has_setting("input/" + action))
            continue;
        all.push_back("The project's input map has no action \"" + action + "\".");
    }
    return all;
}

void describe_digger(ClassList& classes) {
    ClassInfo& info = classes.add<DiggerNode>(
        DiggerNode::class_name, "Node3D",
        "A player's tool, which digs, builds, paints and sculpts.",
        "Put it under a character, and name its input actions. Holding dig while walking forward "
        "makes a tunnel. In multiplayer it is the tool of the peer that is its authority, and the "
        "rules of the server's copy count.");
    info.property("world", "None: the first in the scene.", {},
                  TypeInfo::node(WorldNode::class_name));
    info.property(
        "eye",
        "It aims along this node's forward axis. None: the character's camera, or else the digger.",
        {}, TypeInfo::node("Node3D"));
    info.property(
        "material",
        "What it builds and paints with. Empty: what it aims at, or for paint the original.", "");
    info.property("sculpt_brush", "The brush that it sculpts with.", 0,
                  info.add_enum("brush", brush_names));
    for (std::size_t i = 0; i < tools_with_actions; ++i) {
        info.property(
                action_property(i),
                "An action of the input map. To name one also allows that tool.", gd::StringName(),
                {.hint = gd::PROPERTY_HINT_INPUT_NAME, .hint_text = "show_builtin,loose_mode"})
            .group = i == 0 ? "Input" : "";
    }
    info.property("repeat", "The time between uses while an action is held.", 0.2,
                  TypeInfo::number("0,2,0.01,or_greater,suffix:s"));
    const std::size_t first_rule = info.properties.size();
    const DiggerDef defaults;
    add_field_properties(classes, info, defaults);
    info.properties[first_rule].group = "Rules";
    for (const char* const name : {"can_dig", "can_build"}) {
        info.property(name,
                      "On the server it gets the AABB that would change, and returns whether that "
                      "is allowed. It must not edit.",
                      gd::Callable())
            .usage = gd::PROPERTY_USAGE_NONE;
    }

    info.add_enum("use", tool_names);
    const auto tool_of = [](std::size_t number) {
        return static_cast<Tool>(number % tool_names.size());
    };
    info.method(
        "use", {{"tool", 0}},
        "Uses a tool of [enum Use], and replies as [method KarstWorld.dig] does. A client shows "
        "the edit at once and replies with [code]pending[/code]; [signal used] then has the "
        "answer.",
        [=](DiggerNode& digger, std::size_t tool) {
            return tool < tool_names.size()
                       ? digger.use(tool_of(tool))
                       : reply_of(Error{.message = "the tool must be one of KarstDigger.Use"});
        });
    info.method(
        "enter", {{"interior", gd::Variant()}, {"owner", ""}},
        "Moves the character into their own [KarstInterior] of that kind, or of the first. With an "
        "owner it is that player's; see [method get_player_id].",
        [](DiggerNode& digger, const VolumeNode* interior, const std::string& owner) {
            return digger.use(Tool::enter, interior != nullptr ? interior->state.name : "", owner);
        });
    info.method("get_player_id", {}, "On the server: the name under which the player is saved.",
                [](DiggerNode& digger) {
                    const Digger* const served = digger.serve();
                    return served != nullptr
                               ? digger.world()->stage()->world()->owner_of(served->author())
                               : "";
                });
    info.method(
        "get_target", {{"tool", 0}},
        "Replies with the [code]point[/code], [code]normal[/code], [code]material[/code] and "
        "[code]volume[/code] that a tool is aimed at, and the [code]outcome[/code] of using it.",
        [=](DiggerNode& digger, std::size_t tool) { return digger.target(tool_of(tool)); });
    info.method("get_supply_left", {}, "What the player has to build with.", &DiggerNode::supply);
    info.method("set_supply_left", {"supply"}, "On the server, sets that.",
                [](DiggerNode& digger, double supply) {
                    Digger* const served = digger.serve();
                    return reply_of(served != nullptr ? served->set_supply(supply)
                                                      : Error{ErrorCode::not_authority,
                                                              "only the server sets a supply"});
                });
    info.signal<int, gd::Dictionary>("used", {"tool", "reply"}, "A tool was used, or was refused.");
    info.signal<std::string, int>(
        "dug", {"material", "voxels"},
        "The player has won rock, by any edit of theirs. Pay them from this on the server.");
    info.signal<std::string, int>(
        "built", {"material", "voxels"},
        "They have put rock down, by a build, paint or an undo. Charge them for it.");
    info.signal<double>("supply_changed", {"supply"}, "See [member supply].");
}

}  // namespace karst::godot
