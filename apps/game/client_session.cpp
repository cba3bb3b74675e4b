#include "game/client_session.hpp"

#include <algorithm>
#include <cmath>

#include <karst/sqlite.hpp>

#include "game/generators.hpp"
#include "scene/mesh_bytes.hpp"

namespace karst::game {
namespace {

constexpr double strides_interval = 0.05, strides_interval_in_crowd = 0.09;
constexpr double retry_interval = 0.5;
/// Metres around the player that are here before they move: their reach, and a few steps.
constexpr double arrival_distance = 10;
constexpr double glide_per_second = 10;
constexpr double leap_metres = 10;

}  // namespace

Result<std::unique_ptr<ClientSession>> ClientSession::connect(const JoinDef& def) {
    Result<std::unique_ptr<PasswordClient>> transport =
        PasswordClient::connect(def.link, def.password);
    if (!transport) return transport.error();
    std::unique_ptr<Storage> cache;
    if (auto opened = def.cache.empty() ? Error{} : open_sqlite(def.cache))
        cache = *std::move(opened);
    ClientDef own{.world = def.options, .cache = cache.get(), .keeps_ground = def.keeps_ground};
    own.world.generators = built_in_generators();
    const auto ground = std::make_shared<ReceivedGround>();
    own.world.own_ground = std::bind_front(&ReceivedGround::height, ground);
    auto physics = def.options.debris ? std::make_unique<BulletPhysics>() : nullptr;
    own.world.physics = physics.get();
    own.world.collision = own.world.collision || physics;
    Result<Client> client = Client::create(**transport, own);
    if (!client) return client.error();
    client->set_prediction(def.predicts);
    return std::make_unique<ClientSession>(def, std::move(cache), std::move(physics), ground,
                                           *std::move(transport), *std::move(client));
}

ClientSession::ClientSession(JoinDef def, std::unique_ptr<Storage> cache,
                             std::unique_ptr<BulletPhysics> physics,
                             std::shared_ptr<ReceivedGround> ground,
                             std::unique_ptr<PasswordClient> transport, Client client)
    : def_(std::move(def)),
      cache_(std::move(cache)),
      physics_(std::move(physics)),
      transport_(std::move(transport)),
      client_(std::move(client)),
      ground_(std::move(ground)) {}

Result<> ClientSession::exchange() {
    const double seconds = clock_.lap();
    since_strides_ += seconds;
    const double interval = is_in_crowd_ ? strides_interval_in_crowd : strides_interval;
    // A failure to send shows in the update.
    if (since_strides_ >= interval && has_arrived_) static_cast<void>(send_strides());
    const Result<> updated = client_.update(seconds);
    world_ = client_.world();
    for (const Bytes& bytes : client_.messages()) {
        const std::optional<Message> message = decode(bytes);
        if (!message) return Error{ErrorCode::incompatible, "the server runs another game"};
        if (auto received = updated ? receive(*message) : Result<>(); !received) return received;
    }
    for (const Reply& reply : client_.replies()) {
        if (reply.request != arrival_) {
            replies_.push_back(reply);
            continue;
        }
        if (may_reconnect_) def_.log("joined again");
        reconnects_ += may_reconnect_ ? 1 : 0;
        has_arrived_ = may_reconnect_ = true;
        logged_loss_.clear();
    }
    for (Figure& figure : figures_) {
        figure.shown =
            figure.shown + (figure.seen - figure.shown) * std::min(1.0, seconds * glide_per_second);
    }
    return updated ? updated : lose(updated.error(), seconds);
}

std::vector<OtherPlayer> ClientSession::others() const {
    std::vector<OtherPlayer> players;
    players.reserve(figures_.size());
    for (const Figure& figure : figures_) players.push_back({figure.author, figure.shown});
    return players;
}

void ClientSession::walk(const MoverInput& input, double seconds) {
    if (!has_arrived_) return;
    def_.keeps_ground ? walker_->step(land(), input, seconds) : walker_->ask(input, seconds);
}

Result<RequestId> ClientSession::use(const ToolRequest& request) {
    if (!has_arrived_) return loss_.value_or(Error{ErrorCode::io, "the player is joining again"});
    if (!def_.keeps_ground) {
        const Result<> sent = send_strides();
        return sent ? client_.use(request) : sent.error();
    }
    std::vector<Capsule> bodies;
    bodies.reserve(figures_.size());
    for (const Figure& figure : figures_) bodies.push_back(Walker(figure.seen).body());
    Result<> ready = world_->set_characters(bodies);
    if (ready) ready = client_.place(walker().body(), walker().eye());
    if (ready) ready = send_strides();
    return ready ? client_.use(request) : ready.error();
}

Result<> ClientSession::act(Act kind, Vec3 aim) {
    if (!has_arrived_) return loss_.value_or(Error{ErrorCode::io, "the player is joining again"});
    const Result<Vec3> direction = checked_aim(aim);
    if (!direction) return direction.error();
    Result<> sent = send_strides();
    if (sent) sent = client_.send(encode(ActionMessage{kind, *direction}));
    if (sent) ++unanswered_acts_;
    return sent;
}

Result<RequestId> ClientSession::catch_up(double distance) {
    const Result<> sent = send_strides();
    return sent ? client_.catch_up(distance) : sent.error();
}

Result<> ClientSession::audit(std::uint32_t ticks) {
    return client_.send(encode(ReportRequest{ticks}));
}

std::map<std::string, std::int64_t> ClientSession::stats() const {
    const QuicStats traffic = transport_->quic().stats();
    const ClientStats client = client_.stats();
    return {
        {"sent_bytes", static_cast<std::int64_t>(earlier_traffic_.sent_bytes + traffic.sent_bytes)},
        {"received_bytes",
         static_cast<std::int64_t>(earlier_traffic_.received_bytes + traffic.received_bytes)},
        {"message_bytes", client.bytes_received},
        {"edits_replayed", client.edits_replayed},
        {"chunks_received", client.chunks_received},
        {"map_parts_left", client.map_parts_left},
        {"predictions", client.predictions},
        {"repairs", client.repairs},
        {"smoke_repairs", client.smoke_repairs},
        {"round_trip_ms", std::llround(client.round_trip * 1000)},
        {"corrections", walker_ ? walker_->corrections() : 0},
        {"reconnects", reconnects_}};
}

Result<> ClientSession::receive(const Message& message) {
    if (const auto* sighting = std::get_if<PlayerSnapshot>(&message)) return see(*sighting);
    if (const auto* report = std::get_if<Report>(&message)) report_ = *report;
    if (const auto* reply = std::get_if<ActionReply>(&message);
        reply != nullptr && unanswered_acts_ > 0) {
        --unanswered_acts_;
        act_replies_.push_back(*reply);
    }
    if (const auto* flights = std::get_if<ProjectileSnapshot>(&message);
        flights != nullptr && flights->tick > flights_.tick)
        flights_ = *flights;
    if (const auto* shown = std::get_if<Presentation>(&message)) presentation_ = *shown;
    if (const auto* part = std::get_if<GroundPart>(&message); part != nullptr && !serial_) {
        ground_parts_.insert(ground_parts_.end(), part->bytes.begin(), part->bytes.end());
    }
    return {};
}

Result<> ClientSession::see(const PlayerSnapshot& sighting) {
    // The first is reliable, and follows the ground. Later ones may overtake it and each other.
    if (serial_ ? sighting.serial <= *serial_ : sighting.serial != 0) return {};
    serial_ = sighting.serial;
    is_in_crowd_ = sighting.others.size() >= PlayerSnapshot::crowd;
    if (!def_.keeps_ground && sighting.serial > 0) {
        walker_->follow(sighting);
        return {};
    }
    std::vector<Figure> figures;
    figures.reserve(sighting.others.size());
    for (const auto& [author, feet] : sighting.others) {
        const auto old = std::ranges::lower_bound(figures_, author, {}, &Figure::author);
        const bool glides = old != figures_.end() && old->author == author &&
                            length(old->shown - feet) < leap_metres;
        figures.push_back({author, glides ? old->shown : feet, feet});
    }
    std::ranges::sort(figures, {}, &Figure::author);
    figures_ = std::move(figures);
    if (sighting.serial > 0) {
        walker_->correct(land(), sighting);
        return {};
    }

    walker_.emplace(sighting);
    if (!ground_parts_.empty() && ground_->get() == nullptr) {
        Result<TriangleMesh> mesh = scene::mesh_from_bytes(ground_parts_);
        if (!mesh) return mesh.error();
        const auto is_hole = [this](WorldPos point) {
            return world_ != nullptr && is_in_patch(*world_, point);
        };
        if (auto laid = physics_ ? physics_->set_ground(*mesh, is_hole) : Result<>(); !laid)
            return laid;
        ground_->set(*std::move(mesh));
    }
    ground_parts_ = {};
    world_->smoke().set_obstacles(land().smoke_obstacles());
    const Result<RequestId> asked = client_.catch_up(arrival_distance);
    if (!asked) return asked.error();
    arrival_ = *asked;
    return {};
}

Result<> ClientSession::send_strides() {
    const InputHistory strides = walker_->take_strides();
    if (strides.strides.empty()) return {};
    since_strides_ = 0;
    return client_.send(encode(strides));
}

Result<> ClientSession::lose(const Error& reason, double seconds) {
    has_arrived_ = false;
    flights_ = {};
    unanswered_acts_ = 0;
    since_loss_ = loss_ ? since_loss_ + seconds : 0;
    loss_ = reason;
    if (!may_reconnect_ || reason.code != ErrorCode::io) return reason;
    if (std::exchange(logged_loss_, reason.message) != reason.message)
        def_.log(reason.message + "; trying again");
    if (since_loss_ < retry_interval) return {};

    since_loss_ = 0;
    Result<std::unique_ptr<PasswordClient>> transport =
        PasswordClient::connect(def_.link, def_.password);
    if (!transport) return {};
    earlier_traffic_.sent_bytes += transport_->quic().stats().sent_bytes;
    earlier_traffic_.received_bytes += transport_->quic().stats().received_bytes;
    client_.reconnect(**transport);
    transport_ = *std::move(transport);
    loss_.reset();
    serial_.reset();
    figures_.clear();
    ground_parts_.clear();
    return {};
}

}  // namespace karst::game
