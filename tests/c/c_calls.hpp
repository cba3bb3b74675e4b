#pragma once

#include <gmock/gmock.h>
#include <karst/karst.h>

#include <cmath>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

// Short ways to call C functions that take a callback or fill in their last argument.

namespace karst::test {

inline void ok(karst_status status) {
    if (status != KARST_OK) throw std::runtime_error(karst_last_error());
}

/// A C function that calls the lambda which its first argument points to.
template <class Lambda, class... Arguments>
void call(void* lambda, Arguments... arguments) {
    (*static_cast<Lambda*>(lambda))(arguments...);
}

inline std::string text_in(karst_bytes bytes) {
    return {static_cast<const char*>(bytes.data), bytes.size};
}
inline karst_bytes bytes_in(const std::string& text) { return {text.data(), text.size()}; }

template <class... Parameters, class... Arguments>
auto answer_of(karst_status (*function)(Parameters...), Arguments&&... arguments) {
    std::remove_pointer_t<std::tuple_element_t<sizeof...(Arguments), std::tuple<Parameters...>>>
        out{};
    if constexpr (requires { out.size; }) out.size = sizeof out;
    ok(function(arguments..., &out));
    return out;
}

/// Calls a function whose last two arguments are a callback and its pointer.
template <class Lambda, class Function, class... Arguments>
void each(Lambda lambda, Function function, Arguments&&... arguments) {
    ok(function(arguments..., call<Lambda>, &lambda));
}

/// Copies of the structs that it visits. Their pointers are no longer valid.
template <class Item, class Function, class... Arguments>
std::vector<Item> all_of(Function function, Arguments&&... arguments) {
    std::vector<Item> items;
    each(
        [&](auto item) {
            if constexpr (std::is_convertible_v<decltype(item), Item>) {
                items.push_back(item);
            } else {
                items.push_back(*item);
            }
        },
        function, arguments...);
    return items;
}

template <class Function, class... Arguments>
std::string text_from(Function function, Arguments&&... arguments) {
    return all_of<std::string>(function, arguments...).at(0);
}

template <class Function, class... Arguments>
std::string bytes_from(Function function, Arguments&&... arguments) {
    std::string bytes;
    each([&](karst_bytes given) { bytes = text_in(given); }, function, arguments...);
    return bytes;
}

template <class Handle>
class Owned {
public:
    Owned() = default;
    Owned(Handle* handle, void (*destroy)(Handle*)) : handle_(handle, destroy) {}
    operator Handle*() const { return handle_.get(); }

private:
    std::shared_ptr<Handle> handle_;
};

inline Owned<karst_world> world_from(karst_world_def def) {
    def.size = sizeof def;
    return {answer_of(karst_world_create, &def), karst_world_destroy};
}

/// By default it is a flat field, 32 m wide, whose top is at y = 0. Its id is 1.
inline Owned<karst_world> world_with(std::vector<karst_setting> settings = {},
                                     karst_world_def def = {}) {
    const karst_volume_def field{.size = sizeof field,
                                 .name = "field",
                                 .edges = {32, 16, 32},
                                 .settings = settings.data(),
                                 .setting_count = settings.size()};
    def.volumes = &field;
    def.volume_count = 1;
    return world_from(def);
}

inline Owned<karst_database> memory_database() {
    return {answer_of(karst_database_create, nullptr), karst_database_destroy};
}

inline karst_edit_result edit_ball(karst_world* world, karst_vec3 centre, double radius,
                                   karst_edit edit = {}) {
    const karst_shape ball{.size = sizeof ball, .centre = centre, .radius = radius};
    edit.size = sizeof edit;
    edit.shapes = &ball;
    edit.shape_count = 1;
    return answer_of(karst_world_edit, world, &edit);
}

inline bool is_rock_at(const karst_world* world, karst_vec3 point) {
    return answer_of(karst_world_sample, world, point).is_hit != 0;
}

inline std::uint64_t world_hash(const karst_world* world) {
    return answer_of(karst_world_hash, world);
}

/// Updates until the condition holds.
template <class Condition>
void update_until(karst_world* world, Condition holds) {
    for (int i = 0; i < 2000; ++i) {
        ok(karst_world_update(world, 0.05));
        if (holds()) return;
    }
    throw std::runtime_error("the condition never held");
}

inline std::vector<karst_event> events_of(const karst_world* world, int kind) {
    std::vector<karst_event> events = all_of<karst_event>(karst_world_events, world);
    std::erase_if(events, [&](const karst_event& event) { return event.kind != kind; });
    return events;
}

inline constexpr karst_bounds whole_field{{-16, -8, -16}, {16, 8, 16}};
inline constexpr karst_ray straight_down{{0, 7, 0}, {0, -1, 0}, 100};
inline constexpr karst_capsule body_at_origin{{0, 0.4, 0}, {0, 1.4, 0}, 0.4};

}  // namespace karst::test
