#pragma once

#include <unordered_map>

#include "save/missing_chunks.hpp"

namespace karst::detail {

/// On a client: the coarse chunks that the server has made. One shows while any chunk of full
/// detail under it is missing; elsewhere the client makes its own, which are never behind.
class ReceivedLevels {
public:
    struct Content {
        unsigned losses = 0;  ///< See CoarseLevels::losses_in.
        Bytes encoded;        ///< Empty where the base shows.

        friend bool operator==(const Content&, const Content&) = default;
    };

    /// The index has MissingChunks.
    ReceivedLevels(const ChunkIndex& fine, int coarsest) : fine_(fine), coarsest_(coarsest) {}

    /// The chunks of full detail that a coarse chunk rests on.
    static ChunkBox fine_under(int level, const ChunkBox& box);
    bool lacks_fine_under(int level, const ChunkBox& box) const {
        return fine_.missing()->any_in(fine_under(level, box));
    }

    // These add the chunks that have to be drawn again.
    void receive(LevelPos at, Content content, std::vector<LevelPos>& changed);
    /// Those that are missing are not as the server has them. They show until others come.
    void set_missing(LevelCell cell, ChunkMask missing, std::vector<LevelPos>& changed);
    /// Follows a change of what is missing at full detail.
    void review(const ChunkBox& fine, std::vector<LevelPos>& changed);
    void forget(LevelCell cell, std::vector<LevelPos>& changed);
    ChunkMask missing_in(LevelCell cell) const;

    /// If it has to come from the server and is missing, this wishes for it and gives true.
    bool wish_for(LevelPos at) const;
    /// Null unless one shows there.
    const Content* shown(LevelPos at) const;
    /// Of one that shows. Null for the base, and if it is damaged.
    ChunkRef chunk(LevelPos at) const;

private:
    struct Received {
        Content content;
        bool is_shown = false;
    };

    const ChunkIndex& fine_;
    int coarsest_;
    std::unordered_map<LevelPos, Received, LevelHash> received_;
    std::unordered_map<LevelCell, ChunkMask, LevelHash> missing_;  ///< Where it is not all.
    mutable std::unordered_map<LevelPos, ChunkRef, LevelHash> decoded_;
};

}  // namespace karst::detail
