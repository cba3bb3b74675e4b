#pragma once

#include "formula/program.hpp"

namespace karst::detail::formula {

/// The most floats in a vector. Arrays have room for whole vectors.
inline constexpr std::size_t max_lanes = 16;

struct Operand {
    const float* values = nullptr;
    bool is_constant = false;  ///< Then it is one vector, which stands for all.
};
using Operands = std::array<Operand, 3>;

/// Does one of the operations from Op::add on. `out` may be one of the operands.
void apply_to_all(Op op, const Operands& operands, float* out, std::size_t count);
/// The same for one point.
float apply_to(Op op, std::array<float, 3> arguments);

}  // namespace karst::detail::formula
