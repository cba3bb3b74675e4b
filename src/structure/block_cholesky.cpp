#include "structure/block_cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <queue>

namespace karst::detail {
namespace {

/// Columns between two pauses, where each is little work.
constexpr std::size_t columns_per_slice = 64;

/// Adds `scale` × `a` × the transpose of `b`.
void add_product(Matrix6& sum, const Matrix6& a, const Matrix6& b, double scale) {
    for (std::size_t j = 0; j < 6; ++j) {
        Vector6 column = sum[j];
        for (std::size_t k = 0; k < 6; ++k) add_scaled(column, a[k], b[k][j] * scale);
        sum[j] = column;
    }
}

}  // namespace

Matrix6 inverse_factor(const Matrix6& matrix) {
    Matrix6 factor = matrix;
    for (std::size_t j = 0; j < 6; ++j) {
        for (std::size_t k = 0; k < j; ++k) add_scaled(factor[j], factor[k], -factor[k][j]);
        // Rounding can eat the pivot of a huge part that hangs on a single voxel.
        const double pivot = std::sqrt(std::max({factor[j][j], matrix[j][j] * 1e-15, 1e-30}));
        for (std::size_t i = j + 1; i < 6; ++i) factor[j][i] /= pivot;
        factor[j][j] = pivot;
    }
    Matrix6 inverse{};
    for (std::size_t j = 0; j < 6; ++j) {
        inverse[j][j] = 1;
        for (std::size_t k = j; k < 6; ++k) {
            inverse[j][k] /= factor[k][k];
            for (std::size_t i = k + 1; i < 6; ++i) inverse[j][i] -= factor[k][i] * inverse[j][k];
        }
    }
    return inverse;
}

SlicedTask BlockCholesky::order(Pattern pattern, double most_products) {
    is_ordered_ = false;
    columns_.clear();
    columns_.reserve(pattern.size());
    place_of_.assign(pattern.size(), -1);
    // An entry whose degree is out of date is skipped when it comes up.
    using Entry = std::pair<std::size_t, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> by_degree;
    for (int i = 0; i < std::ssize(pattern); ++i) by_degree.emplace(pattern[i].size(), i);
    std::vector<int> joined;
    while (!by_degree.empty()) {
        const Entry next = by_degree.top();
        by_degree.pop();
        const int index = next.second;
        if (place_of_[index] >= 0 || pattern[index].size() != next.first) continue;
        most_products -= static_cast<double>(next.first * (next.first + 3)) / 2;
        if (most_products < 0) co_return;
        place_of_[index] = static_cast<int>(columns_.size());
        Column& column = columns_.emplace_back();
        column.index = index;
        column.rows = std::move(pattern[index]);
        for (const int row : column.rows) {
            joined.clear();
            std::ranges::set_union(pattern[row], column.rows, std::back_inserter(joined));
            std::erase_if(joined, [&](int other) { return other == row || other == index; });
            pattern[row].swap(joined);
            by_degree.emplace(pattern[row].size(), row);
        }
        co_yield {};
    }
    for (Column& column : columns_) {
        for (int& row : column.rows) row = place_of_[row];
        std::ranges::sort(column.rows);
        column.blocks.resize(column.rows.size());
        co_yield {};
    }
    is_ordered_ = true;
}

Matrix6* BlockCholesky::block(int row, int column) {
    Column& in = columns_[place_of_[column]];
    if (row == column) return &in.diagonal;
    if (place_of_[row] < place_of_[column]) return nullptr;
    return &in.blocks[std::ranges::lower_bound(in.rows, place_of_[row]) - in.rows.begin()];
}

void BlockCholesky::update_column(const Column& from, std::size_t entry) {
    Column& to = columns_[from.rows[entry]];
    const Matrix6 pivot = from.blocks[entry];
    add_product(to.diagonal, pivot, pivot, -1);
    // Elimination has given `to` every later row of `from`.
    std::size_t at = 0;
    for (std::size_t i = entry + 1; i < from.rows.size(); ++i) {
        while (to.rows[at] != from.rows[i]) ++at;
        add_product(to.blocks[at], from.blocks[i], pivot, -1);
    }
}

SlicedTask BlockCholesky::factorize() {
    for (Column& column : columns_) {
        column.diagonal = inverse_factor(column.diagonal);
        for (Matrix6& block : column.blocks) {
            Matrix6 scaled{};
            add_product(scaled, block, column.diagonal, 1);
            block = scaled;
        }
        for (std::size_t entry = 0; entry < column.rows.size(); ++entry) {
            update_column(column, entry);
            if (entry % 16 == 0) co_yield {};
        }
    }
}

SlicedTask BlockCholesky::solve(std::vector<Vector6>& values) const {
    for (std::size_t place = 0; place < columns_.size(); ++place) {
        const Column& column = columns_[place];
        const Vector6 own = values[column.index] = times(column.diagonal, values[column.index]);
        for (std::size_t i = 0; i < column.rows.size(); ++i)
            add_scaled(values[columns_[column.rows[i]].index], times(column.blocks[i], own), -1);
        if (place % columns_per_slice == 0) co_yield {};
    }
    for (std::size_t place = columns_.size(); place-- > 0;) {
        const Column& column = columns_[place];
        Vector6 own = values[column.index];
        for (std::size_t i = 0; i < column.rows.size(); ++i) {
            const Vector6& later = values[columns_[column.rows[i]].index];
            add_scaled(own, transposed_times(column.blocks[i], later), -1);
        }
        values[column.index] = transposed_times(column.diagonal, own);
        if (place % columns_per_slice == 0) co_yield {};
    }
}

}  // namespace karst::detail
