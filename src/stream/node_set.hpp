#pragma once

#include <bit>
#include <unordered_map>
#include <utility>

#include "stream/node.hpp"

namespace karst::detail {

/// A word of bits for each 4 × 4 × 4 nodes, so that the thousands around a viewer stay in the
/// cache.
class NodeSet {
public:
    bool empty() const { return blocks_.empty(); }
    bool contains(const Node& node) const { return (bits_of(block_of(node)) & bit_of(node)) != 0; }

    /// Whether it was not there.
    bool insert(const Node& node) {
        std::uint64_t& bits = blocks_[block_of(node)];
        return (std::exchange(bits, bits | bit_of(node)) & bit_of(node)) == 0;
    }
    /// Whether it was there.
    bool erase(const Node& node) {
        const auto found = blocks_.find(block_of(node));
        if (found == blocks_.end() || (found->second & bit_of(node)) == 0) return false;
        found->second &= ~bit_of(node);
        if (found->second == 0) blocks_.erase(found);
        return true;
    }

    /// Visits those that the other set lacks, in no fixed order.
    template <class Visit>
    void for_each_not_in(const NodeSet& other, Visit&& visit) const {
        for (const auto& [block, bits] : blocks_) {
            const NodePos first = finer<NodeSpace>(NodeBox::of(block.position), 2).min;
            for (std::uint64_t left = bits & ~other.bits_of(block); left != 0; left &= left - 1) {
                const int i = std::countr_zero(left);
                visit(Node{block.level, first + NodePos{i & 3, i >> 2 & 3, i >> 4}});
            }
        }
    }

private:
    static Node block_of(const Node& node) {
        return {node.level, coarser<NodeSpace>(node.position, 2)};
    }
    static std::uint64_t bit_of(const Node& node) {
        const auto [x, y, z] = node.position;
        return std::uint64_t{1} << ((x & 3) | (y & 3) << 2 | (z & 3) << 4);
    }
    std::uint64_t bits_of(const Node& block) const {
        const auto found = blocks_.find(block);
        return found != blocks_.end() ? found->second : 0;
    }

    std::unordered_map<Node, std::uint64_t, NodeHash> blocks_;
};

}  // namespace karst::detail
