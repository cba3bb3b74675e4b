#include "sandbox/edit/clouds.hpp"

#include <imgui.h>
#include <algorithm>
#include <cmath>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {
namespace {

/// One that stays for ever is shown for a while.
double life_of(const SmokeDef& smoke) {
    return smoke.expansion +
           (std::isfinite(smoke.sustain) ? smoke.sustain + smoke.dissipation : 5) + smoke.fade;
}

}  // namespace

void CloudPreview::follow(EditorContext& context, double seconds) {
    const std::vector<CloudDef>& clouds = context.text().scene().clouds;
    const SceneItem* thing = context.selected();
    const int timed =
        thing != nullptr && thing->kind == SceneItem::Kind::cloud ? thing->place[0].index : -1;
    Smoke smoke = context.world().smoke();
    const auto check = [&](const Result<>& result) {
        if (!result) context.complain(result.error());
    };
    if (timed != timed_ && timed >= 0)
        age_ = clouds[timed].smoke.expansion + clouds[timed].smoke.fade;
    if (timed != timed_ || revision_ != context.revision()) {
        for (const CloudId id : smoke.clouds()) check(smoke.remove(id));
        ids_.assign(clouds.size(), {});
        for (int i = 0; i < std::ssize(clouds); ++i) {
            const SceneItem* own = context.find({{"cloud", i}});
            if (own != nullptr && own->is_hidden) continue;
            CloudDef def = clouds[i];
            def.seed = def.seed.value_or(i + 1);
            def.smoke.is_reusable = true;
            if (i != timed) def.smoke.sustain = SmokeDef::for_ever;
            const auto id = smoke.add(def);
            if (id) ids_[i] = *id;
            check(id ? smoke.start(*id, def.smoke.expansion + def.smoke.fade) : id.error());
        }
    }
    timed_ = timed;
    revision_ = context.revision();
    if (timed < 0 || !ids_[timed]) return;
    if (plays_) age_ = std::fmod(age_ + seconds, life_of(clouds[timed].smoke) + 0.5);
    check(smoke.start(ids_[timed], age_));
}

void CloudPreview::options(const SmokeDef& smoke) {
    slider("Time", age_, 0, life_of(smoke), "%.1f s");
    ImGui::Checkbox("Let it run", &plays_);
}

}  // namespace karst::sandbox::edit
