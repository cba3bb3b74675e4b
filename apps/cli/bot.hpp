#pragma once

#include <map>
#include <random>
#include <vector>

#include "game/client_session.hpp"

namespace karst::cli {

/// What all bots have seen of their digs.
struct Tally {
    std::int64_t digs = 0, refused = 0;
    std::vector<float> delays;  ///< Seconds from a dig to its reply.
};

/// A player who wanders and digs. Times are seconds on the caller's clock.
class Bot {
public:
    Bot(std::unique_ptr<game::ClientSession> player, std::uint64_t seed, bool is_light)
        : player_(std::move(player)), random_(seed), is_light_(is_light) {}

    game::ClientSession& player() { return *player_; }

    void play(double now, double seconds, double digs_per_second, Tally& tally);
    bool is_light() const { return is_light_; }
    /// Receives and sends.
    Result<> exchange(double now, Tally& tally);
    bool is_answered() const { return asked_at_.empty(); }

    /// Catches up, and then asks for the server's report. Call it until there is one.
    const std::optional<game::Report>& audit(double now, std::uint32_t ticks);
    /// Whether it has the ground that the report says.
    bool agrees();
    void forget_report(double now);

private:
    double share() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

    bool is_stuck(double now);
    void dig_down(double now, Tally& tally);

    std::unique_ptr<game::ClientSession> player_;
    std::mt19937_64 random_;
    bool is_light_;  ///< Then only the server knows where it is, and what it aims at.
    Vec3 heading_;
    double next_turn_ = 0, next_audit_ = 0;
    std::optional<double> next_dig_;
    WorldPos last_feet_;
    double moved_at_ = 0;
    bool was_stuck_ = false;
    RequestId sideways_;  ///< Its last dig to one side.
    std::map<RequestId, double> asked_at_;
    RequestId catching_up_;
    std::uint32_t audited_ticks_ = 0;
    std::optional<game::Report> report_;
};

}  // namespace karst::cli
