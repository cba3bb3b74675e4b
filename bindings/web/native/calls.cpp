#include "calls.hpp"

#include <emscripten/bind.h>

#include <karst/version.hpp>

namespace karst::web {
namespace {

std::map<std::uint32_t, std::shared_ptr<Handled>> handles;
std::uint32_t last_handle = 0;

Output release(const Input& in) {
    // Out of the table first, since a world's last save calls JavaScript.
    const auto taken = handles.extract(in["handle"].whole<std::uint32_t>());
    return {};
}

Calls all_calls() {
    Calls all = {
        {"version", [](const Input& /*in*/) -> Output { return version; }},
        {"release", release},
        {"rotate",
         [](const Input& in) -> Output {
             return in["rotation"].rotation() * in["vector"].vector();
         }},
        {"rotation_about",
         [](const Input& in) -> Output {
             if (!(std::abs(in["degrees"].number()) < 1e9)) in["degrees"].refuse("finite");
             return Rotation::about(in["axis"].vector(), in["degrees"].number());
         }},
    };
    for (const auto part : {world_calls, edit_calls, erosion_calls, copy_calls, event_calls,
                            query_calls, volume_calls, mesh_calls, smoke_calls, water_calls,
                            digger_calls, mover_calls, generator_calls, client_calls, server_calls})
        all.merge(part());
    return all;
}

val as_value(const Error& error) {
    val value = val::global("Error").new_(error.message);
    value.set("code", error_code(error.code).value);
    return value;
}

// A failure is returned, since an exception that leaves WebAssembly does not free its stack.
val call(const std::string& name, const val& input) {
    static const Calls calls = all_calls();
    const auto found = calls.find(name);
    if (found == calls.end()) return as_value({ErrorCode::not_found, "there is no call " + name});
    try {
        return found->second(Input(input, "")).value;
    } catch (const Refusal& refusal) {
        return as_value(refusal.error);
    } catch (const std::bad_alloc&) {
        return as_value({ErrorCode::too_large, "WebAssembly has run out of memory"});
    } catch (const std::length_error&) {
        return as_value({ErrorCode::too_large, "that is more than WebAssembly can hold"});
    }
}

}  // namespace

Output add_handle(std::shared_ptr<Handled> handled) {
    handles[++last_handle] = std::move(handled);
    return last_handle;
}

std::shared_ptr<Handled> find_handle(const Input& handle) {
    const auto found = handles.find(handle.whole<std::uint32_t>());
    if (found != handles.end()) return found->second;
    throw Refusal{{ErrorCode::not_found, "the " + handle.name() + " has been disposed of"}};
}

double seconds_of(const Input& in) {
    const double seconds = in["seconds"].number();
    if (!(seconds >= 0 && std::isfinite(seconds))) in["seconds"].refuse("finite, and 0 or more");
    return seconds;
}

EMSCRIPTEN_BINDINGS(karst) { emscripten::function("call", call); }

}  // namespace karst::web
