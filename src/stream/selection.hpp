#pragma once

#include <optional>
#include <vector>

#include "core/deadline.hpp"
#include "stream/delivered_pieces.hpp"
#include "stream/patch_holes.hpp"
#include "stream/piece_source.hpp"
#include "stream/viewers.hpp"

namespace karst::detail {

/// The less, the sooner.
struct Priority {
    enum class Tier { underfoot, horizon, collision, detail };

    Tier tier = Tier::underfoot;
    double distance = 0;  ///< From the nearest viewer, in voxels of the node's own level.

    friend auto operator<=>(const Priority&, const Priority&) = default;
};

/// What a change did to the voxels of a box.
struct ChangedRegion {
    VoxelBox box;
    /// Holds the rock that became air, and back. The rest gives no triangles to a piece with none.
    VoxelBox turned = box;
    /// For a change that reaches the pieces through other volumes: at a coarse level it counts for
    /// this many of that level's voxels further. It alters none of the volume's own.
    int spread = 0;
    int level = 0;  ///< Above 0 the change is to that level alone, and the box is of its voxels.
};

/// Chooses one kind of piece of one volume, in small steps toward what the viewers want. After any
/// step the pieces fit each other, once all that `orders` gives has been meshed.
class Selection {
public:
    explicit Selection(const VolumeState& volume) : volume_(volume) {}
    virtual ~Selection() = default;

    const VolumeState& volume() const { return volume_; }

    DeliveredPieces& shown() { return shown_; }
    const DeliveredPieces& shown() const { return shown_; }
    PatchHoles& holes() { return holes_; }

    /// Works out the steps again, if the viewers or the ground have changed enough.
    virtual Result<> follow(const Viewers& viewers, const Deadline& deadline) = 0;
    virtual bool is_following(const Viewers& viewers) const = 0;
    virtual std::int64_t steps_left() const = 0;
    /// Of the next step, if there is one.
    virtual std::optional<Priority> next() const = 0;
    virtual void step() = 0;

    virtual void mark(std::span<const ChangedRegion> touches) = 0;
    virtual void mark_all() = 0;
    /// Of visuals: whether a piece is among those that it has chosen.
    virtual bool draws(const PieceId& /*id*/) const { return true; }
    /// Whether there is anything to take.
    virtual bool has_changes() const = 0;
    /// Pins the voxels for `take`. If the deadline or a read stops it, the next call goes on.
    virtual Result<> prepare(const Deadline& deadline) = 0;
    /// The pieces to mesh, once it is prepared.
    virtual std::vector<PieceRequest> orders() const = 0;
    /// Takes those to be under way, and adds the pieces that go.
    virtual void take(std::vector<PieceId>& dropped) = 0;
    /// What was taken last is now on show.
    virtual void delivered() {}

protected:
    /// Of full detail and no seam.
    template <class Pieces>
    Result<> pin(const Pieces& pieces) const {
        Result<> outcome;
        for (const PieceId& id : pieces) {
            const VoxelBox read = PieceRequest{id}
                                      .shape(volume_.style().style)
                                      .grid_box()
                                      .grown(visual_margin(volume_));
            if (auto loaded = volume_.edits().load_to_draw(chunks_of(read)); !loaded)
                outcome = loaded;
            if (!may_go_on(outcome)) break;
        }
        return outcome;
    }

private:
    const VolumeState& volume_;

    DeliveredPieces shown_;
    PatchHoles holes_;
};

}  // namespace karst::detail
