#include "rules/permits.hpp"

#include "core/checks.hpp"
#include "edit/request_checks.hpp"
#include "rules/shapes.hpp"

namespace karst::detail {
namespace {

Error forbidden(const std::string& why) { return {ErrorCode::not_allowed, why}; }

Result<> check_listed(std::string_view material, const Edit& edit, const DiggerDef& def) {
    const bool paints = std::holds_alternative<Paint>(edit);
    const std::vector<std::string>& listed = paints ? def.paint_materials : def.build_materials;
    if (listed.empty() || std::ranges::count(listed, material) > 0) return {};
    return forbidden(std::string("the player may not ") + (paints ? "paint" : "build") + " with " +
                     in_quotes(material));
}

Result<> check_footing(const Build& build, const VolumeState& volume, const Record& record) {
    for (const Shape& shape : build.shapes) {
        if (!volume.bounds().contains(voxel_at(volume.frame().to_voxels(centre_of(shape))))) {
            return forbidden("a build must stay inside the volume");
        }
    }
    const VoxelSet added = closed_by(record);
    if (added.empty()) return forbidden("there is no room for a build there");
    for (const auto& [position, near] : added.with_neighbours()) {
        if (near.meets(ChunkBits::of_signs(volume.chunk(position)->distance))) return {};
    }
    return forbidden("a build must touch rock");
}

Result<> keep_footed(const Build& build, const VolumeSet& volumes, Plan& plan) {
    Result<> refusal = forbidden("a build must stay inside the volume");
    for (std::size_t i = plan.edits.size(); i-- > 0;) {
        auto footed = check_footing(build, volumes[plan.edits[i].volume], plan.records[i]);
        if (footed) continue;
        refusal = std::move(footed);
        plan.drop(i);
    }
    return plan.edits.empty() ? refusal : Result<>{};
}

Result<> spare_objects(const VolumeSet& volumes, Plan& plan) {
    const std::size_t before = plan.edits.size();
    for (std::size_t i = before; i-- > 0;) {
        if (is_portable(volumes[plan.edits[i].volume].def())) plan.drop(i);
    }
    return before > 0 && plan.edits.empty() ? forbidden("the player may not carve objects")
                                            : Result<>{};
}

Result<> ask_game(const Edit& edit, const DiggerDef& def, const Attempt& attempt) {
    const bool asks_dig = digs(edit) || std::holds_alternative<Sculpt>(edit);
    if (asks_dig && def.can_dig && !def.can_dig(attempt)) {
        return forbidden("the game's rule forbids digging there");
    }
    if (!digs(edit) && def.can_build && !def.can_build(attempt)) {
        return forbidden("the game's rule forbids building there");
    }
    return {};
}

}  // namespace

Result<> check(const DiggerDef& def) {
    Checks checks;
    checks.length("reach", def.reach)
        .length("throw_reach", def.throw_reach)
        .choice("targeting", def.targeting, Targeting::body)
        .range("pitch_offset", def.pitch_offset, -90, 90, "degrees")
        .range("interval", def.interval, 0, 1e6, "s")
        .range("max_rate", def.max_rate, 1e-6, 1e6)
        .range("burst", def.burst, 1, 1e6);
    if (const auto& supply = def.supply) {
        checks.range("the supply's gain", supply->gain, 0, 1e12)
            .range("the supply's cost", supply->cost, 0, 1e12)
            .range("the supply's cap", supply->cap.value_or(0), 0, 1e12)
            .range("the supply's start", supply->start, 0, supply->cap.value_or(1e12));
    }
    if (checks.failed()) return checks.error();
    const Sculpt stroke{
        .radius = def.brush.radius, .strength = def.brush.strength, .falloff = def.brush.falloff};
    if (auto checked = check(Edit{stroke}); !checked) return within("brush", checked.error());
    if (auto checked = check(def.tool.value_or(ToolShape{})); !checked)
        return within("tool", checked.error());
    return {};
}

Result<> check_switches(const Edit& edit, const DiggerDef& def) {
    if (std::holds_alternative<Build>(edit) && !def.may_build)
        return forbidden("the player may not build");
    if (std::holds_alternative<Paint>(edit) && !def.may_paint)
        return forbidden("the player may not paint");
    if (std::holds_alternative<Sculpt>(edit) && !def.may_sculpt)
        return forbidden("the player may not sculpt");
    const std::string_view material = material_of(edit);
    return material.empty() ? Result<>{} : check_listed(material, edit, def);
}

Result<> check_plan(const Edit& edit, const DiggerDef& def, const VolumeSet& volumes, Plan& plan) {
    if (auto spared = def.may_carve ? Result<>{} : spare_objects(volumes, plan); !spared)
        return spared;
    if (const auto* build = std::get_if<Build>(&edit)) {
        if (auto footed = keep_footed(*build, volumes, plan); !footed) return footed;
    }
    for (std::size_t i = 0; i < plan.edits.size(); ++i) {
        const VolumeState& volume = volumes[plan.edits[i].volume];
        VoxelBox box;
        for (const VoxelBox& part : boxes_of(plan.edits[i].edit, volume.extent())) box = box | part;
        const Attempt attempt{plan.author, volume.id(), volume.frame().to_world(box)};
        if (auto allowed = ask_game(edit, def, attempt); !allowed) return allowed;
        if (digs(edit) || !material_of(edit).empty()) continue;
        // An edit that names no material takes those that it finds.
        Amounts gained;
        volume.report(Yield(plan.records[i]).gained, gained);
        for (const Amount& amount : gained) {
            if (auto listed = check_listed(amount.name, edit, def); !listed) return listed;
        }
    }
    return {};
}

}  // namespace karst::detail
