#include <functional>
#include <limits>
#include <utility>

#include "game/session.hpp"

namespace karst::game {
namespace {

/// For how long a command waits for a server that is away.
constexpr double patience_seconds = 5;
/// Of the time that the rate cap asks for, to spare for a clock that is being set right.
constexpr double cap_margin = 1.1;
/// Each may bring a finer level of what is far. In a busy world there is always more.
constexpr int most_rounds_of_meshing = 12;

class JoinedSession final : public Session {
public:
    JoinedSession(std::unique_ptr<ClientSession> remote, int threads)
        : Session(threads), remote_(std::move(remote)) {}

    Result<> arrive() {
        Stopwatch clock;
        for (double waited = 0;; waited += clock.lap()) {
            if (Result<> exchanged = exchange(); !exchanged || remote_->has_arrived())
                return exchanged;
            if (remote_->loss() != nullptr && waited > patience_seconds) return *remote_->loss();
            remote_->wait(tick_seconds);
        }
    }

    Role role() const override { return Role::client; }
    World& world() override { return remote_->world(); }
    WalkableGround land() const override { return remote_->land(); }
    const Presentation& presentation() const override { return remote_->presentation(); }
    Authority* authority() override { return nullptr; }
    const Walker& player() const override { return remote_->walker(); }
    std::vector<OtherPlayer> others() const override { return remote_->others(); }
    const DiggerDef& rules() const override { return remote_->rules(); }
    double supply() const override { return remote_->supply(); }
    void wait(double seconds) override { remote_->wait(seconds); }

    Result<> step(const MoverInput& input, double seconds) override {
        remote_->walk(input, seconds);
        Result<> exchanged = exchange();
        update_world(seconds);
        return exchanged;
    }

    /// It counts from the last use, and leaves the burst for a script that does not wait.
    Result<> wait_for_cap() override {
        return since_use_ ? play({}, cap_margin / remote_->rules().max_rate - since_use_->lap())
                          : Result<>();
    }

    Result<EditResult> use(const ToolRequest& request) override {
        if (Result<> arrived = arrive(); !arrived) return arrived.error();
        Result<RequestId> asked = remote_->use(request);
        // A script's last command to the server may have changed the rules or the ground.
        if (!asked && asked.error().code != ErrorCode::too_soon &&
            catch_up_within(remote_->rules().reach))
            asked = remote_->use(request);
        since_use_.emplace();
        Result<EditResult> outcome = await(asked);
        // The new place comes after the answer.
        const bool has_moved = outcome && request.tool >= Tool::enter;
        if (const Result<> there = has_moved ? catch_up_within(0) : Result<>(); !there)
            return there.error();
        return outcome;
    }

    void start_use(const ToolRequest& request) override {
        since_use_.emplace();
        if (const Result<RequestId> asked = remote_->use(request); !asked)
            outcomes_.emplace_back(asked.error());
    }

    std::vector<Result<EditResult>> take_outcomes() override {
        return std::exchange(outcomes_, {});
    }

    Result<> act(Act kind, Vec3 aim) override {
        if (Result<> asked = start_act(kind, aim); !asked) return asked;
        for (awaits_act_ = true;; remote_->wait(tick_seconds)) {
            Result<> exchanged = exchange();
            if (act_answer_) return *std::exchange(act_answer_, std::nullopt);
            if (exchanged && remote_->loss() == nullptr) continue;
            awaits_act_ = false;
            return remote_->loss() != nullptr ? *remote_->loss() : exchanged.error();
        }
    }

    Result<> start_act(Act kind, Vec3 aim) override {
        if (kind == Act::grenade || kind == Act::boulder) since_use_.emplace();
        return remote_->act(kind, aim);
    }
    std::vector<Projectile> projectiles() const override { return remote_->projectiles(); }

    Result<> catch_up() override {
        Result<> done = catch_up_within(std::numeric_limits<double>::infinity());
        for (int round = 0; done && round < most_rounds_of_meshing; ++round) {
            world().finish_meshing();
            if (!remote_->is_fetching()) break;
            done = finish_fetching();
        }
        return done;
    }

    Result<bool> fetch() override {
        // With nothing to ask for, it has yet to hear where the edits are, or may not fetch.
        const bool was_fetching = remote_->is_fetching();
        const Result<> done = was_fetching
                                  ? finish_fetching()
                                  : catch_up_within(std::numeric_limits<double>::infinity());
        if (!done) return done.error();
        return was_fetching;
    }

    std::map<std::string, std::int64_t> stats() const override { return remote_->stats(); }

private:
    void update_world(double seconds) override {
        world().update(seconds);
        pathfinder().update(world());
    }

    Result<> finish_fetching() {
        for (;; remote_->wait(tick_seconds)) {
            if (Result<> arrived = arrive(); !arrived || !remote_->is_fetching()) return arrived;
        }
    }

    Result<> catch_up_within(double distance) {
        while (true) {
            if (Result<> arrived = arrive(); !arrived) return arrived;
            const Result<EditResult> answer = await(remote_->catch_up(distance));
            if (answer || remote_->has_arrived()) return answer ? Result<>() : answer.error();
        }
    }

    /// It needs no time limit: the transport ends a connection that has gone silent.
    Result<EditResult> await(const Result<RequestId>& request) {
        if (!request) return request.error();
        for (awaited_ = *request;; remote_->wait(tick_seconds)) {
            const Result<> exchanged = exchange();
            if (answer_) return *std::exchange(answer_, std::nullopt);
            if (remote_->loss() != nullptr) return *remote_->loss();
            if (!exchanged) return exchanged.error();
        }
    }

    Result<> exchange() {
        Result<> exchanged = remote_->exchange();
        for (Reply& reply : remote_->take_replies()) {
            if (reply.request == awaited_) {
                answer_ = std::move(reply.result);
            } else {
                outcomes_.push_back(std::move(reply.result));
            }
        }
        std::vector<ActionReply> acts = remote_->take_act_replies();
        if (awaits_act_ && !acts.empty() && remote_->unanswered_acts() == 0) {
            act_answer_ = acts.back().is_refused ? acts.back().reason : Result<>();
            awaits_act_ = false;
            acts.pop_back();
        }
        for (const ActionReply& reply : acts) {
            if (reply.is_refused) outcomes_.emplace_back(reply.reason);
        }
        return exchanged;
    }

    std::unique_ptr<ClientSession> remote_;
    std::optional<Stopwatch> since_use_;
    RequestId awaited_;
    std::optional<Result<EditResult>> answer_;
    bool awaits_act_ = false;
    std::optional<Result<>> act_answer_;
    std::vector<Result<EditResult>> outcomes_;
};

}  // namespace

Result<std::unique_ptr<Session>> join(const JoinDef& def) {
    Result<std::unique_ptr<ClientSession>> remote = ClientSession::connect(def);
    if (!remote) return remote.error();
    auto session = std::make_unique<JoinedSession>(*std::move(remote), def.options.threads);
    if (const Result<> arrived = session->arrive(); !arrived) return arrived.error();
    return std::unique_ptr<Session>(std::move(session));
}

}  // namespace karst::game
