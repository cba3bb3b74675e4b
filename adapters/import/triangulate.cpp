// The part of Part that clips ears off a polygon.

#include <algorithm>

#include "files.hpp"
#include "model_builder.hpp"

namespace karst::formats {
namespace {

/// Of one that is not convex, whose cost grows with their square or more.
constexpr std::size_t max_corners = 2048;

class Polygon {
public:
    Polygon(const std::vector<glm::dvec3>& positions, std::span<const std::uint32_t> corners)
        : positions_(positions), corners_(corners.begin(), corners.end()) {
        for (std::size_t i = 1; i < size(); ++i)
            normal_ += glm::cross(at(i) - at(0), at(i + 1) - at(0));
    }

    std::size_t size() const { return corners_.size(); }
    std::uint32_t corner(std::size_t i) const { return corners_[i % size()]; }
    void remove(std::size_t i) {
        corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(i % size()));
    }

    bool is_convex() const {
        for (std::size_t i = 0; i < size(); ++i) {
            if (turn(i, i + 1, i + 2) < 0) return false;
        }
        return true;
    }

    /// Whether the corner after this one can be cut off.
    bool has_ear_after(std::size_t i) const {
        if (turn(i, i + 1, i + 2) < 0) return false;
        for (std::size_t other = i + 3; other < i + size(); ++other) {
            if (turn(i, i + 1, other) > 0 && turn(i + 1, i + 2, other) > 0 &&
                turn(i + 2, i, other) >= 0)
                return false;
        }
        return true;
    }

private:
    glm::dvec3 at(std::size_t i) const { return positions_[corner(i)]; }
    double turn(std::size_t a, std::size_t b, std::size_t c) const {
        return glm::dot(glm::cross(at(b) - at(a), at(c) - at(a)), normal_);
    }

    const std::vector<glm::dvec3>& positions_;
    std::vector<std::uint32_t> corners_;
    glm::dvec3 normal_{0};
};

}  // namespace

Result<> Part::add_polygon(std::span<const std::uint32_t> corners) {
    if (corners.size() < 3) return {};
    if (const std::uint32_t highest = std::ranges::max(corners); highest >= positions.size())
        return wrong_index(highest, positions.size());
    if (auto fits = check_triangle_count(indices.size() / 3 + corners.size() - 2); !fits)
        return fits;
    if (corners.size() == 3) {
        indices.insert(indices.end(), corners.begin(), corners.end());
        return {};
    }
    Polygon polygon(positions, corners);
    if (!polygon.is_convex()) {
        if (corners.size() > max_corners)
            return Error{ErrorCode::too_large,
                         "a concave face has more than the limit of 2048 corners"};
        // One that crosses itself runs out of ears.
        for (std::size_t i = 0, tried = 0; polygon.size() > 3 && tried < polygon.size();
             i %= polygon.size()) {
            if (!polygon.has_ear_after(i)) {
                ++i;
                ++tried;
                continue;
            }
            indices.insert(indices.end(),
                           {polygon.corner(i), polygon.corner(i + 1), polygon.corner(i + 2)});
            polygon.remove(i + 1);
            tried = 0;
        }
    }
    for (std::size_t i = 1; i + 1 < polygon.size(); ++i)
        indices.insert(indices.end(),
                       {polygon.corner(0), polygon.corner(i), polygon.corner(i + 1)});
    return {};
}

}  // namespace karst::formats
