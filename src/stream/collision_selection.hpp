#pragma once

#include <map>
#include <unordered_map>

#include "stream/local_viewer.hpp"
#include "stream/selection.hpp"

namespace karst::detail {

/// Collision: the nodes of full detail around each viewer. A viewer's move costs only its own
/// surroundings, however many others there are.
class CollisionSelection final : public Selection {
public:
    using Selection::Selection;

    /// Whether all within `radius` voxels of the point has been delivered.
    bool is_ready(Vec3 point, double radius) const;
    /// Puts what the eye still waits for ahead of all else.
    void hurry(const LocalViewer& eye);

    Result<> follow(const Viewers& viewers, const Deadline& deadline) override;
    bool is_following(const Viewers& viewers) const override;
    std::int64_t steps_left() const override { return std::ssize(waiting_); }
    std::optional<Priority> next() const override;
    void step() override;

    void mark(std::span<const ChangedRegion> touches) override;
    void mark_all() override;
    bool has_changes() const override {
        return !touches_.empty() || !stale_.empty() || !dropped_.empty();
    }
    Result<> prepare(const Deadline& deadline) override;
    std::vector<PieceRequest> orders() const override;
    void take(std::vector<PieceId>& dropped) override;
    void delivered() override;

private:
    enum class State { waiting, chosen, delivered };

    struct NodeUse {
        int holders = 0;
        State state = State::waiting;
    };
    struct Holder {
        LocalViewer eye;
        std::vector<NodePos> nodes;
    };
    struct Waiting {
        double distance;
        NodePos position;
        friend auto operator<=>(const Waiting&, const Waiting&) = default;
    };

    template <class Visit>
    void for_each_near(Vec3 point, double radius, Visit&& visit) const;
    void move(Holder& holder, const LocalViewer& eye);
    void release(const std::vector<NodePos>& nodes);
    State state_of(NodePos position) const;
    void tidy_waiting();
    void add_pieces(NodePos position, std::vector<PieceId>& pieces) const;

    std::map<ViewerId, Holder> holders_;
    std::unordered_map<NodePos, NodeUse, GridHash> claims_;
    std::vector<Waiting> waiting_;  ///< The nearest is last, and is not yet chosen.
    std::vector<NodePos> chosen_, taken_;
    std::vector<ChangedRegion> touches_;
    std::vector<PieceId> stale_, dropped_;
};

}  // namespace karst::detail
