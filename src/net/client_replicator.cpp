#include "net/client_replicator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/maths.hpp"
#include "net/impacts.hpp"
#include "net/poses.hpp"
#include "net/rules_codec.hpp"
#include "net/stress_events.hpp"

namespace karst::detail {
namespace {

/// Metres that the player moves before the volumes are chosen again.
constexpr double choice_step = 4;
/// Of each volume, how many changed coarse chunks are sent again in a second.
constexpr double far_chunks_per_second = 8;
constexpr std::size_t replies_at_a_time = 16;

}  // namespace

VolumeReplicator* ClientReplicator::find(VolumeId volume) {
    const auto found = feeds_.find(volume);
    return found != feeds_.end() ? &found->second : nullptr;
}

void ClientReplicator::follow(const VolumeState& volume, VolumeChange change) {
    if (change == VolumeChange::posed) {
        if (distance_if_wanted(volume).has_value() != feeds_.contains(volume.id()))
            chosen_at_.reset();
        return;
    }
    if (change != VolumeChange::retooled) chosen_at_.reset();
    VolumeReplicator* feed = find(volume.id());
    if (feed == nullptr) return;
    change == VolumeChange::removed ? withdraw(volume.id()) : feed->mark_misplaced();
}

void ClientReplicator::tell(const EditBroadcast& broadcast) {
    VolumeReplicator* feed = find(broadcast.volume().id());
    if (feed == nullptr) return;
    ClientChunkState& client_chunks = feed->client_chunks();

    const bool is_concerned = client_chunks.is_concerned(broadcast);
    if (const auto after = is_concerned ? feed->can_replay(broadcast) : std::nullopt) {
        const bool is_predicted = request_ && request_->is_predicted;
        if (is_predicted)
            connection_.live(message(ToClient::settle).natural(request_->id.value).bytes(), *after);
        if (!broadcast.preface().empty()) connection_.live(broadcast.preface(), *after);
        connection_.live(broadcast.message(!is_predicted), *after);
        client_chunks.note_replayed(broadcast);
        ++connection_.stats().edits_sent;
        return;
    }
    if (broadcast.cue()) tell(*broadcast.cue());
    const double turn = is_concerned ? client_chunks.mark_stale(broadcast.record()) : 0;
    if (request_ && is_concerned)
        request_->stale_within = std::max(request_->stale_within.value_or(0), turn);
}

void ClientReplicator::tell(const Cue& cue) {
    const VolumeReplicator* feed = find(cue.volume);
    const double range = cue.kind == Cue::Kind::blast ? def_.volume_distance : def_.detail_distance;
    if ((request_ && request_->is_predicted) || (cue.volume && feed == nullptr) ||
        length(cue.place - player_.position) > range || !connection_.keeps_up())
        return;
    ByteWriter out = message(ToClient::cue);
    write_position(out.natural(cue.volume.value), cue.place);
    write_cue(out, cue);
    connection_.live(out.bytes(), feed != nullptr ? feed->based_at() : 0);
}

void ClientReplicator::tell(std::span<const Impact> impacts) {
    ByteWriter out = message(ToClient::impacts);
    std::size_t count = 0;
    for (const Impact& impact : impacts) {
        const bool is_near = length(impact.place - player_.position) <= def_.detail_distance;
        if (!is_near || (find(impact.body) == nullptr && find(impact.other) == nullptr)) continue;
        write_impact(out, impact);
        if (++count == most_impacts_sent) break;
    }
    if (count > 0 && connection_.keeps_up()) connection_.live(out.bytes());
}

void ClientReplicator::tell(const StressEvent& event) {
    const bool is_near = length(event.place - player_.position) <= def_.detail_distance;
    if (!is_near || find(event.volume) == nullptr || !connection_.keeps_up()) return;
    ByteWriter out = message(ToClient::stress);
    write_stress_event(out, event);
    connection_.live(out.bytes());
}

void ClientReplicator::tell(const Edited& edited) {
    const VolumeReplicator* feed = find(edited.volume);
    if (request_ || feed == nullptr) return;
    ByteWriter out = message(ToClient::yield);
    write_edited(out, edited);
    connection_.live(out.bytes(), feed->based_at());
}

void ClientReplicator::begin_request(RequestId request, bool is_predicted) {
    request_ = {request, is_predicted};
}

void ClientReplicator::reply(const Result<EditResult>& result, std::optional<double> distance) {
    const Request request = *std::exchange(request_, {});
    handled_ = std::max(handled_, request.id);
    ByteWriter out = message(ToClient::reply);
    write_result(out.natural(request.id.value), result);
    distance = std::max(distance, request.stale_within);
    if (!distance) return connection_.live(out.bytes());
    replies_.push_back({epoch_++, *distance, out.take()});
    for (auto& [id, feed] : feeds_) feed.client_chunks().set_epoch(epoch_);
}

void ClientReplicator::send_poses(double time, double seconds) {
    constexpr std::size_t longest_pose = 32;
    pose_time_ = time;
    std::vector<VolumeReplicator*> moving;
    for (auto& [id, feed] : feeds_) {
        if (feed.review_pose(time, seconds)) moving.push_back(&feed);
    }
    until_poses_ -= seconds;
    if (moving.empty() || until_poses_ > 1e-6) return;
    until_poses_ = pose_interval;
    std::ranges::stable_partition(
        moving, [&](const VolumeReplicator* feed) { return feed->volume().id() >= next_posed_; });
    // Half of the rate at most, which leaves room for the ground.
    double room = def_.bytes_per_second * pose_interval / 2;
    for (auto next = moving.begin(); next != moving.end() && room > 0;) {
        ByteWriter out = message(ToClient::poses);
        write_time(out, time);
        for (; next != moving.end() &&
               out.bytes().size() + longest_pose <= connection_.max_unreliable_bytes();
             ++next) {
            write_pose(out, (*next)->volume());
            (*next)->note_pose_sent();
            next_posed_ = {(*next)->volume().id().value + 1};
        }
        connection_.unreliable(out.bytes());
        room -= static_cast<double>(out.bytes().size());
    }
}

void ClientReplicator::send_backlog(const Whereabouts& player, double seconds,
                                    const Deadline& deadline) {
    player_ = player;
    if (!chosen_at_ || chosen_at_->interior != player.interior ||
        length(chosen_at_->position - player.position) > choice_step)
        choose_volumes();
    for (auto& [id, feed] : feeds_) follow(feed, deadline);
    admit_changed(seconds);

    for (bool goes_on = true; goes_on;) {
        // Between any two messages, so that a reply waits for nothing that lies further.
        send_due_replies();
        goes_on = connection_.has_room() && !deadline.passed() && send_next(deadline);
    }
}

std::optional<double> ClientReplicator::distance_to(const VolumeState& volume) const {
    if (const std::optional<bool> is_own = is_own_(volume.id())) {
        if (volume.id() == player_.interior) return 0;
        return *is_own ? std::optional(def_.volume_distance) : std::nullopt;
    }
    const Frame& frame = volume.frame();
    return detail::distance_to(volume.base().room(), frame.to_voxels(player_.position)) *
           frame.voxel_size();
}

std::optional<double> ClientReplicator::distance_if_wanted(const VolumeState& volume) const {
    const std::optional<double> distance = distance_to(volume);
    const double range =
        def_.volume_distance * (feeds_.contains(volume.id()) ? 1.1 : 1) + choice_step;
    return distance && *distance <= range ? distance : std::nullopt;
}

void ClientReplicator::choose_volumes() {
    chosen_at_ = player_;
    lacking_.clear();
    for (const VolumeState& volume : volumes_.all()) {
        const std::optional<double> distance = distance_if_wanted(volume);
        const bool is_held = feeds_.contains(volume.id());
        if (is_held && !distance) withdraw(volume.id());
        if (!is_held && distance && sender_.volume() != &volume)
            lacking_.emplace_back(*distance, volume.id());
    }
    std::ranges::sort(lacking_, std::greater{});
}

void ClientReplicator::withdraw(VolumeId volume) {
    feeds_.erase(volume);
    connection_.bulk(message(ToClient::place).natural(volume.value).bytes());
}

void ClientReplicator::follow(VolumeReplicator& feed, const Deadline& deadline) {
    const VolumeState& volume = feed.volume();
    const bool is_from_afar = volume.id() != player_.interior && is_own_(volume.id()).has_value();
    feed.follow(is_from_afar ? volume.def().position : player_.position, deadline);
}

void ClientReplicator::admit_changed(double seconds) {
    far_credit_ += seconds * far_chunks_per_second;
    const double whole = std::floor(std::min(far_credit_, 1e6));
    far_credit_ = std::fmod(far_credit_, 1);
    const bool is_awaited = std::ranges::any_of(
        replies_, [&](const Reply& reply) { return reply.distance > def_.detail_distance; });
    for (auto& [id, feed] : feeds_)
        feed.client_chunks().admit_changed(is_awaited ? SIZE_MAX : static_cast<std::size_t>(whole));
}

bool ClientReplicator::send_next(const Deadline& deadline) {
    if (std::optional<VolumeSender::Delivered> delivered = sender_.take_delivered()) {
        const VolumeId id = delivered->volume->id();
        VolumeReplicator& feed = feeds_
                                     .try_emplace(id, delivered->volume, delivered->need,
                                                  connection_, chunk_cache_, def_)
                                     .first->second;
        feed.client_chunks().set_epoch(epoch_);
        feed.review_pose(pose_time_, 0);
        // It may have gone, or the player may have, while it was on its way.
        if (volumes_.find(id) == nullptr) {
            chunk_cache_.forget(id);
            withdraw(id);
        } else {
            follow(feed, deadline);
        }
        choose_volumes();
    }
    if (sender_.volume() == nullptr && !lacking_.empty()) {
        sender_.begin(volumes_.share(lacking_.back().second));
        lacking_.pop_back();
    }

    VolumeReplicator* nearest = nullptr;
    double least = std::numeric_limits<double>::infinity();
    if (sender_.has_next()) least = distance_to(*sender_.volume()).value_or(0);
    for (auto& [id, feed] : feeds_) {
        const double turn = feed.next_turn().value_or(least);
        if (least <= turn) continue;
        least = turn;
        nearest = &feed;
    }
    if (nearest != nullptr) return nearest->send_next(handled_, deadline);
    if (!sender_.has_next()) return send_sculpting();
    sender_.send_next();
    return true;
}

// It goes last, since it only spares the client's next join those chunks.
bool ClientReplicator::send_sculpting() {
    for (auto& [id, feed] : feeds_) {
        if (!sculpting_.is_sent()) break;
        if (const auto name = feed.take_wanted_sculpting())
            sculpting_ = {chunk_cache_.asset(feed.volume(), *name)};
    }
    if (sculpting_.is_sent()) return false;
    connection_.bulk(sculpting_, LargeMessageSlot::sculpting);
    return true;
}

void ClientReplicator::send_due_replies() {
    auto reply = replies_.begin();
    for (std::size_t i = 0; i < replies_at_a_time && reply != replies_.end(); ++i) {
        if (is_due(*reply)) {
            connection_.bulk(reply->bytes);
            reply = replies_.erase(reply);
        } else {
            ++reply;
        }
    }
}

bool ClientReplicator::is_due(const Reply& reply) {
    const double range = reply.distance + choice_step;
    if (!lacking_.empty() && lacking_.back().first <= range) return false;
    if (sender_.volume() != nullptr && distance_to(*sender_.volume()).value_or(0) <= range)
        return false;
    return std::ranges::none_of(
        feeds_, [&](auto& it) { return it.second.owes(reply.epoch, reply.distance); });
}

}  // namespace karst::detail
