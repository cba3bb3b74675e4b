#include "stream/stale_pieces.hpp"

#include <span>

namespace karst::detail {
namespace {

bool overlap(const VoxelBox& a, const VoxelBox& b) {
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y &&
           a.min.z < b.max.z && b.min.z < a.max.z;
}

/// The voxels of full detail that a box of a level rests on.
VoxelBox ground_under(int level, const VoxelBox& box) {
    return finer<VoxelSpace>(box, level).grown(2 * coarsen_margin * ((1 << level) - 1));
}

/// Whether a piece can have triangles where it meets a neighbour, at any level of that neighbour.
bool may_have_seam(const VolumeState& volume, int level, const VoxelBox& contact) {
    const CoarseLevels& levels = volume.coarse_levels();
    const VoxelBox around = contact.grown(5 << level);
    std::optional<Side> all;
    for (int other = std::max(level - 1, 0); other <= std::min(level + 1, levels.coarsest());
         ++other) {
        const VoxelBox box = coarser<VoxelSpace>(around, other);
        const Side side =
            levels.may_have_edits(other, box) ? Side::either : levels.base(other)->side(box);
        if (side == Side::either || side != all.value_or(side)) return true;
        all = side;
    }
    return false;
}

/// Moves the touches that meet the box to the front, and gives those.
std::span<ChangedRegion> meeting(const VoxelBox& box, std::span<ChangedRegion> touches) {
    const auto end = std::partition(touches.begin(), touches.end(),
                                    [&](const ChangedRegion& t) { return overlap(t.box, box); });
    return {touches.begin(), end};
}

/// Visits the leaves on show whose `reach` meets any touch. A node's reach holds its children's.
template <class Reach, class Visit>
void search(const DrawnNodes& tree, const Node& node, const VoxelBox& whole,
            std::span<ChangedRegion> touches, Reach&& reach, Visit&& visit) {
    const VoxelBox box = reach(node);
    if (!overlap(box, whole)) return;
    // Far up the tree a node mostly reaches all of them.
    if (!box.contains(whole)) touches = meeting(box, touches);
    if (touches.empty()) return;
    if (tree.tree.is_split(node)) {
        NodeBox children = finer<NodeSpace>(NodeBox::of(node.position), 1);
        const VoxelBox first = reach(Node{node.level - 1, children.min});
        const VoxelBox last = reach(Node{node.level - 1, children.max - 1});
        for (int axis = 0; axis < 3; ++axis) {
            children.min[axis] += first.max[axis] <= whole.min[axis] ? 1 : 0;
            children.max[axis] -= last.min[axis] >= whole.max[axis] ? 1 : 0;
        }
        children.for_each(
            [&](NodePos at) { search(tree, {node.level - 1, at}, whole, touches, reach, visit); });
    } else if (tree.drawn.contains(node)) {
        visit(node, touches);
    }
}

template <class Reach, class Visit>
void search(const DrawnNodes& tree, std::span<ChangedRegion> touches, Reach&& reach,
            Visit&& visit) {
    const int level = tree.tree.root_level();
    VoxelBox whole;
    for (const ChangedRegion& touch : touches) whole = whole | touch.box;
    const auto near_any = [&](const NodeBox& roots) {
        const VoxelBox box = reach(Node{level, roots.min}) | reach(Node{level, roots.max - 1});
        return overlap(box, whole) && std::ranges::any_of(touches, [&](const ChangedRegion& touch) {
                   return overlap(touch.box, box);
               });
    };
    if (whole.empty()) return;
    nodes_of(whole, level).grown(1).descend(near_any, [&](NodePos at) {
        search(tree, {level, at}, whole, touches, reach, visit);
    });
}

}  // namespace

void find_touched(const Selection& owner, const DrawnNodes& tree,
                  std::vector<ChangedRegion> touches, std::vector<PieceId>& pieces) {
    const Style style = owner.volume().def().style.style;
    const auto reach = [](const Node& node) {
        return ground_under(node.level + 1, coarser<VoxelSpace>(node.voxels(), 1).grown(4));
    };
    search(tree, touches, reach, [&](const Node& node, std::span<ChangedRegion> near) {
        const bool has_seam = tree.tree.neighbours_of(node.level, node.voxels()) != Neighbours{};
        if (!has_seam) near = meeting(ground_under(node.level, node.voxels().grown(2)), near);
        if (near.empty()) return;
        node.for_each_piece(owner.volume().id(), [&](const PieceId& id) {
            const PieceShape shape = PieceRequest{
                id, has_seam
                        ? tree.tree.neighbours_of(id.level, voxels_of(id))
                        : Neighbours{}}.shape(style);
            bool touched = false;
            // At a coarse level even a small change of distances may turn a voxel.
            bool turned = false;
            shape.for_each_read([&](int level, const VoxelBox& box) {
                const VoxelBox ground = ground_under(level, box);
                for (const ChangedRegion& touch : near) {
                    if (!overlap(touch.box, ground)) continue;
                    touched = true;
                    turned = turned || touch.turned || level > 0;
                }
            });
            if (turned || (touched && owner.shown().has(id))) pieces.push_back(id);
        });
    });
}

void find_beside(const Selection& owner, const DrawnNodes& tree, std::vector<ChangedRegion> spaces,
                 std::vector<PieceId>& pieces) {
    const auto with_far_sides = [](const VoxelBox& space) {
        return VoxelBox{space.min, space.max + 1};
    };
    const auto reach = [&](const Node& node) { return with_far_sides(node.space()); };
    search(tree, spaces, reach, [&](const Node& node, std::span<ChangedRegion> near) {
        const bool is_empty = node.level == 0 &&
                              tree.tree.neighbours_of(0, node.voxels()) == Neighbours{} &&
                              !may_have_surface(owner.volume(), node.voxels());
        node.for_each_piece(owner.volume().id(), [&](const PieceId& id) {
            if (is_empty && !owner.shown().has(id)) return;
            const VoxelBox space = finer<VoxelSpace>(voxels_of(id), id.level);
            const auto matters = [&](const ChangedRegion& reshaped) {
                return overlap(space, reshaped.box) ||
                       may_have_seam(owner.volume(), id.level,
                                     with_far_sides(space) & reshaped.box);
            };
            if (std::ranges::any_of(meeting(with_far_sides(space), near), matters))
                pieces.push_back(id);
        });
    });
}

}  // namespace karst::detail
