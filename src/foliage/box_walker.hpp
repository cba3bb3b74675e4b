#pragma once

#include <optional>
#include <vector>

#include "core/coords.hpp"

namespace karst::detail {

/// GridBox::descend, a few boxes at a time.
template <class Space>
class BoxWalker {
public:
    BoxWalker() = default;
    explicit BoxWalker(const GridBox<Space>& box) {
        if (!box.empty()) boxes_.push_back(box);
    }

    bool done() const { return boxes_.empty(); }

    /// The next position, if it is near enough to be reached in one short step.
    template <class Enter>
    std::optional<GridPos<Space>> step(Enter&& enter) {
        for (int left = 16; left > 0 && !done(); --left) {
            const GridBox<Space> box = boxes_.back();
            boxes_.pop_back();
            if (!enter(box)) continue;
            if (box.count() == 1) return box.min;
            for (const GridBox<Space>& half : box.halves()) boxes_.push_back(half);
        }
        return {};
    }

private:
    std::vector<GridBox<Space>> boxes_;
};

}  // namespace karst::detail
