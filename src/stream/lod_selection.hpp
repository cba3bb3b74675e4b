#pragma once

#include "stream/stale_pieces.hpp"
#include "stream/wanted_levels.hpp"

namespace karst::detail {

/// Visuals: a tree of nodes that is brought toward what the viewers' sight wants, one split or
/// merge at a time.
class LodSelection final : public Selection {
public:
    /// If it is not streamed, viewers see all of the volume.
    LodSelection(const VolumeState& volume, bool streamed)
        : Selection(volume),
          streamed_(streamed),
          sight_(volume, streamed ? volume.bounds() : volume.base().room()) {}

    Result<> follow(const Viewers& viewers, const Deadline& deadline) override;
    bool is_following(const Viewers& viewers) const override;
    std::int64_t steps_left() const override {
        return std::ssize(horizon_) + std::ssize(splits_) + std::ssize(merges_);
    }
    std::optional<Priority> next() const override;
    void step() override;

    void mark(std::span<const ChangedRegion> touches) override;
    void mark_all() override;
    bool draws(const PieceId& id) const override { return shown_tree_.drawn.contains(node_of(id)); }
    bool has_changes() const override;
    Result<> prepare(const Deadline& deadline) override;
    std::vector<PieceRequest> orders() const override;
    void take(std::vector<PieceId>& dropped) override;

private:
    struct Waiting {
        double distance;
        Node node;
        friend auto operator<=>(const Waiting&, const Waiting&) = default;
    };

    void list_steps();
    void drop_unseen(const Node& node);
    /// It skips what an earlier sight had drawn whole, if it is given one.
    void list_unseen(const Node& node, const WantedLevels* all_drawn);
    void widen_horizon();
    void split(const Node& node);
    void merge(const Node& node);
    void draw(const Node& leaf, bool was_shown);
    /// Whether it was drawn.
    bool undraw(const Node& leaf);
    PieceRequest order_of(const PieceId& id) const {
        return {id, shown_tree_.tree.neighbours_of(id.level, voxels_of(id))};
    }

    bool streamed_;
    WantedLevels sight_;
    bool is_sight_stale_ = false;
    DrawnNodes shown_tree_{Octree(0), {}};

    // In each, the next is last.
    std::vector<Waiting> horizon_;  ///< Leaves in view that show nothing yet.
    std::vector<Waiting> splits_;
    std::vector<Node> merges_;

    std::vector<ChangedRegion> touches_;
    std::vector<VoxelBox> reshaped_;  ///< The spaces of nodes that were split or merged.
    std::vector<PieceId> stale_, dropped_;
};

}  // namespace karst::detail
