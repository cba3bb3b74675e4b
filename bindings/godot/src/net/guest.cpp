#include "net/guest.hpp"

#include "nodes/digger_node.hpp"
#include "nodes/replies.hpp"
#include "nodes/save_files.hpp"
#include "nodes/world_node.hpp"

namespace karst::godot {
namespace {

constexpr double report_seconds = 0.05;
/// Metres of ground that a player gets before the server's world is shown.
constexpr double first_ground = 24;

}  // namespace

Guest::Guest(WorldNode& node)
    : node_(node),
      transport_(std::make_unique<RpcTransport>(node.self<gd::Node>())),
      stage_(std::make_unique<Stage>(node)) {
    if (const Result<> begun = stage_->join(*transport_, player_secret()); !begun) {
        gd::print_error("KarstWorld cannot join: " + begun.error().message);
        is_refused_ = true;
    }
}

Placement Guest::placement() const {
    if (const DiggerNode* const digger = node_.local_digger()) return digger->placement();
    const gd::Node3D camera = Viewers::camera_of(node_);
    const WorldPos eye = camera ? gd::point_of(camera.get_global_position()) : WorldPos();
    return Placement{{eye, eye, 0.1}, eye};
}

void Guest::report(const Placement& placement, Delivery delivery) {
    Client& client = *stage_->client();
    since_report_ = 0;
    if (client.place(placement.body, placement.eye))
        static_cast<void>(
            client.send(Placement{placement.body, placement.eye, teleports_}.bytes(), delivery));
}

bool Guest::update(double seconds, Signals& signals) {
    if (is_refused_) return false;
    Client& client = *stage_->client();
    if (const Result<> updated = client.update(seconds); !updated) {
        fail(updated.error(), signals);
        return false;
    }
    if (!client.author()) return false;
    for (const Bytes& message : client.messages()) {
        const std::optional<Placement> teleport = Placement::from(message);
        if (!teleport) continue;
        teleports_ = teleport->teleports;
        if (const DiggerNode* const digger = node_.local_digger()) digger->teleport(teleport->body);
    }
    since_report_ += seconds;
    if (!catching_up_) {
        report(placement(), Delivery::reliable);
        if (const Result<RequestId> asked = client.catch_up(first_ground)) catching_up_ = *asked;
    } else if (since_report_ >= report_seconds) {
        report(placement(), Delivery::unreliable);
    }
    if (!has_ground_) client.world()->update(seconds);
    return take_replies(signals);
}

bool Guest::take_replies(Signals& signals) {
    bool has_arrived = false;
    for (const Reply& reply : stage_->client()->replies()) {
        if (reply.request == catching_up_) {
            catching_up_ = RequestId();
            has_arrived = has_ground_ = true;
            signals.add(node_, "joined", {});
        }
        const auto asked = requests_.extract(reply.request);
        if (!asked) continue;
        const auto [id, tool] = asked.mapped();
        const auto* const digger = Instance::of<DiggerNode>(gd::object_of<gd::Object>(id));
        if (digger == nullptr) continue;
        signals.add(*digger, "used", {static_cast<int>(tool), reply_of(reply.result)});
        if (reply.result)
            digger->pay(reply.result->dug, reply.result->fell, reply.result->built, signals);
    }
    return has_arrived;
}

void Guest::fail(const Error& error, Signals& signals) {
    signals.add(node_, "left", {error.message});
    requests_.clear();
    catching_up_.reset();
    teleports_ = 0;
    is_refused_ = error.code != ErrorCode::io;
    if (is_refused_) return gd::print_error("KarstWorld has left the server: " + error.message);
    // The server's scene may be starting anew.
    auto next = std::make_unique<RpcTransport>(node_.self<gd::Node>());
    stage_->client()->reconnect(*next);
    transport_ = std::move(next);
}

Result<RequestId> Guest::use(const DiggerNode& digger, const ToolRequest& request) {
    if (client() == nullptr)
        return Error{ErrorCode::not_loaded, "the server's world has not arrived"};
    report(digger.placement(), Delivery::reliable);
    Result<RequestId> id = client()->use(request);
    if (id) requests_[*id] = {digger.self().id(), request.tool};
    return id;
}

}  // namespace karst::godot
