#include "edit/islands.hpp"

#include <climits>
#include <optional>
#include <queue>

#include "edit/hardness.hpp"

namespace karst::detail {
namespace {

/// How far apart two boxes are along each axis: 0 where they overlap.
VoxelPos gaps_between(const VoxelBox& a, const VoxelBox& b) {
    VoxelPos gaps;
    for (int axis = 0; axis < 3; ++axis) {
        gaps[axis] = std::max({0, a.min[axis] - b.max[axis] + 1, b.min[axis] - a.max[axis] + 1});
    }
    return gaps;
}

class IslandFinder {
public:
    IslandFinder(const PagedField& field, const Palette& palette, const Anchors& anchors)
        : field_(field), palette_(palette), anchors_(anchors) {}

    Result<> search_from(ChunkPos position, const ChunkBits& seeds,
                         std::vector<VoxelSet>& islands) {
        const Node& node = node_at(position);
        for (ChunkBits left = (seeds & node.rock) - node.settled; left.any();
             left = left - node.settled) {
            VoxelSet part;
            const Result<bool> held = flood(position, left.first(), part);
            if (!held) return held.error();
            for (const auto& [at, bits] : part) node_at(at).settled |= bits;
            if (!*held) islands.push_back(std::move(part));
        }
        return {};
    }

private:
    struct Node {
        ChunkRef chunk;
        ChunkBits rock;
        /// What earlier searches went through. An island is found whole, so a later search that
        /// meets any of this has met rock that is held.
        ChunkBits settled;
    };

    struct Front {
        std::int64_t distance;  ///< To the nearest anchor.
        ChunkPos position;
        ChunkBits bits;

        bool operator<(const Front& other) const {
            return std::pair(distance, position) > std::pair(other.distance, other.position);
        }
    };

    Node& node_at(ChunkPos position) {
        const auto [found, is_new] = nodes_.try_emplace(position);
        Node& node = found->second;
        if (is_new) {
            node.chunk = field_.chunk(position);
            node.rock = ChunkBits::of_signs(node.chunk->distance);
        }
        return node;
    }

    /// Fills `part` a chunk at a time, toward the anchors first, and stops as soon as it is held.
    Result<bool> flood(ChunkPos start, const ChunkBits& seed, VoxelSet& part) {
        std::priority_queue<Front> fronts;
        fronts.push({0, start, seed});
        std::int64_t voxels = 0;
        while (!fronts.empty()) {
            const ChunkPos at = fronts.top().position;
            if (auto pinned = field_.pin(voxels_of(at)); !pinned) return pinned.error();
            const Node& node = node_at(at);
            if (fronts.top().bits.meets(node.settled)) return true;
            const ChunkBits reached = fronts.top().bits.flooded(node.rock - part[at]);
            fronts.pop();
            if (!reached.any()) continue;
            part.add(at, reached);
            voxels += reached.count();
            if (voxels > anchors_.max_voxels || meets_settled(at, reached) ||
                is_anchored(at, node, reached))
                return true;
            for (const AxisStep way : all_ways) {
                const ChunkPos next = way.from(at);
                if (reached.spills(way) && !(voxels_of(next) & field_.bounds()).empty())
                    fronts.push({distance_to_anchor(next), next, reached.spilled(way)});
            }
        }
        return false;
    }

    bool meets_settled(ChunkPos position, const ChunkBits& reached) const {
        return std::ranges::any_of(all_ways, [&](AxisStep way) {
            if (!reached.spills(way)) return false;
            const auto known = nodes_.find(way.from(position));
            return known != nodes_.end() && reached.spilled(way).meets(known->second.settled);
        });
    }

    std::int64_t distance_to_anchor(ChunkPos position) const {
        std::int64_t nearest = INT64_MAX;
        for (const VoxelBox& anchor : anchors_.boxes) {
            const VoxelPos gaps = gaps_between(voxels_of(position), anchor);
            nearest = std::min(nearest, std::int64_t{gaps.x} + gaps.y + gaps.z);
        }
        return nearest;
    }

    bool is_anchored(ChunkPos position, const Node& node, const ChunkBits& reached) const {
        for (const VoxelBox& anchor : anchors_.boxes) {
            if (!(voxels_of(position) & anchor).empty() &&
                reached.meets(ChunkBits::of_box(position, anchor)))
                return true;
            if (stands_on_column(position, reached, anchor)) return true;
        }
        if (field_.workable() != nullptr && reached.meets(fixed_in(position, field_))) return true;
        return palette_.has_bedrock() && reached.meets(bedrock_in(*node.chunk, palette_));
    }

