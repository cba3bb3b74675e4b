#include "stream/wanted_levels.hpp"

#include <limits>

namespace karst::detail {
namespace {

/// What is split or on show stays so until it is this much further away.
constexpr double hysteresis = 1.15;
constexpr int most_finer = 3;
/// Nodes below this level are split even if they hold no surface, so digs near one change no level.
constexpr int least_pruned = 3;
/// A first view of the horizon is this many levels coarser than it will be.
constexpr int first_view = 2;

int level_at_horizon(const LocalViewer& eye) {
    if (eye.detail == std::numeric_limits<double>::infinity()) return 0;
    int level = 0;
    while (level < CoarseLevels::max_level && eye.detail * (1 << level) < eye.view) ++level;
    return level + first_view;
}

}  // namespace

class WantedLevels::Chooser {
public:
    Chooser(const WantedLevels& before, WantedLevels& sight, const Deadline& deadline)
        : before_(before),
          sight_(sight),
          levels_(sight.volume_->coarse_levels()),
          deadline_(deadline) {}

    const Result<>& status() const { return status_; }

    void choose_by_distance(const Node& node, bool may_have_edits) {
        if (node.level == 0 || !in_time_) return;
        const bool was_near = before_.near_.contains(node);
        if (!sight_.sees(node, was_near)) return;
        const bool is_edited = may_have_edits && has_edits(node);
        if (!is_near(node, was_near) && !sight_.hides(node)) {
            if (is_edited) keep_detail(node, node.level - most_finer);
            return;
        }
        if (node.level >= least_pruned && !was_near && !base_has_surface(node) &&
            !(is_edited && has_edited_chunks(node)))
            return;
        sight_.near_.insert(node);
        split(node);
        node.for_each_child([&](const Node& child) { choose_by_distance(child, is_edited); });
    }

private:
    bool is_near(const Node& node, bool was_near) const {
        const VoxelBox space = sight_.measured_space(node);
        const double times = (1 << (node.level - 1)) * (was_near ? hysteresis : 1);
        return std::ranges::any_of(sight_.eyes_, [&](const LocalViewer& eye) {
            const double range =
                std::min(eye.detail * times, eye.view * (was_near ? hysteresis : 1));
            return detail::distance_to(space, eye.position) < range + LocalViewer::leeway;
        });
    }

    /// Splits a node that would lose a wall or an opening which a level from `finest` up still has.
    void keep_detail(const Node& node, int finest) {
        if (node.level <= std::max(finest, 0) || !has_edits(node) || !sight_.sees(node, true))
            return;
        if (!in_time_ || !take(levels_.refresh(node.level, node.voxels(), deadline_))) return;
        const Result<unsigned> losses = levels_.losses_in(node.level, node.voxels());
        if (!take(losses) || *losses >> (std::max(finest, 0) + 1) == 0) return;
        split(node);
        node.for_each_child([&](const Node& child) { keep_detail(child, finest); });
    }

    // A node covers the space of one chunk of the next level.
    bool has_edits(const Node& node) {
        const Result<bool> any =
            levels_.has_edits(node.level + 1, {node.position.x, node.position.y, node.position.z});
        return take(any) && *any;
    }
    /// Unlike `has_edits` it forgets an edit that was undone, so equal ground gets equal levels.
    bool has_edited_chunks(const Node& node) {
        const Result<bool> any =
            sight_.volume_->edits().any_in(chunks_of(node.space().grown(band)));
        return take(any) && *any;
    }
    template <class T>
    bool take(const Result<T>& result) {
        if (result) return true;
        status_ = result.error();
        in_time_ = !deadline_.passed() && may_go_on(status_);
        return false;
    }
    // Caves and thin parts are at full detail only.
    bool base_has_surface(const Node& node) const {
        return levels_.base(node.level)->side(node.voxels().grown(band)) == Side::either ||
               levels_.base(0)->side(node.space().grown(band)) == Side::either;
    }
    void split(const Node& node) {
        sight_.tree_.split(node, [](const Node& /*split*/) {});
    }

    const WantedLevels& before_;
    WantedLevels& sight_;
    CoarseLevels& levels_;
    const Deadline& deadline_;
    bool in_time_ = true;
    Result<> status_;
};

Result<WantedLevels> WantedLevels::moved_to(std::vector<LocalViewer> eyes,
                                            const Deadline& deadline) const {
    WantedLevels sight(*volume_, bounds_);
    sight.eyes_ = std::move(eyes);
    sight.tree_ = Octree(volume_->coarse_levels().coarsest());
    for (const LocalViewer& eye : sight.eyes_)
        sight.coarsest_shown_ = std::max(sight.coarsest_shown_, level_at_horizon(eye));
    sight.coarsest_shown_ = std::min(sight.coarsest_shown_, volume_->traits().coarsest_level);
    Chooser chooser(*this, sight, deadline);
    sight.for_each_root([&](const Node& root) { chooser.choose_by_distance(root, true); });
    if (!chooser.status()) return chooser.status().error();
    return sight;
}

double WantedLevels::distance_to(const Node& node) const {
    const VoxelBox space = measured_space(node);
    double nearest = std::numeric_limits<double>::infinity();
    for (const LocalViewer& eye : eyes_)
        nearest = std::min(nearest, detail::distance_to(space, eye.position));
    return nearest / (1 << node.level);
}

bool WantedLevels::sees_all_of(const Node& node) const {
    const VoxelBox space = node.space() & reach_at(node.level);
    const Vec3 half = corner_of(space.size()) / 2;
    return !space.empty() && std::ranges::any_of(eyes_, [&](const LocalViewer& eye) {
        return length(corner_of(space.min) + half - eye.position) + length(half) < eye.view;
    });
}

bool WantedLevels::rests_on(const VoxelBox& box) const {
    if (tree_.root_level() == 0 || !sees(box.grown(chunk_side), true)) return false;
    bool all_near = true;
    nodes_of(box.grown(chunk_side) & volume_->bounds(), 1)
        .descend([&](const NodeBox& /*nodes*/) { return all_near; },
                 [&](NodePos at) { all_near = near_.contains({1, at}); });
    return !all_near;
}

// A side of the volume that lies between two nodes would be all seam if their levels differed.
VoxelBox WantedLevels::measured_space(const Node& node) const {
    const VoxelBox own = node.space();
    VoxelBox space = own;
    for (int axis = 0; axis < 3; ++axis) {
        for (const std::int32_t side : {volume_->bounds().min[axis], volume_->bounds().max[axis]}) {
            if (own.min[axis] == side) space.min[axis] -= own.size()[axis];
            if (own.max[axis] == side) space.max[axis] += own.size()[axis];
        }
    }
    return space;
}

bool WantedLevels::sees(const VoxelBox& space, bool is_shown) const {
    return std::ranges::any_of(eyes_, [&](const LocalViewer& eye) {
        return detail::distance_to(space, eye.position) <
               eye.view * (is_shown ? hysteresis : 1) + LocalViewer::leeway;
    });
}

}  // namespace karst::detail
