#include "c/definitions.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

Digger& digger_in(const karst_digger* handle) {
    if (need(handle, "the digger").own) return *handle->own;
    const std::shared_ptr<Server> server = handle->server.lock();
    Digger* digger = server ? server->digger(handle->peer) : nullptr;
    // A transport may give the peer's number to another player.
    if (digger == nullptr || digger->author() != handle->author)
        refuse("the digger's player has left", ErrorCode::not_found);
    return *digger;
}

PlayerAction action_of(const karst_player_action* given) {
    const karst_player_action action = read(given, "the action");
    return {
        .tool = static_cast<Tool>(action.tool),
        .place = action.place != nullptr ? std::optional(sphere_of(*action.place)) : std::nullopt,
        .material = text_of(action.material),
        .needs_reach = action.ignores_reach == 0,
        .is_paced = action.is_unpaced == 0};
}

}  // namespace
}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_world_protect(karst_world* world, const char* name, karst_transform place,
                                 karst_vec3 edges) {
    return guarded([&] { granted(world_of(world).protect(region_of({name, place, edges}))); });
}

karst_status karst_world_unprotect(karst_world* world, const char* name) {
    return guarded([&] { granted(world_of(world).unprotect(text_of(name))); });
}

karst_status karst_world_protected_regions(const karst_world* world,
                                           karst_protected_region_fn visit, void* user) {
    return guarded([&] {
        visit_all(visit, user, granted(world_of(world).protected_regions()),
                  [](const ProtectedRegion& it) {
                      return karst_protected_region{it.name.c_str(),
                                                    to_c(Transform{it.box.centre, it.box.rotation}),
                                                    to_c(it.box.size)};
                  });
    });
}

karst_status karst_world_set_characters(karst_world* world, const karst_capsule* bodies,
                                        size_t count) {
    return guarded([&] {
        granted(world_of(world).set_characters(
            converted(array_of(bodies, count, "the bodies"), capsule_of)));
    });
}

karst_status karst_world_owner_of(const karst_world* world, uint32_t author, karst_text_fn take,
                                  void* user) {
    return guarded([&] { give_text(take, user, world_of(world).owner_of({author})); });
}

karst_status karst_digger_create(karst_world* world, const karst_digger_def* def, const char* owner,
                                 karst_digger** digger) {
    return answer(digger, [&] {
        return new karst_digger{granted(
            world_of(world).add_digger(digger_of(read(def, "the digger")), text_of(owner)))};
    });
}

void karst_digger_destroy(karst_digger* digger) { delete digger; }

karst_status karst_digger_get(const karst_digger* digger, const char* path, karst_text_fn take,
                              void* user) {
    return guarded([&] { give_field(digger_in(digger).def(), path, take, user); });
}

karst_status karst_digger_set(karst_digger* digger, const karst_setting* settings, size_t count) {
    return guarded([&] {
        DiggerDef def = digger_in(digger).def();
        apply_settings(def, settings, count);
        granted(digger_in(digger).set_def(def));
    });
}

karst_status karst_digger_set_def(karst_digger* digger, const karst_digger_def* def) {
    return guarded([&] { granted(digger_in(digger).set_def(digger_of(read(def, "the digger")))); });
}

karst_status karst_digger_set_supply(karst_digger* digger, double supply) {
    return guarded([&] { granted(digger_in(digger).set_supply(supply)); });
}

karst_status karst_digger_place(karst_digger* digger, karst_capsule body, karst_vec3 eye) {
    return guarded([&] { granted(digger_in(digger).place(capsule_of(body), point_of(eye))); });
}

karst_status karst_digger_use(karst_digger* digger, const karst_tool_request* request,
                              karst_edit_result* result) {
    return report_to(result, [&] { return digger_in(digger).use(request_of(request)); });
}

karst_status karst_digger_state(const karst_digger* digger, uint32_t* author, double* supply) {
    return guarded([&] {
        put(author, digger_in(digger).author().value);
        put(supply, digger_in(digger).supply());
    });
}

karst_status karst_digger_player(const karst_digger* digger, karst_player* player) {
    return answer(player, [&] {
        const Digger& own = digger_in(digger);
        return karst_player{0, own.author().value, own.supply(),
                            to_c(own.body().value_or(Capsule{.radius = 0})), own.interior().value};
    });
}

karst_status karst_digger_target(const karst_digger* digger, const karst_tool_request* request,
                                 karst_target_fn take, void* user) {
    return guarded([&] {
        const Target target = granted(digger_in(digger).target(request_of(request)));
        std::vector<karst_shape> shapes;
        const karst_edit edit = edit_for_c(target.edit, shapes);
        const Result<EditResult>& outcome = target.outcome;
        const ResultLists lists(outcome ? *outcome : EditResult{});
        const karst_edit_result result = lists.view();
        const karst_target given{sizeof given,
                                 target.volume.value,
                                 target.material.value,
                                 to_c(target.point),
                                 to_c(target.normal),
                                 &edit,
                                 outcome ? KARST_OK : status_of(outcome.error().code),
                                 outcome ? "" : outcome.error().message.c_str(),
                                 &result};
        need(take, "the function")(user, &given);
    });
}

karst_status karst_digger_check(const karst_digger* digger, const karst_player_action* action) {
    return guarded([&] { granted(digger_in(digger).check(action_of(action))); });
}

karst_status karst_digger_charge(karst_digger* digger, const karst_player_action* action) {
    return guarded([&] { granted(digger_in(digger).charge(action_of(action))); });
}
