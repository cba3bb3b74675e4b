#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <karst/geometry.hpp>
#include <string>
#include <vector>

#include "sandbox/render/program.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// What debug views draw in the world in one frame. Colours are sRGB, with an opacity.
struct DebugDraw {
    template <std::size_t Corners>
    struct Stroke {
        std::array<WorldPos, Corners> corners;
        glm::vec4 colour;
    };
    /// The Ui draws these.
    struct Label {
        WorldPos place;
        std::string text;
    };

    static constexpr int box_sides = 6;

    /// The sides of a box are numbered -X, +X, -Y, +Y, -Z, +Z.
    void outline_side(const Bounds& box, int side, glm::vec4 colour);
    /// Each side has a shade of its own.
    void fill_side(const Bounds& box, int side, glm::vec4 colour);

    std::vector<Stroke<2>> lines;
    std::vector<Stroke<3>> triangles;  ///< Seen from where their corners run anticlockwise.
    std::vector<Label> labels;
};

/// From red at 0, through yellow and green, to blue at 1.
glm::vec3 heat_colour(float coolness);

/// Draws a sketch's lines and triangles, hidden by what the canvas shows in front of them.
class GpuDebugDraw {
public:
    static Result<GpuDebugDraw> create();

    /// Blending must be for premultiplied colours.
    void draw(const DebugDraw& sketch, const View& view) const;

private:
    explicit GpuDebugDraw(Program program) : program_(std::move(program)) {}

    Program program_;
    GlObject<GlKind::vertex_array> layout_;
    GlObject<GlKind::buffer> vertices_;
};

}  // namespace karst::sandbox
