#pragma once

#include <map>

#include "core/cells.hpp"
#include "save/chunk_index.hpp"

namespace karst::detail {

/// What a client's world has needed and lacked, until it asks the server. It is safe on any thread.
class ChunkWishes {
public:
    struct Wish {
        ChunkMask chunks = 0;
        bool is_for_query = false;
    };
    using All = std::map<std::pair<VolumeId, LevelCell>, Wish>;

    /// Unless the server `answers`, it keeps none.
    explicit ChunkWishes(bool answers) : is_answered_(answers) {}

    bool is_answered() const { return is_answered_; }
    void add(VolumeId volume, LevelCell cell, Wish wish);
    bool empty() const;
    All take();

private:
    bool is_answered_;
    mutable std::mutex mutex_;
    All wishes_;
};

/// On a client: the chunks of full detail that may be edited on the server, and are not so here.
/// Copies share what neither has changed.
class MissingChunks {
public:
    /// Of a box: those of its chunks around which the base is not yet the server's.
    using RoughPart = std::function<ChunkBox(const ChunkBox&)>;

    /// Nothing is listed yet, so all is missing.
    MissingChunks(Pager& pager, const ChunkIndex& edits, VolumeId volume,
                  std::shared_ptr<ChunkWishes> wishes);

    const CellGrid& grid() const { return grid_; }
    /// Within these, the cells that have never been set are unedited.
    void set_listed(const CellBox& cells) { listed_ = cells; }
    const CellBox& listed() const { return listed_; }
    void set_rough(RoughPart rough) { rough_ = std::move(rough); }
    void set(CellPos cell, ChunkMask missing);
    ChunkMask in(CellPos cell) const;

    bool is_listed(const ChunkBox& box) const;
    /// Whether any is known to be missing.
    bool any_in(const ChunkBox& box) const;
    bool is_rough(const ChunkBox& box) const { return rough_ && !rough_(box).empty(); }
    /// For a query: it fails, and wishes for their cells, if the box has any, or a rough base.
    Result<> require(const ChunkBox& box) const;
    /// The same for only those that `counts`, whatever the base.
    Result<> require(const ChunkBox& box, const std::function<bool(ChunkPos)>& counts) const;
    /// For what is drawn with the ground that there is, and again when more has come.
    void wish_for(const ChunkBox& box) const;
    void wish_for(LevelCell cell, ChunkMask chunks) const;
    /// What a query fails with.
    Error failure() const;

private:
    /// With the missing chunks of each that lie in the box.
    template <class Visit>
    void for_each_cell(const ChunkBox& box, Visit&& visit) const;

    VolumeId volume_;
    CellGrid grid_;
    ChunkBox extent_;
    CellBox listed_;
    ChunkIndex cells_;  ///< It has a cell where others have a chunk, with the mask for its value.
    RoughPart rough_;
    std::shared_ptr<ChunkWishes> wishes_;
};

}  // namespace karst::detail
