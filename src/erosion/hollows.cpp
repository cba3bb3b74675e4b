#include "erosion/hollows.hpp"

#include <functional>
#include <queue>

namespace karst::detail {
namespace {

/// Floods a field from its outlets, the lowest column first.
class HollowFiller {
public:
    HollowFiller(SharedHeights field, Outlets outlets)
        : field_(std::move(field)), outlets_(std::move(outlets)) {}

    /// Each column takes one call to be reached as an outlet, if it is one, and one to be left.
    void advance() {
        // So that a hollow which is filled still drains.
        constexpr float least_slope = 1.0F / 128;
        HeightField& field = *field_;
        if (is_reached_.empty()) is_reached_.resize(field.size());
        if (next_outlet_ < outlets_->size()) return reach((*outlets_)[next_outlet_++]);
        if (shore_.empty()) return;
        const auto [height, i] = shore_.top();
        shore_.pop();
        for (std::size_t way = 0; way < 8; ++way) {
            const std::size_t other = i + field.offsets[way];
            if (is_reached_[other] != 0 || !field.has(other)) continue;
            if (field.height[other] < height) {
                field.height[other] = field.limits[other].clamped(
                    height + least_slope * column_steps[way].length * field.spacing);
            }
            reach(other);
        }
    }

private:
    /// With the index no two are equal, so any heap gives them in one order.
    using Entry = std::pair<float, std::uint32_t>;

    void reach(std::size_t i) {
        is_reached_[i] = 1;
        shore_.emplace(field_->height[i], static_cast<std::uint32_t>(i));
    }

    SharedHeights field_;
    Outlets outlets_;
    std::size_t next_outlet_ = 0;
    std::vector<std::uint8_t> is_reached_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore_;
};

}  // namespace

Outlets add_outlet_search(Stages& stages, const SharedHeights& field) {
    auto outlets = std::make_shared<std::vector<std::uint32_t>>();
    stages.add(field->depth, 15.0 * field->width, [field, outlets](int row) {
        field->for_each_in(row, [&](std::size_t i) {
            const bool drains = std::any_of(
                field->offsets.begin(), field->offsets.begin() + 8,
                [&](std::size_t offset) { return field->height[i + offset] < field->height[i]; });
            if (!drains || field->is_at_edge(i)) outlets->push_back(static_cast<std::uint32_t>(i));
        });
    });
    return outlets;
}

void add_hollow_filling(Stages& stages, const SharedHeights& field, const Outlets& outlets) {
    stages.add(
        2 * field->depth, 80.0 * field->width,
        [filler = std::make_shared<HollowFiller>(field, outlets), width = field->width](int) {
            for (int n = 0; n < width; ++n) filler->advance();
        });
}

}  // namespace karst::detail
