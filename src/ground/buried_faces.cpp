#include "ground/buried_faces.hpp"

#include <cmath>
#include <deque>
#include <unordered_set>

// A true depth falls by one cell for each cell toward the outside. At a buried face it has nowhere
// to fall, so it is less than its neighbours imply, and it is raised until all agree.
namespace karst::detail {
namespace {

/// True depths beside a sharp edge can be this far under what their neighbours imply.
constexpr float doubt = 0.3F;
constexpr float precision = 0.02F;

constexpr std::array<VoxelPos, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Along each axis, the lesser depth of the two neighbours.
using Upwind = std::array<float, 3>;

Upwind upwind_of(const BrickGrid<float>& distances, const float* sample, VoxelPos p) {
    Upwind depths{};
    for (int axis = 0; axis < 3; ++axis) {
        const int place = p[axis] & (brick_side - 1);
        const int stride = 1 << (axis * brick_shift);
        const float before = place > 0 ? sample[-stride] : distances.at(p - axes[axis]);
        const float after = place < brick_side - 1 ? sample[stride] : distances.at(p + axes[axis]);
        depths[axis] = -std::max(before, after);
    }
    return depths;
}

bool implies_more(const Upwind& upwind, float depth) {
    float square_slope = 0;
    for (const float neighbour : upwind) {
        const float rise = std::max(depth - neighbour, 0.0F);
        square_slope += rise * rise;
    }
    return square_slope < 1;
}

/// The depth at which the slope is 1.
float implied_depth(Upwind upwind) {
    std::ranges::sort(upwind);
    const float b = upwind[1] - upwind[0];
    const float c = upwind[2] - upwind[0];
    if (b >= 1) return upwind[0] + 1;
    const float from_two = (b + std::sqrt(2 - b * b)) / 2;
    if (from_two <= c) return upwind[0] + from_two;
    return upwind[0] + (b + c + std::sqrt((b + c) * (b + c) - 3 * (b * b + c * c - 1))) / 3;
}

class Deepening {
public:
    explicit Deepening(BrickGrid<float>& distances)
        : distances_(distances), limit_(distances.limit()) {}

    void check(BrickPos position) {
        if (distances_.slot(position) <= BrickGrid<float>::inside) return;
        float* sample = distances_.own(position).data();
        samples_of(position).for_each([&](VoxelPos p) {
            if (is_shallow(*sample)) raise(p, sample, doubt);
            ++sample;
        });
    }

    void spread() {
        for (; !waiting_.empty(); waiting_.pop_front()) {
            const VoxelPos p = waiting_.front();
            if (!is_shallow(distances_.at(p))) continue;
            float* sample = &distances_.own(brick_of(p))[index_in_brick(p)];
            raise(p, sample, raised_.contains(p) ? precision : doubt);
        }
    }

private:
    bool is_shallow(float distance) const { return std::signbit(distance) && distance > -limit_; }

    void raise(VoxelPos p, float* sample, float tolerance) {
        const Upwind upwind = upwind_of(distances_, sample, p);
        if (!implies_more(upwind, tolerance - *sample)) return;
        *sample = -std::min(implied_depth(upwind), limit_);
        if (is_shallow(*sample)) raised_.insert(p);
        for (const VoxelPos axis : axes) {
            for (const VoxelPos neighbour : {p - axis, p + axis}) {
                if (is_shallow(distances_.at(neighbour))) waiting_.push_back(neighbour);
            }
        }
    }

    BrickGrid<float>& distances_;
    float limit_;
    std::deque<VoxelPos> waiting_;
    std::unordered_set<VoxelPos, GridHash> raised_;
};

}  // namespace

void erase_buried_faces(BrickGrid<float>& distances) {
    Deepening deepening(distances);
    distances.box().for_each([&](BrickPos position) { deepening.check(position); });
    deepening.spread();
}

}  // namespace karst::detail
