#include "edit/islands.hpp"

#include <climits>

#include "edit/hardness.hpp"

namespace karst::detail {
namespace {

/// Voxels after which a search asks whether its part is exempt.
constexpr std::int64_t large_part = 1 << 15;
/// A part that reaches into more chunks holds itself up, which bounds a search's memory.
constexpr std::size_t max_chunks = 1 << 16;

/// How far apart two boxes are along each axis: 0 where they overlap.
VoxelPos gaps_between(const VoxelBox& a, const VoxelBox& b) {
    VoxelPos gaps;
    for (int axis = 0; axis < 3; ++axis) {
        gaps[axis] = std::max({0, a.min[axis] - b.max[axis] + 1, b.min[axis] - a.max[axis] + 1});
    }
    return gaps;
}

ChunkBits opened_in(const ChangedChunk& change) {
    return ChunkBits::of_rock_only_in(change.before->distance, change.after->distance, change.box);
}

/// The voxels that a record has opened, and the chunks that hold them or their neighbours.
class Opening {
public:
    explicit Opening(const ChunkChanges& record) : record_(record) {
        chunks_.reserve(2 * record.size());
        for (const ChangedChunk& change : record) {
            const VoxelBox whole = voxels_of(change.position);
            if (change.after != air_) chunks_.push_back(change.position);
            for (const AxisStep way : all_ways) {
                const int axis = way.axis;
                const bool meets_side = way.sign < 0 ? change.box.min[axis] == whole.min[axis]
                                                     : change.box.max[axis] == whole.max[axis];
                if (meets_side && find(way.from(change.position)) == nullptr)
                    chunks_.push_back(way.from(change.position));
            }
        }
        std::ranges::sort(chunks_);
        chunks_.erase(std::unique(chunks_.begin(), chunks_.end()), chunks_.end());
    }

    /// In order. They hold all rock that is beside what opened.
    const std::vector<ChunkPos>& chunks() const { return chunks_; }

    /// The voxels of a chunk that share a face with one that opened.
    ChunkBits beside(ChunkPos position) const {
        ChunkBits bits;
        if (const ChangedChunk* own = find(position)) {
            const ChunkBits opened = opened_in(*own);
            for (int axis = 0; axis < 3; ++axis) bits.add_neighbours(opened, axis);
        }
        for (const AxisStep way : all_ways) {
            const ChangedChunk* next = find(way.from(position));
            if (next != nullptr && !(next->box.grown(1) & voxels_of(position)).empty())
                bits |= opened_in(*next).spilled({way.axis, -way.sign});
        }
        return bits;
    }

private:
    const ChangedChunk* find(ChunkPos position) const {
        const auto found = std::ranges::lower_bound(record_, position, {}, &ChangedChunk::position);
        return found != record_.end() && found->position == position ? &*found : nullptr;
    }

