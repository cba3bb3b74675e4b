#include "sandbox/render/view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace karst::sandbox {
namespace {

constexpr double tan_half_field = View::field_height / 2;

bool outside_wedge(double aside, double depth, double slope, double radius) {
    return std::abs(aside) - depth * slope > radius * std::sqrt(1 + slope * slope);
}

}  // namespace

View::View(const Camera& from, Extent size, double view_distance)
    : camera(from),
      origin{std::round(from.eye.x), std::round(from.eye.y), std::round(from.eye.z)},
      distance(view_distance),
      nearest(std::min(0.1, distance / 100)),
      forward(from.forward()),
      right(from.right()),
      up(from.up()),
      half_width(tan_half_field * size.width / size.height),
      half_height(tan_half_field) {
    const Vec3 eye = camera.eye - origin;
    const glm::dvec3 from_origin{eye.x, eye.y, eye.z};
    to_clip = glm::frustum(-half_width * nearest, half_width * nearest, -half_height * nearest,
                           half_height * nearest, nearest, distance) *
              glm::lookAt(from_origin, from_origin + glm::dvec3{forward.x, forward.y, forward.z},
                          glm::dvec3{up.x, up.y, up.z});
}

bool View::sees(const Sphere& bounds) const {
    const Vec3 offset = bounds.centre - camera.eye;
    const double depth = dot(offset, forward);
    return length(offset) - bounds.radius < distance &&
           !outside_wedge(dot(offset, right), depth, half_width, bounds.radius) &&
           !outside_wedge(dot(offset, up), depth, half_height, bounds.radius);
}

void set_rays(const Program& program, const View& view) {
    program.set("forward", to_floats(view.forward));
    program.set("to_right_edge", to_floats(view.right * view.half_width));
    program.set("to_top_edge", to_floats(view.up * view.half_height));
}

}  // namespace karst::sandbox
