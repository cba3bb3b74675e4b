#pragma once

#include <vector>

#include "structure/matrix6.hpp"
#include "structure/sliced_task.hpp"

namespace karst::detail {

/// The inverse of the lower Cholesky factor of a symmetric positive definite block.
Matrix6 inverse_factor(const Matrix6& matrix);

/// A direct solver for a sparse symmetric positive definite matrix of blocks. Call `order`, add the
/// matrix, call `factorize`, and then `solve` any number of times.
class BlockCholesky {
public:
    /// For each row, the other columns that have a block, in ascending order.
    using Pattern = std::vector<std::vector<int>>;

    /// Chooses the order of elimination, by minimum degree. It gives up, and `is_ordered` is false,
    /// if factorizing would take more than `most_products` products of two blocks.
    SlicedTask order(Pattern pattern, double most_products);
    bool is_ordered() const { return is_ordered_; }

    /// The block at (row, column), of the two that mirror each other, if it is the one that is
    /// kept. Otherwise null.
    Matrix6* block(int row, int column);

    SlicedTask factorize();
    /// Replaces the right-hand side with the solution.
    SlicedTask solve(std::vector<Vector6>& values) const;

private:
    struct Column {
        int index = 0;          ///< In the caller's numbering.
        std::vector<int> rows;  ///< Below the diagonal, as places in `columns_`, ascending.
        std::vector<Matrix6> blocks;
        Matrix6 diagonal{};  ///< Once factorized, the inverse of the factor's.
    };

    /// Subtracts from a later column what the entry of `from` in its row gives it.
    void update_column(const Column& from, std::size_t entry);

    std::vector<Column> columns_;  ///< In the order of elimination.
    std::vector<int> place_of_;
    bool is_ordered_ = false;
};

}  // namespace karst::detail
