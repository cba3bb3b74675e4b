#include "stream/lod_selection.hpp"

#include <functional>
#include <utility>

namespace karst::detail {

Result<> LodSelection::follow(const Viewers& viewers, const Deadline& deadline) {
    if (is_following(viewers)) return {};
    Result<WantedLevels> moved =
        sight_.moved_to(eyes_for_visuals(viewers, volume(), streamed_), deadline);
    if (!moved) return moved.error();
    if (shown_tree_.tree.root_level() != moved->tree().root_level())
        shown_tree_.tree = Octree(moved->tree().root_level());
    const WantedLevels before = std::exchange(sight_, std::move(*moved));
    const Node root{sight_.tree().root_level()};
    // Unless levels are hidden, an edit brings nothing new into view.
    const bool was_all_drawn =
        horizon_.empty() && before.hides_as(sight_) && !(is_sight_stale_ && sight_.hides(root));
    is_sight_stale_ = false;
    horizon_.clear();
    before.for_each_root([&](const Node& node) { drop_unseen(node); });
    sight_.for_each_root(
        [&](const Node& node) { list_unseen(node, was_all_drawn ? &before : nullptr); });
    std::ranges::sort(horizon_, std::greater{});
    list_steps();
    return {};
}

bool LodSelection::is_following(const Viewers& viewers) const {
    return !is_sight_stale_ &&
           are_alike(eyes_for_visuals(viewers, volume(), streamed_), sight_.eyes());
}

std::optional<Priority> LodSelection::next() const {
    if (!horizon_.empty()) return Priority{Priority::Tier::horizon, horizon_.back().distance};
    if (splits_.empty() && merges_.empty()) return {};
    return Priority{Priority::Tier::detail, splits_.empty() ? 0 : splits_.back().distance};
}

// A merge goes with each split, so that memory does not grow while a viewer outruns the meshing.
void LodSelection::step() {
    if (!horizon_.empty()) return widen_horizon();
    if (!merges_.empty()) {
        merge(merges_.back());
        merges_.pop_back();
    }
    if (!splits_.empty()) split(splits_.back().node);
    while (!splits_.empty() && shown_tree_.tree.is_split(splits_.back().node)) splits_.pop_back();
}

void LodSelection::mark(std::span<const ChangedRegion> touches) {
    if (sight_.eyes().empty() && shown_tree_.drawn.empty()) return;
    touches_.insert(touches_.end(), touches.begin(), touches.end());
    VoxelBox whole;
    for (const ChangedRegion& touch : touches) {
        if (touch.spread == 0) whole = whole | finer<VoxelSpace>(touch.box, touch.level);
    }
    is_sight_stale_ = is_sight_stale_ || (!whole.empty() && sight_.rests_on(whole));
}

void LodSelection::mark_all() {
    shown_tree_.drawn.for_each_not_in({}, [&](const Node& node) {
        node.for_each_piece(volume().id(), [&](const PieceId& id) { stale_.push_back(id); });
    });
}

bool LodSelection::has_changes() const {
    return !touches_.empty() || !reshaped_.empty() || !stale_.empty() || !dropped_.empty();
}

Result<> LodSelection::prepare(const Deadline& deadline) {
    if (!has_changes()) return {};
    // An edit may have made a surface in a leaf that showed none, and must arrive whole.
    if (!touches_.empty()) widen_horizon();
    for (const ChangedRegion& touch : touches_) find_touched(*this, shown_tree_, touch, stale_);
    touches_.clear();
    find_beside(*this, shown_tree_, std::exchange(reshaped_, {}), stale_);
    // A node that was dropped and drawn again may have lost a surface in between.
    for (const PieceId& id : dropped_) {
        if (shown().has(id)) stale_.push_back(id);
    }
    std::ranges::sort(stale_);
    stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
    std::erase_if(stale_,
                  [&](const PieceId& id) { return !shown_tree_.drawn.contains(node_of(id)); });

    CoarseLevels& levels = volume().coarse_levels();
    Result<> outcome;
    if (!levels.has_edits()) return outcome;
    for (const PieceId& id : stale_) {
        if (!outcome && (deadline.passed() || !may_go_on(outcome))) break;
        order_of(id)
            .shape(volume().style().style)
            .for_each_read([&](int level, const VoxelBox& box) {
                if (!outcome && (deadline.passed() || !may_go_on(outcome))) return;
                if (auto fetched = levels.fetch(level, box, deadline); !fetched) outcome = fetched;
            });
    }
    return outcome;
}

std::vector<PieceRequest> LodSelection::orders() const {
    std::vector<PieceRequest> orders;
    orders.reserve(stale_.size());
    for (const PieceId& id : stale_) orders.push_back(order_of(id));
    return orders;
}

void LodSelection::take(std::vector<PieceId>& dropped) {
    stale_.clear();
    for (const PieceId& id : std::exchange(dropped_, {})) {
        if (!shown_tree_.drawn.contains(node_of(id))) dropped.push_back(id);
    }
}

void LodSelection::list_steps() {
    splits_.clear();
    merges_.clear();
    const NodeSet& wanted = sight_.tree().splits();
    const NodeSet& present = shown_tree_.tree.splits();
    wanted.for_each_not_in(
        present, [&](const Node& node) { splits_.push_back({sight_.distance_to(node), node}); });
    present.for_each_not_in(wanted, [&](const Node& node) { merges_.push_back(node); });
    std::ranges::sort(splits_, std::greater{});
    // The finest go first, so each is free to merge when its turn comes; and a column at a time.
    std::ranges::sort(merges_, std::greater{}, [](const Node& node) {
        return std::array{node.level, node.position.x, node.position.z, node.position.y};
    });
}

void LodSelection::drop_unseen(const Node& node) {
    if (sight_.sees_all_of(node)) return;
    if (shown_tree_.tree.is_split(node)) {
        node.for_each_child([&](const Node& child) { drop_unseen(child); });
    } else if (!sight_.sees(node, true)) {
        undraw(node);
    }
}

void LodSelection::list_unseen(const Node& node, const WantedLevels* all_drawn) {
    if (!sight_.sees(node, false) || (all_drawn != nullptr && all_drawn->sees_all_of(node))) return;
    const bool is_hidden = sight_.hides(node) && !shown_tree_.drawn.contains(node);
    if (shown_tree_.tree.is_split(node) || (is_hidden && sight_.tree().is_split(node))) {
        node.for_each_child([&](const Node& child) { list_unseen(child, all_drawn); });
    } else if (!is_hidden && !shown_tree_.drawn.contains(node)) {
        horizon_.push_back({sight_.distance_to(node), node});
    }
}

// The whole horizon comes in one batch, unless it is all of full detail.
void LodSelection::widen_horizon() {
    constexpr int most_at_once = 1024;
    for (int i = 0; i < most_at_once && !horizon_.empty(); ++i) {
        const Node node = horizon_.back().node;
        horizon_.pop_back();
        if (!shown_tree_.tree.exists(node)) split(node.parent());
        if (shown_tree_.tree.is_leaf(node)) draw(node, false);
    }
}

void LodSelection::split(const Node& node) {
    shown_tree_.tree.split(node, [&](const Node& parent) {
        const bool was_shown = undraw(parent);
        parent.for_each_child([&](const Node& child) { draw(child, was_shown); });
        reshaped_.push_back(parent.space());
    });
}

void LodSelection::merge(const Node& node) {
    bool was_shown = false;
    node.for_each_child([&](const Node& child) { was_shown = undraw(child) || was_shown; });
    shown_tree_.tree.merge(node);
    draw(node, was_shown);
    reshaped_.push_back(node.space());
}

void LodSelection::draw(const Node& leaf, bool was_shown) {
    if (!sight_.sees(leaf, was_shown) || (sight_.hides(leaf) && !was_shown)) return;
    // Less its near sides, where the neighbours need nothing new.
    if (shown_tree_.drawn.insert(leaf))
        reshaped_.push_back({leaf.space().min + 1, leaf.space().max});
}

bool LodSelection::undraw(const Node& leaf) {
    if (!shown_tree_.drawn.erase(leaf)) return false;
    leaf.for_each_piece(volume().id(), [&](const PieceId& id) { dropped_.push_back(id); });
    return true;
}

}  // namespace karst::detail
