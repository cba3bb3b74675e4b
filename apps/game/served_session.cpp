#include <algorithm>
#include <cmath>
#include <thread>

#include "game/admission.hpp"
#include "game/keep_alive.hpp"
#include "game/local_session.hpp"
#include "game/password_gate.hpp"
#include "game/remote_players.hpp"
#include "game/resource_guard.hpp"

namespace karst::game {
namespace {

constexpr double longest_backlog_seconds = 0.25;
/// With few players each message is answered at once. With many, each exchange is a packet for
/// each of them, so they come further apart, up to a tick.
constexpr double exchange_seconds_for_each = 0.0005;
constexpr std::int64_t ticks_between_backlog_checks = 8;
constexpr std::string_view known_players_data = "known-players";

class ServedSession final : public LocalSession, public Hosting {
public:
    ServedSession(HostedWorld hosted, const HostDef& def, std::unique_ptr<PasswordGate> transport)
        : LocalSession(std::move(hosted), def), transport_(std::move(transport)) {}

    Result<> start(const HostDef& host, const ServeDef& def) {
        const Result<std::string> known = shard_data().read(known_players_data);
        if (!known) return known.error();
        transport_->known_players() = KnownPlayers(*known);
        Result<Server> server = Server::create(world(), *transport_, def.server);
        if (!server) return server.error();
        Result<RemotePlayers> guests = RemotePlayers::create(
            world(), land(), throwables(), server_.emplace(*std::move(server)), host, def);
        if (!guests) return guests.error();
        guests_.emplace(*std::move(guests));
        if (Result<> added = populate(host.scene); !added) return added;
        return def.has_player ? equip(host.scene.digger) : Result<>();
    }

    Role role() const override { return own_player() ? Role::host : Role::server; }
    Hosting* hosting() override { return this; }

    std::vector<OtherPlayer> others() const override {
        std::vector<OtherPlayer> others = LocalSession::others();
        for (const Player& guest : players()) others.push_back({guest.author, guest.feet});
        return others;
    }

    void wait(double seconds) override {
        // The next step is given the time that the last one took, too.
        const double until_tick = tick_seconds - backlog_ - last_work_;
        const double rest =
            std::min({seconds, until_tick, exchange_interval() - unexchanged_ - last_work_});
        if (rest > 0) return std::this_thread::sleep_for(std::chrono::duration<double>(rest));
        transport_->quic().wait(std::min(seconds, until_tick));
    }

    Result<> step(const MoverInput& input, double seconds) override {
        if (!writable()) {
            return Error{writable().error().code, "stopping, because nothing more can be saved: " +
                                                      writable().error().message};
        }
        if (Result<> enough = check_memory(); !enough) return enough;
        Stopwatch work;
        if (Result<> moved = own_player() ? LocalSession::step(input, seconds) : Result<>(); !moved)
            return moved;
        unexchanged_ += seconds;
        // After a stall the missed ticks are dropped, since running them would prolong it.
        backlog_ = std::min(backlog_ + seconds, longest_backlog_seconds);
        const double due = backlog_ - std::fmod(backlog_, tick_seconds);
        if (due > 0 || unexchanged_ >= exchange_interval()) exchange(due);
        if (due > 0 && !own_player()) {
            move_things(due);
            update_world(due);
        }
        backlog_ -= due;
        if (due > 0 && meter_.ticks() % ticks_between_backlog_checks == 0)
            backlog_age_ = server_->stats().backlog_age;
        meter_.add_work(last_work_ = work.lap());
        if (due > 0) meter_.end_tick(backlog_age_);
        return {};
    }

    Result<Digger*> digger(AuthorId player) override {
        if (const auto own = own_player(); own && (!player || player == own->author))
            return LocalSession::digger(player);
        const Result<PeerId> peer = guests_->find(player);
        if (!peer) return peer.error();
        return server_->digger(*peer);
    }

    std::vector<Player> players() const override { return guests_->players(); }

    Result<> kick(AuthorId player, std::string_view reason) override {
        const Result<PeerId> peer = guests_->find(player);
        Result<> kicked = peer ? server_->kick(*peer, reason) : peer.error();
        if (kicked) exchange(0);
        return kicked;
    }

    const TickMeter& ticks() const override { return meter_; }
    double seconds_served() const override { return server_->time() + unexchanged_; }

    std::map<std::string, std::int64_t> stats() const override {
        const QuicStats traffic = transport_->quic().stats();
        const ServerStats server = server_->stats();
        return {{"sent_bytes", static_cast<std::int64_t>(traffic.sent_bytes)},
                {"received_bytes", static_cast<std::int64_t>(traffic.received_bytes)},
                {"clients", server.clients},
                {"edits_sent", server.edits_sent},
                {"chunks_sent", server.chunks_sent},
                {"requests", server.requests},
                {"refusals", server.refusals},
                {"repairs", server.repairs},
                {"fetches", server.fetches},
                {"backlog_age_ms", std::llround(server.backlog_age * 1000)},
                {"ticks", meter_.ticks()}};
    }

private:
    double exchange_interval() const {
        return static_cast<double>(guests_->size()) * exchange_seconds_for_each;
    }

    /// `ticked` is the seconds of the ticks that are due.
    void exchange(double ticked) {
        transport_->skip_next_flush();
        server_->update(std::exchange(unexchanged_, 0));
        if (transport_->take_news())
            shard_data().write(known_players_data, transport_->known_players().to_text());
        const bool has_news = !server_->events().empty();
        guests_->handle_events(meter_, ticked);
        if (ticked > 0) {
            std::vector<OtherPlayer> residents = LocalSession::others();
            if (const auto own = own_player()) residents.push_back(*own);
            guests_->show(residents);
        }
        if (!has_news && ticked == 0) return transport_->flush();
        for (const PeerId peer : ticked > 0 ? guests_->patient() : std::vector<PeerId>{})
            transport_->quic().hold(peer);
        // A second round runs the requests that waited behind strides, and sends what came of it.
        server_->update(0);
        guests_->handle_events(meter_, 0);
    }

    std::unique_ptr<PasswordGate> transport_;
    std::optional<Server> server_;
    std::optional<RemotePlayers> guests_;
    TickMeter meter_;
    double backlog_ = 0, unexchanged_ = 0, backlog_age_ = 0, last_work_ = 0;
};

}  // namespace

Result<std::unique_ptr<Session>> serve(const HostDef& def, ServeDef serving,
                                       std::unique_ptr<QuicTransport> transport) {
    // Before the world, so that a mistake leaves no new save behind.
    Result<Admit> admit = make_admission(serving, transport->local_address());
    if (!admit) return admit.error();
    serving.server.admit = *std::move(admit);
    serving.server.digger = def.scene.digger;
    Result<HostedWorld> hosted = HostedWorld::open(def);
    if (!hosted) return hosted.error();
    auto session = std::make_unique<ServedSession>(
        *std::move(hosted), def,
        std::make_unique<PasswordGate>(keep_alive(std::move(transport)), serving.password,
                                       def.log));
    if (const Result<> started = session->start(def, serving); !started) return started.error();
    return std::unique_ptr<Session>(std::move(session));
}

}  // namespace karst::game
