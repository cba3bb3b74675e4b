#pragma once

#include <map>
#include <optional>

#include "core/deadline.hpp"
#include "net/cell_notice.hpp"
#include "net/chunk_queue.hpp"
#include "net/edit_broadcast.hpp"
#include "net/interest_area.hpp"
#include "net/interest_cells.hpp"
#include "net/message_sender.hpp"
#include "net/stale_queue.hpp"

namespace karst::detail {

/// What the parts that serve one client share.
struct Recipient {
    PeerId peer;
    MessageSender& connection;
    const ServerDef& def;
    Whereabouts player = {};
    ChunkQueue::Epoch epoch = 0;
    double now = 0;                ///< On the server's clock.
    std::set<VolumeId> busy = {};  ///< The volumes that may have something to send.
};

/// What one client has of one volume's chunks, by the cells that it subscribes to.
///
/// An edited chunk that it does not have as it is now is *lacking*. Within its interest area, or
/// once it has asked, that is sent; elsewhere the client is only told that it is missing. So what
/// it has left behind stays until it changes, and it never takes edited ground for the base.
class ClientChunkState {
public:
    /// `takes_for_unedited` is whether the volume's offer said so.
    ClientChunkState(InterestCells& cells, Recipient& client, bool takes_for_unedited);
    ClientChunkState(const ClientChunkState&) = delete;
    ClientChunkState& operator=(const ClientChunkState&) = delete;
    ~ClientChunkState();

    const Recipient& client() const { return client_; }

    /// Subscribes to what the player has come near. A read or the deadline leaves that to the next
    /// call.
    void follow(const Deadline& deadline);
    /// Whether there is nothing to send, and will be nothing while nothing changes.
    bool is_idle() const;
    void note_first_edit(CellPos cell);

    /// If the client can make the change itself: the bulk message after which it can.
    std::optional<MessageSender::Mark> can_replay(const EditBroadcast& broadcast) const;
    void note_replayed(const EditBroadcast& broadcast);
    /// Gives the turn of the last of them that will be sent.
    std::optional<double> mark_stale(const EditBroadcast& broadcast);
    void mark_stale(LevelPos coarse_chunk);
    /// Gives false if the client has asked for too many.
    bool mark_for_repair(ChunkPos position);
    /// Gives how many chunks that adds to those owed; none while it takes a read.
    std::optional<int> ask(LevelCell cell, ChunkMask chunks);
    /// Coarse chunks that the client has an older version of wait apart, since a busy world changes
    /// them without end. This gives up to so many of them a turn, and counts them off.
    void admit_deferred(double& count);

    const ChunkQueue& queue() const { return queue_; }
    /// So it goes whole, even if it is the base.
    bool is_repair(ChunkPos position) const;
    /// The client gets it in that message.
    void note_sent(LevelPos chunk, MessageSender::Mark mark);

    // In client_chunk_state_notices.cpp: what the client is told of its cells.
    /// Of a message about them, if there is anything to tell.
    std::optional<double> notice_turn() const;
    void send_notices();

    /// Whether it has yet to send anything within so many metres that was stale at the epoch.
    bool owes(ChunkQueue::Epoch epoch, double distance) const;
    /// Since when it has owed anything within the detail distance.
    std::optional<double> owed_since() const;

    bool is_found = false;  ///< For InterestCells, while it gathers subscribers.

private:
    struct Subscription {
        ChunkMask lacking = 0;
        ChunkMask told = whole_cell;  ///< What the client takes for missing.
        ChunkMask queued = 0, deferred = 0, asked = 0, repairs = 0;
        ChunkMask held = 0;              ///< Of which it has some version.
        bool owes_answer = false;        ///< To a fetch.
        std::optional<double> asked_at;  ///< The last time.
        /// The bulk messages that brought its chunks, oldest first.
        std::vector<std::pair<MessageSender::Mark, ChunkMask>> sent;

        /// What the client is to take for missing. One that will soon be sent it need not.
        ChunkMask missing() const { return lacking & (told | ~(queued | deferred)); }
        bool can_answer() const { return owes_answer && (asked & lacking) == 0; }
    };

    const VolumeState& volume() const { return cells_.volume(); }
    InterestArea& area();
    const Subscription* find(LevelCell cell) const;
    Subscription* find(LevelCell cell);
    Result<Subscription*> subscribe(LevelCell cell);
    Subscription& subscribe_to_unedited(CellPos cell);
    bool scan(int level);
    void requeue(int level);
    double enqueue(LevelPos chunk, Subscription& subscription, ChunkQueue::Epoch epoch);
    bool is_watched(const Subscription& subscription) const;
    void hold(Subscription& subscription, ChunkMask chunks);
    /// Has the client told of it, if need be.
    void review(LevelCell cell, const Subscription& subscription);
    void wake() { client_.busy.insert(volume().id()); }

    bool lacks_list() const;
    void write_forgotten(ByteWriter& out);
    void write_untold(ByteWriter& out);
    void write_listed(ByteWriter& out);

    InterestCells& cells_;
    Recipient& client_;
    std::optional<InterestArea> area_;  ///< None while the volume has no edits.
    unsigned unscanned_ = 0;            ///< A bit for each level whose ball has moved.
    double unscanned_since_ = 0;
    std::unordered_map<LevelCell, Subscription, LevelHash> subscriptions_;
    ChunkQueue queue_;
    int repairs_ = 0;  ///< Among those.
    StaleQueue<LevelCell> deferred_;
    std::set<LevelCell> untold_;  ///< One that has no subscription is owed an answer.
    /// The cells within which the client knows, or is about to know, all that have edits.
    CellBox listed_, listed_as_told_;
    std::size_t next_listed_ = 0;         ///< Of the volume's list.
    std::int64_t kept_ = 0, trim_at_;     ///< Chunks that it holds, and a few for each cell.
    MessageSender::Mark dropped_at_ = 0;  ///< When the client was last told to let go of any.
};

/// What a subscription counts as, in chunks that are kept.
inline constexpr int chunks_for_cell = 8;

}  // namespace karst::detail
