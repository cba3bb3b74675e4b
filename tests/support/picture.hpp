#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <karst/import.hpp>

#include "support/worlds.hpp"

namespace karst::test {

/// A small, unlit, orthographic picture of what lies around the origin.
class Picture {
public:
    static constexpr int side = 128;

    struct Corner {
        Vec3 position;
        Float2 uv;
        std::array<std::uint8_t, 4> colour;
    };

    /// It looks down the Z axis at what `turn` has turned, and covers `width` metres.
    Picture(Rotation turn, double width) : turn_(turn), width_(width) {}

    void draw(const std::array<Corner, 3>& corners, const Finish& finish, const Image* image) {
        std::array<Vec3, 3> at;
        std::ranges::transform(corners, at.begin(), [&](const Corner& corner) {
            return (turn_ * corner.position / width_ + Vec3{0.5, 0.5, 0}) * side;
        });
        const double area = cross(at[1] - at[0], at[2] - at[0]).z;
        if (area == 0) return;
        const auto [left, right] = std::minmax({at[0].x, at[1].x, at[2].x});
        const auto [low, high] = std::minmax({at[0].y, at[1].y, at[2].y});
        for (int y = std::max(0, static_cast<int>(low)); y < side && y <= high; ++y) {
            for (int x = std::max(0, static_cast<int>(left)); x < side && x <= right; ++x) {
                const Vec3 p{x + 0.5, y + 0.5, 0};
                const Vec3 weights =
                    Vec3{cross(at[1] - p, at[2] - p).z, cross(at[2] - p, at[0] - p).z,
                         cross(at[0] - p, at[1] - p).z} /
                    area;
                const double depth = dot(weights, {at[0].z, at[1].z, at[2].z});
                Pixel& pixel = pixels_[y * side + x];
                if (std::min({weights.x, weights.y, weights.z}) >= 0 && depth > pixel.depth)
                    pixel = {depth, colour_at(corners, weights, finish, image)};
            }
        }
    }

    /// The share of its pixels that `other` has nothing like, there or one pixel away.
    double share_missing_in(const Picture& other) const {
        double covered = 0;
        double missing = 0;
        for (int i = side + 1; i < side * side - side - 1; ++i) {
            if (!pixels_[i].is_drawn()) continue;
            bool is_found = false;
            for (int step = 0; step < 9; ++step) {
                const Pixel& near = other.pixels_[i + (step / 3 - 1) * side + step % 3 - 1];
                is_found =
                    is_found || (near.is_drawn() && length(near.colour - pixels_[i].colour) < 0.15);
            }
            covered += 1;
            missing += is_found ? 0 : 1;
        }
        return covered > 0 ? missing / covered : 1;
    }

private:
    struct Pixel {
        double depth = std::numeric_limits<double>::lowest();
        Vec3 colour;

        bool is_drawn() const { return depth > Pixel{}.depth; }
    };

    static Vec3 colour_at(const std::array<Corner, 3>& corners, Vec3 weights, const Finish& finish,
                          const Image* image) {
        const auto& [a, b, c] = corners;
        std::array<std::uint8_t, 4> texel = {255, 255, 255, 255};
        if (image != nullptr) {
            const auto wrapped = [&](Vec3 values, int count) {
                const double value = dot(weights, values);
                return std::min(static_cast<int>((value - std::floor(value)) * count), count - 1);
            };
            texel = image->texels[wrapped({a.uv.y, b.uv.y, c.uv.y}, image->rows) * image->columns +
                                  wrapped({a.uv.x, b.uv.x, c.uv.x}, image->columns)];
        }
        const auto part = [&](int i) {
            return dot(weights, {1.0 * a.colour[i], 1.0 * b.colour[i], 1.0 * c.colour[i]}) *
                   texel[i] * finish.colour[i] / (255 * 255);
        };
        return {part(0), part(1), part(2)};
    }

    Rotation turn_;
    double width_;
    std::vector<Pixel> pixels_ = std::vector<Pixel>(std::size_t{side} * side);
};

}  // namespace karst::test
