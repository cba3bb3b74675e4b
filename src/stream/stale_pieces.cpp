#include "stream/stale_pieces.hpp"

#include <unordered_map>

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

/// Visits the leaves on show whose reach meets the box. `reach` gives that of a level's first node.
template <class Reach, class Visit>
void search(const DrawnNodes& tree, const VoxelBox& box, Reach&& reach, Visit&& visit) {
    for (int level = 0; level <= tree.tree.root_level() && !box.empty(); ++level) {
        const VoxelBox first = reach(Node{level});
        const NodeBox nodes = nodes_of(
            {box.min - first.max + (1 << (node_shift + level)), box.max - first.min}, level);
        tree.drawn.for_each_in(level, nodes, visit);
    }
}

/// A level is read by its own pieces, and by the seams of the next finer and coarser.
void find_reading_level(const Selection& owner, const DrawnNodes& tree, const ChangedRegion& touch,
                        std::vector<PieceId>& pieces) {
    const VoxelBox space = finer<VoxelSpace>(touch.box.grown(chunk_side), touch.level);
    const auto look_at = [&](const PieceId& id) {
        bool reads = false;
        PieceRequest{id, tree.tree.neighbours_of(id.level, voxels_of(id))}
            .shape(owner.volume().style().style)
            .for_each_read([&](int level, const VoxelBox& box) {
                reads = reads || (level == touch.level && overlap(touch.box, box));
            });
        if (reads) pieces.push_back(id);
    };
    const int last = std::min(touch.level + 1, tree.tree.root_level());
    for (int level = touch.level - 1; level <= last; ++level) {
        tree.drawn.for_each_in(level, nodes_of(space, level), [&](const Node& node) {
            node.for_each_piece(owner.volume().id(), look_at);
        });
    }
}

}  // namespace

void find_touched(const Selection& owner, const DrawnNodes& tree, const ChangedRegion& touch,
                  std::vector<PieceId>& pieces) {
    if (touch.level > 0) return find_reading_level(owner, tree, touch, pieces);
    const Style style = owner.volume().style().style;
    const ChunkBox reading = pieces_reading(touch.box, style);
    const auto under = [&](int level, const VoxelBox& box) {
        return ground_under(level, box.grown(level > 0 ? touch.spread : 0));
    };
    const auto reach = [&](const Node& node) {
        return under(node.level + 1, coarser<VoxelSpace>(node.voxels(), 1).grown(4));
    };
    search(tree, touch.box, reach, [&](const Node& node) {
        const bool has_seam = tree.tree.neighbours_of(node.level, node.voxels()) != Neighbours{};
        if (!has_seam && !overlap(touch.box, under(node.level, node.voxels().grown(2)))) return;
        node.for_each_piece(owner.volume().id(), [&](const PieceId& id) {
            if (!has_seam && id.level == 0 && !reading.contains(ChunkPos{id.x, id.y, id.z})) return;
            const Neighbours neighbours =
                has_seam ? tree.tree.neighbours_of(id.level, voxels_of(id)) : Neighbours{};
            bool touched = false;
            // At a coarse level even a small change of distances may turn a voxel.
            bool turned = false;
            PieceRequest{id, neighbours}.shape(style).for_each_read(
                [&](int level, const VoxelBox& box) {
                    if (!overlap(touch.box, under(level, box))) return;
                    touched = true;
                    turned = turned || level > 0 || !(touch.turned & box).empty();
                });
            if (turned || (touched && owner.shown().has(id))) pieces.push_back(id);
        });
    });
}

void find_beside(const Selection& owner, const DrawnNodes& tree, std::span<const VoxelBox> spaces,
                 std::vector<PieceId>& pieces) {
    const auto with_far_sides = [](const VoxelBox& space) {
        return VoxelBox{space.min, space.max + 1};
    };
    const auto reach = [&](const Node& node) { return with_far_sides(node.space()); };
    std::unordered_map<Node, std::vector<VoxelBox>, NodeHash> beside;
    for (const VoxelBox& space : spaces)
        search(tree, space, reach, [&](const Node& node) { beside[node].push_back(space); });
    for (const auto& [node, boxes] : beside) {
        const bool is_empty = node.level == 0 &&
                              tree.tree.neighbours_of(0, node.voxels()) == Neighbours{} &&
                              !may_have_surface(owner.volume(), node.voxels());
        node.for_each_piece(owner.volume().id(), [&, &near = boxes](const PieceId& id) {
            if (is_empty && !owner.shown().has(id)) return;
            const VoxelBox space = finer<VoxelSpace>(voxels_of(id), id.level);
            const auto covers = [&](const VoxelBox& reshaped) { return overlap(space, reshaped); };
            const auto has_seam = [&](const VoxelBox& reshaped) {
                const VoxelBox contact = with_far_sides(space) & reshaped;
                return !contact.empty() && may_have_seam(owner.volume(), id.level, contact);
            };
            if (std::ranges::any_of(near, covers) || std::ranges::any_of(near, has_seam))
                pieces.push_back(id);
        });
    }
}

}  // namespace karst::detail
