#pragma once

#include <set>

#include "net/interest_cells.hpp"

namespace karst::detail {

/// Decides when clients get a volume's coarse chunks anew. Many edits share one, so those of small
/// edits wait for the next save, which makes and encodes them on its worker anyway. Only what
/// cannot wait is made here.
class CoarsePublisher {
public:
    /// `will_save` says whether a save is soon to come.
    CoarsePublisher(InterestCells& cells, const bool& will_save)
        : cells_(cells), will_save_(will_save), unknown_through_(revision()) {}

    void follow(const ChunkChanges& record);
    /// The base has changed.
    void follow_rebase();
    /// Has all that has changed so far made without waiting, and gives its revision.
    std::uint64_t hurry() { return hurried_through_ = revision(); }
    bool has_published(std::uint64_t through) const {
        return by_age_.empty() || by_age_.begin()->first > through;
    }
    bool is_idle() const { return changes_.empty(); }
    void update(double seconds, const Deadline& deadline);

    /// Of a cell that has subscribers: its losses, and then the chunk. Null if that has to wait
    /// for a read or for the deadline.
    const Bytes* message(LevelPos chunk, const Deadline& deadline);

private:
    /// The revisions of the edits that clients have not been told of.
    struct Change {
        std::uint64_t first = 0, last = 0;
    };
    enum class Version { last_saved, current };

    std::uint64_t revision() const { return cells_.volume().chunks().revision(); }
    void add(LevelPos chunk, Change change);
    std::optional<Bytes> encode(LevelPos chunk, Version version, const Deadline& deadline) const;
    /// Gives false if it has to wait.
    bool publish(LevelPos chunk, Version version, const Deadline& deadline);

    InterestCells& cells_;
    const bool& will_save_;
    std::unordered_map<LevelPos, Change, LevelHash> changes_;
    std::set<std::pair<std::uint64_t, LevelPos>> by_age_;
    std::set<LevelPos> large_;
    std::uint64_t hurried_through_ = 0;
    /// An older save may lack what clients have been told, and is not in `changes_`.
    std::uint64_t unknown_through_;
    double credit_ = 0;
};

}  // namespace karst::detail
