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

/// How many changed coarse chunks are sent again in a second, and at once.
constexpr double far_chunks_per_second = 8, most_far_chunks = 512;
/// Seconds of fetching that a client may save up.
constexpr double fetch_burst = 2;
constexpr std::size_t replies_at_a_time = 16;

}  // namespace

VolumeReplicator* ClientReplicator::find(VolumeId volume) {
    const auto found = feeds_.find(volume);
    return found != feeds_.end() ? &found->second : nullptr;
}

void ClientReplicator::follow(const VolumeState& volume, VolumeChange change) {
    if (change != VolumeChange::retooled) chooser_.doubt(volume.id());
    is_offer_outdated_ = is_offer_outdated_ || sender_.volume() == &volume;
    VolumeReplicator* feed = find(volume.id());
    if (feed == nullptr || change == VolumeChange::posed) return;
    if (change != VolumeChange::removed) return feed->mark_misplaced();
    feeds_.erase(volume.id());
    client_.busy.erase(volume.id());
    connection_.bulk(message(ToClient::place).natural(volume.id().value).bytes());
}

bool ClientReplicator::add_fetch(VolumeId volume, LevelCell cell, ChunkMask chunks) {
    // It stops waiting for those of a volume that is withdrawn.
    if (fetches_.size() >= 4 * max_open_fetches) return false;
    fetches_.push_back({volume, cell, chunks});
    return true;
}

void ClientReplicator::tell(const EditBroadcast& broadcast) {
    VolumeReplicator& feed = *find(broadcast.volume().id());
    if (const auto after = feed.can_replay(broadcast)) {
        const bool is_predicted = request_ && request_->is_predicted;
        if (is_predicted)
            connection_.live(message(ToClient::settle).natural(request_->id.value).bytes(), *after);
        if (!broadcast.preface().empty()) connection_.live(broadcast.preface(), *after);
        connection_.live(broadcast.message(!is_predicted), *after);
        feed.client_chunks().note_replayed(broadcast);
        ++connection_.stats().edits_sent;
        return;
    }
    if (broadcast.cue()) tell(*broadcast.cue());
    const std::optional<double> turn = feed.client_chunks().mark_stale(broadcast);
    if (request_) request_->stale_within = std::max(request_->stale_within, turn);
}

bool ClientReplicator::is_near(WorldPos place, double range) const {
    const auto holds = [&](const Sphere& it) { return length(place - it.centre) <= it.radius; };
    return holds({client_.player.position, range}) ||
           std::ranges::any_of(client_.player.interests, holds);
}

void ClientReplicator::tell(const Cue& cue) {
    const double range = cue.kind == Cue::Kind::blast ? def_.volume_distance : def_.detail_distance;
    if ((request_ && request_->is_predicted) || !is_near(cue.place, range)) return;
    const VolumeReplicator* feed = find(cue.volume);
    if ((cue.volume && feed == nullptr) || !connection_.keeps_up()) return;
    ByteWriter out = message(ToClient::cue);
    write_position(out.natural(cue.volume.value), cue.place);
    write_cue(out, cue);
    connection_.live(out.bytes(), feed != nullptr ? feed->based_at() : 0);
}

void ClientReplicator::tell(std::span<const Impact> impacts) {
    ByteWriter out = message(ToClient::impacts);
    std::size_t count = 0;
    for (const Impact& impact : impacts) {
        if (!is_near(impact.place, def_.detail_distance) ||
            (find(impact.body) == nullptr && find(impact.other) == nullptr))
            continue;
        write_impact(out, impact);
        if (++count == most_impacts_sent) break;
    }
    if (count > 0 && connection_.keeps_up()) connection_.live(out.bytes());
}

void ClientReplicator::tell(const StressEvent& event) {
    if (!is_near(event.place, def_.detail_distance) || find(event.volume) == nullptr ||
        !connection_.keeps_up())
        return;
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
    // The coarse chunks that it is owed are known once those of all edits so far are published.
    if (*distance > def_.detail_distance) {
        replies_.push_back(
            {*distance, out.take(), shared_.hurry(), fetches_admitted_ + fetches_.size()});
    } else {
        replies_.push_back({.distance = *distance, .bytes = out.take(), .epoch = client_.epoch++});
    }
}

