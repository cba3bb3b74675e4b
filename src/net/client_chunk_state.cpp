#include "net/client_chunk_state.hpp"

#include <algorithm>

namespace karst::detail {
namespace {

/// The turn of a chunk that waits among the changed ones.
constexpr double no_turn = -1;
constexpr std::size_t max_entries_for_repair = 1 << 17;

}  // namespace

void ClientChunkState::follow(Vec3 player, const ServerDef& def, const Deadline& deadline) {
    is_behind_ = !rings_ || !rings_->serves(player);
    if (!is_behind_) {
        offset_ = rings_->offset_of(player);
        return;
    }
    if (deadline.passed()) return;
    const InterestArea rings(volume_, def, player);
    bool is_complete = true;
    std::vector<LevelPos> edited;
    for (int level = 0; level <= rings.last_level() && volume_.chunks().size() > 0; ++level) {
        const ChunkBox box = rings.box(level);
        const auto positions = level == 0 ? volume_.edits().positions_in(box)
                                          : volume_.coarse_levels().edited_in(level, box);
        is_complete = is_complete && positions;
        if (!positions) continue;
        for (const ChunkPos position : *positions) {
            if (rings.wants({level, position})) edited.push_back({level, position});
        }
    }
    if (!is_complete) return;

    is_behind_ = false;
    rings_ = rings;
    offset_ = 0;
    // They count as stale all along, for the requests that have waited for this.
    for (const LevelPos chunk : edited) entries_.try_emplace(chunk, Entry{.stale_since = 0});
    queue_.clear();
    reach_ = rings.box(0);
    for (auto it = entries_.begin(); it != entries_.end();) {
        auto& [chunk, entry] = *it;
        const bool is_kept = rings.keeps(chunk);
        if (!is_kept && entry.held == 0) {
            it = entries_.erase(it);
            continue;
        }
        if (chunk.level == 0) reach_ = reach_ | ChunkBox::of(chunk.position);
        if (!is_kept && !entry.stale_since) entry.stale_since = 0;
        if (entry.stale_since && entry.turn != no_turn) enqueue(chunk, entry);
        ++it;
    }
    std::erase_if(changed_, [&](LevelPos chunk) { return !entries_.contains(chunk); });
}

bool ClientChunkState::is_concerned(const EditBroadcast& broadcast) const {
    return !(broadcast.box() & reach_).empty() &&
           std::ranges::any_of(broadcast.record(), [&](const ChangedChunk& change) {
               return is_of_interest({0, change.position});
           });
}

std::optional<MessageSender::Mark> ClientChunkState::can_replay(
    const EditBroadcast& broadcast) const {
    const auto any_changed = [&](auto&& is_it) {
        return std::ranges::any_of(broadcast.record(), [&](const ChangedChunk& change) {
            return is_it(LevelPos{0, change.position});
        });
    };
    // Or a tunnel would lead the client's chunks on and on.
    if (!any_changed([&](LevelPos at) { return rings_->wants(at); }) &&
        any_changed([&](LevelPos at) { return !rings_->keeps(at); }))
        return {};
    MessageSender::Mark after = dropped_at_;
    for (const auto& [position, was_edited] : broadcast.reads()) {
        const auto found = entries_.find({0, position});
        if (found == entries_.end() ? was_edited : found->second.stale_since.has_value()) return {};
        if (found != entries_.end()) after = std::max(after, found->second.sent_at);
    }
    return after;
}

void ClientChunkState::note_replayed(const EditBroadcast& broadcast) {
    for (const ChangedChunk& change : broadcast.record()) entries_[{0, change.position}].held = 1;
    reach_ = reach_ | broadcast.box();
}

double ClientChunkState::mark_stale(const ChunkChanges& record) {
    double last = 0;
    for (const ChangedChunk& change : record) {
        const LevelPos chunk{0, change.position};
        if (is_of_interest(chunk)) last = std::max(last, enqueue(chunk, entries_[chunk]));
    }
    return last;
}

void ClientChunkState::mark_stale(LevelPos coarse_chunk) {
    // One that is not kept is on its way out already.
    if (!keeps(coarse_chunk) || coarse_chunk.level > rings_->last_level() ||
        !is_of_interest(coarse_chunk))
        return;
    Entry& entry = entries_[coarse_chunk];
    if (entry.stale_since) return;
    entry.stale_since = epoch_;
    entry.turn = no_turn;
    changed_.push_back(coarse_chunk);
}

void ClientChunkState::mark_coarse_stale() {
    for (const auto& [chunk, entry] : entries_) {
        if (chunk.level > 0) mark_stale(chunk);
    }
}

bool ClientChunkState::mark_for_repair(ChunkPos position) {
    const LevelPos chunk{0, position};
    const bool is_new = !entries_.contains(chunk);
    if (is_new && !keeps(chunk)) return true;
    if (is_new && entries_.size() >= max_entries_for_repair) return false;
    Entry& entry = entries_[chunk];
    entry.is_repair = true;
    reach_ = reach_ | ChunkBox::of(position);
    enqueue(chunk, entry);
    return true;
}

void ClientChunkState::admit_changed(std::size_t count) {
    for (; count > 0 && !changed_.empty(); --count, changed_.pop_front())
        enqueue(changed_.front(), entries_.at(changed_.front()));
}

bool ClientChunkState::owes(Epoch epoch, double distance, bool counts_changed) const {
    const auto is_old = [&](LevelPos chunk) { return entries_.at(chunk).stale_since <= epoch; };
    distance += offset_;
    for (const auto& [turn, chunk] : queue_) {
        if (turn > distance) break;
        if (is_old(chunk)) return true;
    }
    for (const LevelPos chunk : changed_) {
        if (!counts_changed || !is_old(chunk)) break;
        if (rings_->distance_to(chunk) <= distance) return true;
    }
    return false;
}

void ClientChunkState::note_sent(std::uint64_t held, MessageSender::Mark mark) {
    const LevelPos chunk = queue_.extract(queue_.begin()).value().second;
    Entry& entry = entries_.at(chunk);
    if (chunk.level == 0 && held == 0 && entry.held != 0) dropped_at_ = mark;
    entry = {.held = held, .sent_at = mark};
    // An edit may leave a coarse chunk as the base has it. Its entry spares it a second look.
    if (held == 0 && (chunk.level == 0 || !keeps(chunk))) entries_.erase(chunk);
}

double ClientChunkState::enqueue(LevelPos chunk, Entry& entry) {
    queue_.erase({entry.turn, chunk});
    if (!entry.stale_since) entry.stale_since = epoch_;
    // One that is to go stays until those that take its place have come.
    entry.turn = keeps(chunk) ? rings_->distance_to(chunk) : rings_->far_distance_to(chunk);
    queue_.emplace(entry.turn, chunk);
    return entry.turn;
}

}  // namespace karst::detail