    const ChunkChanges& record_;
    ChunkRef air_ = uniform_chunk(0);
    std::vector<ChunkPos> chunks_;
};

}  // namespace

Result<> SearchLimits::step() {
    if (steps == 0) return Error{ErrorCode::not_loaded, "the search for loose rock has paused"};
    --steps;
    return {};
}

Result<> IslandFinder::search_beside(const ChunkChanges& record) {
    if (anchors_.max_voxels == 0) return {};
    const Opening opening(record);
    for (const ChunkPos position : opening.chunks()) {
        Node& node = node_at(position);
        if (settle_from_neighbours(position, node)) continue;
        if (auto found = search_node(position, node, opening.beside(position)); !found)
            return found;
    }
    return {};
}

Result<> IslandFinder::search(ChunkPos position, const ChunkBits& seeds) {
    if (anchors_.max_voxels == 0) return {};
    if (auto finished = finish_flood(); !finished) return finished;
    if (auto pinned = field_.pin(voxels_of(position)); !pinned) return pinned;
    return search_node(position, node_at(position), seeds);
}

Result<> IslandFinder::search_node(ChunkPos position, const Node& node, const ChunkBits& seeds) {
    for (ChunkBits left = (seeds & node.rock) - node.settled; left.any();
         left = left - node.settled) {
        flood_.emplace(Flood{{}, {}, 0}).fronts.push({0, position, left.first()});
        if (auto finished = finish_flood(); !finished) return finished;
    }
    return {};
}

Result<> IslandFinder::finish_flood() {
    if (!flood_) return {};
    const Result<bool> is_held = spread(*flood_);
    if (!is_held) return is_held.error();
    for (const auto& [at, bits] : flood_->part) node_at(at).settled |= bits;
    if (!*is_held) islands_.push_back(std::move(flood_->part));
    flood_.reset();
    return {};
}

IslandFinder::Node& IslandFinder::node_at(ChunkPos position) {
    const auto found = nodes_.find(position);
    if (found != nodes_.end()) return found->second;
    return nodes_.emplace(position, *field_.chunk(position)).first->second;
}

bool IslandFinder::settle_from_neighbours(ChunkPos position, Node& node) const {
    for (const int axis : {2, 0, 1}) {
        if (node.settled.words == node.rock.words) return true;
        const auto before = nodes_.find(AxisStep{axis, -1}.from(position));
        if (before != nodes_.end())
            node.settled |= before->second.settled.spilled({axis, 1}).flooded(node.rock);
    }
    return node.settled.words == node.rock.words;
}

Result<bool> IslandFinder::spread(Flood& flood) {
    auto& [fronts, part, voxels] = flood;
    while (!fronts.empty()) {
        const ChunkPos at = fronts.top().position;
        if (auto pinned = field_.pin(voxels_of(at)); !pinned) return pinned.error();
        if (auto goes_on = nodes_.contains(at) ? Result<>{} : limits_.step(); !goes_on)
            return goes_on.error();
        const Node& node = node_at(at);
        if (fronts.top().bits.meets(node.settled)) return true;
        const ChunkBits reached = fronts.top().bits.flooded(node.rock - part[at]);
        fronts.pop();
        if (!reached.any()) continue;
        part.add(at, reached);
        voxels += reached.count();
        if (meets_settled(at, reached) || is_anchored(at, reached) ||
            is_too_large(flood, at, reached))
            return true;
        for (const AxisStep way : all_ways) {
            const ChunkPos next = way.from(at);
            if (reached.spills(way) && !(voxels_of(next) & field_.bounds()).empty())
                fronts.push({distance_to_anchor(next), next, reached.spilled(way)});
        }
    }
    return false;
}

bool IslandFinder::is_too_large(const Flood& flood, ChunkPos position, const ChunkBits& reached) {
    if (flood.voxels > large_part && flood.voxels - reached.count() <= large_part && is_exempt_ &&
        is_exempt_(flood.part))
        return true;
    if (anchors_.max_voxels) return flood.voxels > *anchors_.max_voxels;
    if (flood.voxels <= limits_.voxels) return nodes_.size() > max_chunks;
    undecided_.push_back(first_voxel(position, reached));
    return true;
}

bool IslandFinder::meets_settled(ChunkPos position, const ChunkBits& reached) const {
    return std::ranges::any_of(all_ways, [&](AxisStep way) {
        if (!reached.spills(way)) return false;
        const auto known = nodes_.find(way.from(position));
        return known != nodes_.end() && reached.spilled(way).meets(known->second.settled);
    });
}

std::int64_t IslandFinder::distance_to_anchor(ChunkPos position) const {
    std::int64_t nearest = INT64_MAX;
    for (const VoxelBox& anchor : anchors_.boxes) {
        const VoxelPos gaps = gaps_between(voxels_of(position), anchor);
        nearest = std::min(nearest, std::int64_t{gaps.x} + gaps.y + gaps.z);
    }
    return nearest;
}

bool IslandFinder::is_anchored(ChunkPos position, const ChunkBits& reached) const {
    for (const VoxelBox& anchor : anchors_.boxes) {
        if (!(voxels_of(position) & anchor).empty() &&
            reached.meets(ChunkBits::of_box(position, anchor)))
            return true;
        if (stands_on_column(position, reached, anchor)) return true;
    }
    if (field_.workable() != nullptr && reached.meets(fixed_in(position, field_))) return true;
    return palette_.has_bedrock() && reached.meets(bedrock_in(*field_.chunk(position), palette_));
}

bool IslandFinder::stands_on_column(ChunkPos position, const ChunkBits& reached,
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

bool opens_any(const ChunkChanges& record) {
    return std::ranges::any_of(record, [](const ChangedChunk& it) { return opened_in(it).any(); });
}

bool stays_joined(const Field& field, const Anchors& anchors, const ChunkChanges& record) {
    const VoxelSet opened = opened_by(record);
    const VoxelSet seeds = opened.with_neighbours();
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

VoxelPos first_voxel(ChunkPos position, const ChunkBits& bits) {
    return bits.first().box_in(position).min;
}

}  // namespace karst::detail