void ClientReplicator::send_poses(const std::set<VolumeId>& posed, double time, double seconds) {
    constexpr std::size_t longest_pose = 32;
    pose_time_ = time;
    moving_.insert(posed.begin(), posed.end());
    std::vector<VolumeReplicator*> moving;
    std::erase_if(moving_, [&](VolumeId id) {
        VolumeReplicator* feed = find(id);
        if (feed != nullptr && feed->review_pose(seconds)) moving.push_back(feed);
        return feed == nullptr || feed->has_exact_pose();
    });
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

void ClientReplicator::follow_player(WorldPos position, VolumeId interior, double now,
                                     const Deadline& deadline) {
    client_.player.position = position;
    client_.player.interior = interior;
    const double seconds = now - std::exchange(client_.now, now);
    choose_volumes();
    std::erase_if(client_.busy, [&](VolumeId id) {
        VolumeReplicator& feed = *find(id);
        feed.client_chunks().follow(deadline);
        return feed.is_idle();
    });
    fetch_credit_ = std::min(fetch_credit_ + seconds * def_.fetches_per_second,
                             fetch_burst * def_.fetches_per_second);
    admit_fetches();
    far_credit_ = std::min(far_credit_ + seconds * far_chunks_per_second, most_far_chunks);
    admit_deferred(far_credit_);
    water_.send(!replies_.empty(), deadline);
}

void ClientReplicator::send_backlog(double last_turn, const Deadline& deadline) {
    for (bool goes_on = true; goes_on;) {
        take_delivered(deadline);
        // Between any two messages, so that a reply waits for nothing that lies further.
        send_due_replies();
        goes_on = send_next(last_turn, deadline);
    }
}

double ClientReplicator::backlog_age() const {
    double age = 0;
    for (const VolumeId id : client_.busy) {
        const std::optional<double> since = feeds_.at(id).client_chunks().owed_since();
        age = std::max(age, client_.now - since.value_or(client_.now));
    }
    return age;
}

void ClientReplicator::choose_volumes() {
    for (const VolumeId id : chooser_.update()) {
        if (sender_.volume() != nullptr && sender_.volume()->id() == id) is_offer_unwanted_ = true;
        client_.busy.erase(id);
        if (feeds_.erase(id) > 0)
            connection_.bulk(message(ToClient::place).natural(id.value).bytes());
    }
}

void ClientReplicator::take_delivered(const Deadline& deadline) {
    const std::optional<VolumeSender::Delivered> delivered = sender_.take_delivered();
    if (!delivered) return;
    const VolumeId id = delivered->volume->id();
    // It may have gone, or the player may have, while it was on its way.
    if (is_offer_unwanted_) {
        if (volumes_.find(id) == nullptr) shared_.forget(id);
        connection_.bulk(message(ToClient::place).natural(id.value).bytes());
        return;
    }
    VolumeReplicator& feed = feeds_.try_emplace(id, *delivered, shared_, client_).first->second;
    if (is_offer_outdated_) feed.mark_misplaced();
    feed.client_chunks().follow(deadline);
    if (!feed.is_idle()) client_.busy.insert(id);
}

void ClientReplicator::admit_fetches() {
    for (; !fetches_.empty() && fetch_credit_ > 0; fetches_.pop_front(), ++fetches_admitted_) {
        const auto& [volume, cell, chunks] = fetches_.front();
        VolumeReplicator* feed = find(volume);
        if (feed == nullptr || !has_cell(feed->volume(), cell)) continue;
        const std::optional<int> owed = feed->fetch(cell, chunks);
        if (!owed) return;
        fetch_credit_ -= 1 + *owed;
    }
}

void ClientReplicator::admit_deferred(double& count) {
    for (const VolumeId id : client_.busy) find(id)->client_chunks().admit_deferred(count);
}

bool ClientReplicator::send_next(double last_turn, const Deadline& deadline) {
    if (sender_.volume() == nullptr && chooser_.next_distance()) {
        sender_.begin(volumes_.share(chooser_.take_next()));
        is_offer_unwanted_ = is_offer_outdated_ = false;
    }

    VolumeReplicator* nearest = nullptr;
    double least = std::numeric_limits<double>::infinity();
    if (sender_.has_next()) least = chooser_.distance_to(*sender_.volume()).value_or(0);
    for (const VolumeId id : client_.busy) {
        VolumeReplicator& feed = *find(id);
        const double turn = feed.next_turn().value_or(least);
        if (least <= turn) continue;
        least = turn;
        nearest = &feed;
    }
    was_done_ = nearest == nullptr && sender_.volume() == nullptr && sculpting_.is_sent() &&
                fetches_.empty();
    if (least > last_turn && !was_done_) return false;
    if (nearest == nullptr && !sender_.has_next()) return send_sculpting();
    if (!connection_.has_room() || deadline.passed()) return false;
    if (nearest != nullptr) return nearest->send_next({handled_, pose_time_, last_turn}, deadline);
    sender_.send_next();
    return true;
}

// It goes last, since it only spares the client's next join those chunks.
bool ClientReplicator::send_sculpting() {
    for (const VolumeId id : client_.busy) {
        if (!sculpting_.is_sent()) break;
        if (const auto name = find(id)->take_wanted_sculpting())
            sculpting_ = {shared_.offers.asset(volumes_[id], *name)};
    }
    if (sculpting_.is_sent() || !connection_.has_room()) return false;
    connection_.bulk(sculpting_, LargeMessageSlot::sculpting);
    return true;
}

void ClientReplicator::send_due_replies() {
    auto reply = replies_.begin();
    for (std::size_t i = 0; i < replies_at_a_time && reply != replies_.end(); ++i) {
        if (is_due(*reply)) {
            water_.send_state();
            connection_.bulk(reply->bytes);
            reply = replies_.erase(reply);
        } else {
            ++reply;
        }
    }
}

bool ClientReplicator::is_due(Reply& reply) {
    if (!reply.water) reply.water = water_.serial();
    if (!reply.epoch) {
        if (!ServedVolumes::has_published(reply.awaited) || fetches_admitted_ < reply.fetches)
            return false;
        double all = std::numeric_limits<double>::infinity();
        admit_deferred(all);
        reply.epoch = client_.epoch++;
    }
    if (water_.owes(*reply.water)) return false;
    const double range = reply.distance + VolumeChooser::step;
    if (const std::optional<double> next = chooser_.next_distance(); next && *next <= range)
        return false;
    if (sender_.volume() != nullptr && chooser_.distance_to(*sender_.volume()).value_or(0) <= range)
        return false;
    return std::ranges::none_of(
        client_.busy, [&](VolumeId id) { return find(id)->owes(*reply.epoch, reply.distance); });
}

}  // namespace karst::detail
