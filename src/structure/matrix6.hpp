#pragma once

#include <array>

#include <karst/geometry.hpp>

// Arithmetic on the six degrees of freedom of a rigid body.
namespace karst::detail {

/// A shift and a small turn, or a force and a moment.
using Vector6 = std::array<double, 6>;
/// A 6 × 6 matrix, as its columns.
using Matrix6 = std::array<Vector6, 6>;

constexpr Vector6 six_of(Vec3 linear, Vec3 angular) {
    return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}
constexpr Vec3 linear_part(const Vector6& six) { return {six[0], six[1], six[2]}; }
constexpr Vec3 angular_part(const Vector6& six) { return {six[3], six[4], six[5]}; }

/// The motion of a point that lies `arm` from the one whose motion is given.
constexpr Vector6 motion_at(const Vector6& motion, Vec3 arm) {
    return six_of(linear_part(motion) + cross(angular_part(motion), arm), angular_part(motion));
}
/// A load that acts `arm` from a point, as one that acts on that point.
constexpr Vector6 load_from(const Vector6& load, Vec3 arm) {
    return six_of(linear_part(load), angular_part(load) + cross(arm, linear_part(load)));
}

constexpr double inner(const Vector6& a, const Vector6& b) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]) + (a[4] * b[4] + a[5] * b[5]);
}
constexpr void add_scaled(Vector6& sum, const Vector6& part, double scale) {
    for (std::size_t i = 0; i < 6; ++i) sum[i] += part[i] * scale;
}
/// Adds `scale` × `column` × `row`.
constexpr void add_outer(Matrix6& sum, const Vector6& column, const Vector6& row, double scale) {
    for (std::size_t j = 0; j < 6; ++j) add_scaled(sum[j], column, row[j] * scale);
}

constexpr Vector6 times(const Matrix6& matrix, const Vector6& vector) {
    Vector6 out{};
    for (std::size_t j = 0; j < 6; ++j) add_scaled(out, matrix[j], vector[j]);
    return out;
}
constexpr Vector6 transposed_times(const Matrix6& matrix, const Vector6& vector) {
    Vector6 out{};
    for (std::size_t j = 0; j < 6; ++j) out[j] = inner(matrix[j], vector);
    return out;
}
constexpr Matrix6 transposed(const Matrix6& matrix) {
    Matrix6 out{};
    for (std::size_t j = 0; j < 6; ++j) {
        for (std::size_t i = 0; i < 6; ++i) out[i][j] = matrix[j][i];
    }
    return out;
}

}  // namespace karst::detail
