#include "c/handles.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

static_assert(static_cast<int>(SaveEvent::Kind::conflict) == KARST_SAVE_CONFLICT);

/// Null data stands for none, so an empty value points somewhere.
karst_bytes value_for_c(const std::optional<Bytes>& value) {
    if (!value) return {};
    return value->empty() ? karst_bytes{"", 0} : to_c(*value);
}

void tell_all(const Events& events, const std::function<void(karst_event)>& tell) {
    for (const Edited& it : events.edited) {
        tell({.kind = KARST_EVENT_EDITED,
              .volume = it.volume.value,
              .author = it.author.value,
              .bounds = to_c(it.bounds),
              .dug = AmountList(it.dug).view(),
              .built = AmountList(it.built).view(),
              .fell = AmountList(it.fell).view(),
              .carved = AmountList(it.carved).view(),
              .voxels = it.voxels,
              .is_uncounted = it.is_uncounted});
    }
    for (const Cue& it : events.cues) {
        tell({.kind = KARST_EVENT_CUE,
              .detail = static_cast<int>(it.kind),
              .id = it.material.value,
              .volume = it.volume.value,
              .author = it.author.value,
              .place = to_c(it.place),
              .normal = to_c(it.normal)});
    }
    for (const Fragment& it : events.fragments) {
        tell({.kind = KARST_EVENT_FRAGMENT,
              .id = it.id.value,
              .volume = it.parent.value,
              .author = it.author.value,
              .place = to_c(it.centre),
              .value = it.mass,
              .fell = AmountList(it.amounts).view(),
              .is_cosmetic = it.is_cosmetic,
              .velocity = to_c(it.velocity)});
    }
    for (const SupplyChanged& it : events.supplies)
        tell({.kind = KARST_EVENT_SUPPLY,
              .author = it.author.value,
              .value = it.supply,
              .change = it.change});
    for (const ViewerId it : events.ready) tell({.kind = KARST_EVENT_READY, .id = it.value});
    for (const VolumeEvent& it : events.volumes)
        tell({.kind = KARST_EVENT_VOLUME,
              .detail = static_cast<int>(it.kind),
              .volume = it.volume.value});
    for (const SaveEvent& it : events.saves)
        tell({.kind = KARST_EVENT_SAVE,
              .detail = static_cast<int>(it.kind),
              .text = it.message.c_str(),
              .save = it.save.value,
              .volume_name = it.volume.c_str(),
              .key = it.key.c_str(),
              .data = value_for_c(it.value)});
    for (const Teleport& it : events.teleports) {
        tell({.kind = KARST_EVENT_TELEPORT,
              .detail = it.enters,
              .volume = it.interior.value,
              .author = it.author.value,
              .place = to_c(it.body.from),
              .body = to_c(it.body)});
    }
    for (const Bounds& it : events.reshaped)
        tell({.kind = KARST_EVENT_RESHAPED, .bounds = to_c(it)});
    for (const SmokeEvent& it : events.smoke)
        tell({.kind = KARST_EVENT_SMOKE,
              .detail = static_cast<int>(it.phase),
              .id = it.cloud.value});
    for (const StressEvent& it : events.stress) {
        tell({.kind = KARST_EVENT_STRESS,
              .detail = static_cast<int>(it.kind),
              .id = it.material.value,
              .volume = it.volume.value,
              .author = it.author.value,
              .place = to_c(it.place),
              .value = it.share,
              .seconds = it.seconds,
              .is_compression = it.stress == Stress::compression});
    }
    for (const Impact& it : events.impacts) {
        const karst_impact impact{sizeof impact,  it.body.value,     it.other.value,
                                  to_c(it.place), to_c(it.normal),   it.impulse,
                                  it.speed,       it.material.value, it.other_material.value,
                                  it.is_cosmetic};
        tell({.kind = KARST_EVENT_IMPACT, .impact = &impact});
    }
    for (const VolumeId it : events.left_world)
        tell({.kind = KARST_EVENT_LEFT_WORLD, .volume = it.value});
}

}  // namespace

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_events(const karst_world* world, karst_event_fn visit, void* user) {
    return guarded([&] {
        need(visit, "the visitor");
        tell_all(world_of(world).events(), [&](karst_event event) {
            event.size = sizeof event;
            const std::string owner =
                event.author != 0 ? world_of(world).owner_of({event.author}) : "";
            event.owner = owner.c_str();
            for (const char** text : {&event.text, &event.volume_name, &event.key}) {
                if (*text == nullptr) *text = "";
            }
            visit(user, &event);
        });
    });
}

karst_status karst_world_fragments(const karst_world* world, karst_fragment_fn visit, void* user) {
    return guarded([&] {
        for (const Fragment& fragment : world_of(world).fragments()) {
            const AmountList amounts(fragment.amounts);
            const karst_fragment given{
                sizeof given,  fragment.id.value, to_c(fragment.centre), to_c(fragment.velocity),
                fragment.mass, amounts.view(),    fragment.is_cosmetic,  fragment.is_resting};
            need(visit, "the visitor")(user, &given);
        }
    });
}
