#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <karst/server.hpp>

#include "game/footing.hpp"
#include "game/local_session.hpp"
#include "game/place_message.hpp"
#include "game/speed_limit.hpp"

namespace karst::game {
namespace {

constexpr double longest_backlog_seconds = 0.25;

/// What the server believes of one client's player.
struct Guest {
    AuthorId author;
    PlaceMessage place;
    SpeedLimit speed;
    VolumeId interior;  ///< That `place` is in.
    ViewerId viewer;    ///< Keeps the edited chunks around the player in memory.
};

class ServedSession final : public LocalSession {
public:
    ServedSession(HostedWorld hosted, const HostDef& def, std::unique_ptr<QuicTransport> transport)
        : LocalSession(std::move(hosted), def),
          spawn_(def.scene.spawn),
          transport_(std::move(transport)) {}

    Result<> start(const DiggerDef& digger) {
        if (const MeshGround* ground = land().ground()) {
            Result<std::vector<Bytes>> messages = encode_ground(ground->mesh());
            if (!messages) return messages.error();
            ground_messages_ = *std::move(messages);
        }
        Result<Server> server = Server::create(world(), *transport_, {.digger = digger});
        if (!server) return server.error();
        server_ = *std::move(server);
        return {};
    }

    Role role() const override { return Role::server; }
    void wait(double seconds) override { transport_->wait(seconds); }

    Result<> step(const WalkInput& /*input*/, double seconds) override {
        if (!writable()) {
            return Error{writable().error().code, "stopping, because nothing more can be saved: " +
                                                      writable().error().message};
        }
        for (auto& [peer, guest] : guests_) guest.speed.pass(seconds);
        exchange_messages();
        // After a stall the missed ticks are dropped, since running them would prolong it.
        backlog_ = std::min(backlog_ + seconds, longest_backlog_seconds);
        for (; backlog_ >= tick_seconds; backlog_ -= tick_seconds) {
            update_world(tick_seconds);
            ++ticks_;
        }
        return {};
    }

    Result<Digger*> digger(AuthorId player) override {
        std::string players;
        for (const auto& [peer, guest] : guests_) {
            Digger* tool = server_->digger(peer);
            if (tool != nullptr && (player ? guest.author == player : guests_.size() == 1)) {
                return tool;
            }
            players += fmt::format("{}{}", players.empty() ? "" : ", ", guest.author.value);
        }
        if (players.empty()) return Error{ErrorCode::not_found, "no player has joined"};
        return Error{ErrorCode::not_found, "player=NUMBER must name one of these: " + players};
    }

    std::map<std::string, std::int64_t> stats() const override {
        const QuicStats traffic = transport_->stats();
        const ServerStats server = server_->stats();
        return {{"sent_bytes", static_cast<std::int64_t>(traffic.sent_bytes)},
                {"received_bytes", static_cast<std::int64_t>(traffic.received_bytes)},
                {"clients", server.clients},
                {"edits_sent", server.edits_sent},
                {"chunks_sent", server.chunks_sent},
                {"ticks", ticks_}};
    }

private:
    void exchange_messages() {
        // A second round runs the requests that waited behind a message, and sends the answers.
        for (int round = 0; round < 2; ++round) {
            server_->update();
            follow_teleports();
            if (server_->events().empty()) return;
            for (const ServerEvent& event : server_->events()) handle(event);
        }
    }

    /// Before any report is read: those that are on their way are of the old place.
    void follow_teleports() {
        for (auto& [peer, guest] : guests_) {
            const Digger* tool = server_->digger(peer);
            if (tool == nullptr || tool->interior() == guest.interior) continue;
            guest.interior = tool->interior();
            send_to(peer, feet_of(tool->body().value_or(Capsule{})));
        }
    }

    void handle(const ServerEvent& event) {
        switch (event.kind) {
            case ServerEvent::Kind::joined: welcome(event.peer, event.text); break;
            case ServerEvent::Kind::message: follow(event.peer, event.bytes); break;
            case ServerEvent::Kind::left: see_off(event.peer, event.text); break;
        }
    }

    void welcome(PeerId peer, std::string_view identity) {
        const Digger* tool = server_->digger(peer);
        if (tool == nullptr) return;  // It has left within the same update.
        const WorldPos start = starting_place(land(), spawn_);
        const Result<ViewerId> viewer = world().add_viewer({.position = start, .visuals = false});
        if (!viewer) return transport_->close(peer, viewer.error().message);
        guests_[peer] = {.author = tool->author(), .viewer = *viewer};
        log(fmt::format("player {} joined as {}", tool->author().value, identity));
        for (const Bytes& message : ground_messages_)
            static_cast<void>(server_->send(peer, message));
        send_to(peer, start);
    }

    void see_off(PeerId peer, std::string_view reason) {
        const auto guest = guests_.extract(peer);
        if (!guest) return;
        static_cast<void>(world().remove_viewer(guest.mapped().viewer));
        log(fmt::format("player {} left: {}", guest.mapped().author.value, reason));
    }

    void follow(PeerId peer, ByteView bytes) {
        const auto found = guests_.find(peer);
        if (found == guests_.end()) return;
        Guest& guest = found->second;
        const std::optional<PlaceMessage> report = decode_place(bytes);
        if (!report) {
            transport_->close(peer, "the client sent a message that is not a player's place");
            return;
        }
        if (report->placement != guest.place.placement) return;
        if (guest.speed.allow(guest.place.feet, report->feet) && place_player(peer, report->feet)) {
            guest.place.feet = report->feet;
            return;
        }
        // An honest client leaps too: out of deep rock, or home after a fall off the world. This
        // puts it where it was going.
        const std::optional<WorldPos> ground = standing_place(land(), guest.place.feet);
        send_to(peer, ground ? *ground : starting_place(land(), spawn_));
    }

    void send_to(PeerId peer, WorldPos feet) {
        PlaceMessage& place = guests_[peer].place;
        place = {place.placement + 1, feet};
        if (!place_player(peer, feet) || !server_->send(peer, encode(place))) {
            transport_->close(peer, "the server has no place for the player");
        }
    }

    bool place_player(PeerId peer, WorldPos feet) {
        Digger* digger = server_->digger(peer);
        const Walker walker(feet);
        return digger != nullptr && digger->place(walker.body(), walker.eye()) &&
               world().move_viewer(guests_[peer].viewer, feet);
    }

    std::optional<WorldPos> spawn_;
    std::vector<Bytes> ground_messages_;
    std::unique_ptr<QuicTransport> transport_;
    std::optional<Server> server_;
    std::map<PeerId, Guest> guests_;
    double backlog_ = 0;
    std::int64_t ticks_ = 0;
};

}  // namespace

Result<std::unique_ptr<Session>> serve(const HostDef& def,
                                       std::unique_ptr<QuicTransport> transport) {
    Result<HostedWorld> hosted = HostedWorld::open(def);
    if (!hosted) return hosted.error();
    auto session = std::make_unique<ServedSession>(*std::move(hosted), def, std::move(transport));
    if (const Result<> started = session->start(def.scene.digger); !started) return started.error();
    return std::unique_ptr<Session>(std::move(session));
}

}  // namespace karst::game
