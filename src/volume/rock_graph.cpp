#include "volume/rock_graph.hpp"

#include "volume/neighbours.hpp"
#include "volume/touching.hpp"

namespace karst::detail {

RockGraph::Volume& RockGraph::operator[](const VolumeView& view) {
    static const ChunkChanges none;
    if (const auto known = volumes_.find(view.id()); known != volumes_.end()) return known->second;
    const auto overlay = std::ranges::find(overlays_, &view, &Overlay::view);
    const auto is_exempt = [this, &view](const VoxelSet& part) {
        return is_exempt_ && is_exempt_(view, part);
    };
    const ChunkChanges& changes = overlay != overlays_.end() ? *overlay->changes : none;
    return volumes_.try_emplace(view.id(), view, changes, limits_, is_exempt).first->second;
}

void RockGraph::resume() {
    for (auto& [id, volume] : volumes_) {
        // Under the sanitizers GCC 12 takes an assignment here for a read of uninitialized memory.
        std::destroy_at(&volume.voxels);
        std::construct_at(&volume.voxels, volume.view);
    }
}

Result<> RockGraph::link() {
    for (auto& [id, volume] : volumes_) add_islands(volume);
    for (; nodes_linked_ < nodes_.size(); ++nodes_linked_, chunks_linked_ = 0) {
        if (auto linked = link_part(nodes_linked_); !linked) return linked;
    }
    return {};
}

std::map<std::size_t, std::vector<RockGraph::Part>> RockGraph::groups() {
    std::map<std::size_t, std::vector<Part>> groups;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (!nodes_[root_of(i)].is_held) groups[root_of(i)].push_back(nodes_[i].part);
    }
    return groups;
}

std::optional<std::size_t> RockGraph::group_at(const VolumeView& view, VoxelPos voxel) {
    for (const std::size_t node : (*this)[view].parts) {
        if (nodes_[node].part.voxels()[chunk_of(voxel)].has(index_in_chunk(voxel)))
            return nodes_[root_of(node)].is_held ? std::nullopt : std::optional(root_of(node));
    }
    return {};
}

void RockGraph::add_islands(Volume& volume) {
    while (volume.parts.size() < volume.finder.islands().size()) {
        nodes_.push_back({{&volume, volume.parts.size()}, nodes_.size()});
        volume.parts.push_back(nodes_.size() - 1);
    }
}

std::size_t RockGraph::root_of(std::size_t node) {
    while (nodes_[node].parent != node)
        node = nodes_[node].parent = nodes_[nodes_[node].parent].parent;
    return node;
}

Result<> RockGraph::link_part(std::size_t node) {
    // Only searches in other volumes follow, so its voxels stay where they are.
    const Part part = nodes_[node].part;
    const PlacedRock own{part.volume->view, part.volume->field};
    for (auto it = std::next(part.voxels().begin(), chunks_linked_);
         it != part.voxels().end() && !nodes_[root_of(node)].is_held; ++it, ++chunks_linked_) {
        const auto& [position, bits] = *it;
        const auto neighbours = neighbours_of(finder_, own.volume, bits.box_in(position));
        if (neighbours.empty()) continue;
        if (auto goes_on = limits_.step(); !goes_on) return goes_on;
        for (const VolumeView* neighbour : neighbours) {
            Volume& other = (*this)[*neighbour];
            const Result<VoxelSet> touched =
                rock_touching(own, position, bits, {other.view, other.field}, Touch::holds);
            if (!touched) return touched.error();
            const Result<bool> is_load = touched->empty() ? false : stands_on(other, part);
            if (!is_load) return is_load.error();
            if (*is_load) continue;
            if (auto joined = join(node, other, *touched); !joined) return joined;
        }
    }
    return {};
}

Result<bool> RockGraph::stands_on(const Volume& object, const Part& part) {
    const std::pair key(object.view.id(), part.volume->view.id());
    if (!footings_.contains(key)) {
        Result<VoxelSet> footing =
            footing_of({object.view, object.field}, {part.volume->view, part.volume->field});
        if (!footing) return footing.error();
        footings_[key] = *std::move(footing);
    }
    return share_any(footings_[key], part.voxels());
}

Result<> RockGraph::join(std::size_t node, Volume& other, const VoxelSet& touched) {
    for (const auto& [position, bits] : touched) {
        if (auto found = other.finder.search(position, bits); !found) return found;
        add_islands(other);
        ChunkBits held = bits;
        for (const std::size_t theirs : other.parts) {
            const ChunkBits& island = nodes_[theirs].part.voxels()[position];
            if (!bits.meets(island)) continue;
            held = held - island;
            const std::size_t root = root_of(node), joined = root_of(theirs);
            nodes_[joined].parent = root;
            nodes_[root].is_held = nodes_[root].is_held || nodes_[joined].is_held;
        }
        if (held.any()) nodes_[root_of(node)].is_held = true;
    }
    return {};
}

}  // namespace karst::detail
