#pragma once

#include <map>
#include <memory>

#include <karst/world.hpp>

#include "output.hpp"

// JavaScript calls functions by name, each with one object of named inputs, and holds what they
// make by numbers. So a freed or wrong handle is an error, and never a stray pointer.
namespace karst::web {

using Calls = std::map<std::string, Output (*)(const Input&), std::less<>>;

Calls world_calls();
Calls edit_calls();
Calls erosion_calls();
Calls copy_calls();
Calls event_calls();
Calls query_calls();
Calls volume_calls();
Calls mesh_calls();
Calls smoke_calls();
Calls water_calls();
Calls digger_calls();
Calls mover_calls();
Calls generator_calls();
Calls client_calls();
Calls server_calls();

/// What a handle stands for. A call has its own share, so a callback may free the handle.
struct Handled {
    virtual ~Handled() = default;
};

Output add_handle(std::shared_ptr<Handled> handled);
std::shared_ptr<Handled> find_handle(const Input& handle);

template <class T>
std::shared_ptr<T> handled(const Input& handle) {
    std::shared_ptr<T> found = std::dynamic_pointer_cast<T>(find_handle(handle));
    if (!found) handle.refuse("a handle of that kind");
    return found;
}

/// A world of its own, or a client's.
struct WorldHandle : Handled {
    explicit WorldHandle(std::shared_ptr<World> shared) : world(std::move(shared)) {}
    std::shared_ptr<World> world;
};

inline std::shared_ptr<World> world_of(const Input& in) {
    return handled<WorldHandle>(in["world"])->world;
}

/// The `seconds` of an update.
double seconds_of(const Input& in);

}  // namespace karst::web
