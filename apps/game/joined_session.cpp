#include <utility>

#include <karst/client.hpp>
#include <karst/mesh_bytes.hpp>

#include "game/generators.hpp"
#include "game/place_message.hpp"
#include "game/session.hpp"
#include "game/stopwatch.hpp"

namespace karst::game {
namespace {

constexpr double report_interval_seconds = 0.1;

class JoinedSession final : public Session {
public:
    JoinedSession(std::unique_ptr<QuicTransport> transport, Client client)
        : transport_(std::move(transport)), client_(std::move(client)) {}

    /// The player must not move before the dug chunks are here: it would walk on the base.
    Result<> arrive() {
        if (Result<> placed = wait_until([&] { return player_ && client_.world(); }); !placed) {
            return placed;
        }
        if (!ground_parts_.empty()) {
            Result<TriangleMesh> mesh = scene::mesh_from_bytes(std::exchange(ground_parts_, {}));
            if (!mesh) return mesh.error();
            ground_ = std::make_unique<MeshGround>(
                std::make_shared<const TriangleMesh>(*std::move(mesh)));
        }
        world_ = client_.world();
        return catch_up();
    }

    Role role() const override { return Role::client; }
    World& world() override { return *world_; }
    Land land() const override { return {*world_, ground_.get()}; }
    Authority* authority() override { return nullptr; }
    const Walker& player() const override { return *player_; }
    void wait(double seconds) override { transport_->wait(seconds); }

    Result<> step(const WalkInput& input, double seconds) override {
        player_->step(land(), input, seconds);
        since_report_ += seconds;
        const Result<> reported = since_report_ >= report_interval_seconds ? report() : Result<>();
        const Result<> exchanged = exchange_messages();
        world().update(seconds);
        return exchanged ? reported : exchanged;
    }

    /// It counts from the last answer and makes no use of a burst, which is left to absorb the
    /// delays of the network and of the server's ticks.
    Result<> wait_for_cap() override {
        return since_answer_ ? play({}, 1 / DiggerDef{}.max_rate - since_answer_->lap())
                             : Result<>();
    }

    Result<EditResult> use(const ToolRequest& request) override {
        Result<EditResult> outcome = await(ask(request));
        since_answer_.emplace();
        // The new place and the rock around it come after the answer.
        const bool has_moved =
            outcome && (request.tool == Tool::enter || request.tool == Tool::leave);
        if (const Result<> there = has_moved ? catch_up() : Result<>(); !there)
            return there.error();
        return outcome;
    }

    void start_use(const ToolRequest& request) override {
        if (const Result<RequestId> asked = ask(request); !asked) {
            outcomes_.emplace_back(asked.error());
        }
    }

    std::vector<Result<EditResult>> take_outcomes() override {
        return std::exchange(outcomes_, {});
    }

    Result<> catch_up() override {
        const Result<EditResult> answer = await(client_.catch_up());
        if (!answer) return answer.error();
        return {};
    }

    std::map<std::string, std::int64_t> stats() const override {
        const QuicStats traffic = transport_->stats();
        const ClientStats client = client_.stats();
        return {{"sent_bytes", static_cast<std::int64_t>(traffic.sent_bytes)},
                {"received_bytes", static_cast<std::int64_t>(traffic.received_bytes)},
                {"edits_replayed", client.edits_replayed},
                {"chunks_received", client.chunks_received},
                {"map_parts_left", client.map_parts_left},
                {"repairs", client.repairs}};
    }

private:
    /// Tells the server where the player is, unless it knows.
    Result<> report() {
        since_report_ = 0;
        if (player_->feet() == reported_.feet) return {};
        reported_.feet = player_->feet();
        return client_.send(encode(reported_));
    }

    Result<RequestId> ask(const ToolRequest& request) {
        if (const Result<> reported = report(); !reported) return reported.error();
        return client_.use(request);
    }

    Result<EditResult> await(const Result<RequestId>& request) {
        if (!request) return request.error();
        awaited_ = *request;
        const Result<> waited = wait_until([&] { return answer_.has_value(); });
        if (!answer_) return waited.error();
        return *std::exchange(answer_, std::nullopt);
    }

    /// It needs no time limit: the transport ends a connection that has gone silent.
    Result<> wait_until(const std::function<bool()>& done) {
        while (true) {
            Result<> exchanged = exchange_messages();
            if (!exchanged || done()) return exchanged;
            transport_->wait(tick_seconds);
        }
    }

    Result<> exchange_messages() {
        Result<> updated = client_.update();
        for (const Reply& reply : client_.replies()) {
            if (reply.request == awaited_) {
                answer_ = reply.result;
            } else {
                outcomes_.push_back(reply.result);
            }
        }
        for (const Bytes& message : client_.messages()) {
            if (!player_ && decode_ground_part(message, ground_parts_)) continue;
            const std::optional<PlaceMessage> place = decode_place(message);
            if (!place) {
                return Error{ErrorCode::incompatible,
                             "the server runs another game: its message is not a player's place"};
            }
            reported_ = *place;
            if (!player_) player_.emplace(place->feet);
            player_->move_to(place->feet);
        }
        return updated;
    }

    std::unique_ptr<QuicTransport> transport_;
    Client client_;
    World* world_ = nullptr;
    Bytes ground_parts_;
    std::unique_ptr<const MeshGround> ground_;
    std::optional<Walker> player_;
    PlaceMessage reported_;
    double since_report_ = 0;
    std::optional<Stopwatch> since_answer_;
    RequestId awaited_;
    std::optional<Result<EditResult>> answer_;
    std::vector<Result<EditResult>> outcomes_;
};

}  // namespace

Result<std::unique_ptr<Session>> join(const QuicDef& server, const WorldOptions& options) {
    Result<std::unique_ptr<QuicTransport>> transport = QuicTransport::connect(server);
    if (!transport) return transport.error();
    WorldOptions own = options;
    own.generators = built_in_generators();
    Result<Client> client = Client::create(**transport, own);
    if (!client) return client.error();
    auto session = std::make_unique<JoinedSession>(*std::move(transport), *std::move(client));
    if (const Result<> arrived = session->arrive(); !arrived) return arrived.error();
    return std::unique_ptr<Session>(std::move(session));
}

}  // namespace karst::game
