#pragma once

#include "core/deadline.hpp"
#include "stream/viewers.hpp"
#include "water/surface_mesher.hpp"
#include "water/water_store.hpp"

namespace karst::detail {

/// Keeps the water's surface around the viewers meshed, as the leaves of a quadtree of tiles.
class WaterStream {
public:
    WaterStream(WaterStore& store, const MeshOutput& output) : store_(store), output_(output) {}

    void follow(const TileChanges& changes);
    /// The ground in those tiles has changed. Far pieces rest only on its base.
    void follow_ground(const Rect& tiles, bool is_base);
    /// The sea or the grid has changed.
    void follow_grid();

    /// It makes at least one piece, if any is due.
    void update(const Viewers& viewers, double seconds, const Deadline& deadline);
    /// Makes all pieces now, also those that are not due yet.
    void finish(const Viewers& viewers);
    /// Whether some of the surface has yet to be made for the first time.
    bool is_behind(const Viewers& viewers) const;
    bool has_pieces() const { return !nodes_.empty(); }
    WaterBatch take_batch();

private:
    struct Node {
        TileBlock tiles;  ///< What a near piece was made from.
        double next_at = 0;
        bool is_in_round = true;  ///< If so, its piece waits in `held`.
        bool is_wanted = true;
        WaterPiece held;
    };

    struct Wish {
        WorldPos position;
        double view_distance, detail_distance;
    };
    std::vector<Wish> wishes_of(const Viewers& viewers) const;
    bool needs_round(std::span<const Wish> wishes) const;
    void begin_round(std::vector<Wish> wishes);
    void select(WaterPieceId id);
    void end_round();

    void mark(const WaterPieceId& id, double not_before);
    void remake_due(const Deadline& deadline);
    /// Gives false if a tile has yet to be read.
    bool read_block(TilePos at, TileBlock& tiles);
    double interval_of(const WaterPieceId& id) const;
    void make(const WaterPieceId& id, Node& node, bool is_new);
    void deliver(const WaterPieceId& id, WaterPiece piece);

    WaterStore& store_;
    MeshOutput output_;
    double now_ = 0;
    std::map<WaterPieceId, Node> nodes_;
    std::map<WaterPieceId, double> stale_;  ///< With the time at which each is due.

    // A round makes the nodes that a new selection lacks, and then shows them all at once.
    std::vector<Wish> wishes_;
    bool is_outdated_ = false, is_in_round_ = false;
    std::vector<WaterPieceId> missing_;

    std::map<WaterPieceId, WaterPiece> pieces_;
    std::set<WaterPieceId> removed_, known_;  ///< The game has those that are known.
};

}  // namespace karst::detail
