#pragma once

#include <bit>
#include <optional>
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
        last_.reset();
        std::uint64_t& bits = blocks_[block_of(node)];
        return (std::exchange(bits, bits | bit_of(node)) & bit_of(node)) == 0;
    }
    /// Whether it was there.
    bool erase(const Node& node) {
        const auto found = blocks_.find(block_of(node));
        if (found == blocks_.end() || (found->second & bit_of(node)) == 0) return false;
        last_.reset();
        found->second &= ~bit_of(node);
        if (found->second == 0) blocks_.erase(found);
        return true;
    }

    /// Visits those that the other set lacks, in no fixed order.
    template <class Visit>
    void for_each_not_in(const NodeSet& other, Visit&& visit) const {
        for (const auto& [block, bits] : blocks_)
            for_each(block, bits & ~other.bits_of(block), visit);
    }
    /// Visits those of one level in a box, in no fixed order.
    template <class Visit>
    void for_each_in(int level, const NodeBox& box, Visit&& visit) const {
        const NodeBox blocks = coarser<NodeSpace>(box, 2);
        const auto visit_block = [&](const Node& block, std::uint64_t bits) {
            if (bits != 0) for_each(block, bits & bits_in(block, box), visit);
        };
        if (blocks.count() <= static_cast<double>(blocks_.size()))
            return blocks.for_each(
                [&](NodePos at) { visit_block({level, at}, bits_of({level, at})); });
        for (const auto& [block, bits] : blocks_) {
            if (block.level == level && blocks.contains(block.position)) visit_block(block, bits);
        }
    }

private:
    static NodeBox nodes_in(const Node& block) {
        return finer<NodeSpace>(NodeBox::of(block.position), 2);
    }
    template <class Visit>
    static void for_each(const Node& block, std::uint64_t bits, Visit&& visit) {
        for (; bits != 0; bits &= bits - 1) {
            const int i = std::countr_zero(bits);
            visit(Node{block.level, nodes_in(block).min + NodePos{i & 3, i >> 2 & 3, i >> 4}});
        }
    }
    /// Of a box that meets the block.
    static std::uint64_t bits_in(const Node& block, const NodeBox& box) {
        const NodeBox part = box & nodes_in(block);
        const NodePos size = part.size();
        const std::uint64_t row = 0xF >> (4 - size.x);
        const std::uint64_t rows = 0x1111 >> 4 * (4 - size.y);
        const std::uint64_t slices = 0x0001'0001'0001'0001 >> 16 * (4 - size.z);
        return row * rows * slices * bit_of({block.level, part.min});
    }
    static Node block_of(const Node& node) {
        return {node.level, coarser<NodeSpace>(node.position, 2)};
    }
    static std::uint64_t bit_of(const Node& node) {
        const auto [x, y, z] = node.position;
        return std::uint64_t{1} << ((x & 3) | (y & 3) << 2 | (z & 3) << 4);
    }
    std::uint64_t bits_of(const Node& block) const {
        if (!last_ || last_->first != block) {
            const auto found = blocks_.find(block);
            last_.emplace(block, found != blocks_.end() ? found->second : 0);
        }
        return last_->second;
    }

    std::unordered_map<Node, std::uint64_t, NodeHash> blocks_;
    /// The block that was asked for last, as the next mostly is.
    mutable std::optional<std::pair<Node, std::uint64_t>> last_;
};

}  // namespace karst::detail
