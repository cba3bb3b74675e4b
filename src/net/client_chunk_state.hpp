#pragma once

#include <deque>
#include <optional>
#include <set>
#include <unordered_map>

#include "core/deadline.hpp"
#include "net/edit_broadcast.hpp"
#include "net/message_sender.hpp"

namespace karst::detail {

/// What one client has of one volume's chunks. Every edited chunk that its rings want has an entry,
/// and the client shows the base wherever there is none. So its size follows the rings, and never
/// the world or how far the client is behind.
class ClientChunkState {
public:
    /// Grows with each request of the client's, to tell what was stale by then.
    using Epoch = std::uint64_t;

    struct Entry {
        std::optional<Epoch> stale_since;
        double turn = 0;         ///< While it is stale: its place in the queue, in metres.
        std::uint64_t held = 0;  ///< 0 if the client has nothing. Of a coarse chunk, its hash.
        MessageSender::Mark sent_at = 0;
        bool is_repair = false;  ///< So it goes whole, even if it is the base.
    };

    explicit ClientChunkState(const VolumeState& volume) : volume_(volume) {}

    void set_epoch(Epoch epoch) { epoch_ = epoch; }

    /// Moves the area if the player has left its middle. A read or the deadline leaves that to
    /// the next call.
    void follow(Vec3 player, const ServerDef& def, const Deadline& deadline);
    bool is_behind() const { return is_behind_; }

    /// Whether the client has, or should have, a chunk that has changed.
    bool is_concerned(const EditBroadcast& broadcast) const;
    /// If it can make the change itself: the bulk message after which it can.
    std::optional<MessageSender::Mark> can_replay(const EditBroadcast& broadcast) const;
    void note_replayed(const EditBroadcast& broadcast);
    /// Gives the turn of the last of them.
    double mark_stale(const ChunkChanges& record);
    void mark_stale(LevelPos coarse_chunk);
    void mark_coarse_stale();
    /// Gives false if the client has asked for too many that nobody has edited.
    bool mark_for_repair(ChunkPos position);

    /// The nearest stale chunk, and its turn.
    const std::pair<double, LevelPos>* next() const {
        return queue_.empty() ? nullptr : &*queue_.begin();
    }
    /// Coarse chunks that edits have changed wait apart, since a busy world changes them without
    /// end. This gives up to so many of them a turn.
    void admit_changed(std::size_t count);
    /// Whether any that was stale at the epoch is within so many metres of the player.
    bool owes(Epoch epoch, double distance, bool counts_changed) const;

    bool keeps(LevelPos chunk) const { return rings_ && rings_->keeps(chunk); }
    const Entry& operator[](LevelPos chunk) const { return entries_.at(chunk); }
    /// The client gets the next chunk in that message, or with `held` 0 is left without it.
    void note_sent(std::uint64_t held, MessageSender::Mark mark);

private:
    bool is_of_interest(LevelPos chunk) const {
        return rings_->wants(chunk) || entries_.contains(chunk);
    }
    double enqueue(LevelPos chunk, Entry& entry);

    const VolumeState& volume_;
    std::optional<InterestArea> rings_;
    ChunkBox reach_;  ///< Holds all of full detail that is wanted or has an entry.
    bool is_behind_ = true;
    double offset_ = 0;  ///< Metres from the rings' centre to the player.
    Epoch epoch_ = 0;
    std::unordered_map<LevelPos, Entry, LevelHash> entries_;
    std::set<std::pair<double, LevelPos>> queue_;
    std::deque<LevelPos> changed_;        ///< Stale, oldest first, and not in the queue.
    MessageSender::Mark dropped_at_ = 0;  ///< When the client was last told to let go of one.
};

}  // namespace karst::detail
