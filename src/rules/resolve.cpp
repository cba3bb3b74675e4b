#include "rules/resolve.hpp"

#include <numbers>

#include "core/bounds.hpp"
#include "core/checks.hpp"
#include "rules/fill_once.hpp"
#include "rules/pastes.hpp"
#include "rules/ramp_reach.hpp"
#include "rules/shapes.hpp"
#include "volume/copy_region.hpp"

namespace karst::detail {
namespace {

struct ToOperation {
    using Operation = decltype(VoxelEdit::operation);

    const VolumeState& volume;
    const Frame& frame;
    MaterialId material;
    const ResolveContext& setting;

    Operation operator()(const Dig& dig) const {
        return Remove{static_cast<std::uint8_t>(dig.power), to_smoothing(dig.smoothing, frame)};
    }
    Operation operator()(const Build& /*build*/) const { return Add{material}; }
    Operation operator()(const Paint& paint) const {
        return Repaint{material, static_cast<std::uint8_t>(paint.weight), paint.automatic};
    }
    Operation operator()(const Sculpt& sculpt) const {
        return to_stroke(sculpt, frame, material, setting.held_steps);
    }
    Operation operator()(const Explosion& explosion) const {
        return Remove{static_cast<std::uint8_t>(explosion.power)};
    }
    Operation operator()(const Paste& paste) const {
        return to_replace(paste, volume, setting.is_restoring);
    }
};

Result<> check_palette(const Edit& edit, const Palette& palette) {
    const std::string_view name = material_of(edit);
    if (name.empty() && !std::holds_alternative<Build>(edit)) return {};
    const auto id = palette.require(name);
    if (!id) return id.error();
    if (!palette.is_bedrock(id->value)) return {};
    return Error{ErrorCode::not_allowed,
                 "material " + in_quotes(name) + " is bedrock, which no edit places"};
}

/// Wide enough that the surface between the voxels around it keeps clear of the body too.
Solid clip_for(Capsule body, const Frame& frame) {
    const double half_diagonal_squared = 0.75 * frame.voxel_size() * frame.voxel_size();
    body.radius = std::sqrt(body.radius * body.radius + half_diagonal_squared);
    return *to_solid(body, frame);
}

bool meets_any(const VoxelBox& box, const std::vector<VoxelBox>& others) {
    return std::ranges::any_of(others,
                               [&](const VoxelBox& other) { return !(box & other).empty(); });
}

}  // namespace

Result<std::vector<ResolvedEdit>> Resolver::resolve(const Edit& edit,
                                                    const ResolveContext& setting) {
    if (const auto* paste = std::get_if<Paste>(&edit)) return resolve_paste(*paste, setting);
    const auto touched = volumes_touched(edit, setting);
    if (!touched) return touched.error();
    if (auto usable = check_material(edit, *touched); !usable) return usable.error();

    std::vector<ResolvedEdit> edits;
    for (const VolumeState* volume : *touched) {
        if (!check_palette(edit, volume->palette())) continue;
        auto resolved = resolve_for(edit, *volume, setting);
        if (!resolved) return resolved.error();
        edits.push_back({volume->id(), std::move(*resolved)});
    }
    if (std::holds_alternative<Build>(edit)) {
        if (auto shared = fill_once(edits, volumes_); !shared) return shared.error();
    }
    return edits;
}

Result<std::vector<ResolvedEdit>> Resolver::resolve_paste(const Paste& paste,
                                                          ResolveContext setting) {
    auto touched = volumes_touched(paste, setting);
    if (!touched) return touched.error();
    const Paste placed = snapped(paste, *touched);
    if (paste.snaps) touched = volumes_touched(placed, setting);
    if (!touched) return touched.error();
    setting.is_restoring = restores(placed, volumes_);

    std::vector<ResolvedEdit> edits;
    for (const VolumeState* volume : *touched) {
        auto resolved = resolve_for(placed, *volume, setting);
        if (!resolved) return resolved.error();
        // A voxel whose centre is on the box belongs to it, whichever way that was rounded.
        for (Solid& box : resolved->solids) {
            for (std::int64_t& half : box.half_size) half += Solid::unit / 256;
        }
        edits.push_back({volume->id(), std::move(*resolved)});
    }
    if (!setting.is_restoring && paste.part != PastePart::air) {
        if (auto shared = fill_once(edits, volumes_); !shared) return shared.error();
    }
    for (const ResolvedEdit& share : edits) {
        if (auto usable = check_pasted_materials(share.edit, volumes_[share.volume]); !usable)
            return usable.error();
    }
    return edits;
}

// A wrong name is a mistake also where the edit misses every volume.
Result<> Resolver::check_material(const Edit& edit,
                                  std::span<const VolumeState* const> touched) const {
    Result<> usable;
    const auto has_it = [&](const VolumeState& volume) {
        return bool{usable = check_palette(edit, volume.palette())};
    };
    if (touched.empty() && std::ranges::any_of(volumes_.all(), has_it)) return {};
    for (const VolumeState* volume : touched) {
        if (has_it(*volume)) break;
    }
    return usable;
}

Result<std::vector<const VolumeState*>> Resolver::candidates(const Edit& edit,
                                                             const ResolveContext& setting) {
    std::vector<const VolumeState*> found;
    const VolumeId only = setting.only_volume;
    if (auto known = only ? volumes_.require(only) : Result<>{}; !known) return known.error();
    if (only && (setting.scope == Scope::volume || !is_ground(volumes_[only]))) {
        if (volumes_[only].traits().is_replicated) found.push_back(&volumes_[only]);
        return found;
    }
    // A turned volume measures a shape by a box along its own axes, whose corners reach further.
    const auto add_around = [&](WorldPos centre, double radius) {
        const auto around = volumes_.around(bounds_around(centre, radius * std::numbers::sqrt3));
        found.insert(found.end(), around.begin(), around.end());
    };
    if (const auto* sculpt = std::get_if<Sculpt>(&edit)) {
        const double run = sculpt->brush == Brush::ramp ? length(sculpt->end - sculpt->centre) : 0;
        add_around(sculpt->centre, 2 * (sculpt->radius + run) + std::abs(sculpt->strength));
    }
    const auto* dig = std::get_if<Dig>(&edit);
    for (const Shape& shape : shapes_of(edit)) {
        const auto* stamp = std::get_if<Stamp>(&shape);
        const Result<double> radius =
            stamp != nullptr ? stamps_.radius_of(*stamp) : radius_of(shape);
        if (!radius) return radius.error();
        add_around(centre_of(shape), std::max(*radius, dig != nullptr ? dig->smoothing.radius : 0));
    }
    if (only) {
        std::erase_if(found,
                      [](const auto* it) { return !is_ground(*it) || it->traits().is_object; });
    }
    if (const auto* own = only ? &volumes_[only] : volumes_.coarsest()) found.push_back(own);
    std::ranges::sort(found, {}, &VolumeState::id);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

Result<std::vector<const VolumeState*>> Resolver::volumes_touched(const Edit& edit,
                                                                  const ResolveContext& setting) {
    const auto near_by = candidates(edit, setting);
    if (!near_by) return near_by.error();
    std::vector<const VolumeState*> touched;
    double covered = 0;
    // Bounds would cut a radius of a kilometre down to a world's size and hide the mistake, so the
    // shapes are also measured whole, in the largest voxels that there are.
    std::optional<double> least_whole;
    for (const VolumeState* candidate : *near_by) {
        const VolumeState& volume = *candidate;
        if (!volume.traits().is_editable && !digs(edit)) continue;
        if (std::holds_alternative<Paste>(edit) && !setting.only_volume && !is_in_regions(volume))
            continue;
        const auto boxes = measure(edit, volume.frame());
        if (!boxes) return boxes.error();
        double whole = 0;
        for (const VoxelBox& box : *boxes) {
            whole += box.count();
            // An object has a limit of its own, and a blast must be able to take all of it.
            if (!volume.traits().is_object) covered += (box & volume.extent()).count();
        }
        if (!volume.traits().is_object) least_whole = std::min(whole, least_whole.value_or(whole));
        if (meets_any(volume.extent(), *boxes)) touched.push_back(&volume);
    }
    if (auto fits = check_size(std::max(covered, least_whole.value_or(0))); !fits)
        return fits.error();
    return touched;
}

Result<std::vector<VoxelBox>> Resolver::measure(const Edit& edit, const Frame& frame) {
    if (const auto* sculpt = std::get_if<Sculpt>(&edit)) {
        return std::vector{to_stroke(*sculpt, frame, {}, {1, 0}).box()};
    }
    const auto* dig = std::get_if<Dig>(&edit);
    std::vector<VoxelBox> boxes;
    for (const Shape& shape : shapes_of(edit)) {
        const std::optional<Solid> solid = to_solid(shape, frame);
        const auto box = solid ? solid->box() : stamps_.box_of(std::get<Stamp>(shape), frame);
        if (!box) return box.error();
        const bool smooths = solid && dig != nullptr && dig->smoothing.radius > 0;
        boxes.push_back(smooths ? *box | to_smoothing(dig->smoothing, frame).box_around(*solid)
                                : *box);
    }
    return boxes;
}

Result<VoxelEdit> Resolver::resolve_for(const Edit& edit, const VolumeState& volume,
                                        const ResolveContext& setting) {
    const Frame& frame = volume.frame();
    const MaterialId material = volume.palette().find(material_of(edit));
    VoxelEdit resolved{std::visit(ToOperation{volume, frame, material, setting}, edit)};
    if (const auto* ramp = std::get_if<Sculpt>(&edit);
        ramp != nullptr && ramp->brush == Brush::ramp) {
        auto& stroke = std::get<Stroke>(resolved.operation);
        Result<> fits = reach_ground(*ramp, volumes_.finder(), frame.voxel_size(), stroke);
        if (fits) fits = check_size((stroke.box() & volume.extent()).count());
        if (!fits) return fits.error();
    }
    if (const auto* stroke = std::get_if<Stroke>(&resolved.operation);
        stroke != nullptr && stroke->work() > Stroke::max_work) {
        return Error{ErrorCode::too_large,
                     "the stroke is too large: in volume " + in_quotes(volume.name()) + " its " +
                         text_of(stroke->passes()) + " passes cover " + text_of(stroke->work()) +
                         " voxels, and the limit is " + text_of(Stroke::max_work) +
                         "; lower its radius or its strength, or name another volume"};
    }
    resolved.keeps_lowest_layer =
        setting.has_author && volume.traits().has_lowest_layer && may_remove_rock(edit);
    for (const Shape& shape : shapes_of(edit)) {
        if (const std::optional<Solid> solid = to_solid(shape, frame)) {
            if (!(solid->box() & volume.extent()).empty()) resolved.solids.push_back(*solid);
        } else if (const auto& stamp = std::get<Stamp>(shape);
                   !(*stamps_.box_of(stamp, frame) & volume.extent()).empty()) {
            auto model = stamps_.place(stamp, frame);
            if (!model) return model.error();
            resolved.models.push_back(std::move(*model));
        }
    }
    if (may_add_rock(edit)) {
        const std::vector<VoxelBox> boxes = boxes_of(resolved, volume.extent());
        for (const Capsule& body : setting.bodies) {
            const Solid clip = clip_for(body, frame);
            if (meets_any(clip.box(), boxes)) resolved.clips.push_back(clip);
        }
    }
    return resolved;
}

Result<> Resolver::check_size(double voxels) const {
    if (voxels <= max_voxels_) return {};
    return Error{ErrorCode::too_large, "the edit is too large: it covers " + text_of(voxels) +
                                           " voxels, and the limit is " + text_of(max_voxels_) +
                                           " (max_edit_voxels)"};
}

std::vector<Shape> shapes_of(const Edit& edit) {
    if (const auto* blast = std::get_if<Explosion>(&edit)) {
        return {Sphere{blast->centre, blast->radius}};
    }
    if (const auto* paste = std::get_if<Paste>(&edit)) return {box_of(*paste)};
    const auto shapes = [](const auto& kind) -> std::vector<Shape> {
        if constexpr (requires { kind.shapes; }) return kind.shapes;
        return {};
    };
    return std::visit(shapes, edit);
}

bool digs(const Edit& edit) {
    return std::holds_alternative<Dig>(edit) || std::holds_alternative<Explosion>(edit);
}

bool may_remove_rock(const Edit& edit) {
    if (const auto* paste = std::get_if<Paste>(&edit)) return paste->part != PastePart::rock;
    return digs(edit) || std::holds_alternative<Sculpt>(edit);
}

bool may_add_rock(const Edit& edit) {
    if (const auto* paste = std::get_if<Paste>(&edit)) return paste->part != PastePart::air;
    return std::holds_alternative<Build>(edit) || std::holds_alternative<Sculpt>(edit);
}

std::string_view material_of(const Edit& edit) {
    const auto material = [](const auto& kind) -> std::string_view {
        if constexpr (requires { kind.material; }) return kind.material;
        return {};
    };
    return std::visit(material, edit);
}

}  // namespace karst::detail