    /// Whether untouched rock leads straight from a face of the chunk to the anchor. This spares
    /// most searches their way down to the bottom.
    bool stands_on_column(ChunkPos position, const ChunkBits& reached,
                          const VoxelBox& anchor) const {
        const VoxelBox chunk = voxels_of(position);
        const VoxelPos gaps = gaps_between(chunk, anchor);
        for (int axis = 0; axis < 3; ++axis) {
            if (gaps[axis] == 0 || gaps[(axis + 1) % 3] != 0 || gaps[(axis + 2) % 3] != 0) continue;
            const AxisStep way{axis, anchor.min[axis] < chunk.min[axis] ? -1 : 1};
            VoxelBox column = chunk & anchor;
            column.min[axis] = way.sign < 0 ? anchor.max[axis] - 1 : chunk.max[axis];
            column.max[axis] = way.sign < 0 ? chunk.min[axis] : anchor.min[axis] + 1;
            return reached.spilled(way).meets(ChunkBits::of_box(way.from(position), column)) &&
                   field_.side(column) == Side::rock;
        }
        return false;
    }

    const PagedField& field_;
    const Palette& palette_;
    const Anchors& anchors_;
    std::map<ChunkPos, Node> nodes_;
};

/// Whether the rock around what opened is all joined close by, so that nothing can have parted.
bool stays_joined(const Field& field, const Anchors& anchors, const VoxelSet& opened,
                  const VoxelSet& seeds) {
    for (const auto& [position, bits] : opened) {
        for (const VoxelBox& anchor : anchors.boxes) {
            if (!(voxels_of(position) & anchor).empty() &&
                bits.meets(ChunkBits::of_box(position, anchor)))
                return false;
        }
    }
    VoxelSet shell;
    for (const auto& [position, near] : opened.grown(2))
        shell.add(position, near & ChunkBits::of_signs(field.chunk(position)->distance));
    const auto has_seed = [&](const VoxelSet& part) {
        return std::ranges::any_of(
            part, [&](const auto& it) { return it.second.meets(seeds[it.first]); });
    };
    return std::ranges::count_if(parts_of(shell), has_seed) <= 1;
}

}  // namespace

std::vector<VoxelSet> parts_of(const VoxelSet& voxels) {
    std::vector<VoxelSet> parts;
    std::map<ChunkPos, ChunkBits> left(voxels.begin(), voxels.end());
    for (auto& [start, bits] : left) {
        while (bits.any()) {
            VoxelSet& part = parts.emplace_back();
            for (std::vector fronts = {std::pair(start, bits.first())}; !fronts.empty();) {
                const auto [at, seed] = fronts.back();
                fronts.pop_back();
                const auto open = left.find(at);
                if (open == left.end() || !seed.meets(open->second)) continue;
                const ChunkBits reached = seed.flooded(open->second);
                open->second = open->second - reached;
                part.add(at, reached);
                for (const AxisStep way : all_ways)
                    fronts.emplace_back(way.from(at), reached.spilled(way));
            }
        }
    }
    return parts;
}

Result<std::vector<VoxelSet>> find_islands(const PagedField& field, const Palette& palette,
                                           const Anchors& anchors, const ChunkChanges& record) {
    std::vector<VoxelSet> islands;
    if (anchors.max_voxels == 0) return islands;
    for (const VoxelBox& box : boxes_around(record)) {
        if (auto pinned = field.pin(box.grown(band)); !pinned) return pinned.error();
    }
    const VoxelSet opened = opened_by(record);
    const VoxelSet beside = opened.with_neighbours();
    if (anchors.is_whole && stays_joined(field, anchors, opened, beside)) return islands;
    IslandFinder finder(field, palette, anchors);
    for (const auto& [position, seeds] : beside) {
        if (auto found = finder.search_from(position, seeds, islands); !found) return found.error();
    }
    if (anchors.is_whole && anchors.boxes.empty() && !islands.empty())
        islands.erase(std::ranges::max_element(islands, {}, &VoxelSet::count));
    for (const VoxelSet& island : islands) {
        for (const auto& [position, bits] : island) {
            if (auto pinned = field.pin(voxels_of(position).grown(2 * band)); !pinned)
                return pinned.error();
        }
    }
    return islands;
}

}  // namespace karst::detail
