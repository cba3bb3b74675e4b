#pragma once

#include <span>

#include <glm/glm.hpp>

#include <karst/import.hpp>

#include "finish_reader.hpp"

namespace karst::formats {

using Colour = std::array<std::uint8_t, 4>;
inline constexpr Colour white = {255, 255, 255, 255};

/// A part of a colour, from 0 to 1.
std::uint8_t to_byte(double part);
/// Of a linear one.
double to_srgb(double part);
/// From coordinates that start at an image's top left corner.
Float2 to_uv(double u, double v);

/// Triangles of one finish.
struct Part {
    std::vector<glm::dvec3> positions;
    /// Empty, or one for each position.
    std::vector<Float2> uvs;
    std::vector<Colour> colours;
    std::vector<std::uint32_t> indices;

    /// Adds the triangles that fill a polygon of its positions.
    Result<> add_polygon(std::span<const std::uint32_t> corners);
};

/// Gathers what a reader finds into one welded mesh, and its skin if that is wanted.
class ModelBuilder {
public:
    ModelBuilder(const std::filesystem::path& folder, bool wants_skin)
        : folder_(folder), wants_skin_(wants_skin), finishes_(folder, file_.warnings) {}

    const std::filesystem::path& folder() const { return folder_; }
    bool wants_skin() const { return wants_skin_; }
    FinishReader& finishes() { return finishes_; }

    /// `material` is any number that the reader has for it. `make` is called for its first part.
    Result<> add(const Part& part, const glm::dmat4& transform, std::int64_t material = 0,
                 const std::function<Finish()>& make = {});
    Result<SkinFile> finish();

private:
    std::uint16_t finish_for(std::int64_t material, const std::function<Finish()>& make);

    std::filesystem::path folder_;
    bool wants_skin_;
    SkinFile file_;
    FinishReader finishes_;
    std::map<std::int64_t, std::uint16_t> finish_of_material_;
};

Result<> check_triangle_count(std::uint64_t triangles);
Error wrong_index(std::int64_t index, std::size_t vertices);

}  // namespace karst::formats
