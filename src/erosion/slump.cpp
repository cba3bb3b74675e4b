#include "erosion/slump.hpp"

namespace karst::detail {
namespace {

/// What must go from one column to a lower one, for the slope between them to stand.
float excess_between(const HeightField& field, std::size_t high, std::size_t low, float rise) {
    const ColumnLimits& limits = field.limits[high];
    const float height = field.height[high];
    const float other = field.height[low];
    return std::max(0.0F, std::min((height - limits.highest_beside(other, rise)) / 2,
                                   field.limits[low].ceiling - other));
}

void relax_pair(HeightField& field, std::size_t i, std::size_t other, float rise) {
    const float difference = field.height[i] - field.height[other];
    if (std::abs(difference) <= rise) return;
    const auto [high, low] = difference > 0 ? std::pair(i, other) : std::pair(other, i);
    const float moved = excess_between(field, high, low, rise);
    field.height[high] -= moved;
    field.height[low] += moved;
}

/// The ground that has gone from each column to the next along X and along Z. It looks for the
/// least flows after which no slope is too steep. Unlike ground that is handed from neighbour to
/// neighbour, a flow can be taken back, so those of a coarser field are a safe first guess.
class SlumpFlows {
public:
    SlumpFlows(SharedHeights field, float slope)
        : field_(std::move(field)), rise_(slope * field_->spacing) {}

    /// `coarse` may be null.
    void guess(const SlumpFlows* coarse, int row) {
        const HeightField& field = *field_;
        flows_.resize(field.size());
        for (int x = 0; x < field.width && coarse != nullptr; ++x) {
            const HeightField& wide = *coarse->field_;
            const std::size_t i = field.index(x, row);
            const std::size_t own = wide.index(x / 2, row / 2);
            for (std::size_t axis = 0; axis < 2; ++axis) {
                if (!field.has(i) || !field.has(i + field.offsets[4 + axis])) continue;
                // A coarse column has four times the area, and a side that is twice as long.
                const bool is_inside = (axis == 0 ? x : row) % 2 == 0;
                flows_[i][axis] = coarse->flows_[own][axis] +
                                  coarse->flows_[is_inside ? own + wide.offsets[axis] : own][axis];
            }
        }
    }

    /// Works the heights out from the flows, which leaves no rounding where there are none.
    void set_heights(int row) {
        HeightField& field = *field_;
        field.for_each_in(row, [&](std::size_t i) {
            field.height[i] =
                field.limits[i].start + ((flows_[i + field.offsets[0]][0] - flows_[i][0]) +
                                         (flows_[i + field.offsets[1]][1] - flows_[i][1]));
        });
    }

    void relax(int row) {
        constexpr float pace = 0.55F;  // From 2/3 on it would not settle.
        HeightField& field = *field_;
        const std::size_t down = field.offsets[5];
        field.for_each_in(row, [&](std::size_t i) {
            std::array<float, 2>& flow = flows_[i];
            const float along_x = field.height[i] - field.height[i + 1];
            const float along_z = field.height[i] - field.height[i + down];
            if (flow[0] == 0 && flow[1] == 0 &&
                along_x * along_x + along_z * along_z <= rise_ * rise_)
                return;
            const float x = flow[0] + pace * soft_drop(i, i + 1);
            const float z = flow[1] + pace * soft_drop(i, i + down);
            const float size = std::sqrt(x * x + z * z);
            const float kept = size > pace * rise_ ? 1 - pace * rise_ / size : 0;
            const float more_x = x * kept - flow[0];
            const float more_z = z * kept - flow[1];
            field.height[i] -= more_x + more_z;
            field.height[i + 1] += more_x;
            field.height[i + down] += more_z;
            flow = {x * kept, z * kept};
        });
    }

private:
    /// From one column to another, where hard rock counts for less and fixed rock for nothing.
    float soft_drop(std::size_t from, std::size_t to) const {
        const HeightField& field = *field_;
        if (!field.has(to)) return 0;
        const bool falls = field.height[from] > field.height[to];
        const auto [high, low] = falls ? std::pair(from, to) : std::pair(to, from);
        const ColumnLimits& limits = field.limits[high];
        float top = field.height[high];
        const float foot = std::min(std::max(field.height[low], limits.floor), top);
        float drop = 0;
        float hardness = 1;
        for (const ColumnLimits::HardLayer& layer : limits.hard) {
            if (layer.top <= foot) break;
            drop += std::max(top - layer.top, 0.0F) / hardness;
            top = std::min(top, layer.top);
            hardness = layer.hardness;
        }
        drop = std::min(drop + (top - foot) / hardness,
                        std::max(field.limits[low].ceiling - field.height[low], 0.0F));
        return falls ? drop : -drop;
    }

    SharedHeights field_;
    float rise_;
    std::vector<std::array<float, 2>> flows_;
};

}  // namespace

void add_slumping(Stages& stages, const SharedHeights& field, float slope) {
    int coarser = 0;
    while (16 << coarser <= std::min(field->width, field->depth) && coarser < 6) ++coarser;
    const std::vector<SharedHeights> levels = add_pyramid(stages, field, coarser);
    std::shared_ptr<SlumpFlows> coarse;
    for (auto level = levels.size(); level-- > 0;) {
        const auto flows = std::make_shared<SlumpFlows>(levels[level], slope);
        const int rows = levels[level]->depth;
        const int width = levels[level]->width;
        const auto set_heights = [flows](int row) { flows->set_heights(row); };
        stages.add(rows, 10.0 * width, [=](int row) { flows->guess(coarse.get(), row); });
        stages.add(rows, 3.0 * width, set_heights);
        stages.add((64 << level) * rows, 8.0 * width, [=](int turn) { flows->relax(turn % rows); });
        stages.add(rows, 3.0 * width, set_heights);
        coarse = flows;
    }
    stages.add(field->depth, 3.0 * field->width, [=](int row) {
        field->for_each_in(row, [&](std::size_t i) {
            field->height[i] = field->limits[i].clamped(field->height[i]);
        });
    });
    // Neighbours even out what is left, and the little that is then too steep is cut away.
    const int turns = 2 * field->depth;
    stages.add(4 * turns, 18.0 * field->width, [=](int turn) {
        field->sweep(turn % turns, [&](std::size_t i, std::size_t other, float length) {
            relax_pair(*field, i, other, slope * length);
        });
    });
    stages.add(turns, 25.0 * field->width, [=](int turn) {
        field->sweep(turn, [&](std::size_t i, std::size_t other, float length) {
            field->height[i] =
                std::min(field->height[i],
                         field->limits[i].highest_beside(field->height[other], slope * length));
        });
    });
}

void slump_once(HeightField& field, float slope, float most, std::span<const float> weights) {
    std::vector<float> moves(field.size());
    for (int row = 0; row < field.depth; ++row) {
        field.sweep(row, [&](std::size_t i, std::size_t other, float length) {
            const bool is_higher = field.height[i] > field.height[other];
            const auto [high, low] = is_higher ? std::pair(i, other) : std::pair(other, i);
            // A column at an edge has seven lower neighbours, of which each takes its share.
            const float moved = std::min(excess_between(field, high, low, slope * length), most) *
                                std::min(weights[i], weights[other]) / 7;
            moves[high] -= moved;
            moves[low] += moved;
        });
    }
    for (int row = 0; row < field.depth; ++row) {
        field.for_each_in(row, [&](std::size_t i) {
            field.height[i] =
                field.limits[i].clamped(field.height[i] + std::clamp(moves[i], -most, most));
        });
    }
}

}  // namespace karst::detail
