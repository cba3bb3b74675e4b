#pragma once

#include <span>
#include <vector>

#include "core/coords.hpp"
#include "structure/block_cholesky.hpp"
#include "structure/bond_section.hpp"

namespace karst::detail {

/// Finds how far rigid cells that are joined by sections move under their loads, by conjugate
/// gradients. The preconditioner is a sweep of Gauss-Seidel either side of a direct solve, in which
/// cells of bulk rock are merged. For beams and plates it is exact, and one iteration is enough.
class Equilibrium {
public:
    static constexpr int fixed = -1;

    struct Node {
        Vec3 centre;
        Vec3 weight;
        /// Its place on a grid, by which neighbours are merged.
        VoxelPos place;
        bool is_bulk = false;
    };
    struct Joint {
        int first, second;  ///< Nodes; one may be `fixed`.
        const BondSection* section;
        double stiffness = 1;  ///< A factor on the section's.
    };

    /// Joints must lead from every node to a fixed one.
    Equilibrium(std::vector<Node> nodes, std::vector<Joint> joints);

    SlicedTask solve();
    /// Of a joint's second node against its first, at the centre of its section.
    Vector6 motion_across(std::size_t joint) const;

private:
    using Vector = std::vector<Vector6>;
    struct Row {
        Matrix6 diagonal{}, inverse_factor{};
        std::vector<std::pair<int, Matrix6>> others;
    };

    SlicedTask assemble();
    void add_joint(const Joint& joint);
    /// Fills `groups_`: at level 0 bulk nodes merge in twos along each axis, and at each further
    /// level all nodes merge twice as widely.
    void merge(int level);
    BlockCholesky::Pattern pattern_of_groups() const;
    SlicedTask factorize_groups();
    void add_to_groups(int row, int column, Matrix6 block);
    Vec3 arm_in_group(int node) const;

    Vector6 row_times(std::size_t row, const Vector& values) const;
    void relax(std::size_t row, const Vector& load, Vector& values) const;
    SlicedTask precondition(const Vector& load, Vector& out) const;

    std::vector<Node> nodes_;
    std::vector<Joint> joints_;
    std::vector<Row> rows_;
    std::vector<int> groups_;   ///< Of each node.
    std::vector<int> leaders_;  ///< The node of each group at whose centre it is measured.
    BlockCholesky direct_;
    Vector motion_;
};

}  // namespace karst::detail
