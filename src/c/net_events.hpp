#pragma once

#include "c/handles.hpp"
#include "c/lists.hpp"

namespace karst::c_api {

inline Delivery delivery_of(std::int32_t is_reliable) {
    return is_reliable != 0 ? Delivery::reliable : Delivery::unreliable;
}

inline void tell(karst_net_event event, const Result<EditResult>& outcome, karst_net_event_fn visit,
                 void* user) {
    if (visit == nullptr) return;
    const ResultLists lists(outcome ? *outcome : EditResult{});
    const karst_edit_result result = lists.view();
    event.size = sizeof event;
    event.result = &result;
    event.status = outcome ? KARST_OK : status_of(outcome.error().code);
    if (!outcome) event.text = outcome.error().message.c_str();
    if (event.text == nullptr) event.text = "";
    if (event.owner == nullptr) event.owner = "";
    visit(user, &event);
}

}  // namespace karst::c_api
