#include "cli/bot.hpp"

namespace karst::cli {
namespace {

constexpr double bot_speed = 3;
constexpr double audit_patience = 5;
constexpr double longest_snapshot_gap = 0.2;

}  // namespace

void Bot::play(double now, double seconds, double digs_per_second, Tally& tally) {
    if (now >= next_turn_) {
        heading_ = Rotation::about({0, 1, 0}, 360 * share()) * Vec3{1, 0, 0};
        next_turn_ = now + 2 + 4 * share();
    }
    player_->walk({heading_ * bot_speed, is_stuck(now)}, seconds);

    if (!next_dig_) next_dig_ = now + share() / digs_per_second;
    if (now < *next_dig_) return;
    *next_dig_ += 1 / digs_per_second;
    // To one side, so that it is not for ever in its own pit; or else at its feet.
    const Result<RequestId> asked =
        player_->use({.aim = cross(heading_, {0, 1, 0}) + Vec3{.y = -0.6}});
    if (!asked) return dig_down(now, tally);
    asked_at_[sideways_ = *asked] = now;
}

bool Bot::is_stuck(double now) {
    // A light one hears where it is ten times a second.
    const WorldPos feet = player_->walker().feet();
    if (is_light_ && feet == last_feet_ && now - moved_at_ < longest_snapshot_gap)
        return was_stuck_;
    const double seconds = now - std::exchange(moved_at_, now);
    return was_stuck_ = length(feet - std::exchange(last_feet_, feet)) < bot_speed * seconds / 4;
}

void Bot::dig_down(double now, Tally& tally) {
    const Result<RequestId> asked = player_->use({.aim = {0, -1, 0}});
    if (asked) asked_at_[*asked] = now;
    tally.refused += asked ? 0 : 1;
}

Result<> Bot::exchange(double now, Tally& tally) {
    Result<> exchanged = player_->exchange();
    if (!player_->has_arrived()) asked_at_.clear();
    for (const Reply& reply : player_->take_replies()) {
        if (reply.request == catching_up_) static_cast<void>(player_->audit(audited_ticks_));
        const auto asked = asked_at_.extract(reply.request);
        if (!asked) continue;
        if (is_light_ && reply.request == sideways_ && !reply.result &&
            reply.result.error().code == ErrorCode::out_of_reach) {
            dig_down(asked.mapped(), tally);
            continue;
        }
        ++(reply.result ? tally.digs : tally.refused);
        tally.delays.push_back(static_cast<float>(now - asked.mapped()));
    }
    if (auto report = player_->take_report()) report_ = report;
    if (player_->has_arrived() && !is_light_) player_->world().update(0);
    return exchanged;
}

const std::optional<game::Report>& Bot::audit(double now, std::uint32_t ticks) {
    if (report_ || now < next_audit_ || !player_->has_arrived()) return report_;
    next_audit_ = now + audit_patience;
    audited_ticks_ = ticks;
    if (const Result<RequestId> asked = player_->catch_up(game::Report::hash_radius + 1))
        catching_up_ = *asked;
    return report_;
}

void Bot::forget_report(double now) {
    report_.reset();
    next_audit_ = now + game::ReportRequest::interval * 1.5;
}

bool Bot::agrees() {
    if (is_light_) return true;
    const Result<std::uint64_t> hash =
        report_ ? player_->world().hash(Sphere{report_->feet, game::Report::hash_radius}) : Error{};
    return hash && *hash == report_->hash;
}

}  // namespace karst::cli
