#include "stream/collision_selection.hpp"

#include <functional>
#include <utility>

namespace karst::detail {
namespace {

/// Voxels. A viewer that paces at the edge of a node does not make it come and go.
constexpr double kept_voxels = 16;
/// Voxels from a viewer within which it may be standing.
constexpr double underfoot = 8;

/// A node's triangles reach this far.
VoxelBox reach_of(const NodeBox& nodes) { return PieceShape{.box = space_of(nodes, 0)}.grid_box(); }

}  // namespace

// Stops when `visit` says no.
template <class Visit>
void CollisionSelection::for_each_near(Vec3 point, double radius, Visit&& visit) const {
    const VoxelBox& bounds = volume().bounds();
    bool go_on = true;
    nodes_of({bounds.min - 1, bounds.max}, 0)
        .descend(
            [&](const NodeBox& box) {
                return go_on && distance_to(reach_of(box), point) <= radius;
            },
            [&](NodePos at) { go_on = visit(at, distance_to(reach_of(NodeBox::of(at)), point)); });
}

bool CollisionSelection::is_ready(Vec3 point, double radius) const {
    bool ready = true;
    for_each_near(point, radius, [&](NodePos at, double /*distance*/) {
        return ready = state_of(at) == State::delivered;
    });
    return ready;
}

void CollisionSelection::hurry(const LocalViewer& eye) {
    for_each_near(eye.position, eye.detail, [&](NodePos at, double /*distance*/) {
        if (claims_.contains(at)) waiting_.push_back({0, at});
        return true;
    });
    tidy_waiting();
}

Result<> CollisionSelection::follow(const Viewers& viewers, const Deadline& /*deadline*/) {
    if (is_following(viewers)) return {};
    std::map<ViewerId, Holder> before = std::exchange(holders_, {});
    for (const LocalViewer& eye : eyes_for_collision(viewers, volume())) {
        Holder& holder = holders_[eye.viewer];
        auto old = before.extract(eye.viewer);
        if (old) holder = std::move(old.mapped());
        if (!old || !holder.eye.is_like(eye)) move(holder, eye);
    }
    for (const auto& [id, holder] : before) release(holder.nodes);
    // A node that was listed from further away is listed again, and only the nearest entry counts.
    std::ranges::sort(waiting_, {},
                      [](const Waiting& w) { return std::pair(w.position, w.distance); });
    waiting_.erase(std::ranges::unique(waiting_, {}, &Waiting::position).begin(), waiting_.end());
    std::erase_if(waiting_, [&](const Waiting& w) { return !claims_.contains(w.position); });
    std::ranges::sort(waiting_, std::greater{});
    tidy_waiting();
    return {};
}

bool CollisionSelection::is_following(const Viewers& viewers) const {
    return std::ranges::equal(
        eyes_for_collision(viewers, volume()), holders_,
        [](const LocalViewer& eye, const auto& holder) { return eye.is_like(holder.second.eye); });
}

std::optional<Priority> CollisionSelection::next() const {
    if (waiting_.empty()) return {};
    const double distance = waiting_.back().distance;
    return Priority{distance <= underfoot ? Priority::Tier::underfoot : Priority::Tier::collision,
                    distance};
}

void CollisionSelection::step() {
    const NodePos position = waiting_.back().position;
    claims_.at(position).state = State::chosen;
    chosen_.push_back(position);
    if (may_have_surface(volume(), Node{0, position}.voxels())) add_pieces(position, stale_);
    tidy_waiting();
}

void CollisionSelection::mark(std::span<const ChangedRegion> touches) {
    if (!claims_.empty()) touches_.insert(touches_.end(), touches.begin(), touches.end());
}

void CollisionSelection::mark_all() {
    for (const auto& [position, claim] : claims_) add_pieces(position, stale_);
}

Result<> CollisionSelection::prepare(const Deadline& /*deadline*/) {
    for (const ChangedRegion& touch : std::exchange(touches_, {})) {
        const ChunkBox pieces = pieces_reading(touch.box, volume().def().style.style);
        if (pieces.count() > 8.0 * static_cast<double>(claims_.size())) {
            mark_all();
            continue;
        }
        const ChunkBox turned = pieces_reading(touch.turned, volume().style().style);
        pieces.for_each([&](ChunkPos at) {
            const PieceId id{volume().id(), 0, at.x, at.y, at.z};
            if (turned.contains(at) || shown().has(id)) stale_.push_back(id);
        });
    }
    // A node that was dropped and chosen again may have lost a surface in between.
    stale_.insert(stale_.end(), dropped_.begin(), dropped_.end());
    std::ranges::sort(stale_);
    stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
    std::erase_if(stale_, [&](const PieceId& id) {
        return state_of(node_of(id).position) == State::waiting;
    });
    return pin(stale_);
}

std::vector<PieceRequest> CollisionSelection::orders() const {
    std::vector<PieceRequest> orders;
    orders.reserve(stale_.size());
    for (const PieceId& id : stale_) orders.push_back({id});
    return orders;
}

void CollisionSelection::take(std::vector<PieceId>& dropped) {
    stale_ = {};
    for (const PieceId& id : std::exchange(dropped_, {})) {
        if (state_of(node_of(id).position) == State::waiting) dropped.push_back(id);
    }
    taken_ = std::exchange(chosen_, {});
}

void CollisionSelection::delivered() {
    for (const NodePos position : std::exchange(taken_, {})) {
        if (state_of(position) == State::chosen) claims_.at(position).state = State::delivered;
    }
}

void CollisionSelection::move(Holder& holder, const LocalViewer& eye) {
    const std::vector<NodePos> before = std::exchange(holder.nodes, {});
    holder.eye = eye;
    const double wanted = eye.detail + LocalViewer::leeway;
    for_each_near(eye.position, wanted + kept_voxels, [&](NodePos at, double distance) {
        if (distance > wanted && !claims_.contains(at)) return true;
        NodeUse& claim = claims_[at];
        ++claim.holders;
        holder.nodes.push_back(at);
        if (claim.state == State::waiting) waiting_.push_back({distance, at});
        return true;
    });
    release(before);
}

void CollisionSelection::release(const std::vector<NodePos>& nodes) {
    for (const NodePos position : nodes) {
        const auto found = claims_.find(position);
        if (--found->second.holders > 0) continue;
        if (found->second.state != State::waiting) add_pieces(position, dropped_);
        claims_.erase(found);
    }
}

CollisionSelection::State CollisionSelection::state_of(NodePos position) const {
    const auto found = claims_.find(position);
    return found != claims_.end() ? found->second.state : State::waiting;
}

void CollisionSelection::tidy_waiting() {
    while (!waiting_.empty() && state_of(waiting_.back().position) != State::waiting)
        waiting_.pop_back();
}

void CollisionSelection::add_pieces(NodePos position, std::vector<PieceId>& pieces) const {
    Node{0, position}.for_each_piece(volume().id(),
                                     [&](const PieceId& id) { pieces.push_back(id); });
}

}  // namespace karst::detail
