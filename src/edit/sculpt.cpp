#include "edit/sculpt.hpp"

#include "core/hash.hpp"
#include "edit/brush_columns.hpp"
#include "edit/brush_noise.hpp"
#include "edit/brush_pass.hpp"

namespace karst::detail {
namespace {

/// Multiples of the golden ratio fill 0 to 1 evenly at any length, so moves of less than a step add
/// up to what they should. All voxels share the value, so that it leaves no grain.
float dither_of(std::uint32_t pass) {
    constexpr std::uint32_t golden = 0x9E3779B9;
    // It keeps clear of 0 and 1, where an error in the last bit would be a whole step.
    return (static_cast<float>((pass * golden) >> 18) + 0.5F) / (1 << 14);
}

/// Strokes that all rounded alike would pile their errors up into terraces, so one that is not held
/// takes its place in the sequence from the voxels that it finds.
std::uint32_t first_pass_of(const Stroke& stroke, const BrushGrid& brush_grid) {
    if (stroke.first_pass) return *stroke.first_pass;
    return static_cast<std::uint32_t>(
        hash_bytes(std::as_bytes(std::span(brush_grid.distance(), brush_grid.size()))));
}

}  // namespace

void sculpt(const Stroke& stroke, const Palette& palette, std::span<const Solid> clips,
            Draft& draft, const GroundAround* around) {
    const VoxelBox part =
        stroke.box() & draft.extent().grown(around != nullptr ? stroke.own_overrun() : 0);
    if (part.empty() || stroke.passes() == 0 || stroke.step == 0) return;
    BrushGrid brush_grid(draft, part, palette, UINT8_MAX);
    if (around != nullptr) brush_grid.fill_beyond_sides(draft, *around, {});
    brush_grid.allow_growth(stroke.material, draft.base(), clips);

    std::vector<std::int8_t> noise;
    if (stroke.kind == Stroke::Kind::noise) {
        noise = brush_noise(stroke.seed, in_voxels(stroke.wavelength), stroke.octaves,
                            brush_grid.box());
    }
    const bool pours = stroke.kind == Stroke::Kind::amount && stroke.step > 0;
    const std::uint32_t first = first_pass_of(stroke, brush_grid);
    for (int pass = 0; pass < stroke.passes(); ++pass) {
        if (stroke.works_on_heights()) {
            run_column_pass(stroke, dither_of(first + pass), draft.base(), palette, brush_grid);
            continue;
        }
        const std::uint8_t* const resistance = pours ? nullptr : brush_grid.find_resistance();
        run_pass(
            {stroke, resistance, noise.empty() ? nullptr : noise.data(), dither_of(first + pass)},
            brush_grid);
        brush_grid.commit();
    }
    brush_grid.write_to(draft, EditSource::brush);
}

}  // namespace karst::detail
