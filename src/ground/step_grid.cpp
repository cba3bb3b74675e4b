#include "ground/step_grid.hpp"

#include <algorithm>
#include <cmath>

namespace karst::detail {
namespace {

constexpr std::uint32_t has_samples = 2;

StepGrid empty_grid(const BrickBox& box) {
    StepGrid grid(box, deep_air);
    grid.transform([](Steps steps) { return steps < 0 ? deep_rock : steps; });
    return grid;
}

void write_brick(ByteWriter& out, std::span<const Steps> rest) {
    while (!rest.empty()) {
        const Steps steps = rest[0];
        std::size_t run = 1;
        while (is_deep(steps) && run < rest.size() && rest[run] == steps) ++run;
        out.byte(static_cast<std::uint8_t>(steps));
        if (is_deep(steps)) out.natural(run - 1);
        rest = rest.subspan(run);
    }
}

void read_brick(ByteReader& in, std::span<Steps> rest) {
    while (!rest.empty()) {
        const auto steps = static_cast<Steps>(in.byte());
        const std::size_t run =
            1 + (is_deep(steps) ? static_cast<std::size_t>(in.natural(rest.size() - 1)) : 0);
        std::ranges::fill(rest.first(run), steps);
        rest = rest.subspan(run);
    }
}

}  // namespace

StepGrid in_steps(const BrickGrid<float>& distances) {
    StepGrid grid = empty_grid(distances.box());
    distances.box().for_each([&](BrickPos position) {
        const std::uint32_t slot = distances.slot(position);
        if (slot == StepGrid::inside) grid.set_inside(position);
        if (slot <= StepGrid::inside) return;
        // A sample on the surface has its side in the sign of its zero.
        std::ranges::transform(distances.brick(position), grid.own(position).begin(),
                               [](float distance) {
                                   const Steps size = to_steps(std::abs(distance));
                                   return std::signbit(distance) ? static_cast<Steps>(~size) : size;
                               });
    });
    return grid;
}

void write_step_grid(ByteWriter& out, const StepGrid& grid) {
    for (int axis = 0; axis < 3; ++axis)
        out.integer(grid.box().min[axis]).natural(grid.box().size()[axis]);
    grid.box().for_each([&](BrickPos at) {
        out.natural(std::min(grid.slot(at), has_samples));
        if (grid.slot(at) >= has_samples) write_brick(out, grid.brick(at));
    });
}

std::optional<StepGrid> read_step_grid(ByteView bytes) {
    constexpr std::int64_t most = 1 << 20;
    ByteReader in(bytes);
    BrickBox box;
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = static_cast<std::int32_t>(in.integer(most));
        box.max[axis] = box.min[axis] + static_cast<std::int32_t>(in.natural(most));
    }
    if (box.empty() || box.count() > static_cast<double>(bytes.size())) return {};
    StepGrid grid = empty_grid(box);
    box.for_each([&](BrickPos at) {
        const std::uint64_t slot = in.natural(has_samples);
        if (slot == StepGrid::inside) grid.set_inside(at);
        if (slot == has_samples && !in.failed()) read_brick(in, grid.own(at));
    });
    return in.done() ? std::optional(std::move(grid)) : std::nullopt;
}

}  // namespace karst::detail
