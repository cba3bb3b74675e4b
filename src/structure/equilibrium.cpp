#include "structure/equilibrium.hpp"

#include <algorithm>
#include <functional>

namespace karst::detail {
namespace {

constexpr std::size_t rows_per_slice = 128;
/// Of blocks, for one factorization: about a fifth of a second. A larger one merges more cells.
constexpr double most_products = 2e6;
/// Of merging. At it all nodes that are joined merge, so that there is nothing left to order.
constexpr int last_level = 6;
constexpr int most_iterations = 200;
/// The error that is left, in energy, as a share of the first.
constexpr double tolerance = 1e-7;

SlicedTask for_each_index(std::size_t count, std::function<void(std::size_t)> visit) {
    for (std::size_t i = 0; i < count; ++i) {
        visit(i);
        if (i % rows_per_slice == rows_per_slice - 1) co_yield {};
    }
}

double inner_of_all(const std::vector<Vector6>& a, const std::vector<Vector6>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += inner(a[i], b[i]);
    return sum;
}

Matrix6& block_at(std::vector<std::pair<int, Matrix6>>& row, int column) {
    const auto found = std::ranges::find(row, column, &std::pair<int, Matrix6>::first);
    return found != row.end() ? found->second : row.emplace_back(column, Matrix6{}).second;
}

}  // namespace

Equilibrium::Equilibrium(std::vector<Node> nodes, std::vector<Joint> joints)
    : nodes_(std::move(nodes)), joints_(std::move(joints)), motion_(nodes_.size()) {}

Vector6 Equilibrium::motion_across(std::size_t joint) const {
    const Joint& it = joints_[joint];
    const auto motion_of = [&](int node) {
        return node == fixed ? Vector6{}
                             : motion_at(motion_[node], it.section->centre() - nodes_[node].centre);
    };
    Vector6 across = motion_of(it.second);
    add_scaled(across, motion_of(it.first), -1);
    return across;
}

void Equilibrium::add_joint(const Joint& joint) {
    const std::array ends = {joint.first, joint.second};
    const std::array<BondSection::Mode, 6> modes = joint.section->modes();
    for (std::size_t end = 0; end < 2; ++end) {
        const int own = ends[end];
        const int other = ends[1 - end];
        if (own == fixed) continue;
        Matrix6* between = other == fixed ? nullptr : &block_at(rows_[own].others, other);
        for (const BondSection::Mode& mode : modes) {
            const auto on = [&](int node) {
                return load_from(mode.direction, joint.section->centre() - nodes_[node].centre);
            };
            const double stiffness = mode.stiffness * joint.stiffness;
            add_outer(rows_[own].diagonal, on(own), on(own), stiffness);
            if (between != nullptr) add_outer(*between, on(own), on(other), -stiffness);
        }
    }
}

SlicedTask Equilibrium::assemble() {
    rows_.reserve(nodes_.size());
    SlicedTask rows = for_each_index(
        nodes_.size(), [this](std::size_t /*row*/) { rows_.emplace_back().others.reserve(4); });
    while (rows.step()) co_yield {};
    SlicedTask joints =
        for_each_index(joints_.size(), [this](std::size_t i) { add_joint(joints_[i]); });
    while (joints.step()) co_yield {};
    SlicedTask inverses = for_each_index(rows_.size(), [this](std::size_t i) {
        rows_[i].inverse_factor = inverse_factor(rows_[i].diagonal);
    });
    while (inverses.step()) co_yield {};
}

void Equilibrium::merge(int level) {
    const auto merges = [&](const Node& a, const Node& b) {
        if (level == 0 && (!a.is_bulk || !b.is_bulk)) return false;
        const int shift = std::max(level, 1);
        return level == last_level ||
               coarser<VoxelSpace>(a.place, shift) == coarser<VoxelSpace>(b.place, shift);
    };
    groups_.assign(nodes_.size(), -1);
    leaders_.clear();
    std::vector<int> open;
    for (int leader = 0; leader < std::ssize(nodes_); ++leader) {
        if (groups_[leader] >= 0) continue;
        groups_[leader] = static_cast<int>(leaders_.size());
        leaders_.push_back(leader);
        for (open = {leader}; !open.empty();) {
            const int at = open.back();
            open.pop_back();
            for (const auto& [next, block] : rows_[at].others) {
                if (groups_[next] >= 0 || !merges(nodes_[at], nodes_[next])) continue;
                groups_[next] = groups_[leader];
                open.push_back(next);
            }
        }
    }
}

BlockCholesky::Pattern Equilibrium::pattern_of_groups() const {
    BlockCholesky::Pattern pattern(leaders_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        std::vector<int>& columns = pattern[groups_[row]];
        for (const auto& [next, block] : rows_[row].others) {
            const auto at = std::ranges::lower_bound(columns, groups_[next]);
            if (groups_[next] != groups_[row] && (at == columns.end() || *at != groups_[next]))
                columns.insert(at, groups_[next]);
        }
    }
    return pattern;
}

Vec3 Equilibrium::arm_in_group(int node) const {
    return nodes_[node].centre - nodes_[leaders_[groups_[node]]].centre;
}

void Equilibrium::add_to_groups(int row, int column, Matrix6 block) {
    Matrix6* sum = direct_.block(groups_[row], groups_[column]);
    if (sum == nullptr) return;
    for (const int node : {row, column}) {
        const Vec3 arm = arm_in_group(node);
        for (Vector6& each : block) each = load_from(each, arm);
        block = transposed(block);
    }
    for (std::size_t j = 0; j < 6; ++j) add_scaled((*sum)[j], block[j], 1);
}

SlicedTask Equilibrium::factorize_groups() {
    for (int level = 0; !direct_.is_ordered(); ++level) {
        merge(level);
        co_yield {};
        SlicedTask order = direct_.order(pattern_of_groups(), most_products);
        while (order.step()) co_yield {};
    }
    SlicedTask sums = for_each_index(rows_.size(), [this](std::size_t i) {
        const int row = static_cast<int>(i);
        add_to_groups(row, row, rows_[i].diagonal);
        for (const auto& [column, block] : rows_[i].others) add_to_groups(row, column, block);
    });
    while (sums.step()) co_yield {};
    for (SlicedTask task = direct_.factorize(); task.step();) co_yield {};
}

Vector6 Equilibrium::row_times(std::size_t row, const Vector& values) const {
    Vector6 sum = times(rows_[row].diagonal, values[row]);
    for (const auto& [column, block] : rows_[row].others)
        add_scaled(sum, times(block, values[column]), 1);
    return sum;
}

void Equilibrium::relax(std::size_t row, const Vector& load, Vector& values) const {
    Vector6 left = load[row];
    add_scaled(left, row_times(row, values), -1);
    const Matrix6& factor = rows_[row].inverse_factor;
    add_scaled(values[row], transposed_times(factor, times(factor, left)), 1);
}

SlicedTask Equilibrium::precondition(const Vector& load, Vector& out) const {
    const std::size_t count = rows_.size();
    out.assign(count, {});
    SlicedTask forward = for_each_index(count, [&](std::size_t i) { relax(i, load, out); });
    while (forward.step()) co_yield {};

    Vector of_groups(leaders_.size());
    SlicedTask gather = for_each_index(count, [&](std::size_t i) {
        Vector6 left = load[i];
        add_scaled(left, row_times(i, out), -1);
        add_scaled(of_groups[groups_[i]], load_from(left, arm_in_group(static_cast<int>(i))), 1);
    });
    while (gather.step()) co_yield {};
    for (SlicedTask task = direct_.solve(of_groups); task.step();) co_yield {};
    for (int i = 0; i < std::ssize(rows_); ++i)
        add_scaled(out[i], motion_at(of_groups[groups_[i]], arm_in_group(i)), 1);

    SlicedTask backward =
        for_each_index(count, [&](std::size_t i) { relax(count - 1 - i, load, out); });
    while (backward.step()) co_yield {};
}

SlicedTask Equilibrium::solve() {
    for (SlicedTask task = assemble(); task.step();) co_yield {};
    for (SlicedTask task = factorize_groups(); task.step();) co_yield {};

    const std::size_t count = nodes_.size();
    Vector left(count);
    for (std::size_t i = 0; i < count; ++i) left[i] = six_of(nodes_[i].weight, {});
    Vector guess;
    Vector way(count);
    Vector response(count);
    double first_error = 0;
    double last_error = 0;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        for (SlicedTask task = precondition(left, guess); task.step();) co_yield {};
        const double error = inner_of_all(left, guess);
        if (iteration == 0) first_error = last_error = error;
        if (!(error > first_error * tolerance)) break;
        for (std::size_t i = 0; i < count; ++i) add_scaled(guess[i], way[i], error / last_error);
        way.swap(guess);
        last_error = error;

        SlicedTask product =
            for_each_index(count, [&](std::size_t i) { response[i] = row_times(i, way); });
        while (product.step()) co_yield {};
        const double curvature = inner_of_all(way, response);
        if (!(curvature > 0)) break;
        for (std::size_t i = 0; i < count; ++i) {
            add_scaled(motion_[i], way[i], error / curvature);
            add_scaled(left[i], response[i], -error / curvature);
        }
    }
}

}  // namespace karst::detail
